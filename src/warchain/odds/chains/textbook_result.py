"""A tiny deck's solved chain, laid out as in a textbook: for a terminal, or in LaTeX."""

import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from operator import itemgetter
from typing import Any

from warchain import limits
from warchain.errors import LimitError
from warchain.game.rules import draws_at_random, has_piles
from warchain.odds.chains.export_result import ENDINGS, EXPORT_VERSION, envelope, states_note
from warchain.reports.digits import cells
from warchain.reports.quantity import Quantity, exactly, fraction_text, short_fraction
from warchain.reports.report import Prose, Report, Table
from warchain.result import OUTCOME_LABELS, Result, asked, counted, heading

ABSORBING = (*ENDINGS, "loop")

Matrix = tuple[tuple[Fraction, ...], ...]

_MEAN_LABEL = "mean rounds of games that end"
_WIDTH = 100
_TERMS = "A game passes through transient states until it reaches an absorbing one: its outcome."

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


@dataclass(frozen=True, kw_only=True, repr=False)
class ChainResult(Result):
    """A tiny deck's solved chain, as `chain` returns it.

    Each matrix is a tuple of rows of `Fraction`, with one row for each of `states`.

    The fields that all results share are listed under `Result`.

    Attributes
    ----------
    states : tuple of str
        The transient states, such as "1 2 / 3": P1's hand and P2's, top card first.
    absorbing : tuple of str
        The absorbing states: "p1", "p2", "draw" and "loop".
    closed_classes : tuple of tuple of str
        The sets of states that a game never leaves. Together they are the state "loop".
    start : tuple of Fraction
        The chance of being dealt each of `states`. Any chance left over is that of being dealt into
        a closed class.
    q, r : matrix
        The chance that one round leads to each of `states`, and to each of `absorbing`.
    fundamental : matrix
        N = (I - Q)^-1, the expected visits to each of `states`.
    absorption : matrix
        B = N R, the chance of finishing in each of `absorbing`.
    rounds : tuple of Fraction
        The expected rounds from each state until the game ends or enters a closed class.
    p1, p2, draw, loop : Quantity
        The exact chance of each outcome over all deals, including those in a closed class.
    tie : Quantity
        `draw` plus `loop`.
    mean_rounds : Quantity or None
        The mean length of the games that end. None if none does.
    """

    states: tuple[str, ...]
    absorbing: tuple[str, ...] = ABSORBING
    closed_classes: tuple[tuple[str, ...], ...]
    start: tuple[Fraction, ...]
    q: Matrix
    r: Matrix
    fundamental: Matrix
    absorption: Matrix
    rounds: tuple[Fraction, ...]
    p1: Quantity
    p2: Quantity
    draw: Quantity
    loop: Quantity
    tie: Quantity
    mean_rounds: Quantity | None

    _IN_REPR = ("deck", "rules", "p1", "p2", "tie")

    def latex(self) -> str:
        """The states and matrices as the text of a whole LaTeX document.

        A chain with too many states for the page raises `LimitError`.
        """
        return _latex_document(self)

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints. Fractions are text, such as "1/2"."""
        lists = ("states", "absorbing", "closed_classes", "start", "rounds")
        matrices = ("q", "r", "fundamental", "absorption")
        quantities = {name: getattr(self, name) for name in (*ABSORBING, "tie", "mean_rounds")}
        return (
            envelope(self)
            | {name: _texts(getattr(self, name)) for name in lists + matrices}
            | {name: quantity and quantity.to_dict() for name, quantity in quantities.items()}
        )

    def rows_of(self, table: str) -> list[dict[str, Any]] | None:
        """A matrix or a vector as rows that each name their state, for `to_pandas`."""
        if table in ("start", "rounds"):
            entries = zip(self.states, getattr(self, table), strict=True)
            return [{"state": state, "value": exactly(entry)} for state, entry in entries]
        if table not in ("q", "fundamental", "r", "absorption"):
            return None
        columns = self.states if table in ("q", "fundamental") else self.absorbing
        return [
            {"state": state, **dict(zip(columns, map(float, row), strict=True))}
            for state, row in zip(self.states, getattr(self, table), strict=True)
        ]

    def _report(self) -> Report:
        return _text_report(self)


def _texts(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_texts(item) for item in value]
    return value if isinstance(value, str) else fraction_text(value)


def _absorbing_columns(chain: ChainResult) -> tuple[list[str], Matrix, Matrix]:
    """The absorbing states worth a column, R in those columns, and B in them with t beside it.

    Both wins are always shown, and a draw or a loop if one can happen.
    """
    ends = [name for name in ABSORBING if name in ("p1", "p2") or getattr(chain, name).exact]
    pick = itemgetter(*map(ABSORBING.index, ends))
    b_and_t = tuple((*pick(row), t) for row, t in zip(chain.absorption, chain.rounds, strict=True))
    return ends, tuple(map(pick, chain.r)), b_and_t


def _column_groups(widths: Iterable[int], page_width: int) -> list[list[int]]:
    """The columns' numbers, in groups that each fit a page.

    >>> _column_groups([4, 5, 3], page_width=10)
    [[0, 1], [2]]
    """
    groups: list[list[int]] = []
    room = 0
    for column, width in enumerate(widths):
        if width > room:
            groups.append([])
            room = page_width
        groups[-1].append(column)
        room -= width
    return groups


def closed_states(chain: ChainResult) -> list[tuple[str, str]]:
    """The states of the closed classes, each after the number of its class."""
    classes = enumerate(chain.closed_classes, 1)
    return [(str(number), state) for number, members in classes for state in members]


def _overall(chain: ChainResult) -> dict[str, Quantity]:
    """The figures over all deals, by their labels."""
    odds = {OUTCOME_LABELS[name]: getattr(chain, name) for name in ABSORBING}
    return odds | ({_MEAN_LABEL: chain.mean_rounds} if chain.mean_rounds else {})


def _reading_note(chain: ChainResult, bar: str = "|") -> str:
    order = "lowest" if draws_at_random(chain.rules) else "top"
    note = f"A state is both hands, {order} card first."
    if chain.rules.one_pass:
        note += f" The cards that a player has won follow {bar}; only their number matters."
    elif has_piles(chain.rules):
        note += f" A pile follows {bar}, oldest card first."
    return note


def _lumping_note(chain: ChainResult) -> str:
    size = counted(len(closed_states(chain)), "state")
    count = len(chain.closed_classes)
    classes = "1 closed class" if count == 1 else f"{count:,} closed classes"
    note = (
        f"Some games never end. The chain has {classes}, with {size} in all, "
        "lumped here as one absorbing state, loop. A closed class is a set of states that a game "
        "never leaves."
    )
    if dealt := 1 - sum(chain.start, Fraction(0)):
        note += f" A deal starts there with probability {short_fraction(dealt)}."
    return note


def _text_report(chain: ChainResult) -> Report:
    size = counted(len(chain.states), "transient state")
    return [
        heading(
            chain.question, more=f"Exact: a Markov chain of {size}, solved in fractions and checked"
        ),
        Prose(f"{_TERMS} {states_note(chain.rules)}"),
        *(_text_states(chain) if chain.states else []),
        *(_text_closed_classes(chain) if chain.closed_classes else []),
        *(_text_matrices(chain) if chain.states else []),
        _text_overall(chain),
    ]


def _text_states(chain: ChainResult) -> Report:
    rows = list(zip(_text_names(chain), chain.states, map(_text_cell, chain.start), strict=True))
    table = Table(["state", "P1 / P2", "dealt"], rows, "<<>")
    key = "The last column is the chance of being dealt it, and a dot stands for 0."
    return [Prose(f"{_reading_note(chain)} {key}"), table]


def _text_closed_classes(chain: ChainResult) -> Report:
    table = Table(["class", "P1 / P2"], closed_states(chain), "<<")
    return [Prose(_lumping_note(chain)), table]


def _text_matrices(chain: ChainResult) -> Report:
    names, (ends, r, b_and_t) = _text_names(chain), _absorbing_columns(chain)
    q = list(_text_blocks("Q", names, names, chain.q))
    n: Report = [f"It has {len(names):,} rows and columns; --json gives them all."]
    if len(names) <= limits.PRINTED_STATES:
        n = [*_text_blocks("N", names, names, chain.fundamental)]
    return [
        "Q: the chance that one round leads from the row's state to the column's.",
        q[0] if len(q) == 1 else _nonzero_entries(chain),
        "R: the chance that one round leads to each absorbing state.",
        *_text_blocks("R", names, ends, r),
        "N = (I - Q)^-1, the fundamental matrix: expected visits to the column's state.",
        *n,
        "B = N R: the absorption probabilities. t = N 1: the expected rounds until absorption.",
        *_text_blocks("B", names, [*ends, "t"], b_and_t),
    ]


def _nonzero_entries(chain: ChainResult) -> str:
    names, lines = _text_names(chain), ["Only the entries above 0 are listed, as column:chance."]
    margin = len(names[-1]) + 2
    for name, row in zip(names, chain.q, strict=True):
        entries = "  ".join(f"{names[at]}:{_text_cell(p)}" for at, p in enumerate(row) if p)
        first, rest = name.ljust(margin), " " * margin
        lines += textwrap.wrap(entries or ".", _WIDTH, initial_indent=first, subsequent_indent=rest)
    return "\n".join(lines)


def _text_overall(chain: ChainResult) -> Table:
    rows = [
        [label, *cells(quantity, percent=label != _MEAN_LABEL)]
        for label, quantity in _overall(chain).items()
    ]
    return Table(["from the deal", "value", "exactly"], rows, "<><")


def _text_names(chain: ChainResult) -> list[str]:
    return [f"s{number}" for number in range(1, len(chain.states) + 1)]


def _text_blocks(corner: str, rows: list[str], heads: list[str], matrix: Matrix) -> Iterator[Table]:
    """A matrix as tables of as many columns as fit a terminal."""
    margin = [corner, *rows]
    entries = zip(heads, zip(*matrix, strict=True), strict=True)
    columns = [[head, *map(_text_cell, column)] for head, column in entries]
    widths = (2 + max(map(len, column)) for column in columns)
    for group in _column_groups(widths, _WIDTH - max(map(len, margin))):
        header, *lines = zip(margin, *(columns[at] for at in group), strict=True)
        yield Table(header, lines, "<" + ">" * len(group))


def _text_cell(number: Fraction) -> str:
    return short_fraction(number) if number else "."


def _latex_document(chain: ChainResult) -> str:
    if len(chain.states) > limits.PRINTED_STATES:
        raise LimitError(
            f"a chain of {len(chain.states):,} states is too large for LaTeX: "
            f"the limit is {limits.PRINTED_STATES}.\n"
            "Use --json, or fewer cards, such as --deck 2x2 or 4x1"
        )
    question = asked(chain.question)
    parts = [
        f"% warchain_format: {EXPORT_VERSION}\n{_PREAMBLE}",
        r"\section*{War as a Markov chain}",
        *(
            f"{label}: {text if label == 'Rules' else _latex_typed(text)}"
            for label, text in question.items()
        ),
        *(_latex_states(chain) if chain.states else []),
        *(_latex_closed_classes(chain) if chain.closed_classes else []),
        *(_latex_matrices(chain) if chain.states else []),
        *_latex_overall(chain),
        r"\end{document}",
    ]
    return "\n\n".join(parts)


def _latex_states(chain: ChainResult) -> Iterator[str]:
    rows = (
        [f"${name}$", _latex_typed(state), f"${_latex_number(share)}$"]
        for name, state, share in zip(_latex_names(chain), chain.states, chain.start, strict=True)
    )
    yield r"\subsection*{Transient states}"
    yield _reading_note(chain, bar=_latex_typed("|"))
    yield _latex_table(["state", "P1 / P2", "dealt"], rows)


def _latex_closed_classes(chain: ChainResult) -> Iterator[str]:
    rows = ([number, _latex_typed(state)] for number, state in closed_states(chain))
    yield r"\subsection*{Closed classes}"
    yield _lumping_note(chain)
    yield _latex_table(["class", "P1 / P2"], rows)


def _latex_table(header: list[str], rows: Iterable[list[str]]) -> str:
    top = rf"\begin{{longtable}}{{{'l' * len(header)}}}", _latex_line(*header) + r" \hline"
    return "\n".join([*top, *(_latex_line(*row) for row in rows), r"\end{longtable}"])


def _latex_names(chain: ChainResult) -> list[str]:
    return [f"s_{{{number}}}" for number in range(1, len(chain.states) + 1)]


def _latex_matrices(chain: ChainResult) -> Iterator[str]:
    outcomes, r, b_and_t = _absorbing_columns(chain)
    names, ends = _latex_names(chain), [rf"\mathrm{{{end}}}" for end in outcomes]
    yield r"\subsection*{One round: $Q$ to a transient state, $R$ to an absorbing one}"
    yield from _latex_tiles("Q", names, names, chain.q)
    yield from _latex_tiles("R", names, ends, r)
    yield r"\subsection*{The fundamental matrix $N = (I - Q)^{-1}$}"
    yield from _latex_tiles("N", names, names, chain.fundamental)
    yield r"\subsection*{Absorption probabilities $B = NR$ and expected rounds $t = N\mathbf{1}$}"
    yield from _latex_tiles("B", names, [*ends, "t"], b_and_t)


def _latex_overall(chain: ChainResult) -> Iterator[str]:
    rows = (
        _latex_line(label, f"${_latex_number(quantity.exact or Fraction(0))}$")
        for label, quantity in _overall(chain).items()
    )
    yield r"\subsection*{From the deal}"
    yield "\n".join([r"\begin{tabular}{ll}", *rows, r"\end{tabular}"])


def _latex_tiles(corner: str, rows: list[str], heads: list[str], matrix: Matrix) -> Iterator[str]:
    """A matrix in pieces that fit a page. Unlike `pmatrix`, `array` takes over ten columns."""
    for span in _column_groups(map(_latex_width, zip(*matrix, strict=True)), _DIGITS):
        for top in range(0, len(rows), _ROWS):
            lines = [
                rf"\[\begin{{array}}{{c|{'c' * len(span)}}}",
                _latex_line(corner, *(heads[at] for at in span)) + r" \hline",
                *(
                    _latex_line(name, *(_latex_number(row[at]) for at in span))
                    for name, row in zip(rows[top : top + _ROWS], matrix[top:], strict=False)
                ),
                r"\end{array}\]",
            ]
            yield "\n".join(lines)


def _latex_width(column: Iterable[Fraction]) -> int:
    digits = (len(part) for entry in column for part in fraction_text(entry).split("/"))
    return _GAP + max(4, *digits)  # a heading is as wide as four


def _latex_line(*cells: str) -> str:
    return " & ".join(cells) + r" \\"


def _latex_number(number: Fraction) -> str:
    numerator, _, denominator = fraction_text(number).partition("/")
    return rf"\frac{{{numerator}}}{{{denominator}}}" if denominator else numerator


def _latex_typed(text: str) -> str:
    # Cards and flags have no character that LaTeX treats specially, but two hyphens make a dash.
    return rf"\texttt{{{text.replace('--', '-{}-')}}}"
