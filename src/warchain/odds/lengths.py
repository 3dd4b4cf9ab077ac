"""The exact distribution of length: its chances, what is left over, and its quantiles."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import islice
from typing import Any

from warchain.markov.bounds import Bounds
from warchain.support.quantity import QUANTILES, Quantity, between

_ZERO = Bounds.around(0)
_ENOUGH = Fraction(999, 1000)


def distribution(
    chances: Iterable[tuple[int, Bounds]], ended: Bounds, last: int | None = None
) -> dict[str, Any]:
    """The fields of `ExactResult`, from each length's chance and that of ending at all.

    Lengths after `last` count toward the quantiles, but are left over.
    """
    reached: list[tuple[int, Bounds]] = []
    listed, left = {}, ended
    for rounds, chance in chances:
        reached.append((rounds, chance + (reached[-1][1] if reached else _ZERO)))
        if last is None or rounds <= last:
            left = (ended - reached[-1][1]).clipped(0)
            if chance != _ZERO:
                listed[rounds] = between(chance.low, chance.high)
    found = {share: _quantile(reached, ended, Fraction(str(share))) for share in QUANTILES}
    return {
        "lengths": listed,
        "left_over": between(left.low, left.high),
        "quantiles": {share: rounds for share, rounds in found.items() if rounds and ended.high},
    }


def until_nearly_all(
    chances: Iterator[Bounds], ended: Bounds, least: int, most: int
) -> Iterator[Bounds]:
    total = Fraction(0)
    for number, chance in enumerate(islice(chances, most), 1):
        yield chance
        total += chance.low
        if number >= least and total >= _ENOUGH * ended.high:
            return


def _quantile(
    reached: Sequence[tuple[int, Bounds]], ended: Bounds, share: Fraction
) -> Quantity | None:
    """The first round by which this share of the games that end have, if the list gets so far."""
    perhaps = (rounds for rounds, total in reached if total.high >= share * ended.low)
    surely = (rounds for rounds, total in reached if total.low >= share * ended.high)
    high = next(surely, None)
    return None if high is None else between(Fraction(next(perhaps)), Fraction(high))
