"""Working out which lines of a log end its games, from its rhythm and not from its words.

The log is cut into *passages*, one for each game. Each must have just one ending. An ending that
has a mirror image names a player, and so gives a winner. One that has none cannot.

Nothing here knows whether a line names the winner or the loser. But War is nearly fair, so the
verdict is seldom changed by that, and each way is an answer that gets judged.
"""

from collections.abc import Iterator, Sequence
from itertools import compress, product
from typing import NamedTuple

import numpy as np

from warchain.jobs.arrays import Array
from warchain.parsing import quote
from warchain.validation.evidence.doubts import Answer, Doubt, listed, too_few_to_matter
from warchain.validation.files.lines import Shapes
from warchain.validation.files.mirrors import Mirror, Players, players_in
from warchain.validation.files.sentences import Scope, Sentence, hints_at_no_winner
from warchain.validation.files.series import are_ids, counts_up
from warchain.validation.files.skeletons import Key, Opening, role_of_column
from warchain.validation.files.vocabulary import LENGTHS, ideas, spaced

FEWEST_GAMES = 20  # that show a rhythm

_ALWAYS = 0.98
_SURE = 4  # standard errors
_MOST_MARKS, _MOST_MIRRORS = 20, 10


class Endings(NamedTuple):
    doubt: Doubt  # whose answers label them
    games: int  # in the opening
    wins: int


class _Cuts(NamedTuple):
    rows: Sequence[int]  # at which the passages begin
    are_games: bool = False  # by what marks them


def endings_in(opening: Opening, shapes: Shapes) -> Endings | None:
    found = [_best(opening, shapes, players) for players in players_in(opening.keys)]
    endings = sorted(filter(None, found), key=lambda each: not each.doubt.evident)
    best = endings[0] if endings else None
    if best and any(_is_rival(other, best) for other in endings[1:]):
        return best._replace(doubt=best.doubt._replace(complete=False, evident=0))
    return best


def _is_rival(other: Endings, best: Endings) -> bool:
    """Whether other lines, with another pair for the players, end as many games as well."""
    one, two = (each.doubt.answers[0].given["labels"].keys() for each in (other, best))
    return bool(other.doubt.evident) and other.wins > best.wins / 2 and one != two


def _best(opening: Opening, shapes: Shapes, players: Players) -> Endings | None:
    passages = (_Passages(opening, shapes, players, cuts) for cuts in _cuts(opening, players))
    found = [endings for each in passages if (endings := each.endings())]
    if not (likely := [each for each in found if each.doubt.evident]):
        # Nothing shows that the passages are games, so the commoner wins are likely to be rounds.
        fewest = min((each.wins for each in found), default=0)
        likely = [each for each in found if each.wins - fewest <= too_few_to_matter(fewest)]
    most = max((each.games for each in likely), default=0)
    whole = (each for each in likely if most - each.games <= too_few_to_matter(most))
    return max(whole, key=lambda each: (each.doubt.complete, each.games), default=None)


def _cuts(opening: Opening, players: Players) -> Iterator[_Cuts]:
    """Each thing that may come once in a game."""
    yield _Cuts(opening.starts, are_games=True)
    yield from (_Cuts(rows, are_games=True) for rows in opening.counters.values())
    for name, (rows, values) in opening.columns.items():
        if counts_up(values):
            new = [row for at, row in enumerate(rows) if not at or values[at] != values[at - 1]]
            yield _Cuts(new, "game" in (ideas(spaced(name)) or ()))
        elif are_ids(values):
            yield _Cuts(rows)
    yield from (_Cuts(column.rows) for column in opening.lengths.values())
    marks = {len(rows): rows for rows in opening.keys.values() if len(rows) >= FEWEST_GAMES}
    yield from (_Cuts(marks[count]) for count in sorted(marks, reverse=True)[:_MOST_MARKS])
    for mirror in players.mirrors[:_MOST_MIRRORS]:
        yield _Cuts(sorted(row for key in mirror.keys for row in opening.keys[key]))


