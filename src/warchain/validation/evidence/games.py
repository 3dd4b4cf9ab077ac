"""Games that a simulator played, kept so that they can be played again."""

import pickle
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import IO, NamedTuple

import numpy as np

from warchain.engine.layout import KEY
from warchain.errors import InputError
from warchain.game.deal import Deal
from warchain.game.notation import read_cards
from warchain.game.rules import Rules
from warchain.game.variant import Variant
from warchain.jobs.arrays import Array
from warchain.reports.files import writing

Hands = tuple[Sequence[str], Sequence[str]]
NO_LENGTH = -1

_CARDS_IN_MEMORY = 1 << 20
_MOST_CACHED = 50_000


class Codes(dict[str, int]):
    """A cache from the text of a cell to its number, so that each distinct text is read once."""

    def __init__(self, read: Callable[[str], int]) -> None:
        self._read = read

    def __missing__(self, cell: str) -> int:
        if len(self) > _MOST_CACHED:
            self.clear()
        self[cell] = code = self._read(cell)
        return code

    def column(self, cells: Sequence[str], lines: Sequence[int], name: str) -> Array:
        try:
            return np.fromiter(map(self.__getitem__, cells), np.int64, len(cells))
        except InputError as error:
            raise InputError(f"line {self.first_bad_line(cells, lines)}, {name}: {error}") from None

    def first_bad_line(self, cells: Sequence[str], lines: Sequence[int]) -> int | None:
        """The line of the first cell that cannot be read."""
        for cell, line in zip(cells, lines, strict=True):
            try:
                self[cell]
            except InputError:
                return line
        return None


class Rows(NamedTuple):
    """Games dealt from the same cards, one game to a row of each array."""

    lines: Array  # where each game is in its file
    cards: Array  # indices into `Games.names`, with P1's hand first
    split: Array  # how many are P1's
    labels: Array  # indices into `Games.meanings`
    lengths: Array  # a column for each of `Games.units`

    def part(self, which: slice | Array) -> "Rows":
        return Rows(*(column[which] for column in self))


class Games:
    """The deals that a simulator played, with the outcome and length that it gave for each.

    `units` has, for each column of lengths, the units that it may be in. Rows beyond the first
    few thousand are kept in a temporary file until `close`.
    """

    def __init__(self, units: Sequence[tuple[str, ...]]) -> None:
        self.units, self.count = units, 0
        self.names: list[str] = []
        self.meanings: Array = np.arange(32)  # labels stand for themselves unless this is set
        self._codes = Codes(self._code)
        self._kept: list[Rows | int] = []
        self._cards, self._lock = 0, threading.Lock()
        self._file: IO[bytes] | None = None

    def grouped(
        self, lines: Sequence[int], hands: Sequence[Hands], labels: Array, lengths: Array
    ) -> list[Rows]:
        """Some games as rows, a group for each set of cards."""
        sizes = np.fromiter(map(len, chain.from_iterable(hands)), np.int64).reshape(-1, 2)
        totals, numbers = sizes.sum(axis=1), np.array(lines)
        for at in np.flatnonzero(sizes.min(axis=1) == 0):
            raise InputError(f"line {numbers[at]}: a hand is empty; each needs a card or more")
        try:
            words = chain.from_iterable(chain.from_iterable(hands))
            cards = np.fromiter(map(self._codes.__getitem__, words), KEY, int(totals.sum()))
        except InputError as error:
            every = [word for p1, p2 in hands for word in (*p1, *p2)]
            line = self._codes.first_bad_line(every, np.repeat(numbers, totals).tolist())
            raise InputError(f"line {line}: {error}") from None
        groups = []
        for total in np.unique(totals):
            chosen = totals == total
            block = cards[np.repeat(chosen, totals)].reshape(-1, total)
            rows = Rows(numbers[chosen], block, sizes[chosen, 0], labels[chosen], lengths[chosen])
            ordered = np.sort(block, axis=1)
            if (ordered == ordered[0]).all():
                groups.append(rows)
            else:
                kinds = np.unique(ordered, axis=0, return_inverse=True)[1].reshape(-1)
                groups += [rows.part(kinds == kind) for kind in range(kinds.max() + 1)]
        return sorted(groups, key=lambda rows: int(rows.lines[0]))

    def keep(self, rows: Rows) -> None:
        self.count += len(rows.lines)
        self._cards += rows.cards.size
        if self._cards <= _CARDS_IN_MEMORY:
            self._kept.append(rows)
            return
        # With no folder named, tempfile first finds one that it can write in, in a few tries.
        with writing("the deals to a temporary file (TMPDIR names its folder)"):
            self._file = self._file or tempfile.TemporaryFile()  # noqa: SIM115
            self._kept.append(self._file.seek(0, 2))
            pickle.dump(rows, self._file)
            self._file.flush()

    def __iter__(self) -> Iterator[Rows]:
        for rows in self._kept:
            if isinstance(rows, int):
                assert self._file is not None
                with self._lock:
                    self._file.seek(rows)
                    rows = pickle.load(self._file)
            assert isinstance(rows, Rows)
            yield rows

    def close(self) -> None:
        if self._file:
            with suppress(OSError):  # closing tries a failed write again
                self._file.close()

    def numbered(self, rows: Rows, rules: Rules) -> tuple[Variant, Array]:
        """The variant that these cards and rules make, and the deals in its card numbers."""
        codes = rows.cards[0].tolist()
        names = [self.names[code] for code in codes]
        variant = Variant.of_cards(names, rules)
        numbers = np.zeros(len(self.names), KEY)
        numbers[codes] = variant.read(names)
        return variant, numbers[rows.cards]

    def deal(self, rows: Rows) -> Deal:
        """The deal of the first row."""
        names = [self.names[code] for code in rows.cards[0].tolist()]
        return Deal(names[: rows.split[0]], names[rows.split[0] :])

    def _code(self, word: str) -> int:
        (name,) = read_cards([word])
        if name not in self.names:
            if len(self.names) >= 5_000:
                raise InputError("the deals have over 5,000 different cards; are they deals?")
            self.names.append(name)
        return self.names.index(name)
