"""Reading a table with a row a game, or with a row for each count of games that are alike."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from warchain import limits
from warchain.errors import InputError
from warchain.game.notation import SEPARATORS_AS_SPACES
from warchain.game.rules import Rules
from warchain.jobs.arrays import Array
from warchain.jobs.progress import progress
from warchain.parsing import quote, read_count
from warchain.validation.evidence.bins import Bin, read_bin, widened
from warchain.validation.evidence.dealing import Dealing
from warchain.validation.evidence.doubts import (
    Answer,
    Doubt,
    Given,
    Unclear,
    column_answer,
    label_answer,
    too_few_to_matter,
)
from warchain.validation.evidence.figures import RATES
from warchain.validation.evidence.games import NO_LENGTH, Codes, Hands
from warchain.validation.evidence.labels import LABELS, LOOP, UNDECIDED, is_missing, spelling
from warchain.validation.evidence.numbers import located, read_figure, read_whole
from warchain.validation.evidence.runs import Options, units_of
from warchain.validation.evidence.tally import Tally
from warchain.validation.files.accounting import missing_doubt
from warchain.validation.files.assembly import whole
from warchain.validation.files.columns import Columns, setting_doubt
from warchain.validation.files.lines import Shapes
from warchain.validation.files.outcomes import (
    MOST_OUTCOMES,
    SWITCHES,
    UNSAID,
    WINS,
    Word,
    known_outcome,
    word_for,
)
from warchain.validation.files.planning import is_win
from warchain.validation.files.reading import Group, Measure, Played
from warchain.validation.files.sentences import hints_at_no_winner
from warchain.validation.files.settings import read_setting
from warchain.validation.files.table import Row, Table
from warchain.validation.files.text_table import is_summary
from warchain.validation.files.vocabulary import MEASURES, NO_RESULT, SETTINGS, TELLING, Names

Cells = dict[str, list[str]]  # of some rows, by role

_CHUNK, _MOST_WORDS, _FEW_VALUES = 4_096, 40, 20
_WIDEST_GAP = 50  # in the games' numbers; a wider one is between two batches
_FAILED = re.compile("crash|error|exception|fail", re.IGNORECASE)
_RUN_TOGETHER = re.compile("(?=.*[TJQKA])[2-9TJQKA]{3,}")  # a hand such as KK9QJ
_BETWEEN = "\0"


def read_games(
    table: Table, columns: Columns, rules: Options, names: Names, given: Given
) -> tuple[Played, list[Doubt]]:
    """The games, and a doubt for each unused column that might excuse a failure."""
    counter = _Counter(table, columns.places, names, given)
    rows = counter.games(table.rows)
    numbering, dealing = _Numbering(table, names), None
    with progress("rows", None) as advance:
        while chunk := list(islice(rows, _CHUNK)):
            lines = [line for line, _ in chunk]
            cells = {role: [row[at] for _, row in chunk] for role, at in columns.places.items()}
            words, lengths = counter.add(cells, lines)
            counter.watch(chunk, words)
            numbering.add(chunk)
            if "deal" in cells or "p1-hand" in cells:
                (_, settings, tally), *others = counter.groups.values()
                for line, *_ in others:
                    raise InputError(f"line {line} has other rules; give each its own file")
                start = read_setting(settings, given)
                units = [each for each in tally.units if each[0] != "wars"]
                dealing = dealing or Dealing(Rules(start.own | rules), units, start, given)
                hands = _hands(cells, lines)
                dealing.take(
                    dealing.games.grouped(lines, hands, words, lengths[:, : len(units)]), tally
                )
            advance(len(chunk))
    missing = numbering.missing() - counter.add_labelled_lines()
    if "outcome" in columns.places and missing > 0:
        told = names.labels.get(NO_RESULT)
        if not told and (doubt := counter.gap_doubt(missing)):
            raise Unclear(doubt)
        if not told or (told != "ignore" and dealing):
            raise Unclear(missing_doubt(missing, numbering.rows))
        counter.add_missing(told, missing * (told != "ignore"))
    return counter.played()._replace(dealing=dealing), counter.doubts()


class _Numbering:
    """Follows the column that numbers the games, in which a gap is a game with no row."""

    def __init__(self, table: Table, names: Names) -> None:
        numbered = (at for at, name in enumerate(table.header) if names.role(name) == "number")
        self._at, self._last = next(numbered, None), 0
        self.rows = self._in_step = self._skipped = 0

    def add(self, chunk: list[Row]) -> None:
        cells = (row[self._at] for _, row in chunk if self._at is not None)
        for number in (n for n in map(whole, cells) if n is not None):
            step = number - self._last if self.rows else 1
            self._in_step += step == 1
            self._skipped += step - 1 if 1 < step < _WIDEST_GAP else 0
            self.rows, self._last = self.rows + 1, number

    def missing(self) -> int:
        has_gaps = self._in_step > self.rows / 4 and self._skipped > too_few_to_matter(self.rows)
        return self._skipped if has_gaps else 0


class _Counter:
    def __init__(self, table: Table, places: dict[str, int], names: Names, given: Given) -> None:
        self._table, self._places, self._names, self._given = table, places, names, given
        self.groups: dict[tuple[str, ...], Group] = {}  # by their settings
        self._words: dict[Word, int] = {}
        self._lines: dict[int, int] = {}  # the first of each word, by its number
        self._bins: dict[Bin, int] = {}  # in a table of frequencies, a length is a bin's number
        self._shapes = Shapes(names)
        self._told = {spelling(text): LABELS.get(to) for text, to in names.labels.items()}
        self._endings: dict[str, bool] = {}  # of games that name a winner, and if each is known
        self._telling = [role for role in TELLING if role in places]
        self._settings = [role for role in SETTINGS if role in places]
        self._measures = [role for role in MEASURES if role in places]
        self._weight = next((role for role in ("count", "share") if role in places), None)
        self._codes = dict.fromkeys(self._measures, Codes(self._length))
        self._codes["word"] = Codes(self._word)
        self._codes["count"] = Codes(lambda cell: read_whole(cell, table.mark))
        self._falls = dict.fromkeys(self._measures, 0)
        self._rows = 0
        # The values of each unused column, for as long as they are few.
        unused = set(range(len(table.header))) - set(places.values())
        self._values = {at: dict[str, None]() for at in sorted(unused) if self._may_be_setting(at)}
        self._runs = dict.fromkeys(self._values, 0)
        self._pairs = {at: set[tuple[int, str]]() for at in self._values}  # with each word

    def games(self, rows: Iterator[Row]) -> Iterator[Row]:
        """The rows, less sums, and less a last one that was cut off."""
        held: Row | None = None
        at, outcomes = self._places.get("outcome"), set[str]()
        for row in rows:
            if held:
                yield held
                if at is not None and len(outcomes) < _MOST_WORDS:
                    outcomes.add(held[1][at])
            held = row
            if not row[1][0].isdigit() and self._is_summary(row[1]):
                self._table.asides.append((row[0], " ".join(row[1])))
                held = None
        if held and (at is None or not _is_cut_off(held[1][at:], outcomes)):
            yield held
        elif held:
            self._table.asides.append((held[0], " ".join(held[1])))

    def _is_summary(self, row: Sequence[str]) -> bool:
        first = next((at for at, cell in enumerate(row) if cell.strip()), 0)
        if not is_summary(row[first]):
            return False
        # A game may come from a run that is named "mean".
        return (
            first in self._places.values()
            or row[first].lower().startswith(("total", "sum"))
            or not (
                "outcome" in self._places
                and known_outcome(word_for(row[self._places["outcome"]]))
                and row[self._places["outcome"]].strip()
            )
        )

    def add(self, cells: Cells, lines: list[int]) -> tuple[Array, Array]:
        """Tally some rows, each under its settings. Returns their words and their measures."""
        if ends := cells.get("bin-end"):
            first = self._measures[0]
            cells[first] = list(map("{}-{}".format, cells[first], ends))
        told = [cells[role] for role in self._telling] or [[""] * len(lines)]
        if not self._telling and self._measures:  # a game with no end may have a word for a length
            told = [[cell * cell[:1].isalpha() for cell in cells[self._measures[0]]]]
        words = self._codes["word"].column(
            [*map(_BETWEEN.join, zip(*told, strict=True))], lines, "the outcome"
        )
        read = [self._codes[r].column(cells[r], lines, self._name(r)) for r in self._measures]
        lengths = np.array(read, np.int64).reshape(-1, len(lines)).T
        self._rows += len(lines)
        for role, column in zip(self._measures, read, strict=True):
            self._falls[role] += int((np.diff(column[column != NO_LENGTH]) < 0).sum())
        for word, at in zip(*np.unique(words, return_index=True), strict=True):
            self._lines.setdefault(int(word), lines[at])
        weights = self._weights(cells[self._weight], lines) if self._weight else None
        places = defaultdict(list)
        for at, key in enumerate(zip(*map(cells.__getitem__, self._settings), strict=True)):
            places[key].append(at)
        for key, these in (places or {(): np.arange(len(lines))}).items():
            tally = self._group(key, lines[these[0]]).tally
            tally.add(words[these], lengths[these], None if weights is None else weights[these])
        return words, lengths

    def add_missing(self, outcome: str, games: int) -> None:
        word = self._words.setdefault(Word(outcome), len(self._words))
        self._lines.setdefault(word, 0)
        lengths = np.full((1, len(self._measures)), NO_LENGTH)
        next(iter(self.groups.values())).tally.add(np.array([word]), lengths, np.array([games]))

    def add_labelled_lines(self) -> int:
        """Count the lines that are no rows, but that the user calls games with no winner."""
        lines, others = len(self._table.asides), []
        labelled = {*self._names.labels.values()} & {"tie", "loop", "draw"}
        for line, text in self._table.asides:
            word = self._shapes.read(text, line)[0].says.word
            if word and word.text in labelled:
                self.add_missing(word.text, 1)
            else:
                others.append((line, text))
        self._table.asides = others
        return lines - len(others)

    def gap_doubt(self, missing: int) -> Doubt | None:
        """Lines that tell of no winner, and that are just as many as the games with no row."""
        shapes = (self._shapes.read(text, line)[0] for line, text in self._table.asides)
        lines = Counter(shape.text for shape in shapes if not shape.is_ignored)
        texts = [*filter(hints_at_no_winner, lines)]
        if sum(map(lines.__getitem__, texts)) != missing:
            return None
        answer = Answer("those had no winner", {"labels": dict.fromkeys(texts, "tie")})
        return Doubt(f"{missing:,} games have a message and no row.", (answer,), complete=True)

    def watch(self, chunk: list[Row], words: Array) -> None:
        for at in list(self._values):
            cells = [row[at] for _, row in chunk]
            self._pairs[at] |= set(zip(words.tolist(), cells, strict=True))
            self._values[at] |= dict.fromkeys(cells)
            step = len(self._values[at])
            changes = (sum(map(str.__ne__, cells, cells[n:])) for n in (1, step))
            self._runs[at] += min(changes)
            if len(self._values[at]) > _FEW_VALUES:
                del self._values[at]

    def played(self) -> Played:
        words = {word: self._lines[at] for word, at in self._words.items()}
        rises = {r: not self._weight and n < self._rows / 20 > 1 for r, n in self._falls.items()}
        header, places = self._table.header, self._places
        measures = [Measure(header[places[r]], units_of(r), rises[r]) for r in self._measures]
        return Played(words, measures, list(self.groups.values()), widened(list(self._bins)))

    def doubts(self) -> list[Doubt]:
        """A setting comes in blocks of rows or in turn, or else is a word or a switch."""
        doubts = []
        for at, values in self._values.items():
            name = self._table.header[at]
            is_number = all(v.replace(" ", "").isdecimal() for v in values) and len(values) > 2
            # A value that follows from the outcome says nothing more.
            is_free = len(self._pairs[at]) > len(self._lines) or len(self._lines) < 2
            varies = is_free and len(values) > 1
            varies = varies and (not is_number or self._runs[at] < self._rows / 20)
            if varies or (self._names.role(name) == "other" and self._rows > 1):
                doubts.append(setting_doubt(name, list(values)))
        return [*doubts, *self._ending_doubts()]

    def _ending_doubts(self) -> Iterator[Doubt]:
        is_told = any(spelling(ending) in self._told for ending in self._endings)
        unknown = [ending for ending, is_known in self._endings.items() if ending and not is_known]
        if unknown and 1 < len(self._endings) <= MOST_OUTCOMES and not is_told:
            name = self._table.header[self._places["ending"]]
            answers = [column_answer("they all did", name, "ignore")]
            for ending in unknown:
                those = f"those with {quote(ending)}"
                answers.append(label_answer(f"{those} never end", ending, "loop"))
                answers.append(label_answer(f"{those} were cut off", ending, "undecided"))
            question = f"Column {quote(name)} may say that some games did not finish."
            yield Doubt(question, tuple(answers), complete=True)

    def _may_be_setting(self, at: int) -> bool:
        name = self._table.header[at]
        is_size = spelling(name) in ("decksize", "cardsindeck")
        return not self._names.is_chosen(name) and (
            is_size or self._names.role(name) in (None, "cards", "ranks", *SETTINGS)
        )

    def _name(self, role: str) -> str:
        return quote(self._table.header[self._places[role]])

    def _group(self, key: tuple[str, ...], line: int) -> Group:
        if key not in self.groups:
            settings = dict(zip(self._settings, key, strict=True))
            with located(f"line {line}"):
                if len(self.groups) == limits.RUNS:
                    raise InputError(f"the games have over {limits.RUNS:,} different settings")
                read_setting(settings, self._given)
            self.groups[key] = Group(line, settings, Tally([*map(units_of, self._measures)]))
        return self.groups[key]

    def _word(self, joined: str) -> int:
        cells = dict(zip(self._telling or ["ending"], joined.split(_BETWEEN), strict=False))
        on = {role for role in cells.keys() - {"outcome", "ending"} if _is_on(cells[role])}
        if "ended" in cells:
            on ^= {"ended"}
        word = self._said(cells["outcome"]) if "outcome" in cells else Word(UNSAID)
        if "outcome" not in cells and {"p1-wins", "p2-wins"} & cells.keys():
            word = _switched_on(on, cells)
        if _FAILED.search(cells.get("ending", "")):
            name = self._table.header[self._places["ending"]]
            question = f"Some games have {quote(cells['ending'])} under {quote(name)}. Mend that."
            raise Unclear(Doubt(question, (column_answer("it is no fault", name, "ignore"),)))
        ending = self._said(cells["ending"]) if "ending" in cells else Word("")
        marks = [
            ending.mark,
            self._told.get(spelling(ending.text)) or known_outcome(ending.text) or 0,
            *(RATES.get(r, UNDECIDED) for r in on),
        ]
        mark = next((label for label in (LOOP, UNDECIDED) if label in marks), word.mark)
        if "ending" in self._places and is_win(word) and not mark:
            is_known = bool(known_outcome(ending.text)) or ending.text in WINS
            self._endings[cells["ending"].strip()] = is_known
        if word.text != UNSAID or mark:
            word = word._replace(mark=mark)
        if word not in self._words and len(self._words) == _MOST_WORDS:
            raise InputError(f"over {_MOST_WORDS} different labels; use --column outcome=NAME")
        return self._words.setdefault(word, len(self._words))

    def _said(self, cell: str) -> Word:
        """A cell may hold a sentence, such as "Alice wins"."""
        is_labelled = spelling(cell) in map(spelling, self._names.labels)
        if is_labelled or known_outcome(word_for(cell)):
            return Word(word_for(cell))
        return self._shapes.read(cell.replace("_", " "), 0)[0].says.word or Word(word_for(cell))

    def _length(self, cell: str) -> int:
        if is_missing(cell) or known_outcome(word_for(cell)) in (LOOP, UNDECIDED):
            return NO_LENGTH
        if self._weight:
            return self._bins.setdefault(read_bin(cell, self._table.mark), len(self._bins))
        return read_whole(cell, self._table.mark)

    def _weights(self, cells: list[str], lines: list[int]) -> Array:
        if self._weight == "count":
            return self._codes["count"].column(cells, lines, self._name("count"))
        if "games" not in self._given:
            answer = Answer("N games were played", {"games": "N"})
            raise Unclear(Doubt("The shares do not say how many games there were.", (answer,)))
        games = read_count(self._given["games"], "games")
        shares = [read_figure(cell.strip().removesuffix("%"), self._table.mark) for cell in cells]
        whole = sum(share.value for share in shares)
        # Rounding must move the distribution far less than chance does.
        if not whole or sum(s.margin**2 for s in shares) * games > whole**2 / 25:
            raise InputError(f"the shares in {self._name('share')} are too rough; give counts")
        reached = np.rint(np.cumsum([float(share.value / whole) for share in shares]) * games)
        weights: Array = np.diff(reached, prepend=0).astype(np.int64)
        return weights


def _is_cut_off(cells: Sequence[str], outcomes: set[str]) -> bool:
    """Whether a last row, from its outcome on, has just the start of one that many others had."""
    outcome, *rest = map(str.strip, cells)
    earlier = {*map(str.strip, outcomes)}
    is_start = outcome not in earlier and any(each.startswith(outcome) for each in earlier)
    return is_start and not any(rest)


def _is_on(cell: str) -> bool:
    if spelling(cell) not in SWITCHES:
        raise InputError(f"{quote(cell)} is neither true nor false")
    return SWITCHES[spelling(cell)]


def _switched_on(on: set[str], cells: dict[str, str]) -> Word:
    """The outcome where each has a column of its own."""
    winners = on & {"p1-wins", "p2-wins"}
    if len(winners) > 1:
        raise InputError("both players are marked as winners")
    if winners:
        return Word(winners.pop()[:2])
    if on or {"p1-wins", "p2-wins"} <= cells.keys():
        return Word("tie")
    return Word("not p1" if "p1-wins" in cells else "not p2")


def _hands(cells: Cells, lines: list[int]) -> list[Hands]:
    if "deal" not in cells:
        return list(zip(_words(cells["p1-hand"]), _words(cells["p2-hand"]), strict=True))
    halves = [cell.split("/" if "/" in cell else "\n") for cell in cells["deal"]]
    for at in (at for at, pair in enumerate(halves) if len(pair) != 2):
        raise InputError(
            f"line {lines[at]}: deal {quote(cells['deal'][at])} needs one slash between its hands; "
            "if that column holds no deals, add --column ignore=NAME"
        )
    return list(zip(*map(_words, zip(*halves, strict=True)), strict=True))


def _words(cells: Sequence[str]) -> list[list[str]]:
    # One translation of all the cells is far quicker than one for each.
    joined = "\0".join(cells).translate(SEPARATORS_AS_SPACES).split("\0")
    if len(joined) != len(cells):
        raise InputError("not plain text; save it as CSV in UTF-8")
    return [[*hand] if _RUN_TOGETHER.fullmatch(hand) else hand.split() for hand in joined]
