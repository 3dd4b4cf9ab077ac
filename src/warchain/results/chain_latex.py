"""A textbook chain as a LaTeX document."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from warchain.errors import LimitError
from warchain.limits import PRINTED_STATES
from warchain.results.chain import (
    ABSORBING,
    ChainResult,
    Matrix,
    columns,
    lumping_note,
    reached,
    reading_note,
)
from warchain.results.export import EXPORT_VERSION
from warchain.results.quantity import fraction_text
from warchain.results.result import OUTCOME_LABELS, heading

# What fits on a page: rows of a matrix, and its width in small digits.
_ROWS = 36
_DIGITS = 100
_GAP = 3

_PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{longtable}
\renewcommand{\arraystretch}{1.3}
\setlength{\parindent}{0pt}
\begin{document}"""


def document(result: ChainResult) -> str:
    if len(result.states) > PRINTED_STATES:
        raise LimitError(
            f"a chain of {len(result.states):,} states is too large for LaTeX: "
            f"the limit is {PRINTED_STATES}.\nUse --json, or fewer cards, such as --deck 2x2 or 4x1"
        )
    question = heading(result.deck, result.rules, result.deal, result.holding).splitlines()
    parts = [
        f"% warchain_format: {EXPORT_VERSION}\n{_PREAMBLE}",
        r"\section*{War as a Markov chain}",
        *(_typed(line) for line in question),
        *(_states(result) if result.states else []),
        *(_closed_classes(result) if result.closed_classes else []),
        *(_matrices(result) if result.states else []),
        *_overall(result),
        r"\end{document}",
    ]
    return "\n\n".join(parts)


def _states(result: ChainResult) -> Iterator[str]:
    rows = (
        [f"${name}$", _typed(state), f"${_number(share)}$"]
        for name, state, share in zip(_names(result), result.states, result.start, strict=True)
    )
    yield r"\subsection*{Transient states}"
    yield reading_note(result).replace("|", _typed("|"))
    yield _table(["state", "P1 / P2", "dealt"], rows)


def _closed_classes(result: ChainResult) -> Iterator[str]:
    classes = enumerate(result.closed_classes, 1)
    rows = ([str(number), _typed(state)] for number, members in classes for state in members)
    yield r"\subsection*{Closed classes}"
    yield lumping_note(result)
    yield _table(["class", "P1 / P2"], rows)


def _table(header: list[str], rows: Iterable[list[str]]) -> str:
    top = rf"\begin{{longtable}}{{{'l' * len(header)}}}", _line(*header) + r" \hline"
    return "\n".join([*top, *(_line(*row) for row in rows), r"\end{longtable}"])


def _names(result: ChainResult) -> list[str]:
    return [f"s_{{{number}}}" for number in range(1, len(result.states) + 1)]


def _matrices(result: ChainResult) -> Iterator[str]:
    names, ends = _names(result), reached(result)
    end_names = [rf"\mathrm{{{ABSORBING[end]}}}" for end in ends]
    yield r"\subsection*{One round: $Q$ to a transient state, $R$ to an absorbing one}"
    yield from _tiles("Q", names, names, result.q)
    yield from _tiles("R", names, end_names, columns(result.r, ends))
    yield r"\subsection*{The fundamental matrix $N = (I - Q)^{-1}$}"
    yield from _tiles("N", names, names, result.fundamental)
    yield r"\subsection*{Absorption probabilities $B = NR$ and expected rounds $t = N\mathbf{1}$}"
    solved = zip(columns(result.absorption, ends), result.rounds, strict=True)
    yield from _tiles("B", names, [*end_names, "t"], tuple((*row, t) for row, t in solved))


def _overall(result: ChainResult) -> Iterator[str]:
    quantities = [(OUTCOME_LABELS[name], getattr(result, name)) for name in ABSORBING]
    if result.mean_rounds is not None:
        quantities.append(("mean rounds of games that end", result.mean_rounds))
    rows = (rf"{name} & ${_number(quantity.exact)}$ \\" for name, quantity in quantities)
    yield r"\subsection*{From the deal}"
    yield "\n".join([r"\begin{tabular}{ll}", *rows, r"\end{tabular}"])


def _tiles(corner: str, rows: list[str], heads: list[str], matrix: Matrix) -> Iterator[str]:
    """A matrix in pieces that fit a page. Unlike `pmatrix`, `array` takes over ten columns."""
    for span in _column_spans(matrix):
        for top in range(0, len(rows), _ROWS):
            lines = [
                rf"\[\begin{{array}}{{c|{'c' * len(span)}}}",
                _line(corner, *(heads[at] for at in span)) + r" \hline",
                *(
                    _line(name, *(_number(row[at]) for at in span))
                    for name, row in zip(rows[top : top + _ROWS], matrix[top:], strict=False)
                ),
                r"\end{array}\]",
            ]
            yield "\n".join(lines)


def _column_spans(matrix: Matrix) -> list[list[int]]:
    spans: list[list[int]] = []
    room = 0
    for at, column in enumerate(zip(*matrix, strict=True)):
        digits = (len(part) for entry in column for part in fraction_text(entry).split("/"))
        width = _GAP + max(4, *digits)  # a heading is as wide as four
        if width > room:
            spans.append([])
            room = _DIGITS
        spans[-1].append(at)
        room -= width
    return spans


def _line(*cells: str) -> str:
    return " & ".join(cells) + r" \\"


def _number(number: Fraction) -> str:
    numerator, _, denominator = fraction_text(number).partition("/")
    return rf"\frac{{{numerator}}}{{{denominator}}}" if denominator else numerator


def _typed(text: str) -> str:
    # Cards and flags have no character that LaTeX treats specially, but two hyphens make a dash.
    return rf"\texttt{{{text.replace('--', '-{}-')}}}"
