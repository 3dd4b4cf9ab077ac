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
from warchain.validation.evidence.labels import ANY, DRAW, LOOP, P1, P2, TIE, UNDECIDED
from warchain.validation.evidence.runs import Run, check_games, checked, without_capped
from warchain.validation.evidence.tally import Tally, counting_of
from warchain.validation.files.columns import MEASURES, SETTINGS, units_of
from warchain.validation.files.settings import add_runs, read_setting, with_cap
from warchain.validation.files.tables import Table

Cells = dict[str, list[str]]  # of some rows, by role

_CHUNK, _MOST_LABELS = 4_096, 40
_MARKS = {"cut-off": 1, "endless": 0}  # the first labels are of rows marked so, or with no outcome
_MEANINGS, _UNSAID = (LOOP, UNDECIDED, ANY), 2


class GameFile:
    def __init__(self, table: Table, evidence: Evidence, given: Mapping[str, Any]) -> None:
        self._table, self._evidence, self._given = table, evidence, given
        self._words: dict[str, str] = {}  # each label as first written, by its spelling
        self._lines: dict[int, int] = {}  # by label, its first
        self._no_length: dict[int, tuple[int, str]] = {}  # by label, the first such line and role
        self._bins: dict[Bin, int] = {}  # in a table of frequencies, a length is a bin's number
        self._groups: dict[tuple[str, ...], tuple[int, Run, Tally]] = {}  # by their settings
        self._settings = [role for role in SETTINGS if role in table.columns]
        self._units = {r: units_of(r, table.name(r)) for r in MEASURES if r in table.columns}
        self._codes = dict.fromkeys(self._units, Codes(self._length))
        self._codes |= dict.fromkeys(_MARKS, Codes(words.read_switch))
        self._codes["outcome"] = Codes(self._label)
        self._codes["count"] = Codes(lambda cell: read_whole(cell, table.mark))

    def read(self) -> None:
        table, evidence, given, dealing = self._table, self._evidence, self._given, None
        with progress("rows", None) as advance:
            while chunk := list(islice(table.rows, _CHUNK)):
                lines = [line for line, _ in chunk]
                cells = {role: [row[at] for _, row in chunk] for role, at in table.columns.items()}
                labels, lengths = self._add(cells, lines)
                if "deal" in cells or "p1-hand" in cells:
                    (_, start, tally), *others = self._groups.values()
                    for line, *_ in others:
                        raise InputError(f"line {line} has other rules; give each its own file")
                    dealing = dealing or Dealing(evidence, [*tally.units], start, given)
                    groups = dealing.games.grouped(lines, _hands(cells, lines), labels, lengths)
                    dealing.take(groups, tally)
                advance(len(chunk))
        counts = sum((tally.labels for *_, tally in self._groups.values()), Counter[int]())
        if not counts:
            raise InputError("it has a header but no games")
        check_games(counts.total(), given)
        meanings, runs = self._meanings(counts), []
        for key, (line, start, tally) in (g for g in self._groups.items() if g[1][2].labels):
            flags = with_cap(dict(zip(self._settings, key, strict=True)), given)
            start = replace(start, deck=dealing.deck) if dealing else start
            run = tally.run(meanings, places=tally.places, start=start)
            run = as_histogram(run, list(self._bins), evidence.notes) if self._bins else run
            evidence.counting = counting_of(run, flags, evidence.notes)
            runs.append((line, checked(without_capped(replace(run, counting=evidence.counting)))))
        add_runs(evidence, runs)
        if dealing:
            dealing.finish(meanings)

    def _add(self, cells: Cells, lines: list[int]) -> tuple[Array, Array]:
        """Tally some rows, each under its settings. Returns their labels and lengths."""
        roles, name = list(self._units), self._table.name
        if ends := cells.get("bin-end"):
            cells[roles[0]] = list(map("{}-{}".format, cells[roles[0]], ends))
        read = {r: c.column(cells[r], lines, name(r)) for r, c in self._codes.items() if r in cells}
        labels = read.get("outcome", np.full(len(lines), _UNSAID))
        for role in filter(read.__contains__, _MARKS):
            labels[read[role] == 1] = _MARKS[role]
        lengths = np.array([read[role] for role in roles], np.int64).reshape(-1, len(lines)).T
        for label, at in zip(*np.unique(labels, return_index=True), strict=True):
            self._lines.setdefault(label, lines[at])
            for row, column in np.argwhere((lengths == NO_LENGTH) & (labels == label)[:, None])[:1]:
                self._no_length.setdefault(label, (lines[row], roles[column]))
        places = defaultdict(list)
        for at, key in enumerate(zip(*map(cells.__getitem__, self._settings), strict=True)):
            places[key].append(at)
        for key, these in (places or {(): np.arange(len(lines))}).items():
            if key not in self._groups:
                with located(f"line {lines[these[0]]}"):
                    if len(self._groups) == limits.RUNS:
                        raise InputError(f"the games have over {limits.RUNS:,} different settings")
                    start = read_setting(dict(zip(self._settings, key, strict=True)), self._given)
                self._groups[key] = lines[these[0]], start, Tally([*self._units.values()])
            weights = read["count"][these] if "count" in read else None
            self._groups[key][2].add(labels[these], lengths[these], weights)
        return labels, lengths

    def _label(self, cell: str) -> int:
        self._words.setdefault(words.spelling(cell), cell.strip())
        if len(self._words) > _MOST_LABELS:
            raise InputError(f"over {_MOST_LABELS} different labels; use --column outcome=NAME")
        return len(_MEANINGS) + list(self._words).index(words.spelling(cell))

    def _length(self, cell: str) -> int:
        if words.is_missing(cell):
            return NO_LENGTH
        if "count" in self._table.columns:
            return self._bins.setdefault(read_bin(cell, self._table.mark), len(self._bins))
        return read_whole(cell, self._table.mark)

    def _meanings(self, counts: Counter[int]) -> Array:
        chosen, name = words.read_labels(self._given.get("labels")), self._table.name
        used = {key: at for at, key in enumerate(self._words, len(_MEANINGS)) if counts[at]}
        found = {key: words.meaning(key, chosen, used) or 0 for key in used}
        shown = {key: quote(word) if word else "an empty cell" for key, word in self._words.items()}
        if unclear := [f"{shown[k]} (line {self._lines[used[k]]})" for k in used if not found[k]]:
            raise InputError(
                f"cannot tell what {', '.join(unclear[:6])} in column {name('outcome')} "
                f"{'means' if len(unclear) == 1 else 'mean'}; say so with --label LABEL=OUTCOME, "
                f"where OUTCOME is one of {', '.join(words.LABELS)}"
            )
        if has_loops := counts[_MARKS["endless"]] or LOOP in found.values():
            found |= {key: DRAW for key in found if found[key] == TIE and key not in chosen}
        meanings = np.array([*_MEANINGS, *(found.get(key, 0) for key in self._words)])
        for at, (line, role) in self._no_length.items():
            if meanings[at] in (P1, P2) or (meanings[at] == DRAW and has_loops):
                raise InputError(f"line {line}: a game that ended has no length in {name(role)}")
        said = {at: shown[key] for key, at in used.items()}
        said |= {at: f"any marked {name(role)}" for role, at in _MARKS.items() if counts[at]}
        read = (f"{said[at]} as {words.label_text(meanings[at])} ({counts[at]:,})" for at in said)
        unsaid = "It names no winners, so each length is taken as that of a game that ended."
        if _UNSAID in self._no_length:
            unsaid += f" Rows with none, as on line {self._no_length[_UNSAID][0]}, are left out."
        self._evidence.notes.append(unsaid if counts[_UNSAID] else f"Labels: {', '.join(read)}.")
        return meanings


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
    return list(map(str.split, joined))
