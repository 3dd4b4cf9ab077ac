"""Exact odds under any rules, from the chain on packet states."""

from fractions import Fraction
from functools import partial

from warchain import limits
from warchain.analysis.packet_chain import build_chain
from warchain.errors import LimitError
from warchain.game.setup import Setup
from warchain.markov.absorption import Absorption, Odds, Start, TooDear, absorb
from warchain.markov.bounds import Bounds
from warchain.markov.certified import CertifiedSolver
from warchain.markov.chain import EXITS, Chain
from warchain.markov.rational import RationalSolver
from warchain.results.exact import ExactResult, TopCardOdds
from warchain.results.quantity import Quantity, between, exactly
from warchain.results.result import question
from warchain.work.progress import progress

_GOALS = (1e-11, 1e-18)  # for the float solver: the usual, and for games that seldom end


def by_chain(setup: Setup, method: str | None) -> ExactResult:
    most_edges = limits.FORCED_RATIONAL_EDGES if method == "rational" else limits.CHAIN_EDGES
    chain, groups = build_chain(setup, most_edges)
    try:
        with progress("solving", None):
            method, solved = _solve(chain, groups, method)
    except TooDear as why:
        other = "--method certified" if method == "rational" else "--method rational"
        raise LimitError(
            f"cannot solve this chain of {chain.size - EXITS:,} states: {why}.\n"
            f"Try {other}, or sample it with `warchain simulate`"
        ) from None
    weights = [sum(start.weight for start in group) for group in groups]
    shares = [exactly(Fraction(weight, sum(weights))) for weight in weights]
    overall = _quantities(solved.overall)
    return ExactResult(
        **question(setup),
        method=method,
        p1=overall["p1"],
        p2=overall["p2"],
        draw=overall["draw"],
        loop=overall["loop"],
        tie=_quantity((solved.overall.exits[2] + solved.overall.never).clipped(0, 1)),
        mean_rounds=_quantity(solved.mean) if solved.mean else None,
        variance_rounds=_quantity(solved.variance) if solved.variance else None,
        by_top_cards=tuple(
            TopCardOdds(cards=cards, share=shares[cards], **_quantities(odds)) if odds else None
            for cards, odds in enumerate(solved.groups)
        ),
        states=chain.size - EXITS,
    )


def _solve(chain: Chain, groups: list[list[Start]], method: str | None) -> tuple[str, Absorption]:
    if method == "rational":
        solver = partial(RationalSolver, most_work=limits.FORCED_RATIONAL_WORK)
        return method, absorb(chain, groups, solver)
    if method is None and len(chain.targets) <= limits.RATIONAL_EDGES:
        solver = partial(RationalSolver, most_work=limits.RATIONAL_WORK)
        try:
            return "rational", absorb(chain, groups, solver)
        except TooDear:
            pass
    for goal in _GOALS:
        solved = absorb(chain, groups, partial(CertifiedSolver, goal=goal))
        if _widest(solved) < limits.CERTIFIED_WIDTH / 4:  # leaving room to round outward
            return "certified", solved
    raise TooDear(f"floats cannot bound its answers within {limits.CERTIFIED_WIDTH:g}")


def _widest(solved: Absorption) -> Fraction:
    odds = [solved.overall, *filter(None, solved.groups)]
    bounds = [solved.mean, solved.variance, *(b for o in odds for b in (*o.exits, o.never))]
    return max(each.width for each in bounds if each)


def _quantities(odds: Odds) -> dict[str, Quantity]:
    quantities = map(_quantity, (*odds.exits, odds.never))
    return dict(zip(("p1", "p2", "draw", "loop"), quantities, strict=True))


def _quantity(bounds: Bounds) -> Quantity:
    return between(bounds.low, bounds.high)
