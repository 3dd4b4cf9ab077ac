"""Exact results for a run of decks."""

import os
from collections.abc import Iterable, Iterator
from typing import Any, Unpack

from warchain.game.deck import read_deck_list
from warchain.game.keywords import check_keywords
from warchain.game.question import DeckLike, OddsOptions, Question
from warchain.game.rules import RulesLike
from warchain.game.seating import refuse_for_many
from warchain.game.setup import Setup
from warchain.jobs.checkpoint import CHECKPOINT
from warchain.jobs.notices import reported, reported_each
from warchain.jobs.progress import in_stages
from warchain.jobs.workers import note_one_core
from warchain.odds.exact import check_size, choose_method, solve_among_many, solve_exactly
from warchain.odds.result import ExactResult
from warchain.odds.steps.exploring import check_deals
from warchain.odds.steps.war import WarOfMany
from warchain.parsing import file_path
from warchain.reports.files import check_target


@reported
def sweep(
    decks: DeckLike | Iterable[DeckLike],
    rules: RulesLike = "standard",
    *,
    method: str | None = None,
    cycles: bool = True,
    checkpoint: str | os.PathLike[str] | None = None,
    jobs: int | str | None = None,
    scheduler: str | None = None,
    **options: Unpack[OddsOptions],
) -> Iterator[ExactResult | Any]:
    """Run `exact` on each deck of a range or a list.

    The sizes of all the decks are checked before the first is started.

    Parameters
    ----------
    decks : Deck, str or iterable of them
        A deck with a range in place of one number, such as "2..12x1", "3x1..4" or "3x2+0..2".
        Or a list of decks and ranges, such as ["3x2", "4..6x1"]. A repeated deck is solved once.
    rules : Rules, str, path or mapping, default "standard"
        A preset's name, flags such as "--pickup shuffled", or anything else that `Rules` takes.
    method : {"census", "rational", "certified", "symbolic", "one-pass"}, optional
        Force a method, as in `exact`.
    cycles : bool, default True
        Whether each census counts its cycles, as in `exact`.
    checkpoint : str or path, optional
        Where censuses save their progress. Each deck has its own file: "run.ckpt" stands for
        "run-2x1.ckpt", "run-3x1.ckpt" and so on.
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
    iterator of ExactResult
        One for each deck, in order. Each is computed when it is asked for. With more than two
        players, each is a `PlayersResult`.

    Examples
    --------
    >>> [result.counts["loop"] for result in sweep("4..7x1", pickup="winner")]
    [0, 30, 0, 2304]
    """
    check_keywords(sweep, options, OddsOptions)
    questions = [Question(deck, rules, **options) for deck in read_deck_list(decks)]
    if questions[0].players > 2:
        refuse_for_many({"method": method, "checkpoint": checkpoint, "scheduler": scheduler})
        note_one_core(jobs)
        for question in questions:
            check_deals(WarOfMany(question, merged=True))
        return reported_each(solve_among_many(question) for question in in_stages(questions))
    method = choose_method(method, questions[0].rules)
    for question in questions:  # so that the last is not refused after hours
        setup = Setup.of(question, takes_formulas=True)
        check_size(setup, method, is_long_job=bool(checkpoint or scheduler))
    path = None if checkpoint is None else file_path(checkpoint)
    if path:
        check_target(path, CHECKPOINT)

    def solve(question: Question) -> ExactResult:
        file = path and path.parent / f"{path.stem}-{question.deck}{path.suffix}"
        return solve_exactly(
            question,
            method=method,
            cycles=cycles,
            checkpoint=file,
            jobs=jobs,
            scheduler=scheduler,
        )

    def deals(question: Question) -> int:
        return Setup.of(question, takes_formulas=True).deals

    return reported_each(solve(question) for question in in_stages(questions, weight=deals))
