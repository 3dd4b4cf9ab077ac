"""The opening of a log as words and columns of numbers, whatever its language.

A line's *skeleton* is its text without its numbers. A *column* is all the numbers that follow the
same word, or that come before the same word. It is named as a label would name it: "# rounds".
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from warchain.validation.files.lines import SMALL, parted, with_cards_hidden
from warchain.validation.files.sentences import place_of, placeholder
from warchain.validation.files.series import restarts, vary_as_lengths
from warchain.validation.files.templates import NUMBER
from warchain.validation.files.vocabulary import hints_at, measure_of, role_of

Key = tuple[str, ...]  # a line's words and marks, with # for each number but a player's

_TOKEN = re.compile(r"<(?:list|card)>|[^\W\d_]+|[^\s_]")
_PLAYER = re.compile(r"^(?:player|p)\W?_?#")
_IS_NUMBER = re.compile(NUMBER).fullmatch
_MOST_CHARACTERS, _LONGEST_LINE = 4_000_000, 400


class Number(NamedTuple):
    at: int  # among the line's numbers
    token: int
    columns: tuple[str, ...]  # by the word before it, and by any word after it


class Skeleton(NamedTuple):
    text: str  # with a placeholder for each number
    tokens: Key
    numbers: Sequence[Number]


class Row(NamedTuple):
    line: int
    text: str


class Column(NamedTuple):
    rows: list[int]
    values: list[str]


class Opening:
    """Keeps the first `lines` of a log. `starts` has the row at which each of its runs begins."""

    def __init__(self) -> None:
        self.rows, self.starts = list[Row](), list[int]()
        self.lines, self._room = 0, _MOST_CHARACTERS

    def kept(self, lines: Iterable[str]) -> Iterator[str]:
        """The lines of one run."""
        rest = iter(lines)
        if self._room > 0:
            self.starts.append(len(self.rows))
            for line in rest:
                self.lines += 1
                self._room -= max(len(line), 40)
                if line.strip() and len(line) <= _LONGEST_LINE:
                    self.rows.append(Row(self.lines, line))
                yield line
                if self._room <= 0:
                    break
        yield from rest

    @cached_property
    def _parted(self) -> list[tuple[Skeleton, list[str]]]:
        skeletons, found = dict[Key, Skeleton](), []
        for row in self.rows:
            parts = parted(row.text)
            if (words := tuple(parts[::2])) not in skeletons:
                skeletons[words] = _skeleton(words)
            found.append((skeletons[words], parts[1::2]))
        return found

    @cached_property
    def columns(self) -> dict[str, Column]:
        columns: dict[str, Column] = defaultdict(lambda: Column([], []))
        for row, (skeleton, values) in enumerate(self._parted):
            for number in skeleton.numbers:
                for name in number.columns:
                    columns[name].rows.append(row)
                    columns[name].values.append(values[number.at])
        return dict(columns)

    @cached_property
    def lengths(self) -> dict[str, Column]:
        """The columns that could be the lengths of games."""
        others = {
            name
            for text, names in {(s.text, n.columns) for s, _ in self._parted for n in s.numbers}
            if any(_is_no_length(each, text) for each in names)
            for name in names
        }
        return {
            name: column
            for name, column in self.columns.items()
            if name not in others and vary_as_lengths(column.values)
        }

    @cached_property
    def counters(self) -> dict[str, list[int]]:
        """The columns that count a game's rounds, with the rows at which each starts again."""
        found = {name: restarts(column.values) for name, column in self.columns.items()}
        return {
            name: [self.columns[name].rows[at] for at in places]
            for name, places in found.items()
            if places and not _is_no_length(name)
        }

    @cached_property
    def keys(self) -> dict[Key, list[int]]:
        """The rows of each key."""
        keys, ranks = defaultdict(list), self._ranks()
        for row, (skeleton, _) in enumerate(self._parted):
            tokens = ["#" if token in ranks else token for token in skeleton.tokens]
            for number, digit in self._seats(row):
                tokens[number.token] = _PLAYER.sub("p#", number.columns[0]) + digit
            keys[tuple(tokens)].append(row)
        return dict(keys)

    def label(self, key: Key) -> str:
        """The text by which a label matches the lines that have this key."""
        row = self.keys[key][0]
        digits = {number.at: digit for number, digit in self._seats(row)}
        text = self._parted[row][0].text
        return re.sub(NUMBER, lambda number: digits.get(place_of(number[0]), "#"), text)

    def _ranks(self) -> set[str]:
        """The letters that stand for cards. Beside a B, an A may be a player."""
        tokens = set[str]().union(*{skeleton.tokens for skeleton, _ in self._parted})
        return {*"TJQK", *"A" * ("B" not in tokens)} if tokens >= {*"JQK"} else set()

    def _seats(self, row: int) -> Iterator[tuple[Number, str]]:
        skeleton, values = self._parted[row]
        return ((n, values[n.at]) for n in skeleton.numbers if n.columns[0] in self._of_seats)

    @cached_property
    def _of_seats(self) -> set[str]:
        """The columns whose numbers could be the players'."""
        return {
            name
            for name, column in self.columns.items()
            if len(used := {*column.values}) > 1 and used <= SMALL
        }


def _skeleton(words: Sequence[str]) -> Skeleton:
    """`words` are the texts between a line's numbers."""
    numbered = "".join(part + placeholder(at, "") for at, part in enumerate(words))[:-1]
    text = with_cards_hidden(" ".join(re.sub(f"#(?={NUMBER})", "", numbered).split()))
    found = list(_TOKEN.finditer(text))
    places = [at for at, token in enumerate(found) if _IS_NUMBER(token[0])]
    named = [at for at, token in enumerate(found) if token[0].isalpha()]

    def piece(first: int, last: int) -> str:
        part = re.sub(r"(?<=[\[(]) ", "", text[found[first].start() : found[last].end()])
        return re.sub(NUMBER, "#", part).lower()

    numbers = []
    for at in places:
        columns = [piece(max((word for word in named if word < at), default=0), at)]
        is_a_key = "".join(token[0] for token in found[at + 2 : at + 3]) in ("=", ":")
        if at + 1 in named and not is_a_key:
            columns.append(piece(at, at + 1))
        numbers.append(Number(place_of(found[at][0]), at, tuple(columns)))
    tokens = ("#" if at in places else _singular(token[0]) for at, token in enumerate(found))
    return Skeleton(text, tuple(tokens), numbers)


def role_of_column(name: str) -> str:
    return measure_of(role_of(name.replace("#", " ")))


def _is_no_length(name: str, line: str = "") -> bool:
    """In a `line` such as "Rounds elapsed: 12", the nearest word does not settle it."""
    role = role_of_column(name)
    is_other = role in ("other", "cards") and not hints_at("rounds", line)
    return is_other or name.endswith("#:#:#") or role in ("games", "wars")


def _singular(word: str) -> str:
    """So that "1 war" is like "2 wars", and "you win" like "Ann wins"."""
    return word[:-1] if len(word) > 3 and word[-1] in "sS" else word
