"""The result of searching for the rules that a simulator really plays."""

from dataclasses import dataclass

from warchain.result import Result, counted, heading
from warchain.support.report import Prose, Report, Table
from warchain.validation.validate_result import Check, check_tables, p_text

_POOR = 5  # times the level


@dataclass(frozen=True, kw_only=True)
class Candidate:
    """Rules that fit. `flags` gives them whole, and `changes` just their departures.

    The data cannot tell apart candidates of one `group`. `told_apart_by` says what would tell
    this one from the first.
    """

    flags: str
    changes: str
    departures: int
    p_value: float
    group: int
    told_apart_by: str | None
    checks: tuple[Check, ...]


@dataclass(frozen=True, kw_only=True, repr=False)
class DiagnoseResult(Result):
    """Of those `tried`, the `unjudged` had games too long, and the `unfinished` may yet fit."""

    level: float
    candidates: tuple[Candidate, ...]
    departures: int
    tried: int
    unjudged: int
    unfinished: int
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        return f"DiagnoseResult(candidates={[each.flags for each in self.candidates]!r})"

    def _report(self) -> Report:
        opening = f"{heading(self.deck, self.rules, self.deal, self.holding)}\nSeed:  {self.seed}"
        report: Report = [opening, *map(Prose, self.notes), Prose(self._searched())]
        if not self.candidates:
            return [
                *report,
                Prose(
                    f"Nothing fits at the {100 * self.level:g}% level. The simulator may have a "
                    "rule or bug that no flag describes, or depart in more ways: state what you "
                    "know of its rules, or raise --departures. `warchain validate --command` "
                    "finds a small deal that it plays wrongly."
                ),
            ]
        rows = [
            [str(number), _name(each), str(each.departures), _fit(each), str(each.group)]
            for number, each in enumerate(self.candidates, 1)
        ]
        report.append(Table(["", "what fits", "departures", "p-value", "group"], rows, "><>>>"))
        if len(self.candidates) > 1:
            lines = [f"{n:>3}  {c.told_apart_by}" for n, c in enumerate(self.candidates[1:], 2)]
            title = "The data cannot tell apart those of one group. To tell each from the first:"
            report.append("\n".join([title, *lines]))
        first = self.candidates[0]
        poor = " It only just fits, and among so many tried that may be luck."
        return [
            *report,
            *check_tables(first.checks),
            Prose(
                f"Best fit: {_name(first)}. That is an inference from the results, not proof of "
                "what the simulator does: rules or bugs that were not tried may fit as well."
                + poor
                * (first.departures > 0 and first.p_value < _POOR * self.level)
            ),
        ]

    def _searched(self) -> str:
        text = (
            f"Tried {counted(self.tried, 'candidate')}, with up to "
            f"{counted(self.departures, 'departure')} from these rules."
        )
        if self.unjudged:
            text += f" {self.unjudged:,} had games too long to judge."
        if self.unfinished:
            text += f" {self.unfinished:,} more may fit, but were not followed up."
        return text


def _name(candidate: Candidate) -> str:
    return candidate.changes or "the rules as stated"


def _fit(candidate: Candidate) -> str:
    replayed = all(check.method == "replay" for check in candidate.checks)
    return "all deals agree" if replayed else p_text(candidate.p_value)
