"""What a reader returns: the games or totals as the simulator gave them, not yet interpreted."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from warchain.validation.evidence.bins import Bin
from warchain.validation.evidence.dealing import Dealing
from warchain.validation.evidence.doubts import Doubt
from warchain.validation.evidence.tally import Tally
from warchain.validation.files.lines import Shape
from warchain.validation.files.outcomes import Word


class Stated(NamedTuple):
    """A figure under its own name, as it was written."""

    name: str
    text: str


class Totals(NamedTuple):
    """The figures of one run, and any settings, by role."""

    line: int
    figures: Mapping[str, Stated]
    output: int = 0  # which file, or run of a program, has them


class Measure(NamedTuple):
    """Something that is counted in each game: its length, or its wars."""

    name: str
    units: tuple[str, ...]  # the plain reading first
    rises: bool = False  # whether it never falls from one game to the next


class Group(NamedTuple):
    """Games with the same settings. The tally has each word by its place in `Played.words`."""

    line: int
    settings: Mapping[str, str]
    tally: Tally


class Played(NamedTuple):
    """Single games, counted up."""

    words: Mapping[Word, int]  # with the first line of each
    measures: Sequence[Measure]
    groups: Sequence[Group]
    bins: Sequence[Bin] = ()  # in a table of frequencies, a length is a place in these
    dealing: Dealing | None = None


class Reading(NamedTuple):
    """Beside `played`, `totals` are what the simulator printed about the same games.

    `account` says how it was read. `doubts` are as in `Evidence`.
    """

    account: Sequence[str]
    played: Played | None = None
    totals: Sequence[Totals] = ()
    doubts: Sequence[Doubt] = ()
    mark: str | None = "."  # the decimal mark, if it is known
    from_cells: bool = False  # whether numbers are a workbook's, which keep no % sign or last 0
    unread: Sequence[Shape] = ()  # lines of numbers above or below the games
