"""Taking in what a simulator prints, and keeping only the lines that may bear on a result.

Lines are sorted by shape (`sentences.py`). One that gives a result or a length is kept as an
*event*. The rest are only counted, so a log may be far larger than memory. Lines that tell of play
within a game are *narration*, and a *counter* is a number of the round that rises by one.
"""

from array import array
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from warchain.support.arrays import Array
from warchain.validation.evidence.games import NO_LENGTH
from warchain.validation.files.sentences import Kind, Reader, Sentence, shape_of, without_cards

RESULTS = Kind.FINAL, Kind.RESULT, Kind.TERSE
_NARRATION = Kind.COUNTER, Kind.ROUND, Kind.PLAY
_MOST_SHAPES = 1_000  # any more are told apart only by what they say
_MOST_CACHED = 50_000
_LINE_CHARACTERS = 1_000  # of a longer line, the two ends are read


@dataclass(eq=False, slots=True)
class Shape:
    number: int
    text: str
    says: Sentence
    first_line: int
    is_event: bool
    narrates: bool
    count: int = 0
    mid_game: int = 0  # how often a counter went on rising after it


class Events(NamedTuple):
    """A column each."""

    shape: Array
    line: Array
    run: Array
    length: Array  # as the line states it
    counted: Array  # the rounds that the counter had reached
    narrated: Array  # how many lines of narration came before

    def part(self, which: Array) -> "Events":
        return Events(*(column[which] for column in self))


class Log:
    def __init__(self, labels: Mapping[str, str] | None) -> None:
        self.reader, self.shapes = Reader(labels), list[Shape]()
        self.lines = self.runs = self.results = 0
        self.rises = Counter[str]()  # by the counter's unit
        self._events, self._narrated = array("q"), 0
        self._by_line: dict[str, tuple[Shape, int, int]] = {}
        self._by_numbered: dict[str, Shape] = {}
        self._by_text: dict[str | Sentence, Shape] = {}
        self._counters: dict[str, tuple[int, int]] = {}  # its last number, and the rounds so far
        self._pending: set[Shape] = set()  # results since a counter last moved

    def add(self, lines: Iterable[str], cap: int | None = None) -> bool:
        """Take lines in. It stops, and returns False, at a game that goes on past `cap` rounds."""
        for line in lines:
            self.lines += 1
            shape, length, counter = self._by_line.get(line) or self._read(line)
            shape.count += 1
            self._narrated += shape.narrates
            if counter >= 0:
                unit = shape.says.unit or ""
                # A program with that cap of its own may print one more round before it gives up.
                past_cap = self._count(unit, counter) - 1 > (cap or counter)
                if past_cap and unit in ("rounds", "turns"):
                    return False
            if shape.is_event:
                self._keep(shape, length)
        return True

    def cut_off(self, outcome: str) -> None:
        """Record that the game under way was ended from outside."""
        says = Sentence(Kind.FINAL, outcome=outcome, wording="cut off")
        shape = self._shape("(a game that warchain stopped at --cap)", says)
        shape.count += 1
        self._keep(shape, NO_LENGTH)

    def end_run(self) -> None:
        self.runs += 1
        self._counters.clear()
        self._pending.clear()

    def events(self, start: int = 0) -> Events:
        table = np.array(self._events[start * len(Events._fields) :], np.int64)
        return Events(*table.reshape(-1, len(Events._fields)).T)

    @property
    def event_count(self) -> int:
        return len(self._events) // len(Events._fields)

    @property
    def counter_unit(self) -> str | None:
        return max(self.rises, key=self.rises.__getitem__, default=None)

    def _keep(self, shape: Shape, length: int) -> None:
        counted = self._counters.get(self.counter_unit or "", (0, 0))[1] if self.rises else 0
        self._events.extend(
            (shape.number, self.lines, self.runs, length, counted or NO_LENGTH, self._narrated)
        )
        if shape.says.kind in RESULTS:
            self.results += 1
            self._pending.add(shape)

    def _count(self, unit: str, number: int) -> int:
        """Follow a counter. Returns the rounds so far, or 0 unless it has risen by ones."""
        last, rounds = self._counters.get(unit, (-2, 0))
        if number == last:
            return rounds
        if rounds and number == last + 1:
            rounds += 1
            self.rises[unit] += 1
            for shape in self._pending:
                shape.mid_game += 1
        else:
            rounds = int(number <= 1)
        if rounds:
            self._pending.clear()
        self._counters[unit] = number, rounds
        return rounds

    def _read(self, line: str) -> tuple[Shape, int, int]:
        if len(self._by_line) > _MOST_CACHED:
            self._by_line.clear()
            self._by_numbered.clear()
        half, long = _LINE_CHARACTERS // 2, len(line) > _LINE_CHARACTERS
        numbered, numbers = shape_of(f"{line[:half]} ... {line[-half:]}" if long else line)
        if (shape := self._by_numbered.get(numbered)) is None:
            text = without_cards(numbered)
            shape = self._by_text.get(text) or self._shape(text, self.reader.read(text))
            self._by_numbered[numbered] = shape
        found = shape, _whole(numbers, shape.says.length), _whole(numbers, shape.says.counter)
        if not long:
            self._by_line[line] = found
        return found

    def _shape(self, text: str, says: Sentence) -> Shape:
        key = text if len(self.shapes) < _MOST_SHAPES else says._replace(wording="")
        if (shape := self._by_text.get(text) or self._by_text.get(key)) is None:
            shape = self._by_text[key] = Shape(
                number=len(self.shapes),
                text=text.replace("<card#>", "<card>"),
                says=says,
                first_line=self.lines,
                is_event=says.kind in (*RESULTS, Kind.LENGTH),
                narrates=says.kind in _NARRATION,
            )
            self.shapes.append(shape)
        return shape


def _whole(numbers: list[str], at: int | None) -> int:
    digits = "" if at is None or at >= len(numbers) else numbers[at].replace(",", "")
    digits = digits.removesuffix(".0")
    return int(digits) if digits.isdecimal() and len(digits) < 16 else NO_LENGTH
