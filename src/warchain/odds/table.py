"""The columns of a table of odds, with a row for each deck or rule set: as text, and as CSV."""

from collections.abc import Sequence
from typing import NamedTuple

from warchain.game.question import DEALING, Question
from warchain.odds.result import ExactResult
from warchain.odds.sampling.result import SimulateResult
from warchain.odds.steps.war import PlayersResult
from warchain.parsing import keyword_of
from warchain.reports.digits import margin_text, value_text
from warchain.reports.spreadsheet import CSV_SCHEMA, csv_line, seed_cell
from warchain.result import RATES, counted, with_ties
from warchain.tables import UNKNOWN, Row, flat, quantity_columns, rows

Answer = ExactResult | SimulateResult | PlayersResult

# The column of each count that a b-file can list.
COUNTS = {
    "deals": "deals",
    **{name: f"{name}_deals" for name in RATES},
    "longest": "longest",
    "cycles": "cycles",
    "undecided": "undecided_deals",
}
_COMPARED = ("undecided", "flags", *map(keyword_of, DEALING), "games", "seed", "max_rounds")


class Columns(NamedTuple):
    """The columns for rows that answer this question, or the like with no more players."""

    question: Question

    def titles(self) -> dict[str, str]:
        """The figures that a person is shown, by column. No game loops under a cap."""
        titles = {"finished": "finished"} if self.question.cap else {}
        titles |= {name: f"{name.upper()} wins" for name in self._seats()} | {"draw": "draw"}
        titles |= {"undecided_rate": "undecided"} if self.question.cap else {"loop": "loop"}
        return titles | {name: name.replace("_", " ") for name in ("mean_rounds", *self._means())}

    def text_cells(self, row: Row) -> list[str]:
        return [_figure_text(row, name) for name in self.titles()]

    def csv_names(self, compared: bool) -> list[str]:
        """The header. The rows of a comparison each state their question, and may be sampled."""
        names = ["rules"] if compared else []
        names += ["deck", "method", "deals", *(COUNTS[name] for name in RATES)]
        names += ["longest", "cycles", "longest_deal", "states"]
        for name in (*RATES, "mean_rounds", "variance_rounds"):
            names += quantity_columns(name)
        if compared:
            names += _COMPARED
        if self.question.cap:
            names += ["cap", "capped_as", "undecided_deals", *quantity_columns("undecided_rate")]
        for name in self._means():
            names += quantity_columns(name)
        if self.question.cap:
            names += quantity_columns("finished")
        if self.question.players > 2:
            names.append("players")
        for name in self._seats()[2:]:
            names += [f"{name}_deals", *quantity_columns(name)]
        return [*names, "schema"]

    def _means(self) -> list[str]:
        names = ["mean_wars"] if self.question.wars else []
        return names + (["mean_minutes", "median_minutes"] if self.question.seconds_a_round else [])

    def _seats(self) -> list[str]:
        return [f"p{seat + 1}" for seat in range(self.question.players)]


def odds_row(result: Answer, label: str | None = None) -> Row:
    """The result's row, under the names that these tables give its columns."""
    (row,) = rows(result)
    row |= {"rules": label, "flags": result.rules.flags, "seed": seed_cell(result.seed)}
    row |= {"players": result.question.players, "median_minutes": result.median_minutes or UNKNOWN}
    if isinstance(result, PlayersResult):
        row["undecided_rate"] = result.outcomes.get("undecided")
    elif isinstance(result, SimulateResult):
        row["undecided_rate"] = result.rate_seen("undecided")
    else:
        row["undecided_rate"] = result.undecided
    row["undecided"] = row.get("undecided_count")
    if result.counts is not None:
        counts = with_ties(result.counts)
        row |= {f"{name}_deals": count for name, count in ({"undecided": 0} | counts).items()}
    return row | {"schema": CSV_SCHEMA}


def csv_row(row: Row, names: Sequence[str]) -> str:
    """A cell is empty if this kind of result lacks the figure."""
    return csv_line(map(flat(row).get, names))


def how_known(row: Row) -> str:
    if row["method"] != "sampled":
        return "within proved bounds" if row["method"] == "certified" else "exact"
    undecided = f", {row['undecided']:,} undecided" if row["undecided"] else ""
    return f"sampled, {counted(row['games'], 'game')}{undecided}"


def _figure_text(row: Row, name: str) -> str:
    figure, is_chance = row.get(name), not name.startswith(("mean", "median"))
    if figure is None:  # such as the wins of a player whom this row lacks
        return ""
    if figure is UNKNOWN:
        return "none ended" if row["mean_rounds"] is UNKNOWN else "unknown"
    if row["method"] == "sampled":
        return margin_text(figure, is_chance) + ("%" if is_chance else "")
    return value_text(figure, is_chance)
