"""The games in a log, and an account of how each shape of line was read.

"Player 1 wins!" may end a round or a game, and one game may end with several lines. Both are
settled from the whole log, for all the lines of one *wording*: a shape without its players' names.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from warchain.errors import InputError
from warchain.result import counted
from warchain.support.arrays import Array
from warchain.support.parsing import quote
from warchain.validation.evidence import labels as words
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.evidence.games import NO_LENGTH
from warchain.validation.evidence.labels import DRAW, LABELS, LOOP, P1, P2, TIE, UNDECIDED
from warchain.validation.files.game_file import GameFile
from warchain.validation.files.log import RESULTS, Events, Log, Shape
from warchain.validation.files.sentences import Kind
from warchain.validation.files.tables import Table

_WON = P1 | P2
_IN_DOUBT = 32  # beside the bits of a label
_NEAR = 8  # lines, within which two may tell of one game's end
_NARRATION = 8  # lines, fewer than which tell of a round and not of a game
_SURE = 2_000  # lines of one shape, after which its reading is not weighed again
_SAME = 10  # games, which chance does not make all alike
_SHOWN = 8
CORRECTING = (
    'To correct a reading, add --label "TEXT=MEANING", where TEXT is a name or a piece of a line.\n'
    "MEANING is p1, p2, draw, loop, tie, undecided, game (it ends one), rounds (a length), ignore."
)


class LogGames:
    """`labels`, `lengths`, `lines` and `runs` have an item a game. `doubts` names unread lines."""

    def __init__(self, log: Log) -> None:
        self._log, self.doubts = log, list[str]()
        self._taken = {shape: shape.says.kind.value for shape in log.shapes}
        results = [shape for shape in log.shapes if shape.says.kind in RESULTS]
        names = {words.spelling(who) for s in results for who in (*s.says.winners, *s.says.losers)}
        labels = np.zeros(len(log.shapes), np.int64)
        for shape in self._ending_games(results):
            labels[shape.number] = self._label(shape, names)
        every = log.events()
        ends = every.part(labels[every.shape] > 0)
        joined = self._joined(ends, labels[ends.shape])
        starts = np.flatnonzero(np.r_[True, ~joined][: len(ends.line)])
        self._starts, self._ends = starts, ends
        self.lines, self.runs = ends.line[starts], ends.run[starts]
        self.labels = self._merged(np.bitwise_or.reduceat(labels[ends.shape], starts))
        self.unit, self.lengths, self._source = self._lengths(every)
        sizes = np.diff(np.r_[starts, len(ends.line)])
        alone = np.bincount(ends.shape[starts[sizes == 1]], minlength=len(labels))
        for shape in (s for s in results if 0 < labels[s.number] < _IN_DOUBT):
            shared = "" if alone[shape.number] else ", told with another line"
            self._taken[shape] = f"a game: {words.label_text(int(labels[shape.number]))}{shared}"

    def __len__(self) -> int:
        return len(self.labels)

    def account(self) -> str:
        """Each shape of line, its count and its reading, with those that matter first."""
        order, counts = list(Kind), Counter[tuple[str, str]]()
        for shape in sorted(self._log.shapes, key=lambda s: (order.index(s.says.kind), -s.count)):
            if any(map(str.isalnum, shape.text)):
                counts[quote(shape.text), self._taken[shape]] += shape.count
        # After the games come the lines that are rare enough to be an ending that was missed.
        keys = sorted(counts, key=lambda k: (not k[1].startswith("a game"), counts[k] > len(self)))
        games = sum(taken.startswith("a game") for _, taken in keys)
        most = min(games, 4 * _SHOWN) + _SHOWN
        rows = [("lines", "shape", "read as"), *((f"{counts[k]:,}", *k) for k in keys[:most])]
        if rest := keys[most:]:
            lines, other = sum(counts[key] for key in rest), counted(len(rest), "other shape")
            rows.append((f"{lines:,}", other, "games too" if games > most else "no game"))
        left, middle = (max(len(row[at]) for row in rows) for at in (0, 1))
        return "\n".join(f"  {n:>{left}}  {text:<{middle}}  {taken}" for n, text, taken in rows)

    def check(self) -> None:
        if self.doubts:
            raise InputError(f"{'; '.join(self.doubts[:4])}.\n{self.account()}\n{CORRECTING}")

    def add_to(
        self, evidence: Evidence, given: Mapping[str, Any], source: str, most: int | None = None
    ) -> None:
        """Make the first `most` games the evidence. `source` opens the note on them."""
        self.check()
        changes = np.count_nonzero(np.diff(self.labels) | np.diff(self.lengths))
        long_wins = (self.labels & _WON > 0) & (self.lengths > 1)
        if long_wins.sum() >= _SAME and changes < long_wins.sum() / 50:
            raise InputError(
                f"{len(self) - 1 - changes:,} of {len(self):,} games have the winner and length of "
                "the one before, so they are not independent. Shuffle for each game, and set a "
                "seed, if any, only before the first"
            )
        names = ["outcome", *([self.unit] if self.unit else [])]
        columns = {"outcome": 0}
        if self.unit:
            columns[self.unit if self.unit in ("rounds", "flips", "comparisons") else "length"] = 1
        table = Table(names, self._rows(most), form="a log", columns=columns)
        before = len(evidence.notes)
        GameFile(table, evidence, {**given, "labels": {"tie": "tie"}}).read()
        del evidence.notes[before]  # on its labels, which the account gives
        evidence.notes.insert(0, f"{source} {self._source}\n{self.account()}\n{CORRECTING}")

    def _rows(self, most: int | None) -> Iterator[tuple[int, list[str]]]:
        labels = np.where(  # among loops a draw would need its length, and a tie does not
            (self.labels == DRAW) & (self.lengths == NO_LENGTH) & bool(self.unit),
            TIE if (self.labels == LOOP).any() else DRAW,
            self.labels,
        )
        for line, label, length in zip(self.lines[:most], labels, self.lengths, strict=False):
            yield int(line), [words.LABEL_NAMES[label], str(length)]

    def _ending_games(self, results: list[Shape]) -> list[Shape]:
        """Those whose result is that of a game, and not of a round."""
        lines, wins, wordings, mid_game = (Counter[Any]() for _ in range(4))
        for shape in self._log.shapes:
            lines[shape.says.kind] += shape.count
            wins[shape.says.kind] += shape.count * bool(shape.says.winners)
            wordings[shape.says.wording] += shape.count
            mid_game[shape.says.wording] += shape.mid_game
        narration = lines[Kind.PLAY] + lines[Kind.ROUND] + lines[Kind.COUNTER]
        bare_wins_are_rounds = wins[Kind.RESULT] > 5 * wins[Kind.FINAL] > 0 and self._lead_to_ends()
        bare_wins_are_rounds = bare_wins_are_rounds or (
            not (lines[Kind.ROUND] or self._log.rises)
            and wins[Kind.RESULT] >= 2 * _NARRATION + wins[Kind.FINAL]
            and 0.8 <= lines[Kind.PLAY] / wins[Kind.RESULT] < _NARRATION
        )
        won = wins[Kind.FINAL] + (0 if bare_wins_are_rounds else wins[Kind.RESULT])
        others = sum(shape.count for shape in self._log.shapes if shape.text and not shape.is_event)
        mostly_terse = others <= self._log.runs + 1 + lines[Kind.TERSE] / 100  # a header a run
        terse = [shape.count for shape in results if shape.says.kind is Kind.TERSE]
        mostly_terse &= terse != [1, 1] or self._log.runs > 1  # "p1 503", "p2 497" may be totals
        kept = []
        for shape in results:
            says, count = shape.says, wordings[shape.says.wording]
            in_game = not shape.is_event or 2 * mid_game[says.wording] > count
            if says.kind is Kind.RESULT and (says.winners or says.losers):
                in_game |= bool(bare_wins_are_rounds and count > won)
            elif says.kind is Kind.RESULT and not in_game and says.outcome in ("tie", "draw"):
                # A game has about 15 wars, each of which a program may announce as a tie.
                unsure = (narration > count or bare_wins_are_rounds) and not self._log.rises
                in_game = bool(unsure and count > 3 * won)
                if unsure and not in_game and count > 1.5 * won + 5:
                    self._doubt(shape, "may be of a game or of a round")
            if says.kind is Kind.TERSE and (won or narration or not mostly_terse):
                self._taken[shape] = Kind.OTHER.value
            elif in_game:
                self._taken[shape] = Kind.ROUND.value
                if shape.count > _SURE and won:
                    shape.is_event, shape.narrates = False, True
            else:
                kept.append(shape)
        return kept

    def _lead_to_ends(self) -> bool:
        """Whether bare wins lead up to a game's end, as the results of its rounds would.

        The winner of a game is that of its last round, so the two lines agree nearly always.
        """
        shapes, events = self._log.shapes, self._log.events().shape
        events = events[np.array([bool(s.says.winners) for s in shapes])[events]][:200_000]
        finals = np.flatnonzero(np.array([s.says.kind is Kind.FINAL for s in shapes])[events])
        pairs = [(shapes[events[at - 1]], shapes[events[at]]) for at in finals[finals > 0]]
        agree = sum(one.says.winners == other.says.winners for one, other in pairs)
        return len(pairs) < 30 or agree > 0.7 * len(pairs)

    def _label(self, shape: Shape, names: set[str]) -> int:
        says, chosen = shape.says, self._log.reader.names
        found = {LABELS[says.outcome]} if says.outcome else set()
        for who in (*says.winners, *says.losers):
            word = words.spelling(who)
            from_zero = names & {"player0", "p0"} and word in ("player1", "p1")
            label = chosen.get(word) if from_zero else words.meaning(word, chosen, {*names, "2"})
            label = {"firstplayer": P1, "secondplayer": P2}.get(word, label)
            if label in (P1, P2):
                found.add(label if who in says.winners else label ^ _WON)
                found |= {label ^ _WON} if who in says.losers else set()
            elif who in says.winners or not says.winners:
                flag = f'--label "{who}=p1" or "{who}=p2"'
                return self._doubt(shape, f"names {quote(who)}, who could be either player: {flag}")
        if not says.winners and says.outcome:  # "P1 is out of cards: it is a draw"
            found = {LABELS[says.outcome]}
        if len(found) != 1 or says.hedged:
            return self._doubt(shape, "could mean more than one outcome")
        return found.pop()

    def _doubt(self, shape: Shape, why: str) -> int:
        self.doubts.append(f"line {shape.first_line:,}, {quote(shape.text)}, {why}")
        self._taken[shape] = "a game? In doubt"
        return _IN_DOUBT

    def _joined(self, ends: Events, labels: Array) -> Array:
        """For each line that ends a game, whether the next tells of the same game."""
        shapes, numbers = self._log.shapes, dict[str, int]()
        by_shape = [numbers.setdefault(shape.says.wording, len(numbers)) for shape in shapes]
        wording = np.array(by_shape, np.int64)[ends.shape]
        near: Array = (np.diff(ends.line) <= _NEAR) & (np.diff(ends.run) == 0)
        near &= (np.diff(ends.narrated) == 0) & (np.diff(wording) != 0)
        near &= (np.diff(ends.length) == 0) | (np.minimum(ends.length[:-1], ends.length[1:]) < 0)
        if not near.any():
            return near
        once_a_run = ends.run[-1] >= 2 and len(np.unique(ends.run << 20 | wording)) == len(wording)
        if once_a_run or ends.narrated[-1] >= _NARRATION * len(wording):
            return near
        # With nothing to mark games off, a wording must nearly always stand beside one that agrees.
        sides = np.where(labels & _WON, labels, 0)
        near &= np.diff(sides) == 0
        joined = np.zeros_like(near)
        for number in [*np.unique(wording[:-1][near]), *np.unique(wording[1:][near])]:
            these = wording == number
            side_shares = np.bincount(sides[~these], minlength=3) / (~these).sum()
            by_chance = side_shares[sides[these]].prod() > 1e-3 and len(wording) > 20
            names_winner = bool(shapes[ends.shape[these.argmax()]].says.winners)
            if by_chance and (names_winner or not sides[these].all()):
                continue
            if (np.r_[joined, False] | np.r_[False, joined])[these].mean() > 0.5:
                continue
            for beside in (near & these[:-1], near & these[1:]):
                if beside.sum() >= 0.95 * these.sum():
                    joined |= beside
                    break
        return joined

    def _merged(self, bits: Array) -> Array:
        """One label for each game, from the bits of all its lines."""
        for at in np.flatnonzero(bits & _WON == _WON)[:1]:
            first, second = (self._log.shapes[n] for n in self._ends.shape[self._starts[at] :][:2])
            self.doubts.append(
                f"from line {self.lines[at]:,}, {quote(first.text)} and {quote(second.text)} "
                "give one game to both players"
            )
        return np.select([bits & _WON > 0, bits & TIE > 0], [bits & _WON, bits & TIE], UNDECIDED)

    def _lengths(self, every: Events) -> tuple[str | None, Array, str]:
        """The lengths from the first source that has one for each game won, and its description."""
        shapes, ends, starts = self._log.shapes, self._ends, self._starts
        none, won = np.full(len(self), NO_LENGTH), self.labels & _WON > 0
        stated = every.part(every.length >= 0)
        apart = np.array([s.says.kind is Kind.LENGTH for s in shapes], bool)
        used = {shapes[n].says.unit for n in np.unique([*ends.shape[ends.length >= 0]])}
        units = used | {s.says.unit for s in shapes if s.says.kind is Kind.LENGTH}
        best = 0
        for unit in sorted(filter(None, units), key=lambda u: (u != "rounds", u not in used, u)):
            of_unit = np.array([s.says.unit == unit for s in shapes], bool)
            own = np.maximum.reduceat(np.where(of_unit[ends.shape], ends.length, NO_LENGTH), starts)
            others = stated.part((of_unit & apart)[stated.shape])
            sides = (np.where(own < 0, self._beside(others, after), own) for after in (False, True))
            lengths = max(sides, key=lambda each: int((each[won] >= 0).sum()))
            best = max(best, int((lengths[won] >= 0).sum()))
            if (lengths[won] >= 0).all() and (lengths >= 0).any():
                # A length left over is chatter if it comes once a run, or with every win.
                spare, slack = len(others.line) - (lengths != own).sum(), self._log.runs + 1
                if slack < spare < won.sum() - slack:
                    rarest = min(map(shapes.__getitem__, set(others.shape)), key=lambda s: s.count)
                    self._doubt(rarest, "may end a game, but gives no outcome")
                return unit, lengths, f"Lengths are the {unit} that the lines state."
        counter = np.maximum.reduceat(ends.counted, starts)
        if (counter[won] >= 0).all() and (counter >= 0).any():
            shown = self._log.counter_unit
            return shown, counter, f"A game's length is the number of {shown} that it showed."
        some = f"Lengths are not used: only {best:,} of {won.sum():,} wins have one."
        return None, none, some if best else "No line gives a length."

    def _beside(self, stated: Events, after: bool) -> Array:
        """For each game, the nearest stated length on one side of its end, if no game is nearer."""
        lines, runs = self.lines, self.runs
        if not len(stated.line) or not len(lines):
            return np.full(len(lines), NO_LENGTH)
        at = (np.searchsorted(stated.line, lines) - (not after)).clip(0, len(stated.line) - 1)
        bounds = np.r_[0, lines, self._log.lines + 1]
        low, high = (lines, bounds[2:]) if after else (bounds[:-2], lines)
        fits = (low < stated.line[at]) & (stated.line[at] < high) & (stated.run[at] == runs)
        return np.where(fits, stated.length[at], NO_LENGTH)
