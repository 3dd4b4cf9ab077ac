"""A result laid out for a person: lines and tables, as text or for a notebook."""

import html
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

BAR = "\N{FULL BLOCK}"


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    align: str  # "<" or ">" for each column


class Heading(str):
    """A line that opens a section."""


class Prose(str):
    """A paragraph, which a terminal gets wrapped."""


Report = list[str | Table]


def as_text(report: Report) -> str:
    return "\n\n".join(map(_text_part, report))


def as_html(report: Report) -> str:
    return "\n".join(map(_html_part, report))


def _text_part(part: str | Table) -> str:
    if isinstance(part, Table):
        return _text_table(part)
    if isinstance(part, Heading):
        return f"{part}\n{'-' * len(part)}"
    return textwrap.fill(part, 96, break_on_hyphens=False) if isinstance(part, Prose) else part


def _html_part(part: str | Table) -> str:
    if isinstance(part, Table):
        return _html_table(part)
    text = html.escape(part).replace("\n", "<br>")
    return f"<h2>{text}</h2>" if isinstance(part, Heading) else f"<p>{text}</p>"


def _text_table(table: Table) -> str:
    rows = [table.header, *table.rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    formats = [f"{side}{width}" for side, width in zip(table.align, widths, strict=True)]
    return "\n".join("  ".join(map(format, row, formats)).rstrip() for row in rows)


def _html_table(table: Table) -> str:
    def row(cells: Sequence[str], tag: str) -> str:
        return "".join(
            f'<{tag} style="text-align: {"left" if side == "<" else "right"}">'
            f"{html.escape(cell)}</{tag}>"
            for cell, side in zip(cells, table.align, strict=True)
        )

    rows = [row(table.header, "th"), *(row(cells, "td") for cells in table.rows)]
    return "<table>" + "".join(f"<tr>{cells}</tr>" for cells in rows) + "</table>"
