"""The statistical tests. Each p-value allows for error in the reference."""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from scipy import special

from warchain import limits
from warchain.jobs.arrays import Array
from warchain.reports.quantity import Quantity

LEAST = 1e-12  # approximations mean nothing this far out, so no smaller p-value is given
POWER = 0.9
_TAIL_GAMES = 50


class Share(NamedTuple):
    """How often the reference has a label: from `low` to `high` of `games` sampled games.

    If `games` is None, the two are bounds on a probability.
    """

    low: float
    high: float
    games: int | None
    quantity: Quantity | None


class Distribution(NamedTuple):
    """A distribution of length. `unknown` is the weight of games that may yet end, later."""

    values: Array
    weights: Array  # games if sampled, else probabilities that sum to 1
    sampled: bool
    mean: Quantity | None
    variance: float
    third_moment: float  # about the mean
    unknown: float = 0

    @property
    def inverse_size(self) -> float:
        return 1 / float(self.weights.sum()) if self.sampled else 0


def rate_test(low: int, high: int, games: int, expected: Share) -> float:
    """The binomial test against exact odds, or Fisher's exact test against a sample.

    Both the claim and the reference are ranges, so each tail uses the ends nearest each other.
    """
    if expected.games is None:
        if (low and not expected.high) or (high < games and expected.low == 1):
            return 0
        above = special.betainc(low, games - low + 1, expected.high) if low else 1
        below = special.betaincc(high + 1, games - high, expected.low) if high < games else 1
    else:
        size = expected.games
        above = fisher_tail(low, games, int(expected.high), size)
        below = fisher_tail(games - high, games, size - int(expected.low), size)
    return _two_sided(above, below)


def fisher_tail(hits: int, games: int, other_hits: int, other_games: int) -> float:
    """The chance of so many hits or more in the first sample, given the hits in both.

    Summed by ratios of terms, which stays quick and accurate however large the first sample is.
    """
    total, everything = hits + other_hits, games + other_games
    if not hits or not other_games:
        return 1
    middle = total * other_games / everything
    reach = 12 * math.sqrt(middle * (1 - total / everything)) + 40
    first = max(0, total - games, int(middle - reach))
    others = np.arange(first, min(total, other_games, int(middle + reach)), dtype=np.int64)
    ratios = (total - others) / (others + 1) * (other_games - others) / (games - total + others + 1)
    logs = np.concatenate(([0], np.cumsum(np.log(ratios))))
    terms = np.exp(logs - logs.max())
    return float(terms[: max(other_hits - first + 1, 0)].sum() / terms.sum())


def mean_test(low: float, high: float, games: float, expected: Distribution) -> float:
    """Test a mean that is claimed to lie from `low` to `high`.

    Lengths are skewed, so the difference of the two means is modelled by a gamma distribution
    with the same first three moments.
    """
    assert expected.mean is not None
    inverse = expected.inverse_size
    variance = expected.variance + inverse  # a sample with no spread does not prove there is none
    error = math.sqrt(variance * (1 / games + inverse))
    low, high = low - 0.5 / games - expected.mean.value, high + 0.5 / games - expected.mean.value
    if not error:
        return float(low <= 0 <= high)
    skew = expected.third_moment * (1 / games**2 - inverse**2) / error**3
    above = 1 if expected.unknown else _skewed_tail(low / error, skew)
    return _two_sided(above, _skewed_tail(-high / error, -skew))


def _skewed_tail(score: float, skew: float) -> float:
    """The upper tail beyond a z-score. A gamma's short tail is too thin, so there use a normal."""
    if skew < 1e-3:
        return float(special.ndtr(-score))
    shape = 4 / skew**2
    return float(special.gammaincc(shape, max(shape + score * math.sqrt(shape), 0)))


def quantile_test(
    share: Fraction, low: float, high: float, games: float, expected: Distribution
) -> float:
    """Test a claim that the quantile at `share` of some games lies from `low` to `high`.

    However it was interpolated, about that share of the games are then no longer than `high`, and
    the rest are no shorter than `low`. Each is a claim about a rate.
    """
    size, values, weights = max(round(games), 1), expected.values, expected.weights
    first, last = max(math.floor(share * size), 1), min(math.ceil(share * size) + 1, size)
    total, p_values = float(weights.sum()), []
    for hits, side, unknown in (
        (first, values <= high, 0),
        (size - last + 1, values >= low, expected.unknown),
    ):
        weight = float(weights[side].sum()) + unknown
        if expected.sampled:
            chance = Share(weight, weight, round(total + unknown), None)
        else:
            chance = Share(0, min(weight, 1), None, None)
        p_values.append(rate_test(hits, size, size, chance))
    return min(p_values)


