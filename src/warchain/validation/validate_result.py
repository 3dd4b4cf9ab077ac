"""The result of checking a simulator."""

from dataclasses import dataclass
from itertools import groupby

from warchain.game.deal import Deal
from warchain.playing.result import PlayResult, TracedRound, verdict
from warchain.result import Result, counted, heading
from warchain.support.quantity import Quantity
from warchain.support.report import Prose, Report, Table

_EXACT = {
    "census": "exact, from a census of all deals",
    "certified": "from the Markov chain, with proved bounds",
    "replay": "each deal played by the rules",
}


@dataclass(frozen=True, kw_only=True)
class Check:
    """One figure against the rules. Rates are shares of 1; `method` says how `expected` is known.

    `adjusted_p_value` allows for the number of checks, and decides `passed`.
    """

    run: str | None = None
    name: str
    claimed: float
    claimed_text: str
    expected: Quantity | None
    expected_text: str
    p_value: float
    adjusted_p_value: float = 1
    passed: bool = True
    method: str
    reference_games: int | None = None


@dataclass(frozen=True, kw_only=True)
class Disagreement:
    """A deal that the simulator plays otherwise. `trace` has the right game's first rounds."""

    deal: Deal
    line: int | None
    claimed: str
    how_found: str
    game: PlayResult
    trace: tuple[TracedRound, ...]


@dataclass(frozen=True, kw_only=True, repr=False)
class ValidateResult(Result):
    """`notes` say how the input was read, and `reasons` why a verdict is inconclusive."""

    verdict: str
    level: float
    tolerance: float
    p_value: float
    games: int
    games_needed: int | None
    checks: tuple[Check, ...]
    disagreement: Disagreement | None
    notes: tuple[str, ...]
    reasons: tuple[str, ...]

    _IN_REPR = ("verdict", "p_value", "games_needed")

    def _report(self) -> Report:
        report: Report = [heading(self.deck, self.rules, self.deal, self.holding)]
        report += [*map(Prose, self.notes), *check_tables(self.checks)]
        if self.seed is not None:
            report[0] = f"{report[0]}\nSeed:  {self.seed}"
        if found := self.disagreement:
            report.append(
                f'{found.how_found}:\n  "{found.deal}"\nThe simulator: {found.claimed}.\n'
                f"The rules:     {verdict(found.game).splitlines()[0]}"
            )
        return [*report, Prose(self._conclusion())]

    def _conclusion(self) -> str:
        if self.verdict == "inconclusive":
            return f"Verdict: inconclusive. Nothing failed, but {'; and '.join(self.reasons)}."
        chances = sum(check.method != "replay" for check in self.checks)
        level = f"at the {100 * self.level:g}% level"
        level += f", corrected for {chances:,} checks" * (chances > 1)
        if self.verdict == "consistent":
            passed = f"No figure differs from the rules {level}" if chances else "No game differs"
            return f"Verdict: consistent. {passed}. That is evidence, not proof."
        failed = sum(not check.passed for check in self.checks)
        how = "" if self.disagreement else f" {level}"
        return (
            f"Verdict: inconsistent. {counted(failed, 'check')} failed{how}. "
            "`warchain diagnose`, with the same input, looks for rules that fit."
        )


def check_tables(checks: tuple[Check, ...]) -> Report:
    report: Report = []
    for run, group in groupby(checks, lambda check: check.run):
        these = list(group)
        sources = dict.fromkeys(_source(check) for check in these if check.method != "exact")
        title = f"Run: {run}\n" * bool(run) + f"Expected: {'; '.join(sources)}"
        rows = [
            [
                c.name,
                c.claimed_text,
                c.expected_text,
                p_text(c.p_value),
                "" if c.passed else "FAILS",
            ]
            for c in these
        ]
        report += [title, Table(["check", "claimed", "expected", "p-value", ""], rows, "<><><")]
    return report


def p_text(p_value: float) -> str:
    return "<1e-9" if 0 < p_value < 1e-9 else f"{p_value:.2g}"


def _source(check: Check) -> str:
    if check.reference_games is None:
        return _EXACT[check.method]
    return f"from {counted(check.reference_games, 'sampled game')}, with 95% intervals"
