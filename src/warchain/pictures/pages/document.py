"""The frame of every page, and its plain parts. All text is escaped on its way in."""

import base64
import io
import re
from collections.abc import Iterable
from html import escape
from importlib.resources import files
from typing import TYPE_CHECKING

from warchain.support.report import Table, as_html
from warchain.version import __version__

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# The browser itself then refuses anything from outside the page.
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'"


def document(title: str, body: Iterable[str]) -> str:
    style, cards, player = (
        files(__package__).joinpath(name).read_text("utf-8")
        for name in ("page.css", "cards.js", "player.js")
    )
    return "\n".join(
        [
            '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
            f"<title>{escape(title)}</title>\n<style>\n{style}</style>",
            f"<main>\n<h1>{escape(title)}</h1>",
            *body,
            f"<footer>Computed by warchain {__version__}.</footer>\n</main>",
            f'<script type="module">\n{cards}\n{player}</script>\n</html>\n',
        ]
    )


def heading(text: str, level: int = 2) -> str:
    return f"<h{level}>{escape(text)}</h{level}>"


def paragraph(text: str, kind: str = "") -> str:
    return f'<p class="{kind}">{escape(text)}</p>' if kind else f"<p>{escape(text)}</p>"


def flags(text: str) -> str:
    """Each flag has a box of its own, so that a line does not break inside it."""
    boxes = (f"<span>{escape(flag)}</span>" for flag in re.split(r" (?=--)", text))
    return f"<code>{' '.join(boxes)}</code>"


def folded(summary: str, *parts: str) -> str:
    return f"<details><summary>{escape(summary)}</summary>{''.join(parts)}</details>"


def report(parts: Iterable[str | Table]) -> str:
    """A table that is too wide for a phone scrolls on its own, also by keyboard."""
    html = "\n".join(
        f'<div class="scrolls" tabindex="0">{as_html([part])}</div>'
        if isinstance(part, Table)
        else as_html([part])
        for part in parts
    )
    return re.sub(r" x 10\^(\d+)", r"&times;10<sup>\1</sup>", html)


def image(figure: "Figure", description: str) -> str:
    from warchain.pictures.canvas import render  # a page without pictures needs no matplotlib

    data = io.BytesIO()
    render(figure, data, "svg")
    encoded = base64.b64encode(data.getvalue()).decode()
    return f'<img alt="{escape(description)}" src="data:image/svg+xml;base64,{encoded}">'
