"""A result laid out for a person: lines and tables, as text or for a notebook."""

import html
from collections.abc import Sequence
from typing import NamedTuple

BAR = "\N{FULL BLOCK}"


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    align: str  # "<" or ">" for each column


Report = list[str | Table]


def as_text(report: Report) -> str:
    return "\n\n".join(part if isinstance(part, str) else _text_table(part) for part in report)


def as_html(report: Report) -> str:
    return "\n".join(
        "<p>" + html.escape(part).replace("\n", "<br>") + "</p>"
        if isinstance(part, str)
        else _html_table(part)
        for part in report
    )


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
