"""The result of searching for the rules that a simulator really plays."""

from dataclasses import dataclass

from warchain.result import Result, counted, heading
from warchain.support.report import Prose, Report, Table
from warchain.validation.validate_result import Check, check_tables, p_text

_POOR = 5  # a fit is called poor if its p-value is under so many times the level


@dataclass(frozen=True, kw_only=True)
class Candidate:
    """Rules, and a way of counting, that fit the evidence.

    Attributes
    ----------
    flags : str
        The flags that give this candidate, including the rule flags that were stated.
    changes : str
        Only the flags that differ from those stated. It is empty if the stated rules fit.
    departures : int
        In how many ways it differs from what was stated.
    p_value : float
        The p-value of all its checks together. It is 1 if every deal was replayed and agrees.
    group : int
        A number from 1. The evidence cannot tell apart the candidates of one group.
    told_apart_by : str or None
        A figure or a deal that would tell it from the first candidate. It is None for the first.
    checks : tuple of Check
        The evidence set against this candidate.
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
    """The rules that `diagnose` found to fit a simulator.

    The attributes that every result has, such as `deck` and `seed`, are listed under `Result`.

    Attributes
    ----------
    level : float
        The significance level, as a share of 1.
    candidates : tuple of Candidate
        Those that fit, by fewest departures and then by best fit. It is empty if none does.
    departures : int
        The number of departures that the search reached.
    tried : int
        How many candidates were tried.
    unjudged : int
        How many of those had games too long to judge.
    unfinished : int
        How many may yet fit, but were not followed up because the search reached its limits.
    notes : tuple of str
        How the input was read, and hints if nothing fits.
    """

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
        opening: str = heading(self.deck, self.rules, self.deal, self.holding, self.hand_size)
        opening += f"\nSeed:  {self.seed}"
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
        poor = first.departures > 0 and first.p_value < _POOR * self.level
        caution = " It only just fits, and among so many tried that may be luck." if poor else ""
        return [
            *report,
            *check_tables(first.checks),
            Prose(
                f"Best fit: {_name(first)}. That is an inference from the results, not proof of "
                "what the simulator does: rules or bugs that were not tried may fit as well."
                + caution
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
