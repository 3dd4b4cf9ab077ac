"""A result laid out for a person: lines and tables, as text or for a notebook."""

import html
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

BAR = "\N{FULL BLOCK}"
WIDTH = 96
SUMMARY_LINES = 25


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    align: str  # "<" or ">" for each column


class Heading(str):
    """A line that opens a section."""


class Prose(str):
    """A paragraph, which a terminal gets wrapped."""


class Details(NamedTuple):
    """Parts that only the full report shows. The summary has `instead` in their place."""

    parts: Sequence["str | Table | Details"]
    instead: Sequence[str | Table] = ()


Report = list[str | Table | Details]

_MORE = "For more, add --details. In Python, print the result's details()."


def as_text(report: Report) -> str:
    return "\n\n".join(map(_text_part, in_full(report)))


def as_html(report: Report) -> str:
    return "\n".join(map(_html_part, in_full(report)))


def as_summary(report: Report) -> str:
    """The report less its `Details`, if it has any."""
    if not any(isinstance(part, Details) for part in report):
        return as_text(report)
    kept = [p for part in report for p in (part.instead if isinstance(part, Details) else [part])]
    return as_text([*kept, _MORE])


def in_full(report: Sequence[str | Table | Details]) -> list[str | Table]:
    nested = (in_full(part.parts) if isinstance(part, Details) else [part] for part in report)
    return [part for parts in nested for part in parts]


def _text_part(part: str | Table) -> str:
    if isinstance(part, Table):
        return _text_table(part)
    if isinstance(part, Heading):
        return f"{part}\n{'-' * len(part)}"
    if not isinstance(part, Prose):
        return part
    lines = part.split("\n")  # those that are indented are laid out already
    return "\n".join(
        line if line.startswith(" ") else textwrap.fill(line, WIDTH, break_on_hyphens=False)
        for line in lines
    )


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
