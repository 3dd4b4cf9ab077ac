"""Exact odds as functions of an unknown shuffle chance."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from warchain import limits
from warchain.engine.sizes import too_large
from warchain.game.setup import Setup
from warchain.markov.absorption import BudgetExceeded, absorb
from warchain.markov.symbolic import RationalFunction, SymbolicSolver
from warchain.odds.by_chain import chain_fields
from warchain.odds.chains.packet_chain import build_packet_chain
from warchain.odds.closed_form import ClosedForm
from warchain.odds.result import ExactResult
from warchain.odds.symbolic import SymbolicResult


def by_formula(setup: Setup, unshuffled: Callable[[], ExactResult]) -> SymbolicResult:
    """Solve the chain with the unknown p as its shuffle chance. `unshuffled` solves p = 0."""
    built = build_packet_chain(setup, limits.SYMBOLIC_EDGES)
    unknown = RationalFunction([0, 1])
    # A weight includes no toss for a shuffle, or a toss that came up, or one that did not.
    factors = (1, unknown, 1 - unknown)
    weights = tuple(
        RationalFunction.of(weight) * factors[toss]
        for weight, toss in zip(built.chain.weights, built.tosses, strict=True)
    )
    solver = partial(SymbolicSolver, most_work=limits.SYMBOLIC_WORK)
    try:
        solved = absorb(replace(built.chain, weights=weights), built.groups, solver)
    except BudgetExceeded as why:
        raise too_large(setup, str(why)) from None
    fields = chain_fields(setup, built, solved, _closed_form)
    return SymbolicResult(**fields, method="symbolic", at_zero=unshuffled())


def _closed_form(function: RationalFunction) -> ClosedForm:
    top, bottom = (tuple(map(int, part.coeffs())) for part in (function.top, function.bottom))
    return ClosedForm(numerator=top, denominator=bottom)
