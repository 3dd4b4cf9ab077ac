"""Choosing a solver: fractions where they are affordable, and otherwise floats with bounds."""

import math
from fractions import Fraction
from functools import partial

from warchain import limits
from warchain.jobs.arrays import Array
from warchain.markov.absorption import Absorption, BudgetExceeded, Start, absorb
from warchain.markov.certified import CertifiedSolver
from warchain.markov.chain import Chain
from warchain.markov.horizon import Stopped, scale_of, stop_at
from warchain.markov.rational import RationalSolver

# The errors that the float solver aims for. The second is needed if few games end, since the mean
# length is divided by the chance of ending.
_GOALS = (1e-11, 1e-18)


def solve(
    chain: Chain, groups: list[list[Start]], method: str | None, two_threads: bool
) -> tuple[str, Absorption]:
    """The method that was used, and what it found."""
    if method == "rational":
        solver = partial(RationalSolver, most_work=limits.FORCED_RATIONAL_WORK)
        return method, absorb(chain, groups, solver)
    if method is None and len(chain.targets) <= limits.RATIONAL_EDGES:
        solver = partial(RationalSolver, most_work=limits.RATIONAL_WORK)
        try:
            return "rational", absorb(chain, groups, solver)
        except BudgetExceeded:
            pass  # floats can still bound it
    for goal in _GOALS:
        solved = absorb(chain, groups, partial(CertifiedSolver, goal=goal), two_threads)
        if _widest(solved) < limits.CERTIFIED_WIDTH / 4:  # leaving room to round outward
            return "certified", solved
    raise BudgetExceeded(f"floats cannot bound its answers within {limits.CERTIFIED_WIDTH:g}")


def solve_to_horizon(
    chain: Chain,
    groups: list[list[Start]],
    horizon: int,
    verdicts: Array | None,
    method: str | None = None,
    least_steps: int = 1,
) -> tuple[str, Stopped]:
    """The same for a chain that is stopped, as `stop_at` describes."""
    if method is None:
        is_quick = horizon <= _steps_in_fractions(chain, limits.CAPPED_FRACTION_WORK)
        method = "rational" if is_quick else "certified"
    most = min(limits.FORCED_LENGTHS, limits.CAPPED_FLOAT_WORK // len(chain.targets))
    if method == "rational":
        most = _steps_in_fractions(chain, limits.FORCED_CAPPED_FRACTION_WORK)
    if horizon > most and method == "rational":
        raise BudgetExceeded(f"its fractions allow only {most:,} rounds")
    if horizon > most and chain.trapped().any():
        raise BudgetExceeded(f"some games loop, and it allows only {most:,} rounds")
    in_fractions, steps = method == "rational", range(least_steps, most)
    return method, stop_at(chain, groups, horizon, verdicts, in_fractions=in_fractions, steps=steps)


def _steps_in_fractions(chain: Chain, work: int) -> int:
    """How many the work allows. After t steps a number has up to t times the scale's bits."""
    a_step = work // max(len(chain.targets), 1000)
    return min(a_step, math.isqrt(1000 * a_step // scale_of(chain).bit_length()))


def _widest(solved: Absorption) -> Fraction:
    """The greatest distance between the bounds on any one answer."""
    odds = [solved.overall, *filter(None, solved.groups)]
    bounds = [
        solved.mean,
        solved.variance,
        solved.any_label,
        *(n for each in odds for n in (*each.exits, each.never)),
    ]
    return Fraction(max(each.width for each in bounds if each))
