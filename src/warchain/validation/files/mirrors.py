"""Finding the players in a log whose words are not known.

Whatever a program prints of one player it also prints of the other. So two lines that differ only
in a name are *mirror images*, and that name is a player's.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product
from typing import NamedTuple

from warchain.validation.evidence.labels import P1, P2
from warchain.validation.files.outcomes import known_outcome, word_for
from warchain.validation.files.sentences import hints_at_no_winner
from warchain.validation.files.skeletons import Key

Rows = Mapping[Key, Sequence[int]]

_COMPARED, _FEWEST_LINES, _MOST_PAIRS = 30, 3, 4
_NAME_TOKENS = (1, 2)
_CUE = re.compile(
    r"(?i)\b(?:(?P<loses>los[et]|out of|no card|eliminated|beaten|defeated by|(?:can)?not\b|' t\b)"
    r"|w[io]n|victor|champion|beat|defeat)"
)


class Mirror(NamedTuple):
    """`sides` has the keys that seem to be wins for the first player, and for the second.

    It `is_plain` if a word shows that they are not the other way about.
    """

    sides: tuple[list[Key], list[Key]]
    is_plain: bool

    @property
    def keys(self) -> list[Key]:
        return [*self.sides[0], *self.sides[1]]


class Players(NamedTuple):
    """`are_seated` if the log shows that the first is P1. `kind` is as `_kind` gives it."""

    mirrors: list[Mirror]
    are_seated: bool
    kind: int


def players_in(rows: Rows) -> list[Players]:
    """The likeliest pairs of names, which might be of other things, such as rounds and wars."""
    common = sorted(rows, key=lambda key: -len(rows[key]))[:_COMPARED]
    pairs = dict(pair for one, two in combinations(common, 2) for pair in _differences(one, two))
    by_lines: dict[frozenset[Key], Players] = {}
    for names, before in sorted(pairs.items(), key=lambda pair: -_kind(*pair)):
        if (players := _players(names, before, rows)).mirrors:
            keys = frozenset(key for mirror in players.mirrors for key in mirror.keys)
            by_lines.setdefault(keys, players)
    surest = max((players.kind for players in by_lines.values()), default=0)
    ranked = sorted(by_lines, key=lambda keys: -sum(len(rows[key]) for key in keys))
    return [by_lines[keys] for keys in ranked if by_lines[keys].kind == surest][:_MOST_PAIRS]


def _spelled(key: Key) -> str:
    return " ".join(key).replace("#", "")


def _differences(one: Key, two: Key) -> Iterator[tuple[tuple[Key, Key], Key]]:
    """The two names by which the keys differ, if they do, and the word before them."""
    at = next((at for at, (a, b) in enumerate(zip(one, two, strict=False)) if a != b), None)
    for sizes in product(_NAME_TOKENS, repeat=2) if at is not None else ():
        first, second = sorted((one[at:][: sizes[0]], two[at:][: sizes[1]]))
        if _wording(one, (first, second))[0] == _wording(two, (first, second))[0]:
            if not any(hints_at_no_winner(_spelled(name)) for name in (first, second)):
                yield (first, second), tuple(filter(str.isalpha, one[:at]))[-1:]
            return


def _wording(key: Key, names: tuple[Key, Key]) -> tuple[Key, tuple[int, ...]]:
    """The key with @ for each name, and which name each was."""
    wording, named, at = [], [], 0
    while at < len(key):
        here = (n for n, name in enumerate(names) if key[at : at + len(name)] == name)
        if (player := max(here, key=lambda n: len(names[n]), default=None)) is None:
            wording.append("#" if "#" in key[at] else key[at].replace("@", ""))
            at += 1
        else:
            wording.append("@")
            named.append(player)
            at += len(names[player])
    return tuple(wording), tuple(named)


def _seats(names: tuple[Key, Key], before: Key) -> list[int | None]:
    ways = (
        [known_outcome(word_for(_spelled((*w, *name)))) for name in names] for w in ((), before)
    )
    return next((seats for seats in ways if {*seats} == {P1, P2}), [])


def _kind(names: tuple[Key, Key], before: Key) -> int:
    """How surely they name players: 2 for such as "Player A", 1 for "Spieler 1", and else 0."""
    numbers = [name[0][-1] if "#" in name[0] else "" for name in names]
    return 2 if _seats(names, before) else int(numbers == ["1", "2"])


def _players(names: tuple[Key, Key], before: Key, rows: Rows) -> Players:
    wordings: dict[Key, dict[tuple[int, ...], list[Key]]] = defaultdict(lambda: defaultdict(list))
    for key in rows:
        wording, named = _wording(key, names)
        wordings[wording][named].append(key)
    # A title such as "Ann vs Bob" shows who is first.
    titles = [n for sides in wordings.values() if len(sides) == 1 for n in sides if {*n} == {0, 1}]
    kind = _kind(names, before)
    is_turned = _seats(names, before)[:1] == [P2] if kind else bool(titles and titles[0][0])
    mirrors = []
    for wording, sides in wordings.items():
        counts = [sum(len(rows[key]) for key in keys) for keys in sides.values()]
        if len(sides) == 2 and min(counts) >= _FEWEST_LINES:
            one, two = sorted(sides)
            cue = _cue(wording, next(at for at in range(len(one)) if one[at] != two[at]))
            is_loser = bool(cue and cue["loses"])
            first, second = (two, one) if is_turned != is_loser else (one, two)
            mirrors.append(Mirror((sides[first], sides[second]), is_plain=bool(cue)))
    return Players(mirrors, bool(kind or titles), kind)


def _cue(wording: Key, name: int) -> re.Match[str] | None:
    """A word for winning or losing, just before this one of its names or else after it."""
    before, after = " ".join(wording).split("@")[name : name + 2]
    near = re.findall(r"[\w']+", before)[-3:]
    return _CUE.search(" ".join(near)) or _CUE.search(after)
