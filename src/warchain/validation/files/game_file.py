"""A results file with a row a game."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from warchain.errors import InputError
from warchain.game.notation import SEPARATORS_AS_SPACES
from warchain.game.rules import Rules
from warchain.support.arrays import Array
from warchain.support.parsing import quote, read_count
from warchain.support.progress import progress
from warchain.validation.evidence.counting import Counting, read_counting
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.evidence.figures import read_whole
from warchain.validation.evidence.games import NO_LENGTH, Codes, Games, Hands
from warchain.validation.evidence.labels import (
    DRAW,
    ENDED,
    LABEL_NAMES,
    LOOP,
    P1,
    P2,
    TIE,
    UNDECIDED,
    is_missing,
    label_text,
    meaning,
    read_labels,
    read_switch,
    spelling,
)
from warchain.validation.evidence.runs import Run, check_games, checked, how_dealt
from warchain.validation.evidence.tally import Tally
from warchain.validation.files.columns import LENGTHS, units_of
from warchain.validation.files.dealing import Dealing
from warchain.validation.files.tables import Table

_CHUNK = 4_096
_MOST_LABELS = 40
_ENDLESS, _CUT_OFF = 0, 1  # the first two labels stand for rows that a column marks so


class GameFile:
    def __init__(self, table: Table, columns: Mapping[str, int], mark: str | None) -> None:
        self._table, self._columns = table, columns
        self._words: dict[str, tuple[str, int]] = {}  # as first written, and where, by spelling
        self._no_length: dict[int, tuple[int, str]] = {}  # by label, the first such row
        self._labels, self._switches = Codes(self._label), Codes(read_switch)
        self._lengths = Codes(
            lambda cell: NO_LENGTH if is_missing(cell) else read_whole(cell, mark)
        )
        self._roles = [role for role in LENGTHS if role in columns]

    def read(self, evidence: Evidence, given: Mapping[str, Any]) -> None:
        units = [units_of(role, self._name(role)) for role in self._roles]
        tally, dealing = Tally(units), None
        start = how_dealt(given)
        fixed_start = bool(start["deal"] or start["holding"])
        if self._has_deals():
            evidence.games, evidence.same_games = Games(units), True
            chosen = bool(given.get("chosen-deals") or fixed_start)
            dealing = Dealing(evidence.games, Rules(evidence.rules), start, chosen=chosen)
        with progress("rows", None) as advance:
            while chunk := list(islice(self._table.rows, _CHUNK)):
                lines, rows = zip(*chunk, strict=True)
                cells = {role: [row[at] for row in rows] for role, at in self._columns.items()}
                labels, lengths = self._outcomes(cells, lines), self._length_columns(cells, lines)
                self._note_no_length(labels, lengths, lines)
                tally.add(labels, lengths)
                if dealing and evidence.games:
                    hands = _hands(cells, lines)
                    dealing.take(evidence.games.grouped(lines, hands, labels, lengths), tally)
                advance(len(chunk))
        if not tally.labels:
            raise InputError("it has a header but no games")
        meanings = self._meanings(tally, read_labels(given.get("labels")), evidence.notes)
        start["deck"] = dealing.deck if dealing else start["deck"]
        run = replace(tally.run(meanings, places=tally.places), **start)
        check_games(run.games, given)
        evidence.counting = _counting(run, given, evidence.notes)
        evidence.runs = [checked(replace(run, counting=evidence.counting))]
        if dealing and evidence.games:
            evidence.games.meanings = meanings
            if dealing.chosen and not fixed_start:
                evidence.runs = []
                evidence.notes.append("The deals are taken as chosen, so they are only replayed.")

    def _name(self, role: str) -> str:
        return self._table.header[self._columns[role]]

    def _has_deals(self) -> bool:
        hands = [role for role in ("p1-hand", "p2-hand") if role in self._columns]
        if len(hands) == 1 or (hands and "deal" in self._columns):
            raise InputError(
                f"column {quote(self._name(hands[0]))} holds a hand, but a deal takes p1-hand and "
                "p2-hand, or else deal; use --column ROLE=NAME, with role ignore to leave one out"
            )
        return bool(hands) or "deal" in self._columns

    def _label(self, cell: str) -> int:
        self._words.setdefault(spelling(cell), (cell.strip(), 0))
        if len(self._words) > _MOST_LABELS:
            raise InputError(f"over {_MOST_LABELS} different labels; use --column outcome=NAME")
        return 2 + list(self._words).index(spelling(cell))

    def _outcomes(self, cells: Mapping[str, list[str]], lines: Sequence[int]) -> Array:
        labels = self._labels.column(cells["outcome"], lines, quote(self._name("outcome")))
        for role, label in (("cut-off", _CUT_OFF), ("endless", _ENDLESS)):
            if role in cells:
                marked = self._switches.column(cells[role], lines, quote(self._name(role)))
                labels[marked == 1] = label
        for label, (key, (word, line)) in enumerate(self._words.items(), 2):
            if not line and (labels == label).any():
                self._words[key] = word, lines[int((labels == label).argmax())]
        return labels

    def _length_columns(self, cells: Mapping[str, list[str]], lines: Sequence[int]) -> Array:
        read = [self._lengths.column(cells[r], lines, quote(self._name(r))) for r in self._roles]
        return np.array(read, np.int64).reshape(len(read), len(lines)).T

    def _note_no_length(self, labels: Array, lengths: Array, lines: Sequence[int]) -> None:
        rows, columns = np.nonzero(lengths == NO_LENGTH)
        for at in np.unique(labels[rows], return_index=True)[1]:
            where = lines[rows[at]], self._name(self._roles[columns[at]])
            self._no_length.setdefault(int(labels[rows[at]]), where)

    def _meanings(self, tally: Tally, chosen: Mapping[str, int], notes: list[str]) -> Array:
        used = {key: at for at, key in enumerate(self._words, 2) if tally.labels[at]}
        found = {key: meaning(key, chosen, used) for key in used}
        if unclear := [self._words[key] for key, label in found.items() if label is None]:
            listed = ", ".join(
                f"{quote(word) if word else 'an empty cell'} (line {line})"
                for word, line in unclear[:6]
            )
            raise InputError(
                f"cannot tell what {listed} in column {quote(self._name('outcome'))} "
                f"{'means' if len(unclear) == 1 else 'mean'}; say so with --label LABEL=OUTCOME, "
                f"where OUTCOME is one of {', '.join(LABEL_NAMES.values())}"
            )
        meanings = np.zeros(2 + len(self._words), np.int64)
        meanings[:2] = LOOP, UNDECIDED
        has_loops = tally.labels[_ENDLESS] or LOOP in found.values()
        read = []
        for key, at in used.items():
            label = found[key] or 0
            meanings[at] = label = (
                DRAW if label == TIE and has_loops and key not in chosen else label
            )
            word = quote(self._words[key][0])
            read.append(f"{word} as {label_text(label)} ({tally.labels[at]:,})")
            if not label & ~ENDED and at in self._no_length and (label != DRAW or has_loops):
                line, column = self._no_length[at]
                raise InputError(f"line {line}: a game that ended has no length in {quote(column)}")
        for role, at in (("endless", _ENDLESS), ("cut-off", _CUT_OFF)):
            if tally.labels[at]:
                name = LABEL_NAMES[int(meanings[at])]
                read.append(
                    f"any marked {quote(self._name(role))} as {name} ({tally.labels[at]:,})"
                )
        notes.append(f"Labels: {', '.join(read)}.")
        return meanings


def _hands(cells: Mapping[str, list[str]], lines: Sequence[int]) -> list[Hands]:
    if "deal" not in cells:
        return list(zip(_words(cells["p1-hand"]), _words(cells["p2-hand"]), strict=True))
    halves = [cell.split("/" if "/" in cell else "\n") for cell in cells["deal"]]
    for line, cell, pair in zip(lines, cells["deal"], halves, strict=True):
        if len(pair) != 2:
            raise InputError(
                f"line {line}: deal {quote(cell)} needs one slash between its hands; "
                "if that column holds no deals, add --column ignore=NAME"
            )
    return list(zip(*map(_words, zip(*halves, strict=True)), strict=True))


def _words(cells: Sequence[str]) -> list[list[str]]:
    # One translation of all the cells is far quicker than one for each.
    joined = "\0".join(cells).translate(SEPARATORS_AS_SPACES).split("\0")
    if len(joined) != len(cells):
        raise InputError("not plain text; save it as CSV in UTF-8")
    return list(map(str.split, joined))


def _counting(run: Run, given: Mapping[str, Any], notes: list[str]) -> Counting:
    """Games labelled undecided reveal the cap. Any other sign of one only gets a note."""
    cap = read_count(given["cap"], "cap") if "cap" in given else None
    capped_as = given.get("capped-as")
    seen = next((each.seen for each in run.lengths if "rounds" in each.units), None) or {}
    longest = max((length for counts in seen.values() for length in counts), default=0)
    last = Counter({label: counts[longest] for label, counts in seen.items()})
    if cap is None and set(seen.get(UNDECIDED, ())) == {longest}:
        cap = longest
    elif cap is None and last.total() >= 3 and longest % 100 in (0, 1) and longest > 1:
        notes.append(
            f"{last.total():,} games have the greatest length, {longest:,}. If the simulator gave "
            f"up there, add --cap {longest - longest % 100}: a cap is neither a loop nor a draw."
        )
    if cap is not None and capped_as is None:
        labels = {rate.label for rate in run.rates if rate.low}
        if longest >= cap > 0 and UNDECIDED not in labels:
            labels = set(+last)
        usual = [label for label in (UNDECIDED, TIE, LOOP, DRAW) if label in labels]
        if usual or len(labels) == 1:
            capped_as = LABEL_NAMES[(usual or list(labels))[0]]
        elif labels == {P1, P2} and longest >= cap:
            capped_as = "leader"
    return read_counting({**given, "cap": cap, "capped-as": capped_as})
