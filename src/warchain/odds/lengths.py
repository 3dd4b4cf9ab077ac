"""The exact distribution of length: its chances, what is left over, and its quantiles."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import islice
from typing import TypedDict

from warchain.markov.bounds import Bounds
from warchain.reports.quantity import QUANTILES, Quantity, between

_ZERO = Bounds.around(0)
_ENOUGH = Fraction(999, 1000)


class LengthFields(TypedDict):
    """The fields of `ExactResult` that describe the distribution of length."""

    lengths: dict[int, Quantity]
    left_over: Quantity
    quantiles: dict[float, Quantity]


def distribution(
    chances: Iterable[tuple[int, Bounds]], ended: Bounds, last: int | None = None
) -> LengthFields:
    """Summarise the chance of ending in each round, given the chance of having `ended` at all.

    Rounds after `last` count toward the quantiles, but are not listed: they go into `left_over`.
    """
    cumulative: list[tuple[int, Bounds]] = []
    listed, left, total = {}, ended, _ZERO
    for rounds, chance in chances:
        total = chance + total
        cumulative.append((rounds, total))
        if last is None or rounds <= last:
            left = (ended - total).clipped(0)
            if chance != _ZERO:
                listed[rounds] = between(chance.low, chance.high)
    quantiles = {share: _quantile(cumulative, ended, Fraction(str(share))) for share in QUANTILES}
    return {
        "lengths": listed,
        "left_over": between(left.low, left.high),
        "quantiles": {
            share: rounds for share, rounds in quantiles.items() if rounds and ended.high
        },
    }


def counted_distribution(
    lengths: Counter[int], deals: int, last: int | None = None
) -> LengthFields:
    """The same, from how many of so many deals end in each round."""
    shares = ((n, Bounds.around(Fraction(lengths[n], deals))) for n in sorted(lengths))
    return distribution(shares, Bounds.around(Fraction(lengths.total(), deals)), last)


def until_nearly_all(
    chances: Iterator[Bounds], ended: Bounds, least: int, most: int
) -> Iterator[Bounds]:
    """The chances of `least` to `most` rounds, stopping once 99.9% of endings are covered."""
    total = Fraction(0)
    for number, chance in enumerate(islice(chances, most), 1):
        yield chance
        total += chance.low
        if number >= least and total >= _ENOUGH * ended.high:
            return


def _quantile(
    cumulative: Sequence[tuple[int, Bounds]], ended: Bounds, share: Fraction
) -> Quantity | None:
    """The first round by which this share of the games that end have ended.

    Bounds may leave a range of rounds. None means that the list does not reach so far.
    """
    perhaps = (rounds for rounds, total in cumulative if total.high >= share * ended.low)
    surely = (rounds for rounds, total in cumulative if total.low >= share * ended.high)
    high = next(surely, None)
    return None if high is None else between(Fraction(next(perhaps)), Fraction(high))
