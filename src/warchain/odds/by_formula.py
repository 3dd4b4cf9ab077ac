"""Exact odds as functions of an unknown shuffle chance."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from warchain import limits
from warchain.chains.build import build_chain
from warchain.engine.sizes import too_large
from warchain.game.options import SYMBOL
from warchain.game.rules import Rules
from warchain.game.setup import Setup
from warchain.markov.absorption import BudgetExceeded, absorb
from warchain.markov.rational_function import RationalFunction
from warchain.markov.symbolic import SymbolicSolver
from warchain.odds.by_chain import chain_fields
from warchain.odds.closed_form import ClosedForm
from warchain.odds.result import ExactResult
from warchain.odds.symbolic import SymbolicResult


def by_formula(setup: Setup, unshuffled: Callable[[], ExactResult]) -> SymbolicResult:
    """Build the chain for the setup's own shuffle chance, then put the unknown p in its place.

    That chance must lie strictly between 0 and 1, so that every edge is there. `unshuffled` gives
    the result for p = 0.
    """
    built, chance = build_chain(setup, limits.SYMBOLIC_EDGES), setup.variant.rules.shuffle_chance
    unknown = RationalFunction([0, 1])
    # A weight includes no toss for a shuffle, or a toss that came up, or one that did not.
    factors = (1, unknown / chance, (1 - unknown) / (1 - chance))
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
    fields["rules"] = Rules(setup.variant.rules, shuffle_chance=SYMBOL)
    return SymbolicResult(**fields, method="symbolic", at_zero=unshuffled())


def _closed_form(function: RationalFunction) -> ClosedForm:
    top, bottom = (tuple(map(int, part.coeffs())) for part in (function.top, function.bottom))
    return ClosedForm(numerator=top, denominator=bottom)
