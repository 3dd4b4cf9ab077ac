"""Exact odds under fixed rules, from the census."""

import os
from collections import Counter
from fractions import Fraction

from warchain import limits
from warchain.census.counts import Counted
from warchain.census.total import whole_census
from warchain.engine.layout import UNDECIDED
from warchain.errors import LimitError
from warchain.game.deal import Deal
from warchain.game.round import OUTCOMES
from warchain.game.setup import Setup
from warchain.game.state import State
from warchain.markov.bounds import Bounds
from warchain.odds.lengths import distribution
from warchain.odds.result import ExactResult, TopCardOdds
from warchain.playing.play import play_one
from warchain.result import question
from warchain.support.arrays import Array
from warchain.support.quantity import Quantity, exactly
from warchain.support.workers import Jobs

_COUNTED = OUTCOMES[:UNDECIDED]


def by_census(
    setup: Setup, jobs: Jobs, last: int | None, checkpoint: str | os.PathLike[str] | None
) -> ExactResult:
    if setup.deal is not None:
        return _one_deal(setup, Counted.nothing(setup).counts, last)
    total, cycles = whole_census(setup, jobs, checkpoint)
    longest_deal = setup.variant.deal(State.from_key(total.longest_deal)) if total.lengths else None
    return _result(setup, total.counts, total.lengths, longest_deal, cycles, last)


def _one_deal(setup: Setup, counts: Array, last: int | None) -> ExactResult:
    ending = play_one(setup, 0, limits.DEFAULT_MAX_ROUNDS)
    if ending.outcome == "undecided":
        raise LimitError(
            f"the game is undecided after {limits.DEFAULT_MAX_ROUNDS:,} rounds; "
            "use `warchain play` with a larger --max-rounds"
        )
    counts[setup.top_cards(setup.start), OUTCOMES.index(ending.outcome)] = 1
    if ending.rounds is None:
        return _result(setup, counts, Counter(), None, 1, last)
    return _result(setup, counts, Counter([ending.rounds]), setup.deal, 0, last)


def _result(
    setup: Setup,
    counts: Array,
    lengths: Counter[int],
    deal: Deal | None,
    cycles: int | None,
    last: int | None,
) -> ExactResult:
    rows: list[list[int]] = counts[:, :UNDECIDED].tolist()
    totals = dict(zip(_COUNTED, map(sum, zip(*rows, strict=True)), strict=True))
    mean = variance = None
    if ended := lengths.total():
        first, second = (
            Fraction(sum(rounds**power * deals for rounds, deals in lengths.items()), ended)
            for power in (1, 2)
        )
        mean, variance = exactly(first), exactly(second - first**2)
    odds = _odds(list(totals.values()))
    shares = ((n, Bounds.around(Fraction(lengths[n], setup.deals))) for n in sorted(lengths))
    return ExactResult(
        **question(setup),
        **distribution(shares, Bounds.around(Fraction(ended, setup.deals)), last),
        method="census",
        p1=odds["p1"],
        p2=odds["p2"],
        draw=odds["draw"],
        loop=odds["loop"],
        tie=exactly(Fraction(totals["draw"] + totals["loop"], setup.deals)),
        mean_rounds=mean,
        variance_rounds=variance,
        by_top_cards=tuple(
            TopCardOdds(cards=cards, share=exactly(Fraction(sum(row), setup.deals)), **_odds(row))
            if any(row)
            else None
            for cards, row in enumerate(rows)
        ),
        deals=setup.deals,
        counts=totals,
        longest=max(lengths, default=None),
        longest_deal=deal,
        cycles=cycles,
    )


def _odds(counts: list[int]) -> dict[str, Quantity]:
    shares = (exactly(Fraction(count, sum(counts))) for count in counts)
    return dict(zip(_COUNTED, shares, strict=True))
