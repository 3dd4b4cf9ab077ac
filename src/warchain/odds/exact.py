"""Exact odds: choosing the method."""

import logging
import os
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Unpack

from warchain import limits
from warchain.engine.shortcuts import ONE_PASS
from warchain.engine.sizes import check_chain, check_exact_census, check_one_pass
from warchain.errors import InputError, LimitError
from warchain.game.deal import Deal
from warchain.game.keywords import check_keywords
from warchain.game.options import SYMBOL
from warchain.game.question import DeckLike, OddsOptions, Question
from warchain.game.rules import Rules, RulesLike, draws_at_random
from warchain.game.seating import refuse_for_many
from warchain.game.setup import Setup
from warchain.jobs.notices import reported
from warchain.jobs.workers import Cluster, Jobs, note_one_core, read_workers
from warchain.odds.result import ExactResult
from warchain.odds.shuffled_hands.choosing import check_splits, stores_chain
from warchain.parsing import file_path, read_count, read_name

if TYPE_CHECKING:
    from warchain.odds.steps.war import PlayersResult

METHODS = ("census", "rational", "certified", "symbolic", "one-pass")

_log = logging.getLogger(__name__)


@reported
def exact(
    deck: DeckLike | None = None,
    rules: RulesLike = "standard",
    *,
    deal: Deal | str | None = None,
    method: str | None = None,
    lengths: int | str | None = None,
    cycles: bool = True,
    out: str | os.PathLike[str] | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    jobs: int | str | None = None,
    scheduler: str | None = None,
    **options: Unpack[OddsOptions],
) -> ExactResult | Any:  # so that callers with two players need not rule out a `PlayersResult`
    """Find the exact odds and lengths of War on a small deck.

    Under fixed rules, where nothing is random after the deal, a census counts the outcome of every
    deal. Under random rules the game's Markov chain is solved: in fractions where that is
    affordable, and otherwise in floats with proved bounds. With a shuffle chance of "p", the
    answers are formulas in p. Under `--one-pass` the deals are counted without being played, so
    the deck may have up to 104 cards. Under `--shuffle-hands` it may have 40, and the latest large
    solution is kept, so that asking about another deal or holding takes only a moment.

    Parameters
    ----------
    deck : Deck, str or iterable of int, optional
        Ranks x cards of each, such as "3x4", or the count of each rank. The default is "13x4", or
        the cards of `deal`.
    rules : Rules, str, path or mapping, default "standard"
        A preset's name, flags such as "--pickup shuffled", or anything else that `Rules` takes.
    deal : Deal or str, optional
        Start from just this deal, such as "A K 3 / 2 5 9".
    method : {"census", "rational", "certified", "symbolic", "one-pass"}, optional
        Force a method: playing every deal; solving the chain in fractions, floats or formulas; or
        counting the games of one pass.
    lengths : int or str, optional
        The last round to list in the result's `lengths`. By default a census lists every round,
        and a chain goes on until 99.9% of the games that end have ended, within a limit.
    cycles : bool, default True
        Whether a census counts the different cycles that its looping deals fall into. That takes
        time and memory where there are many. The loops themselves are always counted.
    out : str or path, optional
        A .csv file to write, with the odds and the mean length of each deal. Under
        `--shuffle-hands` it has every way to share out the cards.
    checkpoint : str or path, optional
        A file in which a census saves its progress. If it exists, the census goes on from it.
        With this or `scheduler`, a census may be of any size that its counters can hold.
    jobs : int or str, optional
        How many threads to use. The default is one for each core. It never changes a result.
    scheduler : str, optional
        A dask cluster to run a census on, such as "tcp://HOST:8786". Not with `jobs`.
    **options
        How the cards are dealt, such as ``holding="A A"``, and `players`, `cap`, `capped_as`,
        `wars` and `seconds_a_round`, as `Question` describes them. Also any option of `Rules`, such
        as ``pickup="winner"``, which changes `rules`.

    Returns
    -------
    ExactResult
        For a shuffle chance of "p", its subclass `SymbolicResult`.
    PlayersResult
        In its place, with more than two players.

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
    check_keywords(exact, options, OddsOptions)
    question = Question(deck, rules, deal, **options)
    if question.players > 2:
        refuse_for_many({"method": method, "lengths": lengths, "out": out})
        refuse_for_many({"checkpoint": checkpoint, "scheduler": scheduler})
        note_one_core(jobs)
        return solve_among_many(question)
    return solve_exactly(
        question,
        method=method,
        lengths=lengths,
        cycles=cycles,
        checkpoint=checkpoint,
        jobs=jobs,
        scheduler=scheduler,
        out=out,
    )


def solve_among_many(question: Question) -> "PlayersResult":
    from warchain.odds.steps.solving import solve_steps  # only now, as its libraries load slowly
    from warchain.odds.steps.war import WarOfMany

    return solve_steps(WarOfMany(question, merged=True))


def solve_exactly(
    question: Question,
    *,
    method: str | None = None,
    lengths: int | str | None = None,
    cycles: bool = True,
    checkpoint: str | os.PathLike[str] | None = None,
    jobs: int | str | None = None,
    scheduler: str | None = None,
    out: str | os.PathLike[str] | None = None,
) -> ExactResult:
    """`exact`, for a question that has been read."""
    workers = read_workers(jobs, scheduler)
    method = choose_method(method, question.rules)
    last = None if lengths is None else read_count(lengths, "lengths")
    if last and last > limits.FORCED_LENGTHS:
        raise LimitError(f"--lengths {last:,} is beyond the limit of {limits.FORCED_LENGTHS:,}")
    if (checkpoint or scheduler) and (question.deal is not None or method != "census"):
        _log.warning("Only a census uses --checkpoint and --scheduler; this runs here, in one go")
    if last and method == "symbolic":
        raise InputError("--lengths needs a number for --shuffle-chance, such as 0.01, not p")
    setup = Setup.of(question, takes_formulas=True)
    seconds = question.seconds_a_round
    if method == "symbolic" and (setup.cap or seconds):
        flag = "--cap" if setup.cap else "--seconds-a-round"
        raise InputError(f"{flag} needs a number for --shuffle-chance, such as 0.01, not p")
    is_long_job = bool(checkpoint or scheduler)
    check_size(setup, method, is_long_job, last, writes_rows=out is not None)
    if out is not None:
        from warchain.odds import deal_rows

        deal_rows.check_rows(file_path(out), setup)
    result = _solve(setup, method, last, cycles and not setup.cap, checkpoint, workers)
    if out is not None:
        deal_rows.write_rows(file_path(out), setup, _threads(workers))
    return result.at_pace(seconds)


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

        return by_formula(setup, lambda: solve_exactly(setup.question.changed(shuffle_chance=0)))
    jobs = _threads(workers)
    if draws_at_random(setup.variant.rules) and not stores_chain(setup, method, last):
        from warchain.odds.by_splits import by_splits

        return by_splits(setup, jobs)
    if setup.cap:
        from warchain.odds.by_capped_chain import by_capped_chain

        return by_capped_chain(setup, setup.cap, method, last, jobs)
    from warchain.odds.by_chain import by_chain

    return by_chain(setup, method, last, jobs)


def _threads(workers: Jobs) -> int | None:
    """For work that no cluster does."""
    return None if isinstance(workers, Cluster) else workers


def choose_method(method: str | None, rules: Rules) -> str | None:
    """The method that was asked for, if it suits the rules, or else the one that they call for.

    None means a chain, whose size will decide between "rational" and "certified".
    """
    symbolic = rules.shuffle_chance == SYMBOL
    if symbolic and (rules.one_pass or rules.shuffle_hands):
        flag = "--one-pass" if rules.one_pass else "--shuffle-hands"
        raise InputError(f"--shuffle-chance p has no effect under {flag}; leave it out")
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


def check_size(
    setup: Setup,
    method: str | None,
    is_long_job: bool,
    last: int | None = None,
    writes_rows: bool = False,
) -> None:
    """Refuse a job that is too large for the method. A long job has a checkpoint or a cluster."""
    if method == "one-pass":
        return check_one_pass(setup)
    if draws_at_random(setup.variant.rules):
        return check_splits(setup, method, last, writes_rows)
    return check_exact_census(setup, is_long_job) if method == "census" else check_chain(setup)
