"""Sampling a game of steps."""

from collections import Counter
from random import Random
from typing import Any, NamedTuple

from warchain.errors import Interrupted
from warchain.jobs.progress import progress
from warchain.markov.walk import walk
from warchain.odds.steps.exploring import never_ends
from warchain.odds.steps.game import Odds, StepGame
from warchain.odds.steps.result import LOOP, UNDECIDED, in_order
from warchain.reports import intervals
from warchain.reports.quantity import QUANTILES


class _Ending(NamedTuple):
    outcome: str
    rounds: int | None  # None unless the game counts as one that ended
    stopped_by: str | None = None  # "cap" or "budget"


def sample_steps(game: StepGame[Odds], games: int, max_rounds: int, seed: int) -> Odds:
    random = Random(seed)
    tally: Counter[_Ending] = Counter()
    try:
        with progress("games", games) as advance:
            for _ in range(games):
                tally[_play(game, random, max_rounds)] += 1
                advance(1)
    except KeyboardInterrupt:
        raise Interrupted(_result(game, tally, seed, max_rounds, partial=True)) from None
    return _result(game, tally, seed, max_rounds, partial=False)


def _play(game: StepGame[Any], random: Random, max_rounds: int) -> _Ending:
    def proves_trap(state: Any, rounds: int, has_recurred: bool) -> bool:
        if has_recurred:
            return never_ends(game, state, most_ways=rounds)
        return rounds >= game.first_search and never_ends(game, state, most_ways=rounds // 8)

    cap = game.cap
    step, start = game.random_game(random)
    last, rounds, loops, _ = walk(step, start, max_rounds, cap.rounds if cap else None, proves_trap)
    if isinstance(last, str):
        return _Ending(last, rounds)
    if loops:
        return _Ending(LOOP, None)
    if cap and rounds == cap.rounds:
        return _Ending(game.capped(last), rounds if cap.decides else None, "cap")
    return _Ending(UNDECIDED, None, "budget")


def _result(
    game: StepGame[Odds], tally: Counter[_Ending], seed: int, max_rounds: int, partial: bool
) -> Odds:
    game.check_rounds()
    counts: Counter[str] = Counter()
    lengths: Counter[int] = Counter()
    stopped: Counter[str | None] = Counter()
    for ending, count in tally.items():
        counts[ending.outcome] += count
        stopped[ending.stopped_by] += count
        if ending.rounds is not None:
            lengths[ending.rounds] += count
    if game.cap:
        counts[UNDECIDED] += 0
    games, undecided = tally.total(), stopped["budget"]
    sums = (sum(n * rounds**power for rounds, n in lengths.items()) for power in range(3))
    rates = {
        name: intervals.rate(counts[name], games, 0 if name == UNDECIDED else undecided)
        for name in in_order(counts, game.outcomes)
    }
    return game.result(
        method="sampled",
        outcomes={name: rate for name, rate in rates.items() if rate is not None},
        mean_rounds=intervals.unless_flat(intervals.mean(*sums)),
        quantiles=intervals.quantiles(lengths, QUANTILES),
        longest=max(lengths, default=None),
        lengths=dict(sorted(lengths.items())),
        finished=intervals.rate(stopped[None], games, undecided) if game.cap else None,
        counts={name: counts[name] for name in rates},
        games=games,
        undecided=undecided,
        max_rounds=max_rounds,
        seed=seed,
        partial=partial,
    )
