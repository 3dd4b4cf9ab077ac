"""Intervals and quantiles meet their defining equations, up to a million million games."""

import math

import mpmath
import pytest
from scipy import special

from warchain.reports import intervals
from warchain.validation.judging.significance import POWER, games_to_show

GAMES = [step * 10**power for power in range(12) for step in (1, 2, 5)] + [10**12]
FEW = [*range(42), 100, 500, *range(997, 1003), 2_000, 10**4, 10**6]


def hits_of(games):
    some = [hits for hits in [*FEW, games // 1_000, games // 3, games // 2] if hits <= games]
    return sorted({*some, *(games - hits for hits in some)})


def near(x):
    """Close to 1, floats are too far apart for any one of them to meet an equation."""
    return max(x - 8 * math.ulp(x), 0), min(x + 8 * math.ulp(x), 1)


@mpmath.workdps(30)
def at_least(hits, games, p):
    """P(X >= hits) for a binomial X, as the integral of a beta density, without scipy."""
    p, misses = mpmath.mpf(p), games - hits
    scale = mpmath.loggamma(games + 1) - mpmath.loggamma(hits) - mpmath.loggamma(misses + 1)
    spread = mpmath.sqrt(hits * (misses + 1) / mpmath.mpf(games) ** 3)
    points = sorted({max(p - steps * spread, 0) for steps in (0, 4, 12, 40)})
    return mpmath.quad(
        lambda x: mpmath.exp(scale + (hits - 1) * mpmath.log(x) + misses * mpmath.log1p(-x)),
        points,
        method="gauss-legendre",
    )


def check_rate(hits, games, looks, tail_of):
    rate, tail = intervals.rate(hits, games, looks=looks), 0.025 / looks
    assert 0 <= rate.low <= rate.value <= rate.high <= 1
    assert (rate.low == 0, rate.high == 1) == (hits == 0, hits == games)
    for end, count, chance in ((rate.low, hits, tail), (rate.high, hits + 1, 1 - tail)):
        if 0 < count <= games:
            below, above = (tail_of(count, games, p) for p in near(end))
            assert below - 2e-6 * tail <= chance <= above + 2e-6 * tail, (hits, games)


@pytest.mark.parametrize("looks", [1, 7])
def test_rates_over_a_wide_grid(looks):
    for games in GAMES:
        for hits in hits_of(games):
            check_rate(hits, games, looks, lambda k, n, p: special.betainc(k, n - k + 1, p))


@pytest.mark.parametrize("games", [2 * 10**8, 10**9, 10**12])
def test_rates_against_mpmath(games):
    for hits in (1, 999, 1_000, games // 3, games - 1_000, games - 999):
        check_rate(hits, games, 1, at_least)


def test_rates_that_scipy_inverts_well_keep_every_digit():
    for games in GAMES[3:18]:
        for hits in (1, 7, games // 3):
            assert intervals.rate(hits, games).low == special.betaincinv(
                hits, games - hits + 1, 0.025
            )


def test_undecided_games_move_only_the_upper_end():
    rate = intervals.rate(990, 10**9, undecided=9)
    assert (rate.low, rate.high) == (
        intervals.rate(990, 10**9).low,
        intervals.rate(999, 10**9).high,
    )


@pytest.mark.parametrize("games", [2, 3, 10, 1_000, 1_001, 2_001, 10**6, 10**9, 10**12])
@mpmath.workdps(30)
def test_a_mean_has_student_s_interval(games):
    # The values 1 and -1 in equal shares have this standard error, whatever their number.
    t = intervals.mean(games, 0, games).high * math.sqrt(games - 1)
    freedom = mpmath.mpf(games - 1)
    area = mpmath.quad(lambda x: (1 + x * x / freedom) ** (-games / 2), [0, t / 4, t])
    share = area / mpmath.sqrt(freedom) / mpmath.beta(0.5, freedom / 2)
    assert float(share) == pytest.approx(0.475, abs=1e-11)


@pytest.mark.parametrize("games", [10**4, 10**9, 10**12])
@pytest.mark.parametrize("share", [0.1, 0.5, 0.99])
def test_a_quantile_lies_between_the_right_order_statistics(games, share):
    """Near the ends of the interval each value comes once, and is its own rank."""
    spread = math.sqrt(games * share * (1 - share))
    ends = (round(games * share + side * 1.959964 * spread) for side in (-1, 1))
    ranks = sorted({games, *(end + step for end in ends for step in range(-5, 6))})
    sample = {rank: rank - before for before, rank in zip([0, *ranks], ranks, strict=False)}
    found = intervals.quantiles(sample, (share,))[share]
    low, high = int(found.low), int(found.high)
    assert at_least(low + 1, games, share) <= 0.975 < at_least(low, games, share)
    assert at_least(high, games, share) <= 0.025 < at_least(high - 1, games, share)


@pytest.mark.parametrize("level", [0.05, 1e-3, 1e-6, 1e-12, 1e-100])
def test_the_games_needed_to_show_a_gap(level):
    score = math.sqrt(games_to_show(1e-6, 0.25, level)) * 1e-6 / 0.5
    power_score = mpmath.sqrt(2) * mpmath.erfinv(2 * POWER - 1)
    assert float(2 * mpmath.ncdf(power_score - score)) / level == pytest.approx(1, rel=1e-9)
