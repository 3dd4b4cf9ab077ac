"""Exact odds: choosing the method."""

import logging
import os
from dataclasses import replace
from typing import Unpack

from warchain import limits
from warchain.engine.shortcuts import ONE_PASS
from warchain.engine.sizes import check_chain, check_exact_census, check_one_pass
from warchain.errors import InputError, LimitError
from warchain.game.cap import read_cap
from warchain.game.deal import Deal
from warchain.game.keywords import keywords
from warchain.game.notation import Cards
from warchain.game.options import SYMBOL
from warchain.game.rules import RuleOptions, Rules, RulesLike
from warchain.game.setup import DeckLike, Setup, set_up
from warchain.odds.result import ExactResult
from warchain.support.minutes import in_minutes, read_seconds_a_round
from warchain.support.parsing import read_count, read_name
from warchain.support.workers import Cluster, Jobs, read_workers

METHODS = ("census", "rational", "certified", "symbolic", "one-pass")

_log = logging.getLogger(__name__)


@keywords
def exact(
    deck: DeckLike | None = None,
    rules: RulesLike = "standard",
    *,
    deal: Deal | str | None = None,
    holding: Cards | None = None,
    hand_size: int | str | None = None,
    cap: int | str | None = None,
    capped_as: str | None = None,
    wars: bool = False,
    seconds_a_round: float | str | None = None,
    method: str | None = None,
    lengths: int | str | None = None,
    cycles: bool = True,
    checkpoint: str | os.PathLike[str] | None = None,
    jobs: int | str | None = None,
    scheduler: str | None = None,
    **options: Unpack[RuleOptions],
) -> ExactResult:
    """Find the exact odds and lengths of War on a small deck.

    Under fixed rules, where nothing is random after the deal, a census counts the outcome of every
    deal. Under random rules the game's Markov chain is solved: in fractions where that is
    affordable, and otherwise in floats with proved bounds. With a shuffle chance of "p", the
    answers are formulas in p. Under `--one-pass` the deals are counted without being played, so
    the deck may have up to 104 cards.

    Parameters
    ----------
    deck : Deck, str or iterable of int, optional
        Ranks x cards of each, such as "3x4", or the count of each rank. The default is "13x4", or
        the cards of `deal`.
    rules : Rules, str, path or mapping, default "standard"
        A preset's name, flags such as "--pickup shuffled", or anything else that `Rules` takes.
    deal : Deal or str, optional
        Start from just this deal, such as "A K 3 / 2 5 9".
    holding : str or sequence of cards, optional
        Give P1 just these cards and P2 the rest, with both hands shuffled. Not with `deal`.
    hand_size : int or str, optional
        Deal P1 so many cards, and P2 the rest. With `holding`, P1's other cards are random.
    cap : int or str, optional
        Stop a game that is still going after so many rounds, even one that would loop.
    capped_as : {"undecided", "leader", "draw", "p1", "p2"}, optional
        What a capped game counts as. The leader is the player with more cards, and equal numbers
        draw. Unless it is undecided, which is the default, the game counts as `cap` rounds long.
    wars : bool, default False
        Whether to count the wars in the games that end, which takes longer.
    seconds_a_round : float or str, optional
        How long a round takes at the table. The result then has the mean length in minutes.
    method : {"census", "rational", "certified", "symbolic", "one-pass"}, optional
        Force a method: playing every deal; solving the chain in fractions, floats or formulas; or
        counting the games of one pass.
    lengths : int or str, optional
        The last round to list in the result's `lengths`. By default a census lists every round,
        and a chain goes on until 99.9% of the games that end have ended, within a limit.
    cycles : bool, default True
        Whether a census counts the different cycles that its looping deals fall into. That takes
        time and memory where there are many. The loops themselves are always counted.
    checkpoint : str or path, optional
        A file in which a census saves its progress. If it exists, the census goes on from it.
        With this or `scheduler`, a census may be of any size that its counters can hold.
    jobs : int or str, optional
        How many threads to use. The default is one for each core. It never changes a result.
    scheduler : str, optional
        A dask cluster to run a census on, such as "tcp://HOST:8786". Not with `jobs`.

    Returns
    -------
    ExactResult
        For a shuffle chance of "p", its subclass `SymbolicResult`.

    Raises
    ------
    InputError
        If an argument makes no sense, or the method does not suit the rules.
    LimitError
        If the deck is too large. `simulate` takes any deck.

    Examples
    --------
    >>> exact("3x4").counts
    {'p1': 15305, 'p2': 16021, 'draw': 917, 'loop': 2407}
    >>> exact("3x2", "casual").draw.exact
    Fraction(113, 780)
    >>> exact("3x2", cap=3).counts
    {'p1': 21, 'p2': 27, 'draw': 6, 'loop': 0, 'undecided': 36}
    """
    rules, workers = Rules(rules), read_workers(jobs, scheduler)
    method = choose_method(method, rules)
    last = None if lengths is None else read_count(lengths, "lengths")
    if last and last > limits.FORCED_LENGTHS:
        raise LimitError(f"--lengths {last:,} is beyond the limit of {limits.FORCED_LENGTHS:,}")
    if (checkpoint or scheduler) and (deal is not None or method != "census"):
        _log.warning("Only a census uses --checkpoint and --scheduler; this runs here, in one go")
    if last and method == "symbolic":
        raise InputError("--lengths needs a number for --shuffle-chance, such as 0.01, not p")
    setup = set_up(deck, with_numeric_chance(rules), deal, holding, hand_size)
    setup = replace(setup, cap=read_cap(cap, capped_as), wars=bool(wars))
    seconds = read_seconds_a_round(seconds_a_round)
    if method == "symbolic" and (setup.cap or seconds):
        flag = "--cap" if setup.cap else "--seconds-a-round"
        raise InputError(f"{flag} needs a number for --shuffle-chance, such as 0.01, not p")
    check_size(setup, method, is_long_job=bool(checkpoint or scheduler))
    result = _solve(setup, method, last, cycles and not setup.cap, checkpoint, workers)
    minutes = in_minutes(result.mean_rounds, seconds)
    return replace(result, seconds_a_round=seconds, mean_minutes=minutes)


