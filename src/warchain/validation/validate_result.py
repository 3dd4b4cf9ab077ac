"""The result of checking a simulator."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, islice
from typing import Any

from warchain.engine.playing.result import PlayResult, TracedRound, verdict
from warchain.engine.playing.trace import trace_lines
from warchain.game.deal import Deal
from warchain.reports.digits import known_text, value_text
from warchain.reports.quantity import Quantity
from warchain.reports.report import SUMMARY_LINES, Details, Prose, Report, Table, as_text
from warchain.result import Result, counted, heading
from warchain.validation.evidence.doubts import as_flags, as_keywords

TRACED = 30  # rounds kept in a result, and lines of them printed

_HEADING_LINES = 4  # the least that a summary keeps for saying what was asked
_WORST = 5  # checks that a summary shows, if it has no room for all
_SHAPES = 6  # rows that a summary keeps of a table of lines
_DEAL_WIDTH = 44  # of a deal that fits in a table
_EXACT = {
    "census": "exact, from a census of all deals",
    "one-pass": "exact, from counting all the games of one pass",
    "certified": "from the Markov chain, with proved bounds",
}
_KINDS = {
    "no war": "no war",
    "one war": "single wars",
    "double war": "a double war",
    "one short": "one player short of cards",
    "both short": "both players short of cards",
    "loops and caps": "a loop or a cap",
}


@dataclass(frozen=True, kw_only=True)
class Check:
    """One claimed figure, set against what the rules give.

    Attributes
    ----------
    run : str or None
        The name of the run that the figure is from, if it has one.
    name : str
        Which figure it is, such as "ties" or "mean rounds".
    claimed : float
        The simulator's value. A rate is a share of 1.
    expected : Quantity or None
        The value under the rules, or None if there is no game to take it from.
    claimed_text, expected_text : str
        The two values as the report prints them.
    p_value : float
        The chance of so large a difference from a correct simulator. For a replay it is 1 or 0.
    adjusted_p_value : float
        `p_value` times the number of statistical checks (Bonferroni's correction), at most 1.
    passed : bool
        Whether `adjusted_p_value` is above the level.
    method : str
        How `expected` is known: "census", "one-pass" or "exact" (exactly), "certified" (within
        proved bounds), "sampled" (with a 95% interval) or "replay" (by playing each deal again).
    reference_games : int or None
        How many games were sampled, if the method is "sampled".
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
    """A deal on which the simulator and the rules differ.

    Attributes
    ----------
    deal : Deal
        The two hands.
    line : int or None
        Its line in the results file, or None if the simulator was run.
    claimed : str
        The simulator's outcome and length, in words.
    how_found : str
        Whether it is the first deal that differs, a smallest one, or just the smallest found.
    game : PlayResult
        The game under the rules.
    trace : tuple of TracedRound
        The first 30 rounds of that game.
    """

    deal: Deal
    line: int | None
    claimed: str
    how_found: str
    game: PlayResult
    trace: tuple[TracedRound, ...]


@dataclass(frozen=True, kw_only=True)
class Cause:
    """One kind of game, and how many of the simulator's games of that kind differ from the rules.

    Attributes
    ----------
    cause : str
        "no war", "one war", "double war", "one short", "both short" or "loops and caps". A game of
        several kinds counts under the first that differs on its own, or else under the last.
    deals : int
        How many games were of this kind.
    differ : int
        How many of those differ.
    example : Disagreement or None
        The smallest found that differs.
    """

    cause: str
    deals: int
    differ: int
    example: Disagreement | None


@dataclass(frozen=True, kw_only=True)
class TieRate:
    """The share of games with no winner: draws, loops, and games that were cut off.

    Attributes
    ----------
    run : str or None
        The name of the run that it is from, if it has one.
    claimed : float or None
        The simulator's share, or None if its figures do not give one.
    expected : Quantity or None
        The share under the rules, or None if the simulator's deals were played again instead.
    """

    run: str | None
    claimed: float | None
    expected: Quantity | None


@dataclass(frozen=True, kw_only=True)
class Excuse:
    """Something that was not stated, and under which nothing would differ.

    Attributes
    ----------
    settings : dict
        The flags to add, by name, such as {"cap": 1000}.
    """

    settings: dict[str, Any]


@dataclass(frozen=True, kw_only=True, repr=False)
class ValidateResult(Result):
    """What `validate` concludes about a simulator.

    The attributes that every result has, such as `deck` and `seed`, are listed under `Result`.

    Attributes
    ----------
    verdict : {"consistent", "inconsistent", "inconclusive"}
        It is inconclusive if no check failed, but the evidence is too weak for a pass.
    level, tolerance : float
        The arguments of those names, as shares of 1.
    p_value : float
        The least `adjusted_p_value` of the checks.
    games : int
        How many of the simulator's games were checked.
    games_needed : int or None
        About how many games a verdict would take, if there were too few.
    checks : tuple of Check
        One for each figure that was tested, and one for a replay.
    ties : TieRate or None
        The tie rate of the first run, unless only chosen deals were played.
    excuses : tuple of Excuse
        If it is inconsistent, up to three single changes that would explain that.
    disagreement : Disagreement or None
        A deal that the simulator gets wrong, if one was found.
    causes : tuple of Cause
        Each kind of game apart, if deals were played again.
    notes : tuple of str
        How the input was read.
    reasons : tuple of str
        Why the verdict is inconclusive, if it is.
    """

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
    causes: tuple[Cause, ...] = ()
    ties: TieRate | None = None
    excuses: tuple[Excuse, ...] = ()

    _IN_REPR = ("verdict", "p_value", "games_needed")

    def _report(self) -> Report:
        seed = "" if self.seed is None else f"Seed:  {self.seed}"
        asked = heading(self.question, more=seed)
        verdict = self._conclusion()
        if self.excuses:
            verdict += f" {_explained([as_flags(each.settings) for each in self.excuses])}"
        elif self.verdict == "inconsistent":
            verdict += " `warchain diagnose`, with the same input, looks for rules that fit."
        read = "\n".join(self.notes)
        notes = [Details([Prose(read)], instead=[_abridged(self.notes)])] if read else []
        failed = min(sum(not check.passed for check in self.checks), _WORST)
        checks = Details(check_tables(self.checks), instead=_worst(self.checks, failed))
        examples = [Details([text]) for text in self._examples()]
        trace = Details(_trace(self.causes))
        opening = Prose("\n".join([verdict, *_tie_sentence(self.ties)]))
        parts: Report = [opening, checks, *cause_table(self.causes), *examples, trace, *notes]
        for part in [*examples[:1], checks, *notes, *examples[1:], trace]:
            forms = [part.parts]
            if part is checks:
                forms += [_worst(self.checks, n) for n in range(_WORST, failed, -1)]
            parts = _shown_if_room(parts, part, forms)
        return [*parts, asked]

    def _examples(self) -> list[str]:
        examples, first = cause_examples(self.causes), self.disagreement
        if first and first.line not in (None, *(c.example.line for c in self.causes if c.example)):
            examples.append(_example(first))
        return examples

    def _conclusion(self) -> str:
        if self.verdict == "inconclusive":
            return f"Verdict: inconclusive. Nothing failed, but {'; and '.join(self.reasons)}."
        chances = sum(check.method != "replay" for check in self.checks)
        level = f"at the {100 * self.level:g}% level"
        level += f", corrected for {chances:,} checks" if chances > 1 else ""
        if self.verdict == "consistent":
            passed = f"No figure differs from the rules {level}" if chances else "No game differs"
            if untested := [each for each in self.causes if not each.deals and not chances]:
                passed += f". Games with {kind_names(untested, 'or')} were not tested"
            return f"Verdict: consistent. {passed}. That is evidence, not proof."
        failed = sum(not check.passed for check in self.checks)
        what = f"{counted(failed, 'check')} failed {level}"
        if self.disagreement:
            what = differing_text(self.causes)
        return f"Verdict: inconsistent. {what}."


def failure_text(result: ValidateResult) -> str:
    """The report for a caller in Python, who has keywords and no flags."""
    verdict = result._conclusion()
    if result.excuses:
        verdict += f" {_explained([as_keywords(each.settings) for each in result.excuses])}"
    tables = [*check_tables(result.checks), *cause_table(result.causes)]
    games = [*result._examples(), *_trace(result.causes, in_python=True)]
    rules = Prose(f"The rules: {result.rules.describe()}")
    return as_text([Prose(verdict), *tables, *games, *map(Prose, result.notes), rules])


def _explained(ways: Sequence[str]) -> str:
    return f"Nothing would differ with {', or with '.join(ways)}. Add that only if it is meant."


def _tie_sentence(ties: TieRate | None) -> list[str]:
    if ties is None:
        return []
    parts = [] if ties.claimed is None else [f"{100 * abs(ties.claimed):.4g}% in the simulator"]
    if ties.expected:
        rate, known = value_text(ties.expected, True), known_text(ties.expected, True)
        parts.append(f"{rate} under the rules ({known})")
    return [
        f"Ties (games with no winner){f' in {ties.run}' if ties.run else ''}: {'; '.join(parts)}."
    ]


def _abridged(notes: Sequence[str]) -> Prose:
    """What was read, with only the first rows of a table of lines."""
    lines = "\n".join(notes).split("\n")
    rows = [at for at, line in enumerate(lines) if line.startswith(" ")]
    if len(rows) > _SHAPES + 1:
        lines[rows[_SHAPES] : rows[-1] + 1] = ["  ..."]
    return Prose("\n".join(lines))


def _shown_if_room(report: Report, hidden: Details, forms: Sequence[Sequence[Any]]) -> Report:
    """The report, with the first form of this part that its summary has room for."""
    room = SUMMARY_LINES - _HEADING_LINES - 3  # a blank line, and two that name --details
    for form in forms:
        more = [hidden._replace(instead=form) if part is hidden else part for part in report]
        shown = (part.instead if isinstance(part, Details) else [part] for part in more)
        if len(as_text([*chain(*shown)]).splitlines()) <= room:
            return more
    return report


def differing_text(causes: tuple[Cause, ...]) -> str:
    differ, deals = sum(each.differ for each in causes), sum(each.deals for each in causes)
    return f"{differ:,} of {counted(deals, 'deal')} {'differs' if differ == 1 else 'differ'}"


def cause_table(causes: tuple[Cause, ...]) -> Report:
    """A row for each kind of game that was played."""
    rows = [
        [_KINDS[each.cause], f"{each.deals:,}", f"{each.differ:,}", _short_name(each.example)]
        for each in causes
        if each.deals
    ]
    last = "smallest found" if any(each.example for each in causes) else ""
    return [Table(["games with", "deals", "differ", last], rows, "<>><")] if rows else []


def _short_name(example: Disagreement | None) -> str:
    if example is None:
        return ""
    deal, line = example.deal, "" if example.line is None else f", on line {example.line:,}"
    if len(text := f'"{deal}"{line}') <= _DEAL_WIDTH:
        return text
    return f"a deal of {len(deal.p1 + deal.p2):,} cards{line}"


def cause_examples(causes: tuple[Cause, ...]) -> list[str]:
    return [f"Games with {_KINDS[c.cause]}. {_example(c.example)}" for c in causes if c.example]


def kind_names(causes: Iterable[Cause], joined_by: str) -> str:
    *others, last = (_KINDS[each.cause] for each in causes)
    return f"{', '.join(others)}, {joined_by} {last}" if others else last


def _trace(causes: tuple[Cause, ...], in_python: bool = False) -> list[str]:
    """The first rounds of the right game, for the first kind that differs."""
    game = next((cause.example.game for cause in causes if cause.example), None)
    if game is None:
        return []
    # The trace's first and last parts repeat what the report has said.
    lines = list(islice(trace_lines(game), 1, TRACED + 3))
    if len(lines) > TRACED + 1:
        command = f'warchain play "{game.deal}" --trace {game.rules.flags}'.strip()
        if in_python:
            command = f'warchain.play("{game.deal}", "{game.rules}").trace()'
        lines[TRACED:] = [f"  ...  for the rest, run: {command}"]
    else:
        lines.pop()
    return ["\n".join([f'Under the rules, "{game.deal}" goes like this:', *lines])]


def _example(found: Disagreement) -> str:
    return (
        f'{found.how_found}:\n  "{found.deal}"\nThe simulator: {found.claimed}.\n'
        f"The rules:     {verdict(found.game).splitlines()[0]}"
    )


def check_tables(checks: tuple[Check, ...]) -> Report:
    report: Report = []
    for run, group in groupby((c for c in checks if c.method != "replay"), lambda check: check.run):
        these = list(group)
        sources = dict.fromkeys(_source(check) for check in these if check.method != "exact")
        title = (f"Run: {run}\n" if run else "") + f"Expected: {'; '.join(sources)}" * bool(sources)
        report += [*filter(None, [title.strip()]), _table([_row(check) for check in these])]
    return report


def _worst(checks: tuple[Check, ...], most: int) -> list[str | Table]:
    """The few checks with the least p-values, for a summary."""
    tested = [check for check in checks if check.method != "replay"]
    worst = sorted(tested, key=lambda check: check.p_value)[:most]
    rows = [[f"{c.run}: {c.name}" if c.run else c.name, *_row(c)[1:]] for c in worst]
    rows = [[name if len(name) < 40 else f"...{name[-36:]}", *rest] for name, *rest in rows]
    title = f"worst of {len(tested):,} checks" if len(tested) > most else "check"
    return [_table(rows, title)] if rows else []


def _table(rows: list[list[str]], title: str = "check") -> Table:
    return Table([title, "claimed", "expected", "p-value", ""], rows, "<><><")


def _row(check: Check) -> list[str]:
    mark = "" if check.passed else "FAILS"
    return [check.name, check.claimed_text, check.expected_text, p_text(check.p_value), mark]


def p_text(p_value: float) -> str:
    if not p_value:
        return "impossible"
    return "<1e-9" if p_value < 1e-9 else f"{p_value:.2g}"


def _source(check: Check) -> str:
    if check.reference_games is None:
        return _EXACT[check.method]
    return f"from {counted(check.reference_games, 'sampled game')}, with 95% intervals"
