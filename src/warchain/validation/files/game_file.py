"""A results file with a row a game, or with a row for each count of games that are alike."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from warchain import limits
from warchain.errors import InputError
from warchain.game.notation import SEPARATORS_AS_SPACES
from warchain.support.arrays import Array
from warchain.support.parsing import quote
from warchain.support.progress import progress
from warchain.validation.evidence import labels as words
from warchain.validation.evidence.bins import Bin, as_histogram, read_bin
from warchain.validation.evidence.dealing import Dealing
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.evidence.figures import located, read_whole
from warchain.validation.evidence.games import NO_LENGTH, Codes, Hands
from warchain.validation.evidence.labels import ANY, DRAW, ENDED, LOOP, TIE, UNDECIDED
from warchain.validation.evidence.runs import Run, check_games, checked, without_capped
from warchain.validation.evidence.tally import Tally, counting_of
from warchain.validation.files.columns import LENGTHS, SETTINGS, units_of
from warchain.validation.files.settings import add_runs, read_setting, with_cap
from warchain.validation.files.tables import Table

Cells = dict[str, list[str]]  # of some rows, by role

_CHUNK = 4_096
_MOST_LABELS = 40
_ENDLESS, _CUT_OFF, _UNSAID = 0, 1, 2  # the first labels: rows marked so, or with no outcome
_MEANINGS = LOOP, UNDECIDED, ANY


class GameFile:
    def __init__(self, table: Table, columns: Mapping[str, int], mark: str | None) -> None:
        self._table, self._columns, self._mark = table, columns, mark
        self._words: dict[str, tuple[str, int]] = {}  # as first written, and where, by spelling
        self._no_length: dict[int, tuple[int, str]] = {}  # by label, the first such row
        self._bins: dict[Bin, int] = {}  # in a table of frequencies, a length is a bin's number
        self._roles = [role for role in (*LENGTHS, "wars") if role in columns]
        self._settings = [role for role in SETTINGS if role in columns]
        self._units = [units_of(role, self._name(role)) for role in self._roles]
        self._groups: dict[tuple[str, ...], tuple[int, Run, Tally]] = {}  # by their settings
        self._codes = dict.fromkeys(self._roles, Codes(self._length))
        self._codes |= dict.fromkeys(("cut-off", "endless"), Codes(words.read_switch))
        self._codes["outcome"] = Codes(self._label)
        self._codes["count"] = Codes(lambda cell: read_whole(cell, mark))

    def read(self, evidence: Evidence, given: Mapping[str, Any]) -> None:
        dealing, has_deals = None, self._has_deals()
        with progress("rows", None) as advance:
            while chunk := list(islice(self._table.rows, _CHUNK)):
                lines, rows = zip(*chunk, strict=True)
                cells = {role: [row[at] for row in rows] for role, at in self._columns.items()}
                labels, lengths = self._add(cells, lines, given)
                if has_deals:
                    (_, start, tally), *others = self._groups.values()
                    for line, *_ in others:
                        raise InputError(f"line {line} has other rules; give each its own file")
                    dealing = dealing or Dealing(evidence, self._units, start, given)
                    groups = dealing.games.grouped(lines, _hands(cells, lines), labels, lengths)
                    dealing.take(groups, tally)
                advance(len(chunk))
        counts = sum((tally.labels for *_, tally in self._groups.values()), Counter[int]())
        if not counts:
            raise InputError("it has a header but no games")
        check_games(counts.total(), given)
        meanings = self._meanings(counts, words.read_labels(given.get("labels")), evidence.notes)
        runs = []
        for key, (line, start, tally) in self._groups.items():
            if not tally.labels:
                continue
            flags = with_cap(dict(zip(self._settings, key, strict=True)), given)
            start = replace(start, deck=dealing.deck) if dealing else start
            run = tally.run(meanings, places=tally.places, start=start)
            run = as_histogram(run, list(self._bins), evidence.notes) if self._bins else run
            evidence.counting = counting_of(run, flags, evidence.notes)
            runs.append((line, checked(without_capped(replace(run, counting=evidence.counting)))))
        add_runs(evidence, runs)
        if dealing:
            dealing.finish(meanings)

    def _add(
        self, cells: Cells, lines: Sequence[int], given: Mapping[str, Any]
    ) -> tuple[Array, Array]:
        """Tally some rows, each under its settings. Returns their labels and lengths."""
        if ends := cells.get("bin-end"):
            cells[self._roles[0]] = list(map("{}-{}".format, cells[self._roles[0]], ends))
        read = {
            role: codes.column(cells[role], lines, quote(self._name(role)))
            for role, codes in self._codes.items()
            if role in cells
        }
        labels = read.get("outcome", np.full(len(lines), _UNSAID))
        for role, label in (("cut-off", _CUT_OFF), ("endless", _ENDLESS)):
            labels[read.get(role, np.zeros_like(labels)) == 1] = label
        for label, (spelled, (word, line)) in enumerate(self._words.items(), len(_MEANINGS)):
            if not line and (labels == label).any():
                self._words[spelled] = word, lines[int((labels == label).argmax())]
        lengths = np.array([read[r] for r in self._roles], np.int64).reshape(-1, len(lines)).T
        rows, columns = np.nonzero(lengths == NO_LENGTH)
        for at in np.unique(labels[rows], return_index=True)[1]:
            where = lines[rows[at]], self._name(self._roles[columns[at]])
            self._no_length.setdefault(int(labels[rows[at]]), where)
        roles, places = self._settings, defaultdict(list)
        for at, key in enumerate(zip(*map(cells.__getitem__, roles), strict=True)):
            places[key].append(at)
        for key, these in (places or {(): list(range(len(lines)))}).items():
            if key not in self._groups:
                with located(f"line {lines[these[0]]}"):
                    if len(self._groups) == limits.RUNS:
                        raise InputError(f"the games have over {limits.RUNS:,} different settings")
                    start = read_setting(dict(zip(roles, key, strict=True)), given)
                self._groups[key] = lines[these[0]], start, Tally(self._units)
            weights = read["count"][these] if "count" in read else None
            self._groups[key][2].add(labels[these], lengths[these], weights)
        return labels, lengths

    def _name(self, role: str) -> str:
        return self._table.header[self._columns[role]]

    def _has_deals(self) -> bool:
        hands = [role for role in ("p1-hand", "p2-hand") if role in self._columns]
        if len(hands) == 1 or (hands and "deal" in self._columns):
            raise InputError(
                f"column {quote(self._name(hands[0]))} holds a hand, but a deal takes p1-hand and "
                "p2-hand, or else deal; use --column ROLE=NAME, with role ignore to leave one out"
            )
        if "count" in self._columns and (hands or "deal" in self._columns):
            raise InputError("role 'count' has no place beside deals, as each is one game")
        return bool(hands) or "deal" in self._columns

    def _label(self, cell: str) -> int:
        self._words.setdefault(words.spelling(cell), (cell.strip(), 0))
        if len(self._words) > _MOST_LABELS:
            raise InputError(f"over {_MOST_LABELS} different labels; use --column outcome=NAME")
        return len(_MEANINGS) + list(self._words).index(words.spelling(cell))

    def _length(self, cell: str) -> int:
        if words.is_missing(cell):
            return NO_LENGTH
        if "count" in self._columns:
            return self._bins.setdefault(read_bin(cell, self._mark), len(self._bins))
        return read_whole(cell, self._mark)

    def _meanings(self, counts: Counter[int], chosen: Mapping[str, int], notes: list[str]) -> Array:
        used = {key: at for at, key in enumerate(self._words, len(_MEANINGS)) if counts[at]}
        found = {key: words.meaning(key, chosen, used) for key in used}
        if unclear := [self._words[key] for key, label in found.items() if label is None]:
            listed = (f"{quote(w) if w else 'an empty cell'} (line {n})" for w, n in unclear[:6])
            raise InputError(
                f"cannot tell what {', '.join(listed)} in column {quote(self._name('outcome'))} "
                f"{'means' if len(unclear) == 1 else 'mean'}; say so with --label LABEL=OUTCOME, "
                f"where OUTCOME is one of {', '.join(words.LABELS)}"
            )
        meanings = np.array([*_MEANINGS, *[0] * len(self._words)])
        has_loops, read = counts[_ENDLESS] or LOOP in found.values(), []
        for key, at in used.items():
            is_draw = found[key] == TIE and has_loops and key not in chosen
            meanings[at] = label = DRAW if is_draw else found[key] or 0
            read.append(
                f"{quote(self._words[key][0])} as {words.label_text(label)} ({counts[at]:,})"
            )
            if not label & ~ENDED and at in self._no_length and (label != DRAW or has_loops):
                line, column = self._no_length[at]
                raise InputError(f"line {line}: a game that ended has no length in {quote(column)}")
        for role, at in (("endless", _ENDLESS), ("cut-off", _CUT_OFF)):
            if counts[at]:
                name = words.label_text(_MEANINGS[at])
                read.append(f"any marked {quote(self._name(role))} as {name} ({counts[at]:,})")
        unsaid = "It names no winners, so each length is taken as that of a game that ended."
        if _UNSAID in self._no_length:
            unsaid += f" Rows with none, as on line {self._no_length[_UNSAID][0]}, are left out."
        notes.append(unsaid if counts[_UNSAID] else f"Labels: {', '.join(read)}.")
        return meanings


def _hands(cells: Cells, lines: Sequence[int]) -> list[Hands]:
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
