"""A game or an explanation as one web page, which needs no other file."""

import os

from warchain.cycles.explanations.rules_result import RulesExplanation
from warchain.engine.playing.result import PlayResult
from warchain.errors import InputError
from warchain.game.seating import refuse_for_many
from warchain.jobs.notices import reported
from warchain.parsing import file_path
from warchain.pictures.formats import PAGE
from warchain.pictures.pages.game import game_page
from warchain.reports.files import check_target, whole_file


@reported
def article(result: PlayResult | RulesExplanation, file: str | os.PathLike[str]) -> None:
    """Write a game or an explanation as one HTML page, which needs no other file and no network.

    A game becomes a page on which to watch it, round by round. The explanation of a deal adds why
    it loops or how it ends, and the explanation of some rules becomes a short lesson.

    Parameters
    ----------
    result : PlayResult, DealExplanation or RulesExplanation
        What `play` or `explain` returned.
    file : str or path
        Where to write the page.

    Returns
    -------
    None
        The page is in `file`.

    Examples
    --------
    >>> import pathlib, tempfile, warchain
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     page = pathlib.Path(folder, "game.html")
    ...     warchain.article(warchain.play("4 1 / 2 3"), page)
    ...     print("<h1>A game of War that never ends</h1>" in page.read_text(encoding="utf-8"))
    True
    """
    path = file_path(file)
    check_target(path, PAGE)
    if isinstance(result, PlayResult):
        refuse_for_many({"html": result.players > 2})
        text = game_page(result)
    elif isinstance(result, RulesExplanation):
        from warchain.pictures.pages.lesson import lesson_page  # only this one needs matplotlib

        text = lesson_page(result)
    else:
        kind = type(result).__name__
        raise InputError(f"an article needs the result of play or explain, not a {kind}")
    with whole_file(path, PAGE) as page:
        page.write(text)
