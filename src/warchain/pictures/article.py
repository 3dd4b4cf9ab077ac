"""An explanation as one web page, which needs no other file."""

import base64
import html
import io
import os
from collections.abc import Iterator

from matplotlib.figure import Figure

from warchain.cycles.deal_explanation import DealExplanation, lock_report
from warchain.errors import InputError
from warchain.explanations import result as sections
from warchain.explanations.result import RulesExplanation
from warchain.pictures import mechanism
from warchain.pictures.canvas import new_figure, render
from warchain.pictures.game import game_figure
from warchain.support.digits import value_text
from warchain.support.files import check_target, whole_file
from warchain.support.parsing import file_path
from warchain.support.report import Heading, Prose, Table, as_html
from warchain.version import __version__

_STYLE = """
body { max-width: 46rem; margin: 2rem auto; padding: 0 1rem; color: #222; background: white;
  font: 1.1rem/1.55 Georgia, serif }
h1, h2, table, footer, summary { font-family: system-ui, sans-serif }
h1 { line-height: 1.2 } h2 { margin-top: 2.5rem; font-size: 1.3rem }
h1 + p, footer, summary { color: #666; font-size: .9rem }
img { width: 100% } footer { margin-top: 3rem } summary { cursor: pointer }
table { display: block; overflow-x: auto; border-collapse: collapse; margin: 1rem 0;
  font-size: .9rem; font-variant-numeric: tabular-nums; white-space: nowrap }
th, td { padding: .2rem .6rem } th { border-bottom: 1px solid #888 }
"""
_GAME = "P1's cards over time, and every card round by round"


def article(result: DealExplanation | RulesExplanation, file: str | os.PathLike[str]) -> None:
    """Write an explanation as one HTML page, with its pictures inside it.

    Parameters
    ----------
    result : DealExplanation or RulesExplanation
        What `explain` returned.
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
    ...     warchain.article(warchain.explain("1 2 / 3"), page)
    ...     print("<h1>How this game of War goes</h1>" in page.read_text(encoding="utf-8"))
    True
    """
    path = file_path(file)
    check_target(path)
    if isinstance(result, RulesExplanation):
        title, body = _rules_title(result), list(_rules_body(result))
    elif isinstance(result, DealExplanation):
        title = "Why this game of War never ends" if result.period else "How this game of War goes"
        report = result._report()
        body = [as_html(report[:2]), _image(game_figure(result), _GAME), as_html(report[2:])]
    else:
        raise InputError(f"an article needs the result of explain, not a {type(result).__name__}")
    with whole_file(path) as page:
        page.write(
            '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f"<title>{html.escape(title)}</title>\n<style>{_STYLE}</style>\n"
            f"<h1>{html.escape(title)}</h1>\n" + "\n".join(body) + "\n"
            f"<footer>Computed by warchain {__version__}.</footer>\n</html>\n"
        )


def _rules_title(result: RulesExplanation) -> str:
    if not result.tie.value:
        return "Why no game of War tied in this sample"
    what = "tie" if result.counts["draw"] else "never end"
    return f"Why {value_text(result.tie, percent=True)} of these games of War {what}"


def _rules_body(result: RulesExplanation) -> Iterator[str]:
    """The report. Where a picture shows a table's figures, the table is folded away under it."""
    pictures = {  # with their heights in inches
        sections.ALTERNATION: (mechanism.draw_alternation, 3.6),
        sections.CHANGES: (mechanism.draw_changes, 7),
    }
    section = Heading("")
    for part in result._report():
        if isinstance(part, Heading):
            if part == sections.CHANGES and result.example:
                yield from _example(result.example)
            section = part
        if isinstance(part, Table) and section in pictures:
            draw, height = pictures[section]
            figure = new_figure(7.5, height)
            draw(figure.subplots(), result)
            yield _image(figure, section)
            yield f"<details><summary>The figures</summary>{as_html([part])}</details>"
        elif not isinstance(part, sections.Hint):
            yield as_html([part])


def _example(loop: DealExplanation) -> Iterator[str]:
    opening = Prose(f"The deal {loop.deal} is of the commonest kind.")
    yield as_html([Heading("One loop, taken apart"), opening])
    yield _image(game_figure(loop), _GAME)
    yield as_html([part for part in lock_report(loop) if not isinstance(part, Heading)])


def _image(figure: Figure, description: str) -> str:
    data = io.BytesIO()
    render(figure, data, "png")
    encoded = base64.b64encode(data.getvalue()).decode()
    return f'<img alt="{html.escape(description)}" src="data:image/png;base64,{encoded}">'
