"""The result of comparing rule sets and decks."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from warchain.game.question import Question
from warchain.game.rules import Rules
from warchain.odds.result import ExactResult
from warchain.odds.table import Answer, Columns, csv_row, how_known, odds_row
from warchain.reports import markup
from warchain.reports.report import Details, Prose, Report, Table, as_html, as_summary, as_text
from warchain.reports.spreadsheet import csv_line
from warchain.result import (
    SCHEMA,
    cap_text,
    counted,
    fields_text,
    p1_holds,
    plain_fields,
    rules_lines,
    time_text,
)
from warchain.tables import Row
from warchain.version import __version__

_ROWS_IN_REPR = 2
_BEST_CHANGES = 3
NOTABLE_SHARE = 0.01  # of games that do not end


@dataclass(frozen=True, kw_only=True, repr=False)
class CompareResult:
    """The rows that `compare` finds. Iterating over it gives its `results`.

    `print` shows the table, and `to_dict`, `csv`, `markdown` and `latex` give its other forms.

    Attributes
    ----------
    results : tuple of (ExactResult, SimulateResult or PlayersResult)
        One for each pair: the first rule set on every deck, then the second, and so on. With
        `changes`, they are sorted by mean length instead.
    labels : tuple of str
        For each of the results, its rule set as it was typed, with any change as a flag.
    changes : tuple of (str or None), or None
        If changes were asked for, each result's in words, or None for one that has no change.
    seed : int or None
        The seed of every sample, or None if there is none. Pass it as `rng` to repeat the table.
    partial : bool
        Whether the job was stopped early, so that later pairs are missing.
    """

    results: tuple[Answer, ...]
    labels: tuple[str, ...]
    changes: tuple[str | None, ...] | None = None
    seed: int | None
    partial: bool = False

    def __iter__(self) -> Iterator[Answer]:
        return iter(self.results)

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints, made of the types that `json.dumps` takes."""
        return {"schema": SCHEMA, "version": __version__} | plain_fields(self)

    def csv(self) -> str:
        """Every figure in full as CSV, with the columns of a sweep among them."""
        names = self._columns().csv_names(compared=True)
        return "\n".join([csv_line(names), *(csv_row(row, names) for row in self._rows())])

    def markdown(self) -> str:
        """The table and its notes as Markdown."""
        return markup.markdown(self._table(), notes(self))

    def latex(self) -> str:
        """The table and its notes as LaTeX, to go in a document. It needs no package."""
        return markup.latex(self._table(), notes(self))

    def __str__(self) -> str:
        return as_summary(self._report())

    def details(self) -> str:
        """The whole report, as `--details` prints it, with each rule set in full."""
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
        """The table and its notes. Then each rule set in words."""
        changes = self.changes or (None,) * len(self.results)
        rule_sets: dict[tuple[Rules, int], str] = {}
        changed = []
        for label, result, change in zip(self.labels, self.results, changes, strict=True):
            if change is None:
                rule_sets.setdefault((result.rules, result.question.players), label)
            else:
                changed.append(f"{label} on {result.deck}: {change}")
        report: Report = [*_shortest(self), self._table(), Prose(notes(self))]
        for (rules, players), label in rule_sets.items():
            in_full = (
                f"{label}\n{rules_lines(rules, in_full=True, players=players)}\nFlags: {rules}"
            )
            report.append(Details([in_full], instead=[f"{label}\n{rules_lines(rules)}"]))
        return [*report, Details([Prose("\n".join(changed))])] if changed else report

    def _columns(self) -> Columns:
        questions = (result.question for result in self.results)
        return Columns(max(questions, key=lambda each: each.players, default=Question()))

    def _rows(self) -> list[Row]:
        return list(map(odds_row, self.results, self.labels))

    def _table(self) -> Table:
        columns = self._columns()
        titles = columns.titles().values()
        lines = [
            [row["rules"], row["deck"], *columns.text_cells(row), how_known(row)]
            for row in self._rows()
        ]
        return Table(["rules", "deck", *titles, "how known"], lines, f"<>{'>' * len(titles)}<")


