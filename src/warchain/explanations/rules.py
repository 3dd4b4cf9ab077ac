"""Explaining a rule set: gathering the figures."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import partial

from warchain import limits
from warchain.cycles.deal_explanation import DealExplanation
from warchain.cycles.explain_deal import explain_game
from warchain.cycles.loops import loops
from warchain.engine.shortcuts import PATTERN_PROOF
from warchain.errors import LimitError
from warchain.explanations import alternation, locks, neighbours
from warchain.explanations.result import LoopKind, RulesExplanation
from warchain.game.pattern import find_pattern
from warchain.game.setup import Setup, set_up
from warchain.playing.play import pattern_rounds, play
from warchain.result import question
from warchain.sampling.result import SimulateResult
from warchain.sampling.simulate import simulate
from warchain.support import intervals
from warchain.support.progress import progress, stages, unshown

_ROUNDS = 10**9  # for the main sample, unless its size is given
_LOOPS_EXAMINED = 1_000
_LONGEST_PATTERN = 5_000
_LONGEST_EXAMPLE = 20_000  # rounds of pattern, all of which the result lists
_PATTERN_ROUNDS = 500_000  # for all the loops together
_GAMES_BY_PASS = 10_000
_SHARE_A_CHANGE = 5  # each changed rule gets one game in so many


def explain_rules(
    setup: Setup, games: int | None, cap: int | None, max_rounds: int, seed: int, jobs: int | None
) -> RulesExplanation:
    deck, rules = setup.variant.deck, setup.variant.rules
    wanted = games or limits.DEFAULT_GAMES
    changed, changes = list(neighbours.changed_rules(setup)), []
    # Stages are weighed in changed rules.
    with stages(2 * _SHARE_A_CHANGE + len(changed)) as job:
        with job.stage(_SHARE_A_CHANGE):
            games = games or neighbours.affordable_games(
                setup, wanted, max_rounds, _ROUNDS, seed, jobs
            )
            sampled = simulate(
                deck,
                rules,
                **setup.dealing,
                games=games,
                max_rounds=max_rounds,
                rng=seed,
                jobs=jobs,
            )
        with job.stage(_SHARE_A_CHANGE), unshown():
            kinds, in_turn_by_hand, example = _kinds(sampled, jobs)
            found_locks = locks.find_locks(setup.variant, in_turn_by_hand)
            passes = alternation.passes(setup, min(games, _GAMES_BY_PASS), seed, max_rounds, jobs)
            decks = tuple(neighbours.smaller_decks(setup, jobs))
        with job.stage(len(changed)), progress("comparisons", len(changed)) as task, unshown():
            for label, other in task.through(changed):
                fewer = -(-wanted // _SHARE_A_CHANGE)
                changes.append(neighbours.tie_rate(label, other, fewer, seed, max_rounds, jobs))
    assert sampled.draw and sampled.loop and sampled.tie  # noqa: PT018

    unmet, examined = locks.unmet_condition(setup.variant), sum(kind.loops for kind in kinds)
    locked = sum(lock.loops for lock in found_locks)
    cut_off = capped_tie = None
    if cap is not None:
        counts = sampled.counts
        late = sum(count for rounds, count in sampled.lengths.items() if rounds > cap)
        cut_off = intervals.rate(late, games, counts["undecided"])
        # Draws after the cap are among the late games already, so count the early ones alone.
        capped = simulate(
            deck, rules, **setup.dealing, games=games, max_rounds=cap, rng=seed, jobs=jobs
        ).counts
        capped_tie = intervals.rate(games - capped["p1"] - capped["p2"], games)
    return RulesExplanation(
        **question(setup),
        seed=seed,
        games=games,
        max_rounds=max_rounds,
        counts=sampled.counts,
        p1=sampled.p1,
        p2=sampled.p2,
        draw=sampled.draw,
        loop=sampled.loop,
        tie=sampled.tie,
        cap=cap,
        cut_off=cut_off,
        capped_tie=capped_tie,
        periods=sampled.periods,
        kinds=kinds,
        locks=found_locks,
        locked=intervals.rate(locked, examined) if examined and not unmet else None,
        locks_need=unmet,
        stacking=(alternation.stacking(rules, 0), alternation.stacking(rules, 1)),
        pass_rounds=alternation.pass_rounds(setup),
        passes=passes,
        changes=tuple(changes),
        decks=decks,
        example=example,
    )


def _kinds(
    sampled: SimulateResult, jobs: int | None
) -> tuple[tuple[LoopKind, ...], Counter[int], DealExplanation | None]:
    """Examine the loops among the first games.

    Gives their kinds, commonest first; those won in turn, by P1's cards as P1 is about to win; and
    an early loop of the commonest kind.
    """
    deck, rules, looping = sampled.deck, sampled.rules, sampled.counts["loop"]
    if not (looping and PATTERN_PROOF.plays(rules)):
        periods = Counter(sampled.periods).most_common()
        by_period = tuple(LoopKind(None, None, False, period, n) for period, n in periods)
        return by_period, Counter(), None
    games = min(sampled.games, sampled.games * _LOOPS_EXAMINED // looping)
    find = partial(
        loops,
        holding=sampled.holding,
        hand_size=sampled.hand_size,
        games=games,
        max_rounds=sampled.max_rounds,
        rng=sampled.seed,
        jobs=jobs,
    )
    kinds: Counter[LoopKind] = Counter()  # each has `loops` at 0 until all are counted
    in_turn_by_hand: Counter[int] = Counter()
    kind_of, rounds_left = {}, _PATTERN_ROUNDS
    for cycle in find(deck, rules, cycles=True):
        on_cycle = set_up(None, rules, cycle.deal)
        most = min(cycle.period, _LONGEST_PATTERN, max(rounds_left, deck.cards))
        pattern = None
        if cycle.period <= most or pattern_rounds(on_cycle, sampled.max_rounds) <= most:
            pattern = find_pattern(on_cycle.start, on_cycle.variant, most)
            rounds_left -= len(pattern.rounds) if pattern else most
        kind = LoopKind(None, None, alternating=False, period=cycle.period, loops=0)
        if pattern:
            winners = [played.winner for played in pattern.rounds]
            in_turn = all({winner, winners[n - 1]} == {0, 1} for n, winner in enumerate(winners))
            wars = pattern.wars
            kind = LoopKind(len(winners), wars, in_turn and not wars, cycle.period, loops=0)
            if kind.alternating:
                before_p1_wins = pattern.rounds[winners.index(1)].after
                in_turn_by_hand[len(before_p1_wins.hands[0])] += cycle.deals or 0
        kinds[kind] += cycle.deals or 0
        kind_of[cycle.cycle] = kind
    commonest, example = kinds.most_common(), None
    typical = [row for row in find(deck, rules) if kind_of[row.cycle] == commonest[0][0]]
    with suppress(LimitError):
        early = sorted(typical, key=lambda row: row.entry)[len(typical) // 20]
        if pattern_rounds(set_up(None, rules, early.deal), sampled.max_rounds) <= _LONGEST_EXAMPLE:
            example = explain_game(play(early.deal, rules, max_rounds=sampled.max_rounds))
    return tuple(replace(kind, loops=count) for kind, count in commonest), in_turn_by_hand, example
