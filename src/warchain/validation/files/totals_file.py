"""A results file with a row of totals for each run."""

from collections import Counter
from collections.abc import Mapping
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
from warchain.validation.evidence.figures import Figure, located, read_range
from warchain.validation.evidence.labels import DRAW, LOOP, P1, P2, TIE, UNDECIDED, is_missing
from warchain.validation.evidence.runs import RATES, Rate, Run
from warchain.validation.files.columns import LENGTHS, RANKS, SETTINGS, units_of
from warchain.validation.files.settings import add_runs, read_setting, with_cap
from warchain.validation.files.tables import Table

Cells = Mapping[str, str]  # of one row, by role

_LONGEST_MEAN = 100_000
_ONE_PERCENT = Fraction(1, 100)


class TotalsFile:
    def __init__(self, table: Table, columns: Mapping[str, int], mark: str | None) -> None:
        self._table, self._columns, self._mark = table, columns, mark
        self._notes: dict[str, None] = {}
        self._has_signs = self._unsigned_percentages = False

    def read(self, evidence: Evidence, given: Mapping[str, Any]) -> None:
        rows = [(line, self._cells(row)) for line, row in islice(self._table.rows, limits.RUNS + 1)]
        if len(rows) > limits.RUNS:
            raise InputError(
                f"it has over {limits.RUNS:,} rows of totals; "
                "if each row is a game, add --column outcome=NAME"
            )
        others, sums = [cells for _, cells in rows], self._table.sums
        named = [(line, row) for line, row in sums if not self._sums_up(self._cells(row), others)]
        sums[:] = (each for each in sums if each not in named)
        rows += ((line, self._cells(row)) for line, row in named)
        # A rare hand may have been dealt in no game.
        rows = [row for row in rows if "cards" not in row[1] or row[1].get("games") != "0"]
        if not rows:
            raise InputError("it has a header but no rows")
        for line, cells in rows:
            with located(f"line {line}"):
                self._note_scales(cells)
        found = []
        for line, cells in sorted(rows, key=lambda row: row[0]):
            with located(f"line {line}"):
                found.append((line, self._run(cells, with_cap(cells, given), evidence.rules)))
        add_runs(evidence, _joined(found) if "cards" in self._columns else found)
        evidence.notes += self._notes

    def _cells(self, row: list[str]) -> Cells:
        cells = {role: cell for role, at in self._columns.items() if (cell := row[at].strip())}
        for role in [role for role in cells if role not in SETTINGS and is_missing(cells[role])]:
            self._notes[f"{quote(cells.pop(role))} is read as a figure that is not given."] = None
        return cells

    def _sums_up(self, cells: Cells, others: list[Cells]) -> bool:
        """Whether a row headed Total or Mean has the sums or means of the others' outcomes."""
        if not others or ("games" in self._columns and "games" not in cells):
            return bool(others)
        for role in (role for role in cells if role.removesuffix("-share") in ("games", *RATES)):
            own, *rest = (self._figure(role, c) for c in (cells, *others) if role in c)
            fits = [
                abs(Fraction(sum(f.value for f in rest), n) - own.value) <= own.margin
                for n in (1, len(rest) or 1)
            ]
            if role.endswith("-share") or "%" in cells[role]:  # a mean may be weighted
                fits = [
                    any(f.low <= own.high for f in rest) and any(f.high >= own.low for f in rest)
                ]
            if not any(fits):
                return False
        return True

    def _note_scales(self, cells: Cells) -> None:
        """A share with no % sign is a percentage if any such share in the file is over 1."""
        for role, cell in cells.items():
            if "%" in cell + self._name(role) and role.removesuffix("-share") in RATES:
                self._has_signs = True
            elif role.endswith("-share") and self._figure(role, cells).value > _ONE_PERCENT:
                self._unsigned_percentages = True

    def _run(self, cells: Cells, given: Mapping[str, Any], rules: runs.Options) -> Run:
        if "games" not in cells and "games" not in given:
            raise InputError("it does not say how many games; add --games N or --column games=NAME")
        stated = self._whole("games", cells).value if "games" in cells else given["games"]
        run, games = read_setting(cells, given), read_count(stated, "games")
        found = {label: r for name, label in RATES.items() if (r := self._rate(name, cells, games))}
        if self._ties_are_draws(found, games):
            found[DRAW] = found.pop(TIE)._replace(label=DRAW)
            self._notes["Ties are read as draws, since loops are counted beside them."] = None
        if UNDECIDED in found and not found[UNDECIDED].low:
            del found[UNDECIDED]
        capped_as = given.get("capped-as") or (
            "cap" in given and UNDECIDED in found and "undecided"
        )
        counting = read_counting({**given, "capped-as": capped_as})
        stronger, claims = (
            self._rate("stronger-hand-wins", cells, games),
            self._lengths(cells, games, found),
        )
        if not (found or claims or stronger):
            raise InputError("it has no figure to check")
        run = replace(
            run, games=games, rates=(*found.values(),), counting=counting, stronger=stronger
        )
        vague = [role for role in cells if role.endswith(("length", "wars"))]
        units = {role.split("-")[-1]: units_of(role, self._name(role)) for role in vague}
        run = runs.checked(runs.with_lengths(run, claims, units))
        if "cards" not in self._columns:
            runs.check_games(games, given)
            return run
        setup = run.setup(rules)
        named = next((RANKS[word] for word in RANKS if word in self._name("cards").lower()), "")
        rank = cells.get("rank", "" if named == "A" and not setup.variant.rules.ace_low else named)
        top, other, _ = runs.cards_dealt(setup, rank, cells.get("cards", ""))
        return replace(run, rates=tuple(rate._replace(top=top, rank=other) for rate in run.rates))

    def _name(self, role: str) -> str:
        return self._table.header[self._columns[role]]

    def _figure(self, role: str, cells: Cells) -> Figure:
        """A percentage is given as a share of 1."""
        with located(f"column {quote(self._name(role))}"):
            if role.endswith("-share") or "%" in cells[role]:
                return read_range(cells[role], figures.read_percentage)
            return read_range(cells[role], lambda cell: figures.read_figure(cell, self._mark))

    def _whole(self, role: str, cells: Cells) -> Figure:
        with located(f"column {quote(self._name(role))}"):
            return read_range(
                cells[role], lambda n: figures.exactly(figures.read_whole(n, self._mark))
            )

    def _rate(self, name: str, cells: Cells, games: int) -> Rate | None:
        label, share = RATES.get(name, P1 | P2), f"{name}-share"
        if name not in cells:
            return Rate.rounded(label, self._share(share, cells), games) if share in cells else None
        # A sheet holds 46.8% as 0.468, and may round a count to 5.18E+05.
        figure = self._figure(name, cells)
        if "%" in cells[name] or (0 < figure.value < 1 and not figure.text):
            return Rate.rounded(label, figure, games)
        hits = figure if "e" in cells[name].lower() else self._whole(name, cells)
        return runs.counted_rate(name, hits, games)

    def _share(self, role: str, cells: Cells) -> Figure:
        share, header = self._figure(role, cells), self._name(role).lower()
        if "%" in cells[role] + header or self._unsigned_percentages:
            return share
        if share.value and (self._has_signs or "pct" in header or "percent" in header):
            raise InputError(
                f"{quote(cells[role])} in column {quote(self._name(role))} could be a "
                "percentage or a share of 1; write it as a percentage, with its % sign"
            )
        # A bare 0 or 1 is none or all, and no rounded figure.
        rounded = share.margin < _ONE_PERCENT / 2
        return Figure(
            share.value * 100, share.margin * 100 * (rounded or bool(share.text)), share.text
        )

    @staticmethod
    def _ties_are_draws(rates: Mapping[int, Rate], games: int) -> bool:
        if DRAW in rates or TIE not in rates or LOOP not in rates or not rates[LOOP].low:
            return False
        complete = P1 in rates and P2 in rates
        adds_up = sum(r.low for r in rates.values()) <= games <= sum(r.high for r in rates.values())
        return rates[TIE].high < rates[LOOP].low or (complete and adds_up)

    def _lengths(self, cells: Cells, games: int, rates: Mapping[int, Rate]) -> dict[str, Figure]:
        claims = {}
        for unit in (*LENGTHS, "wars"):
            role = next((r for r in (f"mean-{unit}", f"total-{unit}", unit) if r in cells), None)
            if role is None:
                continue
            name, mean = quote(self._name(role)), self._figure(role, cells)
            if role.startswith("total-") or (role == unit and _is_total(mean, games, unit, name)):
                if any(rates[label].high for label in (TIE, LOOP, UNDECIDED) if label in rates):
                    note = "is not tested in rows with games that may not have ended"
                    self._notes[f"Column {name} {note}, as its total may include them."] = None
                    continue
                self._notes[f"Column {name} is read as a total over all games."] = None
                mean = mean.times(Fraction(1, games))
            claims[f"mean-{unit}"] = mean
        claims |= {r: self._figure(r, cells) for r in cells if r.startswith(("median", "quantile"))}
        return claims | {r: self._whole(r, cells) for r in ("shortest", "longest") if r in cells}


def _is_total(figure: Figure, games: int, unit: str, name: str) -> bool:
    if figure.value < games or figure.value.denominator != 1:
        return False
    if figure.value <= _LONGEST_MEAN:
        raise InputError(
            f"column {name} could be a mean or a total; "
            f"add --column mean-{unit}=NAME or --column total-{unit}=NAME"
        )
    return True


def _joined(rows: list[tuple[int, Run]]) -> list[tuple[int, Run]]:
    """One run for each setting. The rows of each rank share out the same games."""
    joined: dict[object, tuple[int, Run]] = {}
    games: Counter[object] = Counter()
    for line, run in rows:
        line, so_far = joined.get(
            key := (*run.own.items(), run.deck, run.hand_size), (line, Run(0, ()))
        )
        games[key, run.rates[0].rank] += run.games
        most = max(so_far.games, games[key, run.rates[0].rank])
        joined[key] = line, replace(run, games=most, rates=so_far.rates + run.rates)
    return list(joined.values())
