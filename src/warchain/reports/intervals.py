"""Estimates from a sample, each with its 95% interval."""

import bisect
import math
from collections.abc import Mapping
from fractions import Fraction
from itertools import accumulate

from scipy import special

from warchain.reports.quantity import Quantity

_TAIL = 0.025
_TOLERANCE = 1e-6  # the relative error allowed in the chance beyond an end of an interval


def rate(hits: int, games: int, undecided: int = 0, looks: int = 1) -> Quantity | None:
    """A rate with Clopper and Pearson's interval, or None if there are no games.

    The upper end supposes that undecided games are all hits. If sampling may stop at any of several
    sizes, give their number as `looks`: the interval is widened to hold at all of them at once.
    """
    if not games:
        return None
    most, tail = hits + undecided, _TAIL / looks
    low = _beta_point(hits, games - hits + 1, tail) if hits else 0
    high = _beta_point(most + 1, games - most, 1 - tail) if most < games else 1
    return Quantity(hits / games, float(low), float(high))


def mean(games: int, total: int, squares: int) -> Quantity | None:
    """Student's interval, from the sum of the values and of their squares."""
    if games < 2:
        return Quantity(float(total), None, None) if games else None
    spread = (games * squares - total**2) / (games * (games - 1))
    return _around(total / games, spread, games)


def unless_flat(estimate: Quantity | None) -> Quantity | None:
    """Leave out an interval of no width. That the values seen are equal does not show that all are.

    >>> unless_flat(mean(games=2, total=28, squares=392))
    Quantity(14.0, low=None, high=None)
    """
    if estimate is None or estimate.low != estimate.high:
        return estimate
    return Quantity(estimate.value, None, None)


def variance(sample: Mapping[int, int]) -> Quantity | None:
    """The unbiased variance of values with these counts, and its large-sample interval."""
    games = sum(sample.values())
    if games < 2:
        return None
    total = sum(value * count for value, count in sample.items())
    second, fourth = (
        Fraction(
            sum((games * value - total) ** power * count for value, count in sample.items()),
            games ** (power + 1),
        )
        for power in (2, 4)
    )
    spread = fourth - second**2 * Fraction(games - 3, games - 1)
    return _around(float(second * games / (games - 1)), float(spread), games)


def quantiles(sample: Mapping[int, int], shares: tuple[float, ...]) -> dict[float, Quantity] | None:
    """For each share, the least value that at least this share of the sample does not exceed.

    `sample` counts each value. The interval runs between two order statistics, so it assumes
    nothing about the distribution.
    """
    values = sorted(sample)
    reached = list(accumulate(sample[value] for value in values))
    if not values:
        return None
    games = reached[-1]

    def ranked(rank: int) -> float:
        return float(values[bisect.bisect_left(reached, rank)])

    def binomial_point(share: float, chance: float) -> int:
        """The least k with P(X <= k) >= chance, where X is binomial(games, share)."""
        return bisect.bisect_left(
            range(games), chance, key=lambda k: special.betainc(games - k, k + 1, 1 - share)
        )

    estimates = {}
    for share in shares:
        low, high = binomial_point(share, _TAIL), binomial_point(share, 1 - _TAIL) + 1
        estimates[share] = Quantity(
            ranked(math.ceil(Fraction(str(share)) * games)),
            ranked(low) if low >= 1 else None,
            ranked(high) if high <= games else None,
        )
    return estimates


def _beta_point(a: int, b: int, chance: float) -> float:
    """The x at which the Beta(a, b) distribution function reaches this chance.

    scipy's inverse is checked, since in 1.17 it is far off if one shape is 1000 and the other huge.
    """

    def excess(x: float) -> float:
        # With few hits in 10^9 games, betainc keeps three digits fewer than its complement.
        return 1 - chance - float(special.betaincc(a, b, x))

    x = float(special.betaincinv(a, b, chance))
    allowed, rounding = _TOLERANCE * min(chance, 1 - chance), 4 * math.ulp(x)
    if excess(max(x - rounding, 0)) <= allowed and excess(min(x + rounding, 1)) >= -allowed:
        return x
    from scipy.optimize import brentq  # only now, as it is slow to load

    return float(brentq(excess, 0, 1, xtol=1e-300, maxiter=1000))


def _around(value: float, spread: float, games: int) -> Quantity:
    """Student's interval for a mean of so many games, each with the variance `spread`."""
    half = float(special.stdtrit(games - 1, 1 - _TAIL)) * math.sqrt(spread / games)
    return Quantity(value, max(value - half, 0.0), value + half)
