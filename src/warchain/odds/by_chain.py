"""Exact odds under any rules, by building the Markov chain of the game and solving it."""

import math
from collections.abc import Callable
from fractions import Fraction
from itertools import chain as concatenate
from itertools import islice

from warchain import limits
from warchain.errors import LimitError
from warchain.game.setup import Setup
from warchain.jobs.progress import progress, stages
from warchain.markov.absorption import Absorption, BudgetExceeded, Number, Odds
from warchain.markov.bounds import Bounds
from warchain.markov.chain import DRAW, EXITS
from warchain.markov.lengths import steps_in_floats, steps_in_fractions
from warchain.markov.solving import solve
from warchain.odds.chains.closed_classes import closed_classes
from warchain.odds.chains.packet_chain import PacketChain, build_packet_chain
from warchain.odds.lengths import LengthFields, distribution, until_nearly_all
from warchain.odds.result import (
    ClosedClass,
    ExactResult,
    OutcomeFields,
    TopCardOdds,
    WarFields,
    outcome_fields,
)
from warchain.reports.quantity import Quantity, between, exactly
from warchain.result import CapFields, QuestionFields, answering, cap_fields

# The usual time of solving, and of listing one round's chance, if exploring takes 1.
_SOLVING, _A_ROUND = 1.0, 0.003


class ChainFields(QuestionFields, CapFields, OutcomeFields, WarFields):
    """The fields of `ExactResult` that every solver of a chain gives."""

    tie: Quantity
    mean_rounds: Quantity | None
    variance_rounds: Quantity | None
    by_top_cards: tuple[TopCardOdds | None, ...]
    states: int
    closed_class_count: int | None
    closed_classes: tuple[ClosedClass, ...]


def by_chain(setup: Setup, method: str | None, last: int | None, jobs: int | None) -> ExactResult:
    """With no `method`, try fractions and then floats. `last` is the last round to list."""
    most_edges = limits.FORCED_RATIONAL_EDGES if method == "rational" else limits.CHAIN_EDGES
    listing = _A_ROUND * (last or 10)
    with stages(1 + _SOLVING + listing) as job:
        job.quicker = "--method certified" if method == "rational" else None
        with job.stage(1):
            built = build_packet_chain(setup, most_edges, jobs=jobs)
        with job.stage(_SOLVING):
            method, solved = _solve_or_refuse(built, method, two_threads=jobs != 1)
            fields = chain_fields(setup, built, solved, bounded)
        with job.stage(listing):
            lengths = _lengths(built, Bounds.around(1) - solved.overall.never, method, last)
    return ExactResult(**fields, **lengths, method=method)


def bounded(number: Bounds) -> Quantity:
    return between(number.low, number.high)


def _solve_or_refuse(
    built: PacketChain, method: str | None, two_threads: bool
) -> tuple[str, Absorption]:
    try:
        return solve(built.chain, built.groups, method, two_threads=two_threads)
    except BudgetExceeded as why:
        other = "--method certified" if method == "rational" else "--method rational"
        raise LimitError(
            f"cannot solve this chain of {built.chain.size - EXITS:,} states: {why}.\n"
            f"Try {other}, or sample it with `warchain simulate`"
        ) from None


def chain_fields(
    setup: Setup, built: PacketChain, solved: Absorption, quantity: Callable[[Number], Quantity]
) -> ChainFields:
    """`quantity` converts a number of the solver's own kind."""

    def quantities(odds: Odds) -> OutcomeFields:
        return outcome_fields(setup, *map(quantity, (*odds.exits, odds.never)))

    weights = [sum(start.weight for start in group) for group in built.groups]
    shares = [exactly(Fraction(weight, sum(weights))) for weight in weights]
    count, classes = closed_classes(setup, built) if solved.traps else (0, ())
    draw, wars = solved.overall.exits[DRAW], setup.wars and solved.mean is not None
    return {
        **answering(setup.question),
        **cap_fields(setup.question),
        **quantities(solved.overall),
        "tie": quantity(draw if setup.cap else (draw + solved.overall.never).clipped(0, 1)),
        "mean_wars": quantity(solved.any_label) if wars else None,
        "wars_by_depth": {n: quantity(each) for n, each in solved.labelled.items()}
        if wars
        else None,
        "mean_rounds": solved.mean and quantity(solved.mean),
        "variance_rounds": solved.variance and quantity(solved.variance),
        "by_top_cards": tuple(
            TopCardOdds(cards=cards, share=shares[cards], **quantities(odds)) if odds else None
            for cards, odds in enumerate(solved.groups)
        ),
        "states": built.chain.size - EXITS,
        "closed_class_count": count,
        "closed_classes": classes,
    }


def _lengths(built: PacketChain, ended: Bounds, method: str, last: int | None) -> LengthFields:
    """Rounds up to `last` are in fractions if the method is rational. All others are in floats."""
    edges, asked = len(built.chain.targets), last or 0
    most = limits.FORCED_LENGTH_WORK // edges
    if method == "rational":
        most = math.isqrt(limits.FRACTION_LENGTH_WORK // max(edges, 1000))
    if asked > most:
        other = ", or more with --method certified" if method == "rational" else ""
        raise LimitError(f"--lengths {asked:,} is too many for this chain; try {most:,}{other}")
    chances = steps_in_floats(built.chain, built.starts)
    if method == "rational" and asked:
        fractions = islice(steps_in_fractions(built.chain, built.starts), asked)
        chances = concatenate(fractions, islice(chances, asked, None))
    most = min(limits.LENGTHS, limits.LENGTH_WORK // edges)
    listed = until_nearly_all(chances, ended, least=asked, most=max(most, asked))
    with progress("rounds of --lengths", asked or None) as task:
        task.quicker = "fewer --lengths" if asked else None
        return distribution(enumerate(task.through(listed), 1), ended, last)
