"""A textbook chain as a LaTeX document."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from warchain import limits
from warchain.errors import LimitError
from warchain.graphs import canonical_form
from warchain.graphs.canonical_form import CanonicalForm, Matrix
from warchain.graphs.export_result import EXPORT_VERSION
from warchain.result import asked
from warchain.support.quantity import fraction_text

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


def document(chain: CanonicalForm) -> str:
    if len(chain.states) > limits.PRINTED_STATES:
        raise LimitError(
            f"a chain of {len(chain.states):,} states is too large for LaTeX: "
            f"the limit is {limits.PRINTED_STATES}.\n"
            "Use --json, or fewer cards, such as --deck 2x2 or 4x1"
        )
    question = asked(chain.deck, chain.rules, chain.deal, chain.holding, chain.hand_size)
    parts = [
        f"% warchain_format: {EXPORT_VERSION}\n{_PREAMBLE}",
        r"\section*{War as a Markov chain}",
        *(
            f"{label}: {text if label == 'Rules' else _typed(text)}"
            for label, text in question.items()
        ),
        *(_states(chain) if chain.states else []),
        *(_closed_classes(chain) if chain.closed_classes else []),
        *(_matrices(chain) if chain.states else []),
        *_overall(chain),
        r"\end{document}",
    ]
    return "\n\n".join(parts)


def _states(chain: CanonicalForm) -> Iterator[str]:
    rows = (
        [f"${name}$", _typed(state), f"${_number(share)}$"]
        for name, state, share in zip(_names(chain), chain.states, chain.start, strict=True)
    )
    yield r"\subsection*{Transient states}"
    yield canonical_form.reading_note(chain).replace("|", _typed("|"))
    yield _table(["state", "P1 / P2", "dealt"], rows)


def _closed_classes(chain: CanonicalForm) -> Iterator[str]:
    rows = ([number, _typed(state)] for number, state in canonical_form.closed_states(chain))
    yield r"\subsection*{Closed classes}"
    yield canonical_form.lumping_note(chain)
    yield _table(["class", "P1 / P2"], rows)


def _table(header: list[str], rows: Iterable[list[str]]) -> str:
    top = rf"\begin{{longtable}}{{{'l' * len(header)}}}", _line(*header) + r" \hline"
    return "\n".join([*top, *(_line(*row) for row in rows), r"\end{longtable}"])


def _names(chain: CanonicalForm) -> list[str]:
    return [f"s_{{{number}}}" for number in range(1, len(chain.states) + 1)]


def _matrices(chain: CanonicalForm) -> Iterator[str]:
    outcomes, r, b_and_t = canonical_form.shown_columns(chain)
    names, ends = _names(chain), [rf"\mathrm{{{end}}}" for end in outcomes]
    yield r"\subsection*{One round: $Q$ to a transient state, $R$ to an absorbing one}"
    yield from _tiles("Q", names, names, chain.q)
    yield from _tiles("R", names, ends, r)
    yield r"\subsection*{The fundamental matrix $N = (I - Q)^{-1}$}"
    yield from _tiles("N", names, names, chain.fundamental)
    yield r"\subsection*{Absorption probabilities $B = NR$ and expected rounds $t = N\mathbf{1}$}"
    yield from _tiles("B", names, [*ends, "t"], b_and_t)


def _overall(chain: CanonicalForm) -> Iterator[str]:
    rows = (
        _line(label, f"${_number(quantity.exact or Fraction(0))}$")
        for label, quantity in canonical_form.overall(chain).items()
    )
    yield r"\subsection*{From the deal}"
    yield "\n".join([r"\begin{tabular}{ll}", *rows, r"\end{tabular}"])


def _tiles(corner: str, rows: list[str], heads: list[str], matrix: Matrix) -> Iterator[str]:
    """A matrix in pieces that fit a page. Unlike `pmatrix`, `array` takes over ten columns."""
    for span in canonical_form.column_groups(map(_width, zip(*matrix, strict=True)), _DIGITS):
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


def _width(column: Iterable[Fraction]) -> int:
    digits = (len(part) for entry in column for part in fraction_text(entry).split("/"))
    return _GAP + max(4, *digits)  # a heading is as wide as four


def _line(*cells: str) -> str:
    return " & ".join(cells) + r" \\"


def _number(number: Fraction) -> str:
    numerator, _, denominator = fraction_text(number).partition("/")
    return rf"\frac{{{numerator}}}{{{denominator}}}" if denominator else numerator


def _typed(text: str) -> str:
    # Cards and flags have no character that LaTeX treats specially, but two hyphens make a dash.
    return rf"\texttt{{{text.replace('--', '-{}-')}}}"
