"""A textbook chain as tables that fit a terminal."""

import textwrap
from collections.abc import Iterator
from fractions import Fraction

from warchain import limits
from warchain.graphs import canonical_form
from warchain.graphs.canonical_form import CanonicalForm, Matrix
from warchain.graphs.export_result import STATES_NOTE
from warchain.result import counted, heading
from warchain.support.digits import cells
from warchain.support.quantity import short_fraction
from warchain.support.report import Prose, Report, Table

_WIDTH = 100
_TERMS = "A game passes through transient states until it reaches an absorbing one: its outcome."


def report(chain: CanonicalForm) -> Report:
    top = heading(chain.deck, chain.rules, chain.deal, chain.holding, chain.hand_size)
    size = counted(len(chain.states), "transient state")
    return [
        f"{top}\nExact: a Markov chain of {size}, solved in fractions and checked",
        Prose(f"{_TERMS} {STATES_NOTE}"),
        *(_states(chain) if chain.states else []),
        *(_closed_classes(chain) if chain.closed_classes else []),
        *(_matrices(chain) if chain.states else []),
        _overall(chain),
    ]


def _states(chain: CanonicalForm) -> Report:
    rows = list(zip(_names(chain), chain.states, map(_cell, chain.start), strict=True))
    table = Table(["state", "P1 / P2", "dealt"], rows, "<<>")
    key = "The last column is the chance of being dealt it, and a dot stands for 0."
    return [Prose(f"{canonical_form.reading_note(chain)} {key}"), table]


def _closed_classes(chain: CanonicalForm) -> Report:
    table = Table(["class", "P1 / P2"], canonical_form.closed_states(chain), "<<")
    return [Prose(canonical_form.lumping_note(chain)), table]


def _matrices(chain: CanonicalForm) -> Report:
    names, (ends, r, b_and_t) = _names(chain), canonical_form.shown_columns(chain)
    q = list(_blocks("Q", names, names, chain.q))
    n: Report = [f"It has {len(names):,} rows and columns; --json gives them all."]
    if len(names) <= limits.PRINTED_STATES:
        n = [*_blocks("N", names, names, chain.fundamental)]
    return [
        "Q: the chance that one round leads from the row's state to the column's.",
        q[0] if len(q) == 1 else _nonzero_entries(chain),
        "R: the chance that one round leads to each absorbing state.",
        *_blocks("R", names, ends, r),
        "N = (I - Q)^-1, the fundamental matrix: expected visits to the column's state.",
        *n,
        "B = N R: the absorption probabilities. t = N 1: the expected rounds until absorption.",
        *_blocks("B", names, [*ends, "t"], b_and_t),
    ]


def _nonzero_entries(chain: CanonicalForm) -> str:
    names, lines = _names(chain), ["Only the entries above 0 are listed, as column:chance."]
    margin = len(names[-1]) + 2
    for name, row in zip(names, chain.q, strict=True):
        entries = "  ".join(f"{names[at]}:{_cell(p)}" for at, p in enumerate(row) if p)
        first, rest = name.ljust(margin), " " * margin
        lines += textwrap.wrap(entries or ".", _WIDTH, initial_indent=first, subsequent_indent=rest)
    return "\n".join(lines)


def _overall(chain: CanonicalForm) -> Table:
    rows = [
        [label, *cells(quantity, percent=label != canonical_form.MEAN_LABEL)]
        for label, quantity in canonical_form.overall(chain).items()
    ]
    return Table(["from the deal", "value", "exactly"], rows, "<><")


def _names(chain: CanonicalForm) -> list[str]:
    return [f"s{number}" for number in range(1, len(chain.states) + 1)]


def _blocks(corner: str, rows: list[str], heads: list[str], matrix: Matrix) -> Iterator[Table]:
    """A matrix as tables of as many columns as fit a terminal."""
    margin = [corner, *rows]
    entries = zip(heads, zip(*matrix, strict=True), strict=True)
    columns = [[head, *map(_cell, column)] for head, column in entries]
    widths = (2 + max(map(len, column)) for column in columns)
    for group in canonical_form.column_groups(widths, _WIDTH - max(map(len, margin))):
        header, *lines = zip(margin, *(columns[at] for at in group), strict=True)
        yield Table(header, lines, "<" + ">" * len(group))


def _cell(number: Fraction) -> str:
    return short_fraction(number) if number else "."
