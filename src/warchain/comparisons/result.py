"""The result of comparing rule sets and decks."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from warchain.comparisons import markup
from warchain.game.rules import Rules
from warchain.odds import sweep_rows
from warchain.odds.result import ExactResult
from warchain.result import (
    SCHEMA,
    cap_text,
    changes_from_standard,
    counted,
    fields_text,
    plain_fields,
)
from warchain.sampling.result import SimulateResult
from warchain.support.digits import margin_text, value_text
from warchain.support.report import Prose, Report, Table, as_html, as_text
from warchain.version import __version__

_OWN_COLUMNS = ("holding", "hand_size", "games", "seed", "max_rounds")
_ROWS_IN_REPR = 2
_FORMULA_STARTS = ("=", "+", "-", "@")


@dataclass(frozen=True, kw_only=True, repr=False)
class CompareResult:
    """The rows that `compare` finds. Iterating over it gives its `results`.

    `print` shows the table, and `to_dict`, `csv`, `markdown` and `latex` give its other forms.

    Attributes
    ----------
    results : tuple of (ExactResult or SimulateResult)
        One for each pair: the first rule set on every deck, then the second, and so on.
    labels : tuple of str
        For each of the results, its rule set as it was typed.
    seed : int or None
        The seed of every sample, or None if there is none. Pass it as `rng` to repeat the table.
    partial : bool
        Whether the job was stopped early, so that later pairs are missing.
    """

    results: tuple[ExactResult | SimulateResult, ...]
    labels: tuple[str, ...]
    seed: int | None
    partial: bool = False

    def __iter__(self) -> Iterator[ExactResult | SimulateResult]:
        return iter(self.results)

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints, made of the types that `json.dumps` takes."""
        return {"schema": SCHEMA, "version": __version__} | plain_fields(self)

    def csv(self) -> str:
        """Every figure in full as CSV, with the columns of a sweep among them."""
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        last = [
            "undecided",
            "flags",
            *_OWN_COLUMNS,
            "schema",
            *sweep_rows.added_columns(self._added),
        ]
        writer.writerow(["rules", *sweep_rows.CSV_COLUMNS, *last])
        for label, result in zip(self.labels, self.results, strict=True):
            row = [label, *sweep_rows.csv_cells(result), _undecided(result), result.rules.flags]
            row += [*(getattr(result, name, None) for name in _OWN_COLUMNS), SCHEMA]
            row += sweep_rows.added_cells(result, self._added)
            writer.writerow(map(_not_a_formula, row))
        return text.getvalue().removesuffix("\n")

    def markdown(self) -> str:
        """The table and its notes as Markdown."""
        return markup.markdown(self._table(), notes(self))

    def latex(self) -> str:
        """The table and its notes as LaTeX, to go in a document. It needs no package."""
        return markup.latex(self._table(), notes(self))

    def __str__(self) -> str:
        return as_text(self._report())

    def _repr_html_(self) -> str:
        return as_html(self._report())

    def __repr__(self) -> str:
        rows = [
            f"{label} on {result.deck}: {fields_text(result, ('p1', 'p2'))}"
            for label, result in zip(self.labels[:_ROWS_IN_REPR], self.results, strict=False)
        ]
        rows += ["..."] * (len(self.results) > _ROWS_IN_REPR)
        head = f"{counted(len(self.results), 'row')}, seed={self.seed}"
        return f"CompareResult({'; '.join([head, *rows])})"

    def _report(self) -> Report:
        """The table and its notes. Then each rule set in words, by how it differs from standard."""
        sets = dict(zip(self.labels, (result.rules for result in self.results), strict=True))
        report: Report = [self._table(), Prose(notes(self))]
        report.append(Prose(f"Standard War: {Rules().describe()}"))
        for label, rules in sets.items():
            if rules != Rules():
                flags = "" if label == rules.flags else f" Flags: {rules.flags}"
                report.append(Prose(f"{label}: {changes_from_standard(rules.describe())}{flags}"))
        return report

    @property
    def _added(self) -> tuple[str, ...]:
        names = ("cap", "mean_wars", "seconds_a_round")
        return sweep_rows.added(*(any(getattr(row, n) is not None for row in self) for n in names))

    def _table(self) -> Table:
        shown = sweep_rows.shown(self._added)
        header = ["rules", "deck", *shown.values(), "how known"]
        rows = [
            [
                label,
                str(result.deck),
                *(_cell(result, name) for name in shown),
                _how_known(result),
            ]
            for label, result in zip(self.labels, self.results, strict=True)
        ]
        return Table(header, rows, "<>" + ">" * len(shown) + "<")


def notes(compared: CompareResult) -> str:
    """What a reader needs beside the table or the picture."""
    said = ["PARTIAL: interrupted."] if compared.partial else []
    for first in compared.results[:1]:
        if first.hand_size is not None:
            said.append(f"P1 is dealt {counted(first.hand_size, 'card')}.")
        if first.holding is not None:
            said.append(f"P1 holds {first.holding}.")
        if first.cap is not None:
            said.append(f"A {cap_text(first.cap, first.capped_as)}.")
        if first.capped_as == "undecided":
            said.append("Wins and draws are of all games, within those rounds.")
        if first.seconds_a_round is not None:
            said.append(f"A round takes {first.seconds_a_round:g} s.")
    said.append("Mean rounds are of the games that end.")
    if compared.seed is not None:
        said.append(f"Each sample has seed {compared.seed}, and each ± covers a 95% interval.")
    if any(isinstance(each, SimulateResult) and each._unfinished for each in compared):
        said.append("The ± of rates allow for undecided games.")
    return " ".join(said)


def _cell(result: ExactResult | SimulateResult, name: str) -> str:
    quantity, percent = sweep_rows.quantity(result, name), not name.startswith("mean")
    if quantity is None:
        return "none ended"
    if isinstance(result, SimulateResult):
        return margin_text(quantity, percent) + "%" * percent
    return value_text(quantity, percent)


def _how_known(result: ExactResult | SimulateResult) -> str:
    if isinstance(result, ExactResult):
        return sweep_rows.how_known(result)
    undecided = f", {_undecided(result):,} undecided" if _undecided(result) else ""
    return f"sampled, {counted(result.games, 'game')}{undecided}"


def _undecided(result: ExactResult | SimulateResult) -> int | None:
    return (result.counts or {}).get("undecided")


def _not_a_formula(cell: object) -> object:
    """A spreadsheet takes "--pickup high" for a formula, unless an apostrophe comes first."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
