"""The frame of every page, and its plain parts. All text is escaped on its way in."""

import base64
import io
from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files
from typing import TYPE_CHECKING

from warchain.reports.report import Report, Table, as_html, in_full
from warchain.version import __version__

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# The browser itself then refuses anything from outside the page.
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
_STYLES = ("page.css", "print.css")
_SCRIPTS = ("cards.js", "player.js", "print.js")


def document(title: str, body: Iterable[str]) -> str:
    style, script = _joined(_STYLES), _joined(_SCRIPTS)
    return "\n".join(
        [
            '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            # A browser that darkens pages would put black cards on black.
            '<meta name="color-scheme" content="only light">',
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
            f"<title>{escape(title)}</title>\n<style>\n{style}</style>",
            f"<main>\n<h1>{escape(title)}</h1>",
            *body,
            f"<footer>Computed by warchain {__version__}.</footer>\n</main>",
            f'<script type="module">\n{script}</script>\n</html>\n',
        ]
    )


def _joined(names: Iterable[str]) -> str:
    return "\n".join(files(__package__).joinpath(name).read_text("utf-8") for name in names)


def heading(text: str, level: int = 2) -> str:
    return f"<h{level}>{escape(text)}</h{level}>"


def paragraph(text: str, kind: str = "") -> str:
    return f'<p class="{kind}">{escape(text)}</p>' if kind else f"<p>{escape(text)}</p>"


def folded(summary: str, *parts: str) -> str:
    return f"<details><summary>{escape(summary)}</summary>{''.join(parts)}</details>"


def report(parts: Report) -> str:
    every_part = in_full(parts)
    return "\n".join(
        _table(part) if isinstance(part, Table) else as_html([part]) for part in every_part
    )


def _table(table: Table) -> str:
    """A column of text may wrap anywhere, so that the table fits a phone. Numbers stay whole."""
    kinds = ["text" if side == "<" else "number" for side in table.align]

    def row(cells: Sequence[str], tag: str) -> str:
        pairs = zip(kinds, cells, strict=True)
        html = "".join(f'<{tag} class="{kind}">{escape(cell)}</{tag}>' for kind, cell in pairs)
        return f"<tr>{html}</tr>"

    body = "".join(row(cells, "td") for cells in table.rows)
    return f"<table><thead>{row(table.header, 'th')}</thead><tbody>{body}</tbody></table>"


def image(figure: "Figure", description: str) -> str:
    from warchain.pictures.canvas import render  # a page without pictures needs no matplotlib

    data = io.BytesIO()
    render(figure, data, "svg")
    encoded = base64.b64encode(data.getvalue()).decode()
    return f'<img alt="{escape(description)}" src="data:image/svg+xml;base64,{encoded}">'