def _solve(
    setup: Setup,
    method: str | None,
    last: int | None,
    cycles: bool,
    checkpoint: str | os.PathLike[str] | None,
    workers: Jobs,
) -> ExactResult:
    # Each method imports its own libraries, which is slow, only once the job is known to fit.
    if method == "one-pass" and setup.deal is None:
        from warchain.odds.one_pass.solve import solve_one_pass

        solved = solve_one_pass(setup, last)
        return solved if cycles else replace(solved, cycles=None)
    if method in ("census", "one-pass"):
        from warchain.odds.by_census import by_census

        return by_census(setup, jobs=workers, last=last, checkpoint=checkpoint, cycles=cycles)
    if method == "symbolic":
        from warchain.odds.by_formula import by_formula

        deck, rules = setup.variant.deck, Rules(setup.variant.rules, shuffle_chance=0)
        return by_formula(
            setup, lambda: exact(deck, rules, deal=setup.deal, **setup.dealing, wars=setup.wars)
        )
    jobs = None if isinstance(workers, Cluster) else workers
    if setup.cap:
        from warchain.odds.by_capped_chain import by_capped_chain

        return by_capped_chain(setup, setup.cap, method, last, jobs)
    from warchain.odds.by_chain import by_chain

    return by_chain(setup, method, last, jobs)


def choose_method(method: str | None, rules: Rules) -> str | None:
    """The method that was asked for, if it suits the rules, or else the one that they call for.

    None means a chain, whose size will decide between "rational" and "certified".
    """
    symbolic = rules.shuffle_chance == SYMBOL
    if symbolic and rules.one_pass:
        raise InputError("--shuffle-chance p has no effect under --one-pass; leave it out")
    if method is None and ONE_PASS.plays(rules):
        return "one-pass"
    if method is None:
        return "symbolic" if symbolic else None if rules.random else "census"
    name = read_name(method, METHODS, "method")
    if (name == "symbolic") != symbolic:
        wanted = "p" if name == "symbolic" else "to be a number, such as 0.01"
        raise InputError(f"method '{name}' needs --shuffle-chance {wanted}")
    if name == "one-pass" and not rules.one_pass:
        raise InputError("method 'one-pass' needs the rule --one-pass")
    if name == "one-pass":
        ONE_PASS.require(rules)
    if name == "census" and rules.random:
        raise InputError(
            f"method 'census' needs fixed rules, with no shuffling, and these are random "
            f"({rules.flags}); use rational or certified"
        )
    return name


def with_numeric_chance(rules: Rules) -> Rules:
    """The rules with 1/2 in place of a shuffle chance of "p", which `by_formula` puts back."""
    return Rules(rules, shuffle_chance="1/2") if rules.shuffle_chance == SYMBOL else rules


def check_size(setup: Setup, method: str | None, is_long_job: bool) -> None:
    """Refuse a job that is too large for the method. A long job has a checkpoint or a cluster."""
    if method == "one-pass":
        return check_one_pass(setup)
    return check_exact_census(setup, is_long_job) if method == "census" else check_chain(setup)
