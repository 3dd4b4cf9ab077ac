"""Reading a log: whatever a simulator printed that is not a table.

The start of the log gives a plan, by which all of it is put together into games and counted, so a
log may be far larger than memory. Then every line and every game must be accounted for.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple

import numpy as np

from warchain.errors import InputError
from warchain.jobs.progress import progress
from warchain.result import counted
from warchain.validation.evidence.counting import BASE_UNITS
from warchain.validation.evidence.doubts import (
    Doubt,
    Unclear,
    label_answer,
    too_few_to_matter,
)
from warchain.validation.evidence.games import NO_LENGTH
from warchain.validation.evidence.labels import LABELS, LOOP, UNDECIDED
from warchain.validation.evidence.runs import units_of
from warchain.validation.evidence.tally import Tally
from warchain.validation.files.accounting import Account
from warchain.validation.files.assembly import (
    COUNTER,
    UNFINISHED,
    Ending,
    Event,
    Game,
    RunEnd,
    assembled,
)
from warchain.validation.files.lines import Shape, Shapes
from warchain.validation.files.outcomes import Word
from warchain.validation.files.passages import FEWEST_GAMES, endings_in
from warchain.validation.files.planning import games_of, is_win, plan_for
from warchain.validation.files.reading import Group, Measure, Played, Reading
from warchain.validation.files.sentences import Kind, Scope
from warchain.validation.files.series import counts_up, largest, length_doubt
from warchain.validation.files.skeletons import Opening, role_of_column
from warchain.validation.files.totals import says_how_many
from warchain.validation.files.vocabulary import LENGTHS, MEASURES, Names, measure_of, role_of

_HEAD, _HEAD_GAMES = 150_000, 2_000  # the plan is made from so many lines that bear on a result
_CARDS = re.compile("<card>|<list>")
_CHUNK = 1 << 14
_SAME = 10  # games, which chance does not make all alike


class Output(NamedTuple):
    """A file, or what one run of a program printed."""

    lines: Iterable[str]
    ending: Ending = Ending.WHOLE


class Log:
    """A log that has been read through. `most` is the number of games at which to stop.

    `cap` is for a program that does not give up itself: a longer game counts as unfinished.
    """

    def __init__(
        self, outputs: Iterable[Output], names: Names, most: int | None, cap: int | None = None
    ) -> None:
        self._names, self._opening, shapes = names, Opening(), Shapes(names)
        events = _events((Output(self._opening.kept(lines), end) for lines, end in outputs), shapes)
        head = list(_start_of(events))
        plan = plan_for(head, shapes.all)
        first = games_of(head, plan)
        self._measures = _measures(first, shapes.all, plan.counter, names)
        self._shapes = shapes
        self._is_repeated = _is_repeated(first, self._measures)
        self._words: dict[Word, int] = {}
        self._is_won: dict[int, bool] = {}  # for the last line of each game in the opening
        self._tally = Tally([measure.units for measure in self._measures])
        self._length = next((m.name for m in self._measures if m.units[0] != "wars"), None)
        # Without lengths, a game that was stopped cannot be set against a cap.
        self._cap = cap if self._length else None
        self.account = Account(shapes.all, plan, names)
        del first
        self._count(assembled(chain(_emptied(head), events), plan), most)

    @property
    def has_cap(self) -> bool:
        return self._cap is not None

    def reading(self, stated_games: int | None) -> Reading:
        """`stated_games` is how many the user says that there are."""
        self.account.check_for_crash()
        missed = self._missed_endings()
        try:
            reading = self._in_english(stated_games)
        except InputError:
            if not missed:
                raise
            raise Unclear(missed, account=self.account.table()) from None
        if missed and (reading.played or not all(map(says_how_many, reading.totals))):
            raise Unclear(missed, account=self.account.table())
        if reading.played and not self._length and (doubt := self._unread_length()):
            raise Unclear(doubt, account=self.account.table())
        return reading

    def _in_english(self, stated_games: int | None) -> Reading:
        account = self.account
        headings = account.headings()
        if totals := account.totals_alone():
            return Reading([f"It gives totals.\n{account.table()}"], None, totals, headings)
        missed, doubts = account.settle(stated_games, self._is_numbered())
        if self._is_repeated:
            raise InputError(
                "nearly every game has the winner and length of the one before, so they are not "
                "independent. Shuffle for each game, and set a seed, if any, only before the first"
            )
        if missed:
            word, games = missed
            row = np.full((1, len(self._measures)), NO_LENGTH)
            self._tally.add(np.array([self._code(word, 0)]), row, np.array([games]))
        lengths = "No line gives a length."
        if self._length == COUNTER:
            lengths = "A game's length is the number of rounds that it showed."
        elif self._length:
            unit = "numbers" if self._length == "length" else self._length
            lengths = f"Lengths are the {unit} that the lines state."
        if account.left_out:
            lengths += f" It points to {account.left_out:,} more, too few to move a verdict."
        if any(_CARDS.search(shape.wording) for shape in self._shapes.all):
            lengths += " The cards that it shows are not checked; --command checks the play."
        extent = "of" if account.is_whole else "that goes on past the first"
        text = (
            f"It is a log {extent} {counted(account.games, 'game')}. {lengths}\n{account.table()}"
        )
        played = Played(self._words, self._measures, [Group(1, {}, self._tally)])
        doubts += headings
        return Reading([text], played, account.footers(), doubts, unread=account.unread())

    def _is_numbered(self) -> bool:
        """Whether some numbers rise by one, or start again, for each game, whatever their words."""
        games = len(self._is_won)
        columns = (values for _, values in self._opening.columns.values())
        counts = chain(map(set, filter(counts_up, columns)), self._opening.counters.values())
        few = too_few_to_matter(games)
        return games >= FEWEST_GAMES and any(0 <= len(each) - games <= few for each in counts)

    def _missed_endings(self) -> Doubt | None:
        """The endings that the log's rhythm shows, if its English gives fewer games or players."""
        if any(meaning in (*LABELS, "game") for meaning in self._names.labels.values()):
            return None
        if not (endings := endings_in(self._opening, self._shapes)):
            return None
        has_more = endings.games - len(self._is_won) > too_few_to_matter(endings.games)
        has_more &= self.account.is_whole
        has_more |= sum(map(is_win, self._words)) < 2
        is_news = not self.account.has_wins or (endings.doubt.evident and has_more)
        return endings.doubt if is_news else None

    def _unread_length(self) -> Doubt | None:
        """A number that comes once in each game, and that the English reading has not explained."""
        found, wins = {}, sum(self._is_won.values())
        columns = self._opening.lengths
        # A column is named both by the word before it and by the word after.
        told = [columns[name] for name in columns if self._is_told(name)]
        for name, (rows, values) in columns.items():
            of_wins = sum(self._is_won.get(self._opening.rows[row].line, True) for row in rows)
            is_once = of_wins >= 0.9 * wins and len(rows) <= 1.05 * len(self._is_won) + 1
            if is_once and (rows, values) not in told:
                found[name] = values
        if not found:
            return self._unread_counter()
        named = {name: found[name] for name in found if role_of_column(name) in LENGTHS}
        name = largest(dict(sorted((named or found).items())))
        answer = label_answer("they are", name, role_of_column(name) if named else "length")
        return length_doubt(name, answer, [*found])

    def _is_told(self, column: str) -> bool:
        return self._names.is_chosen(column) or column in self._names.labels

    def _unread_counter(self) -> Doubt | None:
        for name in self._opening.counters:
            if not self._is_told(name):
                answer = label_answer("they count the rounds of each game", name, "counter")
                return length_doubt(name, answer, [*self._opening.counters])
        return None

    def _count(self, parts: Iterator[Game | RunEnd], most: int | None) -> None:
        names, rows = [measure.name for measure in self._measures], list[list[int]]()
        codes: dict[Word, int] = {}
        unfinished = Word("", mark=UNDECIDED if self._cap else LOOP)
        for part in self.account.through(parts, self._length, most):
            word, measures = part.word, part.measures
            if part.line <= self._opening.lines:
                self._is_won[part.line] = is_win(word)
            if word is UNFINISHED or (self._cap and measures.get(names[0], 0) > self._cap + 1):
                word, measures = unfinished, {}
            if word not in codes:
                codes[word] = self._code(word, part.line)
            rows.append([codes[word], *[measures.get(name, NO_LENGTH) for name in names]])
            if len(rows) == _CHUNK:
                self._add(rows)
        self._add(rows)

    def _code(self, word: Word, line: int) -> int:
        self._words.setdefault(word, line)
        return list(self._words).index(word)

    def _add(self, rows: list[list[int]]) -> None:
        table = np.array(rows, np.int64).reshape(len(rows), 1 + len(self._measures))
        self._tally.add(table[:, 0], table[:, 1:])
        rows.clear()


