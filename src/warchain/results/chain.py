"""A tiny deck's chain, laid out as in a textbook."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from warchain.game.rules import has_piles
from warchain.limits import PRINTED_STATES
from warchain.results.digits import known_text, value_text
from warchain.results.export import ENDINGS, envelope
from warchain.results.quantity import Quantity, fraction_text, short_fraction
from warchain.results.report import Prose, Report, Table
from warchain.results.result import OUTCOME_LABELS, Result, counted, heading

ABSORBING = (*ENDINGS, "loop")

Matrix = tuple[tuple[Fraction, ...], ...]

_WIDTH = 100


@dataclass(frozen=True, kw_only=True, repr=False)
class ChainResult(Result):
    """Rows go by `states`, the transient ones. `r` and `absorption` have columns `absorbing`.

    `rounds` is the expected time from each state until the game ends or enters a closed class.
    The quantities are over all deals, those dealt into a closed class included.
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

    _IN_REPR = ("deck", "rules", "tie")

    def latex(self) -> str:
        """A whole LaTeX document."""
        from warchain.results.chain_latex import document  # which imports this module

        return document(self)

    def to_dict(self) -> dict[str, Any]:
        lists = ("states", "absorbing", "closed_classes", "start", "rounds")
        matrices = ("q", "r", "fundamental", "absorption")
        quantities = {name: getattr(self, name) for name in (*ABSORBING, "tie", "mean_rounds")}
        return (
            envelope(self)
            | {name: _texts(getattr(self, name)) for name in lists + matrices}
            | {name: quantity and quantity.to_dict() for name, quantity in quantities.items()}
        )

    def _report(self) -> Report:
        top = heading(self.deck, self.rules, self.deal, self.holding)
        size = counted(len(self.states), "transient state")
        return [
            f"{top}\nExact: a Markov chain of {size}, solved in fractions and checked",
            *self._states(),
            *self._closed_classes(),
            *self._matrices(),
            *self._overall(),
        ]

    def _states(self) -> Report:
        rows = [
            [name, state, _cell(share)]
            for name, state, share in zip(self._names(), self.states, self.start, strict=True)
        ]
        table = Table(["state", "P1 / P2", "dealt"], rows, "<<>")
        return [Prose(f"{reading_note(self)} A dot stands for 0."), table] if rows else []

    def _closed_classes(self) -> Report:
        if not self.closed_classes:
            return []
        classes = enumerate(self.closed_classes, 1)
        rows = [[str(number), state] for number, members in classes for state in members]
        return [Prose(lumping_note(self)), Table(["class", "P1 / P2"], rows, "<<")]

    def _matrices(self) -> Report:
        if not self.states:
            return []
        names, ends = self._names(), reached(self)
        end_names = [ABSORBING[end] for end in ends]
        q = list(_blocks("Q", names, names, self.q))
        n: Report = [f"It has {len(names):,} rows and columns; --json gives them all."]
        if len(names) <= PRINTED_STATES:
            n = [*_blocks("N", names, names, self.fundamental)]
        solved = [
            (*row, rounds)
            for row, rounds in zip(columns(self.absorption, ends), self.rounds, strict=True)
        ]
        return [
            "Q: the chance that one round leads from the row's state to the column's.",
            q[0] if len(q) == 1 else self._nonzero_entries(),
            "R: the chance that one round leads to each absorbing state.",
            *_blocks("R", names, end_names, columns(self.r, ends)),
            "N = (I - Q)^-1, the fundamental matrix: expected visits to the column's state.",
            *n,
            "B = N R: the absorption probabilities. t = N 1: the expected rounds until absorption.",
            *_blocks("B", names, [*end_names, "t"], solved),
        ]

    def _nonzero_entries(self) -> str:
        names, lines = self._names(), ["Only the entries above 0 are listed, as column:chance."]
        margin = len(names[-1]) + 2
        for name, row in zip(names, self.q, strict=True):
            entries = "  ".join(f"{names[at]}:{_cell(p)}" for at, p in enumerate(row) if p)
            first, rest = name.ljust(margin), " " * margin
            lines += textwrap.wrap(
                entries or ".", _WIDTH, initial_indent=first, subsequent_indent=rest
            )
        return "\n".join(lines)

    def _overall(self) -> Report:
        quantities = [(OUTCOME_LABELS[name], getattr(self, name), True) for name in ABSORBING]
        if self.mean_rounds is not None:
            quantities.append(("mean rounds of games that end", self.mean_rounds, False))
        rows = [
            [name, value_text(quantity, percent), known_text(quantity, percent)]
            for name, quantity, percent in quantities
        ]
        return [Table(["from the deal", "value", "exactly"], rows, "<><")]

    def _names(self) -> list[str]:
        return [f"s{number}" for number in range(1, len(self.states) + 1)]


def reached(result: ChainResult) -> list[int]:
    """The absorbing states worth a column: both wins, and a draw or loop if one can happen."""
    return [
        end
        for end, name in enumerate(ABSORBING)
        if name in ("p1", "p2") or getattr(result, name).exact
    ]


def columns(matrix: Matrix, kept: Sequence[int]) -> Matrix:
    return tuple(tuple(row[at] for at in kept) for row in matrix)


def reading_note(result: ChainResult) -> str:
    note = "A state is both hands, top card first."
    if has_piles(result.rules):
        note += " A pile follows |, oldest card first."
    return note


def lumping_note(result: ChainResult) -> str:
    size = counted(sum(map(len, result.closed_classes)), "state")
    count = len(result.closed_classes)
    classes = "1 closed class" if count == 1 else f"{count:,} closed classes"
    note = (
        f"Some games never end. The chain has {classes}, with {size} in all, "
        "lumped here as one absorbing state, loop."
    )
    if dealt := 1 - sum(result.start, Fraction(0)):
        note += f" A deal starts there with probability {short_fraction(dealt)}."
    return note


def _blocks(
    corner: str, rows: list[str], heads: list[str], matrix: Sequence[Sequence[Fraction]]
) -> Iterator[Table]:
    """A matrix as tables of as many columns as fit a terminal."""
    margin = [corner, *rows]
    blocks: list[list[list[str]]] = []
    room = 0
    for head, entries in zip(heads, zip(*matrix, strict=True), strict=True):
        column = [head, *map(_cell, entries)]
        width = 2 + max(map(len, column))
        if width > room:
            blocks.append([margin])
            room = _WIDTH - max(map(len, margin))
        blocks[-1].append(column)
        room -= width
    for block in blocks:
        header, *lines = zip(*block, strict=True)
        yield Table(header, lines, "<".ljust(len(block), ">"))


def _cell(number: Fraction) -> str:
    return short_fraction(number) if number else "."


def _texts(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_texts(item) for item in value]
    return value if isinstance(value, str) else fraction_text(value)
