"""Exact odds: choosing the method."""

import logging
import os

from warchain import limits
from warchain.engine.sizes import check_census, check_chain
from warchain.errors import InputError, LimitError
from warchain.game.deal import Deal
from warchain.game.notation import Cards
from warchain.game.options import SYMBOL
from warchain.game.rules import Rules, RulesLike
from warchain.game.setup import DeckLike, set_up
from warchain.odds.result import ExactResult
from warchain.support.parsing import read_count, read_name
from warchain.support.workers import Cluster, read_workers

METHODS = ("census", "rational", "certified", "symbolic")

_log = logging.getLogger(__name__)


def exact(
    deck: DeckLike | None = None,
    rules: RulesLike = "standard",
    *,
    deal: Deal | str | None = None,
    holding: Cards | None = None,
    method: str | None = None,
    lengths: int | str | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    jobs: int | str | None = None,
    scheduler: str | None = None,
) -> ExactResult:
    """The odds and lengths over all deals of a reduced deck, one `deal`, or all with a `holding`.

    Fixed rules get a census. Random rules get a Markov chain, solved in fractions where that is
    affordable, else in floats with proved bounds. A shuffle chance of "p" gets closed forms.
    `method` forces the choice, and `lengths` is the last round to list in the distribution.
    A census can keep a `checkpoint` file, and run on the dask cluster of a `scheduler`.

    >>> exact("3x4").counts
    {'p1': 15305, 'p2': 16021, 'draw': 917, 'loop': 2407}
    >>> exact("3x2", "casual").draw.exact
    Fraction(113, 780)
    """
    rules, threads = Rules(rules), read_workers(jobs, scheduler)
    method = check_method(method, rules)
    last = None if lengths is None else read_count(lengths, "lengths")
    if last and last > limits.FORCED_LENGTHS:
        raise LimitError(f"--lengths {last:,} is beyond the limit of {limits.FORCED_LENGTHS:,}")
    if (checkpoint or scheduler) and (deal is not None or not is_census(method, rules)):
        _log.warning("Only a census uses --checkpoint and --scheduler; this runs here, in one go")
    if rules.shuffle_chance == SYMBOL:
        if last:
            raise InputError("--lengths needs a number for --shuffle-chance, such as 0.01, not p")
        setup = set_up(deck, Rules(rules, shuffle_chance="1/2"), deal, holding)
        check_chain(setup)
        from warchain.odds.by_formula import by_formula

        still = Rules(rules, shuffle_chance=0)
        return by_formula(
            setup, lambda: exact(setup.variant.deck, still, deal=deal, holding=setup.holding)
        )

    setup = set_up(deck, rules, deal, holding)
    # Each route imports only its own libraries, and only once the job is known to fit.
    if is_census(method, rules):
        check_census(setup)
        from warchain.odds.by_census import by_census

        return by_census(setup, threads, last, checkpoint)
    check_chain(setup)
    from warchain.odds.by_chain import by_chain

    return by_chain(setup, method, last, None if isinstance(threads, Cluster) else threads)


def is_census(method: str | None, rules: Rules) -> bool:
    return check_method(method, rules) in (None, "census") and not rules.random


def check_method(method: str | None, rules: Rules) -> str | None:
    name = None if method is None else read_name(method, METHODS, "method")
    if name and (name == "symbolic") != (rules.shuffle_chance == SYMBOL):
        wanted = "p" if name == "symbolic" else "to be a number, such as 0.01"
        raise InputError(f"method '{name}' needs --shuffle-chance {wanted}")
    if name == "census" and rules.random:
        raise InputError(
            f"method 'census' needs fixed rules, and these are random ({rules.flags}); "
            "use rational or certified"
        )
    return name
