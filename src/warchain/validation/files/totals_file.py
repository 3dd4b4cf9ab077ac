"""A results file with a row of totals for each run."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from typing import Any

from warchain import limits
from warchain.errors import InputError
from warchain.support.parsing import quote, read_count
from warchain.validation.evidence import figures, runs
from warchain.validation.evidence.counting import read_counting
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.evidence.figures import Figure, exactly, located, read_range
from warchain.validation.evidence.labels import DRAW, LOOP, P1, P2, TIE, UNDECIDED, is_missing
from warchain.validation.evidence.runs import RATES, Rate, Run
from warchain.validation.files.columns import MEASURES, RANKS, SETTINGS, units_of
from warchain.validation.files.settings import add_runs, read_setting, with_cap
from warchain.validation.files.tables import Table

Cells = Mapping[str, str]  # of one row, by role

_LONGEST_MEAN, _ONE_PERCENT = 100_000, Fraction(1, 100)


class TotalsFile:
    def __init__(self, table: Table, evidence: Evidence, given: Mapping[str, Any]) -> None:
        self._table, self._evidence, self._given, self._name = table, evidence, given, table.name
        self._notes: dict[str, None] = {}
        self._has_signs = self._unsigned_percentages = False

    def read(self) -> None:
        table, found = self._table, []
        rows = [(line, self._cells(row)) for line, row in islice(table.rows, limits.RUNS + 1)]
        if len(rows) > limits.RUNS:
            raise InputError(
                f"it has over {limits.RUNS:,} rows of totals; "
                "if each row is a game, add --column outcome=NAME"
            )
        runs_too = [
            (n, c) for n, row in table.sums if not self._sums_up(c := self._cells(row), rows)
        ]
        table.sums = [row for row in table.sums if row[0] not in dict(runs_too)]
        # A rare hand may have been dealt in no game.
        rows = [(n, c) for n, c in rows + runs_too if "cards" not in c or c.get("games") != "0"]
        if not rows:
            raise InputError("it has a header but no rows")
        for line, cells in rows:
            with located(f"line {line}"):
                self._note_scales(cells)
        for line, cells in sorted(rows, key=lambda row: row[0]):
            with located(f"line {line}"):
                found.append((line, self._run(cells, with_cap(cells, self._given))))
        add_runs(self._evidence, _joined(found) if "cards" in table.columns else found)
        self._evidence.notes += self._notes

    def _cells(self, row: Sequence[str]) -> Cells:
        cells = {
            role: cell for role, at in self._table.columns.items() if (cell := row[at].strip())
        }
        for role in [role for role in cells if role not in SETTINGS and is_missing(cells[role])]:
            self._notes[f"{quote(cells.pop(role))} is read as a figure that is not given."] = None
        return cells

    def _sums_up(self, cells: Cells, rows: list[tuple[int, Cells]]) -> bool:
        """Whether a row headed Total or Mean has the sums or means of the others' outcomes."""
        if not rows or ("games" in self._table.columns and "games" not in cells):
            return bool(rows)
        for role in (role for role in cells if role.removesuffix("-share") in ("games", *RATES)):
            own, *rest = (self._figure(role, c) for _, c in [(0, cells), *rows] if role in c)
            total = Fraction(sum(each.value for each in rest))
            fits = any(own.low <= total / n <= own.high for n in (1, len(rest) or 1))
            if role.endswith("-share") or "%" in cells[role]:  # a mean may be weighted
                fits = any(f.low <= own.high for f in rest) and any(f.high >= own.low for f in rest)
            if not fits:
                return False
        return True

    def _note_scales(self, cells: Cells) -> None:
        """A share with no % sign is a percentage if any such share in the file is over 1."""
        for role, cell in cells.items():
            if "%" in cell + self._name(role) and role.removesuffix("-share") in RATES:
                self._has_signs = True
            elif role.endswith("-share") and self._figure(role, cells).value > _ONE_PERCENT:
                self._unsigned_percentages = True

    def _run(self, cells: Cells, given: dict[str, Any]) -> Run:
        if "games" not in cells and "games" not in given:
            raise InputError("it does not say how many games; add --games N or --column games=NAME")
        stated = self._figure("games", cells, True).value if "games" in cells else given["games"]
        run, games = read_setting(cells, given), read_count(stated, "games")
        found = {label: r for name, label in RATES.items() if (r := self._rate(name, cells, games))}
        if _ties_are_draws(found, games):
            found[DRAW] = found.pop(TIE)._replace(label=DRAW)
            self._notes["Ties are read as draws, since loops are counted beside them."] = None
        found = {label: rate for label, rate in found.items() if label != UNDECIDED or rate.low}
        if "cap" in given and UNDECIDED in found:
            given.setdefault("capped-as", "undecided")
        run = replace(run, games=games, rates=(*found.values(),), counting=read_counting(given))
        run = replace(run, stronger=self._rate("stronger-hand-wins", cells, games))
        if not ((claims := self._lengths(cells, run)) or found or run.stronger):
            raise InputError("it has no figure to check")
        units = {
            r.split("-")[-1]: units_of(r, self._name(r)) for r in cells if r.endswith(MEASURES)
        }
        run = runs.checked(runs.with_lengths(run, claims, units))
        if "cards" not in self._table.columns:
            runs.check_games(games, given)
            return run
        setup = run.setup(self._evidence.rules)
        named = next((RANKS[word] for word in RANKS if word in self._name("cards").lower()), "")
        rank = cells.get("rank", "" if named == "A" and not setup.variant.rules.ace_low else named)
        top, other, _ = runs.cards_dealt(setup, rank, cells.get("cards", ""))
        return replace(run, rates=tuple(rate._replace(top=top, rank=other) for rate in run.rates))

    def _figure(self, role: str, cells: Cells, whole: bool = False) -> Figure:
        """A percentage is given as a share of 1."""
        cell, mark = cells[role], self._table.mark
        with located(f"column {self._name(role)}"):
            if whole:
                return read_range(cell, lambda end: exactly(figures.read_whole(end, mark)))
            if role.endswith("-share") or "%" in cell:
                return read_range(cell, figures.read_percentage)
            return read_range(cell, lambda end: figures.read_figure(end, mark))

    def _rate(self, name: str, cells: Cells, games: int) -> Rate | None:
        label, share = RATES.get(name, P1 | P2), f"{name}-share"
        if name not in cells:
            return Rate.rounded(label, self._share(share, cells), games) if share in cells else None
        # A sheet holds 46.8% as 0.468, and may round a count to 5.18E+05.
        figure, cell = self._figure(name, cells), cells[name].lower()
        if "%" in cell or (0 < figure.value < 1 and not figure.text):
            return Rate.rounded(label, figure, games)
        return runs.counted_rate(name, self._figure(name, cells, whole="e" not in cell), games)

    def _share(self, role: str, cells: Cells) -> Figure:
        share, header = self._figure(role, cells), self._name(role).lower()
        if "%" in cells[role] + header or self._unsigned_percentages:
            return share
        if share.value and (self._has_signs or "pct" in header or "percent" in header):
            raise InputError(
                f"{quote(cells[role])} in column {self._name(role)} could be a "
                "percentage or a share of 1; write it as a percentage, with its % sign"
            )
        bare = share.margin >= _ONE_PERCENT / 2 and not share.text  # 0 or 1 is none or all
        return (share._replace(margin=Fraction(0)) if bare else share).times(100)

    def _lengths(self, cells: Cells, run: Run) -> dict[str, Figure]:
        claims = {}
        for unit in MEASURES:
            role = next((r for r in (f"mean-{unit}", f"total-{unit}", unit) if r in cells), None)
            if role is None:
                continue
            name, mean = self._name(role), self._figure(role, cells)
            is_total = role == unit and mean.value >= run.games and mean.value.denominator == 1
            if is_total and mean.value <= _LONGEST_MEAN:
                raise InputError(
                    f"column {name} could be a mean or a total; "
                    f"add --column mean-{unit}=NAME or --column total-{unit}=NAME"
                )
            if is_total or role.startswith("total-"):
                if any(rate.high and rate.label & (LOOP | UNDECIDED) for rate in run.rates):
                    note = "is not tested in rows with games that may not have ended"
                    self._notes[f"Column {name} {note}, as its total may include them."] = None
                    continue
                self._notes[f"Column {name} is read as a total over all games."] = None
                mean = mean.times(Fraction(1, run.games))
            claims[f"mean-{unit}"] = mean
        claims |= {r: self._figure(r, cells) for r in cells if r.startswith(("median", "quantile"))}
        ends = filter(cells.__contains__, ("shortest", "longest"))
        return claims | {role: self._figure(role, cells, whole=True) for role in ends}


def _ties_are_draws(rates: Mapping[int, Rate], games: int) -> bool:
    if DRAW in rates or TIE not in rates or LOOP not in rates or not rates[LOOP].low:
        return False
    adds_up = sum(r.low for r in rates.values()) <= games <= sum(r.high for r in rates.values())
    return rates[TIE].high < rates[LOOP].low or (P1 in rates and P2 in rates and adds_up)


def _joined(rows: list[tuple[int, Run]]) -> list[tuple[int, Run]]:
    """One run for each setting. The rows of each rank share out the same games."""
    joined, games = dict[object, tuple[int, Run]](), Counter[object]()
    for line, run in rows:
        key = *run.own.items(), run.deck, run.hand_size
        line, so_far = joined.get(key, (line, Run(0, ())))
        games[key, run.rates[0].rank] += run.games
        most = max(so_far.games, games[key, run.rates[0].rank])
        joined[key] = line, replace(run, games=most, rates=so_far.rates + run.rates)
    return list(joined.values())