def _takes_turns(truths: Array) -> bool:
    """Whether they change more often than the outcomes of independent games do, by a runs test."""
    changes = 2 * truths.mean() * (1 - truths.mean()) * len(truths)
    return bool(np.diff(truths).sum() > 1 + changes * (1 + _SURE / np.sqrt(len(truths))))


class _Passages:
    """One way of cutting the log. An array has a count, or a truth, for each passage."""

    def __init__(self, opening: Opening, shapes: Shapes, players: Players, cuts: _Cuts) -> None:
        self._opening, self._shapes, self._players, self._cuts = opening, shapes, players, cuts
        self._starts, self._games = np.array(cuts.rows), len(cuts.rows)
        self._few = too_few_to_matter(self._games)
        self._winners = np.zeros(self._games, int)  # 1 or -1 for a player
        self._is_ended = np.zeros(self._games, bool)
        self._mirrors, self._ties, self._echoes = list[Mirror](), list[Key](), list[Key]()
        self._is_evident = self._games >= FEWEST_GAMES

    def endings(self) -> Endings | None:
        self._find_wins()
        is_won = self._is_ended
        if not self._mirrors or _takes_turns(is_won) or _takes_turns(self._winners[is_won] > 0):
            return None
        self._find_ties()
        if (~self._is_ended).sum() > self._few:
            return None
        answers = self._answers()
        is_evident = self._is_evident and self._are_games()
        is_plain = all(mirror.is_plain for mirror in self._mirrors)
        likely = (1 if self._players.are_seated else 2) if is_plain else len(answers)
        doubt = Doubt(
            "Not all of the log's words are known, so its games were found by how its lines recur.",
            answers,
            complete=is_evident and self._is_forced(),
            evident=likely * is_evident,
        )
        return Endings(doubt, self._games, int(np.count_nonzero(self._winners)))

    def _counts(self, rows: Sequence[int]) -> Array:
        passages = np.searchsorted(self._starts, rows, side="right")
        return np.bincount(passages, minlength=self._games + 1)[1:]

    def _having(self, keys: Sequence[Key]) -> Array:
        return self._counts([row for key in keys for row in self._opening.keys[key]])

    def _says(self, key: Key) -> Sentence:
        line, text = self._opening.rows[self._opening.keys[key][0]]
        return self._shapes.read(text, line)[0].says

    def _find_wins(self) -> None:
        """A mirror that comes in games which have an ending must only tell of that again."""
        for mirror in sorted(self._players.mirrors, key=self._precedence, reverse=True):
            one, two = map(self._having, mirror.sides)
            has_it = one + two > 0
            if (one + two > 1).sum() > (1 - _ALWAYS) * has_it.sum() or not has_it.any():
                continue
            if (has_it & self._is_ended).sum() <= (1 - _ALWAYS) * has_it.sum():
                self._mirrors.append(mirror)
                self._winners += one - two
                self._is_ended |= has_it
            elif abs(self._winners @ (one - two)) >= _ALWAYS * has_it.sum():
                self._echoes += mirror.keys
            else:  # it tells of something rare in play, or else is a rival ending
                self._is_evident &= has_it.sum() < self._games / 2

    def _precedence(self, mirror: Mirror) -> tuple[int, int, bool, bool]:
        counts = self._having(mirror.keys)
        return (counts == 1).sum(), -(counts > 1).sum(), "#" in mirror.keys[0], mirror.is_plain

    def _find_ties(self) -> None:
        is_won, keys = self._is_ended.copy(), self._opening.keys
        left = np.flatnonzero(~is_won) + 1
        firsts = np.searchsorted(self._starts, [rows[0] for rows in keys.values()], side="right")
        rare = [*compress(keys, np.isin(firsts, left))]
        for key in sorted(rare, key=self._tie_order):
            counts = self._having([key])
            if counts[is_won].any() or counts.max() > 1:
                continue
            if counts[self._is_ended].any():
                self._echoes.append(key)
            else:
                self._ties.append(key)
                self._is_ended |= counts > 0

    def _tie_order(self, key: Key) -> tuple[int, bool, bool]:
        """Those with numbers go early, since a line that is not an ending loses its own."""
        is_said = hints_at_no_winner(" ".join(key))
        return -len(self._opening.keys[key]), not is_said, "#" not in key

    def _are_games(self) -> bool:
        """Whether the passages are not of rounds."""
        said = [self._says(mirror.keys[0]) for mirror in self._mirrors]
        if all(says.scope is Scope.GAME for says in said):
            return True
        is_won = self._winners != 0
        once = [
            name
            for name, column in self._opening.lengths.items()
            if (self._counts(column.rows)[is_won] == 1).mean() > _ALWAYS
        ]
        if any(says.counter for says in said):  # unless its number is the last round's
            return any(role_of_column(name) in LENGTHS for name in once)
        return self._cuts.are_games or bool(once)

    def _is_forced(self) -> bool:
        """Whether no ending could mean something else, such as who led when a game was cut off."""
        keys = self._opening.keys
        wins = [key for mirror in self._mirrors for key in mirror.keys]
        words = {key: spaced(self._opening.label(key)).split() for key in (*wins, *self._ties)}
        shared = set.intersection(*map(set, words.values()))

        def is_tie(key: Key) -> bool:
            return hints_at_no_winner(" ".join(word for word in words[key] if word not in shared))

        unsure = sum(len(keys[key]) for key in self._ties if not is_tie(key))
        unsure += sum(len(keys[key]) for key in wins if is_tie(key))
        are_wins = len(self._mirrors) == 1 or all(each.is_plain for each in self._mirrors)
        return are_wins and unsure <= self._few

    def _answers(self) -> tuple[Answer, ...]:
        """The likeliest, its mirror image, and those that give P1 most, least and half the wins."""
        sides = [[self._having(keys).sum() for keys in mirror.sides] for mirror in self._mirrors]
        leads = np.array([one - two for one, two in sides[:_MOST_MIRRORS]])
        every = list(product((1, -1), repeat=len(leads)))
        ways = [every[0], every[-1], max(every, key=leads.dot), min(every, key=leads.dot)]
        ways.append(min(every, key=lambda way: abs(leads.dot(way))))
        answers = tuple(map(self._answer, dict.fromkeys(ways)))
        unsure = [key for mirror in self._mirrors[1:] if not mirror.is_plain for key in mirror.keys]
        if unsure:
            cut_off = dict.fromkeys(map(self._opening.label, unsure), "undecided")
            condition = f"{quote(next(iter(cut_off)))} is a game that was cut off"
            answers += (Answer(condition, {"labels": answers[0].given["labels"] | cut_off}),)
        return answers

    def _answer(self, way: Sequence[int]) -> Answer:
        """`way` has -1 for each mirror that is taken the other way about."""
        label, keys = self._opening.label, self._opening.keys
        labels = {
            label(key): seat
            for mirror, sign in zip(self._mirrors, way, strict=False)
            for side, seat in zip(mirror.sides[::sign], ("p1", "p2"), strict=True)
            for key in side
        }
        wins = listed([quote(text) for text in labels if labels[text] == "p1"], 3)
        labels |= dict.fromkeys(map(label, self._ties), "tie")
        # A line that every game has gives no result, whatever it seems to say.
        always = (key for key in keys if abs(len(keys[key]) - self._games) <= self._few)
        idle = [*self._echoes, *(key for key in always if self._says(key).word)]
        labels |= {label(key): "ignore" for key in idle if label(key) not in labels}
        return Answer(f"P1 wins where it says {wins}", {"labels": labels})
