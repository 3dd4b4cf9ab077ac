"""Putting a log's lines together into games, by a plan that says which wordings end one."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from warchain import limits
from warchain.validation.files.lines import Shape
from warchain.validation.files.outcomes import UNSAID, Word
from warchain.validation.files.sentences import Kind, Scope
from warchain.validation.files.vocabulary import MEASURES, measure_of

UNFINISHED = Word("unfinished run")
COUNTER = "counter"  # the name of the length that the numbers of the rounds give

_LONGEST_DIGITS = 15


class Ending(Enum):
    """How a file, or one run of a program, came to its end."""

    WHOLE = 1
    CUT = 2  # stopped between games, or in one that would have ended
    UNFINISHED = 3  # stopped in a game that would not end


class Event(NamedTuple):
    shape: Shape
    numbers: list[str]
    line: int


class Plan(NamedTuple):
    """How a log tells of its games. Sets of lines are given by their wordings."""

    within: frozenset[str] = frozenset()  # results that end no game
    weakest: Scope = Scope.WEAK  # of the results that end one
    counter: str | None = None  # the name that the number of a round goes by
    is_marked: bool = False  # whether the bounds between games can be seen
    pairs: frozenset[tuple[str, str]] = frozenset()  # if not, results that tell of one game
    before: frozenset[str] = frozenset()  # measures that are printed before their game's result
    is_narrated: bool = True  # if not, a line that reads as play may be anything
    by_lengths: frozenset[str] = frozenset()  # lengths that each end a game, with no winner named


@dataclass(slots=True)
class Game:
    word: Word
    scope: Scope
    shape: Shape | None  # of its last result
    line: int
    measures: dict[str, int]
    gap: Counter[str] | None  # the lines since the last game that say nothing known, by wording
    is_first: bool  # in its run
    is_apart: bool  # whether a bound lies between it and the game before
    is_open: bool = True  # whether another line may yet tell of it


@dataclass(slots=True)
class RunEnd:
    """What a run had besides its games."""

    ending: Ending
    games: int = 0
    numbers: tuple[int, int] | None = None  # the least and the greatest number of a game
    restarts: int = 0  # of the counter
    gap: Counter[str] = field(default_factory=Counter)  # after its last game
    heading: list[Event] = field(default_factory=list)  # lines of figures before any game or play
    footer: list[Event] = field(default_factory=list)  # and after the last


def whole(number: str) -> int | None:
    digits = number if number.isdecimal() else re.sub(r"(?<!^0),(?=\d{3}\b)|\.0+$", "", number)
    return int(digits) if digits.isdecimal() and len(digits) <= _LONGEST_DIGITS else None


def assembled(events: Iterable[Event | Ending], plan: Plan) -> Iterator[Game | RunEnd]:
    run = _Run(plan)
    for event in events:
        if isinstance(event, Ending):
            yield from run.end(event)
            run = _Run(plan)
        elif game := run.take(event):
            yield game


class _Run:
    """A game is held back until the next one ends, since more lines may tell of it."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self._end = plan, RunEnd(Ending.WHOLE)
        self._game: Game | None = None
        self._waiting: dict[str, int] = {}  # measures of the game that has not yet ended
        self._number = self._round = -1
        self._is_apart = True

    def take(self, event: Event) -> Game | None:
        """Returns the last game, if this line ends another."""
        shape, numbers, _ = event
        says, plan = shape.says, self._plan
        if says.number is not None:
            self._numbered(whole(numbers[says.number]) or 0)
        if says.counter and says.counter.name == plan.counter:
            self._count(whole(numbers[says.counter.at]) or 0)
        if says.kind is Kind.PLAY and plan.is_narrated:
            self._end.footer.clear()
            if self._game and not plan.is_marked:
                self._game.is_open = False
            return None
        measures = {
            slot.name: value
            for slot in says.slots
            if measure_of(slot.role) in MEASURES and (value := whole(numbers[slot.at])) is not None
        }
        if says.word and says.scope >= plan.weakest and shape.wording not in plan.within:
            return self._ended(says.word, says.scope, event, measures)
        if shape.wording in plan.by_lengths:
            return self._ended(Word(UNSAID), Scope.GAME, event, measures)
        if says.word or says.kind in (Kind.UNKNOWN, Kind.PLAY):
            self._end.gap[shape.wording] += 1
        if says.kind in (Kind.FIGURES, Kind.UNKNOWN, Kind.PLAY) and numbers:
            self._keep(event)
        if shape.wording in plan.within:  # its numbers are of a round
            return None
        for name, value in measures.items():
            if name in plan.before:
                self._waiting[name] = value
            elif self._game:
                self._game.measures.setdefault(name, value)
        return None

    def end(self, ending: Ending) -> Iterator[Game | RunEnd]:
        last = (
            self._ended(UNFINISHED, Scope.GAME, None, {}) if ending is Ending.UNFINISHED else None
        )
        yield from filter(None, (last, self._game))
        self._end.ending = ending
        yield self._end

    def _numbered(self, number: int) -> None:
        if number != self._number:
            least, most = self._end.numbers or (number, number)
            self._end.numbers, self._number = (min(least, number), max(most, number)), number
            self._bound()

    def _count(self, number: int) -> None:
        """Follow the numbers of the rounds. They give a length only while they rise by ones."""
        if number == self._round:
            return
        if number == self._round + 1 and COUNTER in self._waiting:
            self._waiting[COUNTER] += 1
        elif number <= 1:
            self._waiting[COUNTER] = 1
            self._end.restarts += 1
            self._bound()
        else:
            self._waiting.pop(COUNTER, None)
        self._round = number

    def _bound(self) -> None:
        self._is_apart = True
        if self._game:
            self._game.is_open = False

    def _keep(self, event: Event) -> None:
        end = self._end
        if len(end.footer) < limits.FIGURE_LINES:
            end.footer.append(event)
        if not (end.games or end.restarts) and len(end.heading) < limits.RUNS:
            end.heading.append(event)

    def _ended(
        self, word: Word, scope: Scope, event: Event | None, measures: dict[str, int]
    ) -> Game | None:
        last, end, plan = self._game, self._end, self._plan
        shape, line = (event.shape, event.line) if event else (None, 0)
        measures, self._waiting = self._waiting | measures, {}
        end.footer.clear()
        self._round = -1
        if last and last.is_open and last.shape and shape and _tells_of(last, word, measures):
            is_pair = plan.is_marked or (last.shape.wording, shape.wording) in plan.pairs
            if is_pair:
                _merge(last, word, scope)
                last.shape, last.measures = shape, measures | last.measures
                return None
        gap = end.gap or None
        if gap:
            end.gap = Counter()
        self._game = Game(word, scope, shape, line, measures, gap, not end.games, self._is_apart)
        self._is_apart = False
        end.games += 1
        return last


def _tells_of(game: Game, word: Word, measures: dict[str, int]) -> bool:
    same = all(game.measures.get(name, value) == value for name, value in measures.items())
    return same and game.word.agrees(word)


def could_be_one(game: Game, other: Game) -> bool:
    return not other.is_apart and _tells_of(game, other.word, other.measures)


def _merge(game: Game, word: Word, scope: Scope) -> None:
    """An outcome counts for more than a loser's name, and a loop for more than a cap."""
    mark = min(filter(None, (game.word.mark, word.mark)), default=0)
    best = max((game.word, word), key=lambda each: (bool(each.text), not each.lost))
    game.word, game.scope = best._replace(mark=mark), max(game.scope, scope)
