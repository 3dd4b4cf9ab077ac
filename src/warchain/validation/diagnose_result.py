"""The result of searching for the rules that a simulator really plays."""

from dataclasses import dataclass

from warchain.reports.report import Prose, Report, Table
from warchain.result import Result, counted, heading
from warchain.validation.validate_result import (
    Cause,
    Check,
    cause_examples,
    cause_table,
    check_tables,
    differing_text,
    kind_names,
    p_text,
)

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
    rules_text : str
        Its rules, and any cap or unit, in plain English.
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
    rules_text: str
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
        Those that fit, by fewest changes and then by best fit. It is empty if none does.
    settled : bool
        Whether the evidence singles out the first candidate among those that were searched.
        Only then is it the best fit.
    open_options : tuple of str
        Flags for which another value would also give every deal, though it plays other deals
        differently.
    nearest : Candidate or None
        If there are deals and nothing fits them all, the rules that fit some kinds of game.
    causes : tuple of Cause
        With deals, each kind of game under the first candidate, or else under `nearest`.
    departures : int
        The number of changes that the search reached.
    tried : int
        How many candidates were tried.
    unjudged : int
        How many of those had games too long to judge.
    unfinished : int
        How many may yet fit, but were not followed up because the search reached its limits.
    notes : tuple of str
        How the input was read, and hints.
    """

    level: float
    candidates: tuple[Candidate, ...]
    departures: int
    tried: int
    unjudged: int
    unfinished: int
    notes: tuple[str, ...]
    settled: bool = False
    open_options: tuple[str, ...] = ()
    nearest: Candidate | None = None
    causes: tuple[Cause, ...] = ()

    def __repr__(self) -> str:
        return f"DiagnoseResult(candidates={[each.flags for each in self.candidates]!r})"

    def _report(self) -> Report:
        opening = heading(self.question, more=f"Seed:  {self.seed}")
        report: Report = [Prose(self._conclusion()), opening]
        report += [*map(Prose, self.notes), Prose(self._searched())]
        if self.nearest:
            report.append(Prose(f"The nearest rules: {self.nearest.rules_text}"))
            return [*report, *cause_table(self.causes), *cause_examples(self.causes)]
        if not self.settled:  # a table of passed checks would make one fit look like the answer
            return report + self._fits()
        best = self.candidates[0]
        report += self._fits() if len(self.candidates) > 1 else []
        report += [*check_tables(best.checks), *cause_table(self.causes)]
        return [*report, Prose(f"The rules found: {best.rules_text}")]

    def _fits(self) -> Report:
        rows = [
            [str(number), _name(each), _fit(each), str(each.group)]
            for number, each in enumerate(self.candidates, 1)
        ]
        report: Report = [Table(["", "what fits", "p-value", "group"], rows, "><>>")]
        if len(rows) <= 1:
            return report if rows else []
        title = "The data cannot tell apart those of one group. To tell each from the first:"
        lines = [f"{n:>3}  {c.told_apart_by}" for n, c in enumerate(self.candidates[1:], 2)]
        return [*report, "\n".join([title, *lines])]

    def _conclusion(self) -> str:
        if self.nearest:
            return self._near(self.nearest)
        if not self.candidates:
            return self._nothing()
        return self._best(self.candidates[0]) if self.settled else self._no_best()

    def _best(self, best: Candidate) -> str:
        text = (
            f"Best fit: {_name(best)}. That is an inference from the results, not proof of what "
            "the simulator does: rules or bugs that were not tried may fit as well."
        )
        if best.departures > 0 and best.p_value < _POOR * self.level:
            text += " It only just fits, and among so many tried that may be luck."
        return text

    def _no_best(self) -> str:
        more = "A file of its deals, or --command, tells far more."
        if self.open_options:
            why = f"these deals leave open {', '.join(self.open_options)}"
            advice = "More deals, or flags for what you know of its rules, may settle it."
        elif len(self.candidates) > 1:
            why = "the results fit several rule sets"
            advice = "What would tell them apart follows the list."
            advice += "" if self.causes else f" {more}"
        elif self.partial or self.unfinished:
            why, advice = "the search did not finish", "State what you know of its rules."
        else:
            why = "a single figure can fit by chance"
            advice = f"Give another too, such as --mean-rounds or --p1-wins. {more}"
        if self.candidates[0].departures:
            caution = "The simulator may well play nothing that is listed below."
        else:
            caution = "The rules as stated fit, so these results show nothing wrong."
        return f"No best fit, since {why}. {caution} {advice}"

    def _near(self, nearest: Candidate) -> str:
        right = [each for each in self.causes if each.deals and not each.differ]
        wrong = [each for each in self.causes if each.differ]
        text = (
            f"Nothing {'so far ' if self.partial else ''}fits every game. Nearest: {_name(nearest)}"
        )
        text += f", under which {differing_text(self.causes)}."
        text += f" It fits the games with {kind_names(right, 'and')}." if right else ""
        if wrong:
            text += (
                f" No option that was tried fits the games with {kind_names(wrong, 'or')}. Follow "
                "the first example below through the simulator, to find the rule or bug behind it."
            )
        return text

    def _nothing(self) -> str:
        if self.partial:
            return "No fit was found in the time. State what you know of the simulator's rules."
        return (
            f"Nothing fits at the {100 * self.level:g}% level. The simulator may have a rule or "
            "bug that no flag describes, or differ in more ways: state what you know of its "
            "rules, or raise --departures. A file of its deals, or --command, tells far more."
        )

    def _searched(self) -> str:
        text = f"Tried {counted(self.tried, 'candidate')}"
        if self.causes:
            text += ", one kind of game after another."
        else:
            text += f", with up to {counted(self.departures, 'change')} to these rules."
        if self.unjudged:
            text += f" {self.unjudged:,} had games too long to judge."
        if self.unfinished:
            text += f" {self.unfinished:,} more may fit, but were not followed up."
        if self.partial:
            text += " The search stopped at its time limit; --time-limit gives it longer."
        return text


def _name(candidate: Candidate) -> str:
    return candidate.changes or "the rules as stated"


def _fit(candidate: Candidate) -> str:
    replayed = all(check.method == "replay" for check in candidate.checks)
    return "all deals agree" if replayed else p_text(candidate.p_value)
