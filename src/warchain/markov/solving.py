"""Choosing a solver: fractions where they are affordable, and otherwise floats with bounds."""

from fractions import Fraction
from functools import partial

from warchain import limits
from warchain.markov.absorption import Absorption, BudgetExceeded, Start, absorb
from warchain.markov.certified import CertifiedSolver
from warchain.markov.chain import Chain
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