def _start_of(events: Iterator[Event | Ending]) -> Iterator[Event | Ending]:
    games = 0
    for event in islice(events, _HEAD):
        yield event
        games += isinstance(event, Event) and event.shape.says.scope is Scope.GAME
        if games == _HEAD_GAMES:
            return


def _emptied(head: list[Event | Ending]) -> Iterator[Event | Ending]:
    head.reverse()
    while head:
        yield head.pop()


def _events(outputs: Iterable[Output], shapes: Shapes) -> Iterator[Event | Ending]:
    """The lines that may bear on a result. Of several lines of play in a row, one is enough."""
    number, read = 0, shapes.read
    with progress("lines", None) as advance:
        for lines, ending in outputs:
            in_play = False
            for line in lines:
                number += 1
                shape, numbers = read(line, number)
                shape.count += 1
                says = shape.says
                is_idle = says.kind is Kind.NOTHING or (in_play and says.kind is Kind.PLAY)
                if not is_idle or says.counter or says.number is not None:
                    in_play = says.kind is Kind.PLAY
                    yield Event(shape, numbers, number)
                if not number % _CHUNK:
                    advance(_CHUNK)
            yield ending


def _values(games: Sequence[Game]) -> dict[str, list[int]]:
    """What the games that were won have under each name, if it is more than a stray line."""
    wins, values = [game for game in games if is_win(game.word)], dict[str, list[int]]()
    for game in wins:
        for name, value in game.measures.items():
            values.setdefault(name, []).append(value)
    least = min(too_few_to_matter(len(wins)) + 1, len(wins))
    return {name: each for name, each in values.items() if len(each) >= least}


