"""A table and a note as Markdown or LaTeX. Every cell is escaped, so that it shows as typed."""

import re
from collections.abc import Sequence

from warchain.reports.report import Table

_MARKDOWN_SPECIAL = re.compile(r"[\\`*_\[\]<>|&~$]")
# These are set by their codes in the typewriter font, which has a glyph for every ASCII sign.
_LATEX_SPECIAL = re.compile(r"""[\\{}$&#^_~<>|"`\[\]*]""")


def markdown(table: Table, note: str) -> str:
    def escaped(text: str) -> str:
        return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", text)

    def line(cells: Sequence[str]) -> str:
        return f"| {' | '.join(map(escaped, cells))} |"

    rule = ["---" if side == "<" else "--:" for side in table.align]
    return "\n".join([*map(line, [table.header, rule, *table.rows]), "", escaped(note)])


def latex(table: Table, note: str) -> str:
    def line(cells: Sequence[str]) -> str:
        return " & ".join(map(_latex_text, cells)) + r" \\"

    columns = table.align.replace("<", "l").replace(">", "r")
    body = [line(table.header), r"\hline", *map(line, table.rows)]
    return "\n".join(
        [rf"\begin{{tabular}}{{{columns}}}", *body, r"\end{tabular}", "", _latex_text(note)]
    )


def _latex_text(text: str) -> str:
    text = _LATEX_SPECIAL.sub(lambda sign: rf"\texttt{{\char{ord(sign[0])}}}", text)
    return re.sub("-(?=-)", "-{}", text).replace("%", r"\%").replace("±", r"$\pm$")