def _shortest(compared: CompareResult) -> Report:
    """In words, the changes that shorten a game most, if they are all to the same game."""
    rows = list(zip(compared.labels, compared.changes or (), compared.results, strict=False))
    unchanged = [result for _, change, result in rows if change is None]
    if len(unchanged) != 1:
        return []
    (usual,), best = unchanged, dict[str, str]()
    for label, change, result in takewhile(lambda row: row[2] is not usual, rows):
        # Nobody would choose to play by a simulator's bug, or by a rule that stops games ending.
        is_bug = result.rules.fault not in ("none", usual.rules.fault)
        ends_as_often = share_not_ended(result) <= share_not_ended(usual) + NOTABLE_SHARE
        if not is_bug and ends_as_often and _is_clearly_shorter(result, usual):
            name = label if result.deck == usual.deck else f"{label} --deck {result.deck}"
            best.setdefault(label, f"{name}: {_length_text(result)}. {change}")  # so just one deck
    lines = [f"With no change: {_length_text(usual)}."]
    lines += ["These changes shorten the game most."] * bool(best)
    lines += [f"{place}. {text}" for place, text in enumerate(best.values(), 1)][:_BEST_CHANGES]
    lines.append(f"These means are of the games that end{which_ended(compared)}.")
    return [Prose("\n".join(lines))]


def _is_clearly_shorter(result: Answer, usual: Answer) -> bool:
    """Whether its mean is lower by more than the luck of the two samples could explain."""
    mean, usual_mean = result.mean_rounds, usual.mean_rounds
    if mean is None or usual_mean is None:
        return mean is not None
    return mean.high is not None and usual_mean.low is not None and mean.high < usual_mean.low


def which_ended(compared: CompareResult) -> str:
    """What follows "games that end" to say which games the means are over."""
    return max((each.which_ended for each in compared), key=len, default="")


def share_not_ended(result: Answer) -> float:
    """The share of games that a mean length leaves out, as they loop or are undecided."""
    row = odds_row(result)
    return sum(float(row[name] or 0) for name in ("loop", "undecided_rate"))


def _length_text(result: Answer) -> str:
    """The mean length, and the share of games that it leaves out."""
    mean, pace = result.mean_rounds, result.seconds_a_round
    if mean is None:
        return "no game ended"
    length = time_text(mean.value, pace) if pace else f"{mean.value:,.0f} rounds"
    left_out = share_not_ended(result)
    share = f"{left_out:.0%}" if left_out >= NOTABLE_SHARE else "under 1%"
    rest = f", but {share} of games did not end" + " before the cap" * (result.cap is not None)
    return f"about {length} on average" + rest * (left_out > 0)


def notes(compared: CompareResult) -> str:
    """What a reader needs beside the table or the picture."""
    sentences = ["PARTIAL: interrupted."] if compared.partial else []
    for first in compared.results[:1]:
        held = p1_holds(first.question)
        if held and all(p1_holds(each.question) == held for each in compared):
            sentences.append(f"P1 holds {held}.")
        if first.cap is not None:
            sentences.append(f"A {cap_text(first.question)}.")
        if first.capped_as == "undecided":
            sentences.append("Wins and draws are of all games, within those rounds.")
        if first.seconds_a_round is not None and first.cap is None:
            sentences.append(f"A round takes {first.seconds_a_round:g} s.")
    means = "Mean rounds"
    if any(each.seconds_a_round for each in compared):
        means += " and minutes, and medians,"
    sentences.append(f"{means} are of the games that end{which_ended(compared)}.")
    if compared.changes is not None:
        sentences.append("Rows are sorted by that mean, and changes with no effect are left out.")
    if compared.seed is not None:
        sentences.append(f"Each sample has seed {compared.seed}, and each ± covers a 95% interval.")
    if any(not isinstance(each, ExactResult) and each.unfinished for each in compared):
        sentences.append("The ± of rates allow for undecided games.")
    return " ".join(sentences)