def _rises(values: Sequence[int]) -> bool:
    """Whether they never fall, or else only where a new run starts them again."""
    falls = sum(two < one for one, two in pairwise(values))
    return len(set(values)) >= _SAME and falls < len(values) / 20


def _measures(
    games: Sequence[Game], shapes: Sequence[Shape], counter: str | None, names: Names
) -> list[Measure]:
    """For each unit, the name that the most games have. Lengths come before wars."""
    roles = {slot.name: slot.role for shape in shapes for slot in shape.says.slots if slot.role}
    values, found = _values(games), dict[str, Measure]()
    for name in sorted(values, key=lambda name: (_rises(values[name]), -len(values[name]))):
        if (role := measure_of(roles.get(name))) in MEASURES:
            found.setdefault(role, Measure(name, units_of(role), _rises(values[name])))
    most = max((len(values[m.name]) for r, m in found.items() if r != "wars"), default=0)
    for role in [role for role in found if role != "wars"]:
        is_worse = found[role].rises and any(not m.rises for r, m in found.items() if r != "wars")
        if is_worse or len(values[found[role].name]) < most / 2:
            del found[role]
    if found.keys() & set(BASE_UNITS):
        found.pop("length", None)
    shown = values.get(COUNTER, [])
    # Some programs show only the first few rounds of each game.
    is_cut = len(shown) >= _SAME and shown.count(max(shown)) > len(shown) / 2
    if found.keys() <= {"wars"} and len(shown) > most and not is_cut:
        role = names.chosen.get(COUNTER) or role_of(counter or "") or ""
        if role in MEASURES:
            units = (*dict.fromkeys([*units_of(role), *BASE_UNITS]), "rounds+1")
            found[role] = Measure(COUNTER, units)
    return [found[role] for role in MEASURES if role in found]


def _is_repeated(games: Sequence[Game], measures: Sequence[Measure]) -> bool:
    played = [(g.word, g.measures.get(m.name, 0)) for m in measures[:1] for g in games]
    long_wins = sum(is_win(word) and length > 1 for word, length in played)
    return long_wins >= _SAME and sum(a != b for a, b in pairwise(played)) < long_wins / 50
