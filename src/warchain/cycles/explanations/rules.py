"""Explaining a rule set: gathering the figures."""

from math import ceil

from warchain import limits
from warchain.cycles.explanations import alternation, cost, locks, neighbours
from warchain.cycles.explanations.causes import find_causes
from warchain.cycles.explanations.figures import count_loops
from warchain.cycles.explanations.games import Sample, Tally, tally
from warchain.cycles.explanations.kinds import examine
from warchain.cycles.explanations.rules_result import RulesExplanation
from warchain.cycles.explanations.stacking import stacking
from warchain.engine import stalemate
from warchain.game import changes
from warchain.game.setup import Setup
from warchain.jobs.progress import progress, stages, unshown
from warchain.reports import intervals
from warchain.reports.quantity import Quantity, exactly
from warchain.result import answering

_ROUNDS = 10**9  # for the main sample, unless its size is given
_GAMES_BY_PASS = 10_000
_SHARE_A_CHANGE = 5  # each changed rule gets one game in so many


def explain_rules(
    setup: Setup, games: int | None, cap: int | None, max_rounds: int, seed: int, jobs: int | None
) -> RulesExplanation:
    rules = setup.variant.rules
    wanted = Sample(setup, games or limits.DEFAULT_GAMES, seed, max_rounds, jobs)
    changed = list(changes.changed_rules(setup.question))
    # Stages are weighed in changed rules.
    with stages(2 * _SHARE_A_CHANGE + len(changed)) as job:
        with job.stage(_SHARE_A_CHANGE):
            sample = wanted if games else cost.affordable(wanted, _ROUNDS)
            total = tally(sample)
        with job.stage(_SHARE_A_CHANGE), unshown():
            kinds, in_turn_by_hand, example = examine(sample, total.periods)
            possible_locks = locks.find_locks(setup.variant, in_turn_by_hand)
            passes = alternation.passes(sample._replace(games=min(sample.games, _GAMES_BY_PASS)))
            decks = tuple(neighbours.smaller_decks(setup, jobs))
            solvable = cost.can_solve(setup, cost.SECONDS)
            solved = neighbours.exact_rate(setup, jobs) if solvable else None
        own = solved or neighbours.sampled_rate(setup, total)
        with job.stage(len(changed)), progress("comparisons", len(changed)) as task, unshown():
            fewer = wanted._replace(games=ceil(wanted.games / _SHARE_A_CHANGE))
            rates = tuple(neighbours.changed_rates(task.through(changed), fewer, own))

    unmet = locks.unmet_condition(setup.variant)
    examined = count_loops(kinds)
    locked = sum(lock.loops for lock in possible_locks)
    cut_off, capped_tie = (None, None) if cap is None else _under_cap(total, cap)
    stalemates = stalemate.share(setup)
    return RulesExplanation(
        **answering(setup.question),
        seed=seed,
        games=sample.games,
        games_asked=games,
        max_rounds=max_rounds,
        counts=total.counts,
        p1=total.rate("p1"),
        p2=total.rate("p2"),
        draw=total.rate("draw"),
        loop=total.rate("loop"),
        tie=total.rate("draw", "loop"),
        solved=solved,
        stalemate=exactly(stalemates) if stalemates else None,
        causes=find_causes(setup, own, kinds, dict(zip(changed, rates, strict=True))),
        cap=cap,
        cut_off=cut_off,
        capped_tie=capped_tie,
        periods=dict(sorted(total.periods.items())),
        kinds=kinds,
        locks=possible_locks,
        locked=intervals.rate(locked, examined) if examined and not unmet else None,
        locks_need=unmet,
        stacking=(str(stacking(rules, 0)), str(stacking(rules, 1))),
        pass_rounds=alternation.pass_rounds(setup),
        passes=passes,
        changes=rates,
        decks=decks,
        example=example,
    )


def _under_cap(total: Tally, cap: int) -> tuple[Quantity, Quantity | None]:
    """The chance that a game ends only after the cap, and that it has no winner by then."""
    games = sum(total.counts.values())
    won_in_time = total.counts["p1"] + total.counts["p2"] - total.ended_after(cap, "p1", "p2")
    late = total.ended_after(cap, "p1", "p2", "draw")
    return total.share(late), intervals.rate(games - won_in_time, games)
