"""A results file with a row of totals for each run."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from typing import Any

from warchain import limits
from warchain.errors import InputError
from warchain.game.deck import Deck
from warchain.game.options import OPTIONS, read_option
from warchain.support.parsing import quote, read_count
from warchain.validation.evidence.counting import read_counting
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.evidence.figures import (
    Figure,
    located,
    read_figure,
    read_percentage,
    read_whole,
)
from warchain.validation.evidence.labels import DRAW, LOOP, P1, P2, TIE, UNDECIDED
from warchain.validation.evidence.runs import (
    RATES,
    Lengths,
    Options,
    Rate,
    Run,
    check_games,
    checked,
    counted_rate,
    how_dealt,
    with_longest,
)
from warchain.validation.files.claims import options_in
from warchain.validation.files.columns import LENGTHS, units_of
from warchain.validation.files.tables import Table

_LONGEST_MEAN = 100_000
_ONE_PERCENT = Fraction(1, 100)


class TotalsFile:
    def __init__(self, table: Table, columns: Mapping[str, int], mark: str | None) -> None:
        self._table, self._columns, self._mark = table, columns, mark
        self._notes: dict[str, None] = {}
        self._has_signs = self._unsigned_percentages = False

    def read(self, evidence: Evidence, given: Mapping[str, Any]) -> None:
        rows = [(line, self._cells(row)) for line, row in islice(self._table.rows, limits.RUNS + 1)]
        if not rows:
            raise InputError("it has a header but no rows")
        if len(rows) > limits.RUNS:
            raise InputError(
                f"it has over {limits.RUNS:,} rows of totals; "
                "if each row is a game, add --column outcome=NAME"
            )
        for line, cells in rows:
            with located(f"line {line}"):
                self._note_scales(cells)
        runs = []
        for line, cells in rows:
            with located(f"line {line}"):
                runs.append(self._run(cells, given))
        # As in a claims file, flags override the rules that all the runs have in common.
        alike = {k: v for k, v in runs[0].own.items() if all(r.own.get(k) == v for r in runs)}
        evidence.rules = alike | evidence.rules
        for (line, _), run in zip(rows, runs, strict=True):
            own = {name: value for name, value in run.own.items() if name not in alike}
            name = f"line {line}" if len(runs) > 1 else ""
            evidence.runs.append(replace(run, own=own, name=name))
            with located(f"line {line}"):
                evidence.runs[-1].setup(evidence.rules)
        evidence.notes += self._notes

    def _cells(self, row: list[str]) -> dict[str, str]:
        return {role: cell for role, at in self._columns.items() if (cell := row[at].strip())}

    def _note_scales(self, cells: Mapping[str, str]) -> None:
        """A share with no % sign is a percentage if any such share in the file is over 1."""
        for role, cell in cells.items():
            if "%" in cell + self._name(role) and role.removesuffix("-share") in RATES:
                self._has_signs = True
            elif role.endswith("-share") and self._percentage(role, cells).value > _ONE_PERCENT:
                self._unsigned_percentages = True

    def _run(self, cells: Mapping[str, str], given: Mapping[str, Any]) -> Run:
        games = self._games(cells, given)
        rates = {label: self._rate(name, cells, games) for name, label in RATES.items()}
        found = {label: rate for label, rate in rates.items() if rate}
        if self._ties_are_draws(found, games):
            found[DRAW] = found.pop(TIE)._replace(label=DRAW)
            self._notes["Ties are read as draws, since loops are counted beside them."] = None
        if UNDECIDED in found and not found[UNDECIDED].low:
            del found[UNDECIDED]
        capped_as = given.get("capped-as")
        if "cap" in given and UNDECIDED in found:
            capped_as = capped_as or "undecided"
        counting = read_counting({**given, "capped-as": capped_as})
        lengths = self._lengths(cells, games, found)
        if not found and not lengths:
            raise InputError("it has no figure to check")
        dealt = how_dealt({**given, **cells})
        if "deck" in given and Deck(given["deck"]) != dealt["deck"]:
            raise InputError(f"it has deck {dealt['deck']}, not --deck {given['deck']}")
        run = Run(games, rates=tuple(found.values()), lengths=tuple(lengths), **dealt)
        return checked(replace(run, counting=counting, own=_options(cells)))

    def _name(self, role: str) -> str:
        return self._table.header[self._columns[role]]

    def _whole(self, role: str, cells: Mapping[str, str]) -> int:
        with located(f"column {quote(self._name(role))}"):
            return read_whole(cells[role], self._mark)

    def _percentage(self, role: str, cells: Mapping[str, str]) -> Figure:
        with located(f"column {quote(self._name(role))}"):
            return read_percentage(cells[role])

    def _games(self, cells: Mapping[str, str], given: Mapping[str, Any]) -> int:
        if "games" in cells:
            games = read_count(self._whole("games", cells), "games")
            check_games(games, given)
            return games
        if "games" not in given:
            raise InputError("it does not say how many games; add --games N or --column games=NAME")
        return read_count(given["games"], "games")

    def _rate(self, name: str, cells: Mapping[str, str], games: int) -> Rate | None:
        label = RATES[name]
        if name in cells and cells[name].endswith("%"):
            return Rate.rounded(label, self._percentage(name, cells), games)
        if name in cells:
            rate = counted_rate(name, self._whole(name, cells), games)
            if "e" not in cells[name].lower():
                return rate
            # A spreadsheet rounds what it writes as 5.18E+05.
            share = read_figure(cells[name], self._mark).times(Fraction(1, games))
            return Rate.rounded(label, share, games)._replace(text=cells[name])
        if (role := f"{name}-share") not in cells:
            return None
        return Rate.rounded(label, self._share(role, cells), games)

    def _share(self, role: str, cells: Mapping[str, str]) -> Figure:
        share, header = self._percentage(role, cells), self._name(role).lower()
        if "%" in cells[role] + header or self._unsigned_percentages:
            return share
        if share.value and (self._has_signs or "pct" in header or "percent" in header):
            raise InputError(
                f"{quote(cells[role])} in column {quote(self._name(role))} could be a "
                "percentage or a share of 1; write it as a percentage, with its % sign"
            )
        # A bare 0 or 1 is none or all, and no rounded figure.
        rounded = share.margin < _ONE_PERCENT / 2
        return Figure(share.value * 100, share.margin * 100 * rounded)

    @staticmethod
    def _ties_are_draws(rates: Mapping[int, Rate], games: int) -> bool:
        if DRAW in rates or TIE not in rates or LOOP not in rates or not rates[LOOP].low:
            return False
        complete = P1 in rates and P2 in rates
        adds_up = sum(r.low for r in rates.values()) <= games <= sum(r.high for r in rates.values())
        return rates[TIE].high < rates[LOOP].low or (complete and adds_up)

    def _lengths(
        self, cells: Mapping[str, str], games: int, rates: Mapping[int, Rate]
    ) -> list[Lengths]:
        lengths = []
        for unit in LENGTHS:
            role = next((r for r in (f"mean-{unit}", f"total-{unit}", unit) if r in cells), None)
            if role is None:
                continue
            name = quote(self._name(role))
            with located(f"column {name}"):
                mean = read_figure(cells[role], self._mark)
            if role.startswith("total-") or (role == unit and _is_total(mean, games, unit, name)):
                if any(rates[label].high for label in (TIE, LOOP, UNDECIDED) if label in rates):
                    self._notes[
                        f"Column {name} is not tested in rows with games that may not have ended, "
                        "as it is a total that may include them."
                    ] = None
                    continue
                self._notes[f"Column {name} is read as a total over all games."] = None
                mean = mean.times(Fraction(1, games))
            lengths.append(Lengths(units_of(role, self._name(role)), mean))
        if "longest" in cells:
            return with_longest(lengths, self._whole("longest", cells))
        return lengths


def _is_total(figure: Figure, games: int, unit: str, name: str) -> bool:
    if figure.value < games or figure.value.denominator != 1:
        return False
    if figure.value <= _LONGEST_MEAN:
        raise InputError(
            f"column {name} could be a mean or a total; "
            f"add --column mean-{unit}=NAME or --column total-{unit}=NAME"
        )
    return True


def _options(cells: Mapping[str, str]) -> Options:
    options = options_in(cells.get("rules", ""))
    options |= (read_option(name, cells[name]) for name in OPTIONS if name in cells)
    pair = [cells[role] for role in ("p1-strategy", "p2-strategy") if role in cells]
    if len(pair) == 1:
        raise InputError("it gives a strategy for just one player; give both, or neither")
    return options | dict([read_option("strategy", pair)] if pair else [])