def longest_test(longest: int, games: float, expected: Distribution, up_to: int = 0) -> float:
    """Test a claimed maximum against the distribution of the longest of `games` games.

    The claim is a range if `up_to` is greater.
    """
    values, weights = expected.values, expected.weights
    over, from_here = (
        float(weights[values > max(longest, up_to)].sum()),
        float(weights[values >= longest].sum()),
    )
    if not expected.sampled:
        if not from_here:
            return 0
        none_over, none_from = (special.xlog1py(games, -min(p, 1)) for p in (over, from_here))
        return _two_sided(-math.expm1(none_from), math.exp(none_over))
    size, played = int(weights.sum()), max(round(games), 1)
    below = fisher_tail(played, played, size - int(over), size)
    above = 1 if expected.unknown else fisher_tail(1, played, int(from_here), size)
    if not from_here and not expected.unknown and size > 2 * _TAIL_GAMES:
        above = min(above, games * _beyond_sample(longest, expected))
    return _two_sided(above, below)


def _beyond_sample(length: int, expected: Distribution) -> float:
    """The chance of so long a game, if the tail falls off only as a power (Hill's estimate)."""
    top = slice(-_TAIL_GAMES - 1, None)
    repeats = np.minimum(expected.weights[top], _TAIL_GAMES + 1).astype(np.int64)
    start, *tail = np.repeat(expected.values[top], repeats)[top].clip(min=1).tolist()
    excess = sum(math.log((each + 1) / start) for each in tail)
    further = (1 + math.log(length / start) / excess) ** -_TAIL_GAMES
    return float((_TAIL_GAMES + 1) * expected.inverse_size * further)


def distribution_test(
    values: Array, counts: Array, expected: Distribution, ends: Array | None = None
) -> tuple[float, int, float, float]:
    """Kolmogorov and Smirnov's test, by Massart's bound.

    Also the length at which the two differ most, and each one's share up to that length.
    With `ends`, each count is of games whose lengths lie anywhere from its value to its end.
    """
    ends = values if ends is None else ends
    points = np.union1d(np.union1d(values, ends), expected.values)
    games, total = float(counts.sum()), float(expected.weights.sum())
    least, most = (_reached(each, counts, points) / games for each in (ends, values))
    reached = _reached(expected.values, expected.weights, points)
    gaps = np.maximum(least - reached / total, reached / (total + expected.unknown) - most)
    worst = int(gaps[: max(int((points <= limits.COUNT).sum()), 1)].argmax())
    size = 1 / (1 / games + expected.inverse_size)
    chance = 2 * math.exp(-2 * size * max(float(gaps[worst]), 0) ** 2)
    claimed = float(np.clip(reached[worst] / total, least[worst], most[worst]))
    return min(max(chance, LEAST), 1), int(points[worst]), claimed, float(reached[worst])


def _reached(values: Array, weights: Array, points: Array) -> Array:
    """The cumulative weight at each of `points`."""
    order = np.argsort(values, kind="stable")
    places = np.searchsorted(values[order], points, "right")
    return np.concatenate(([0], np.cumsum(weights[order])))[places]


def shuffle_test(places: Array) -> tuple[float, float, int] | None:
    """Pearson's test that each card is as likely in each place: p, chi-square and its mean.

    None if the deals are too few for it.
    """
    cards, kinds = places.shape
    expected = places.sum(axis=0) / cards
    if expected.min() < 10 or kinds < 2:
        return None
    # The places of one deal are not independent, which scales the statistic.
    statistic = float(((places - expected) ** 2 / expected).sum()) * (cards - 1) / cards
    freedom = (cards - 1) * (kinds - 1)
    return max(float(special.chdtrc(freedom, statistic)), LEAST), statistic, freedom


def games_to_show(gap: float, variance: float, level: float) -> float:
    """How many games show a difference of this size nine times in ten, at this level."""
    score = float(special.ndtri(POWER) - special.ndtri(level / 2))
    return score**2 * variance / gap**2 if gap else math.inf


def games_for_a_verdict(level: float, tolerance: float) -> int:
    """Enough for all the checks of a log, with an eighth more for the error of a sample."""
    return round_up(games_to_show(tolerance, 1 / 4, level / 12) * 9 / 8)


def round_up(games: float) -> int:
    """To two digits, as it is an estimate."""
    step = 10 ** max(len(str(math.ceil(games))) - 2, 0)
    return int(math.ceil(games / step) * step)


def _two_sided(above: float, below: float) -> float:
    return float(min(max(2 * min(above, below), LEAST), 1))
