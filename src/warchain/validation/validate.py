"""Whether a simulator's results are what the rules give."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Unpack

from warchain import limits
from warchain.errors import InputError, LimitError
from warchain.game.chance import draw_seed
from warchain.game.rules import Rules, RulesLike
from warchain.support.parsing import read_count, read_jobs
from warchain.validation.describing import counting_notes, run_title, subject
from warchain.validation.evidence.counting import LOOP, UNDECIDED
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.evidence.runs import Run
from warchain.validation.gather import File, Inputs, gathered, read_share
from warchain.validation.judging.checks import (
    Tested,
    check_run,
    check_shuffle,
    corrected,
    overall_p_value,
)
from warchain.validation.judging.choosing import references
from warchain.validation.judging.replay import disagreement, replay, replay_check
from warchain.validation.judging.sample import Sampling
from warchain.validation.judging.significance import games_to_show, round_up
from warchain.validation.programs.shrink import shrink, smallest_wrong
from warchain.validation.validate_result import Check, Disagreement, ValidateResult

_LEAST_CAP = 100  # rounds; nobody gives up sooner


def validate(
    file: File | None = None,
    rules: RulesLike = "standard",
    *,
    level: float | str = limits.DEFAULT_LEVEL,
    tolerance: float | str = limits.DEFAULT_TOLERANCE,
    reference_games: int | str | None = None,
    max_rounds: int | str = limits.DEFAULT_MAX_ROUNDS,
    rng: Any = None,
    jobs: int | str | None = None,
    **inputs: Unpack[Inputs],
) -> ValidateResult:
    """Check a simulator against the rules that it is meant to play.

    Give typed figures, a results or claims `file`, or a `command`: a program or a function.
    A correct simulator is called inconsistent with a chance of at most `level`. The verdict is
    inconclusive unless there are games enough to show a rate that is off by `tolerance`.

    >>> validate(deck="3x4", games="100k", ties="9.6%").verdict
    'consistent'
    >>> validate(deck="3x4", games="100k", ties="10.6%").verdict
    'inconsistent'
    """
    alarm, margin = read_share(level, "level"), read_share(tolerance, "tolerance")
    how = Sampling(draw_seed(rng), read_count(max_rounds, "max-rounds"), read_jobs(jobs))
    size = None if reference_games is None else read_count(reference_games, "reference-games")
    if size and size > limits.FORCED_REFERENCE_GAMES:
        raise LimitError(f"a reference has at most {limits.FORCED_REFERENCE_GAMES:,} games")
    with gathered(file, rules, inputs, how.seed, in_search=False) as evidence:
        stated, runs = Rules(evidence.rules), evidence.runs
        tests: list[Tested] = []
        found, games = None, sum(run.games for run in runs if not run.pooled)
        if evidence.games and not (evidence.same_games and stated.random):
            test, found = _replay(evidence, stated, how)
            tests.append(test)
            games += evidence.games.count * (not evidence.same_games or not runs)
            runs = [] if evidence.same_games else runs
        elif not runs:
            raise InputError(
                "chosen deals can be replayed only under fixed rules; under random ones, "
                "use --command, or say how they were dealt with --deal or --holding"
            )
        judged = []
        for run, reference in references(runs, evidence.rules, how, size):
            named = replace(run, name=run_title(run, evidence))
            judged.append(
                (named, reference.games, check_run(named, run.counting, reference, alarm))
            )
            tests += judged[-1][2]
        tests += (test for run in evidence.runs for test in check_shuffle(run))
        checks = corrected(tests, alarm)
        needed, reasons = _shortfalls(judged, tests, alarm, margin)
        failed = not all(check.passed for check in checks)
        seeded = inputs.get("command") or any(check.reference_games for check in checks)
        return ValidateResult(
            **subject(evidence, inputs),
            seed=how.seed if seeded else None,
            verdict="inconsistent" if failed else "inconclusive" if reasons else "consistent",
            level=alarm,
            tolerance=margin,
            p_value=overall_p_value(tests),
            games=games,
            games_needed=None if failed else needed,
            checks=checks,
            disagreement=found,
            notes=(*evidence.notes, *counting_notes(evidence), *_hints(checks)),
            reasons=() if failed else tuple(reasons),
        )


def _replay(evidence: Evidence, rules: Rules, how: Sampling) -> tuple[Tested, Disagreement | None]:
    games, counting = evidence.games, evidence.counting
    assert games is not None
    found = replay(games, rules, counting, how.max_rounds, how.jobs)
    test = replay_check(found, games.count)
    if found.first is None:
        return test, None
    row, line = found.first, int(found.first.lines[0])
    how_found = f"The first deal that differs is on line {line:,}"
    if not evidence.same_games:
        wrong, least = smallest_wrong(games, rules, counting) or (games, row), False
        if evidence.ask:
            wrong, least = shrink(wrong, evidence.ask, rules, counting)
        games, row = wrong
        how_found = "A smallest deal that differs" if least else "The smallest found that differs"
    units = found.units[: len(games.units)] if found.units else ("rounds",) * len(games.units)
    where = line if evidence.same_games else None
    shown = disagreement(games, row, units, rules, how.max_rounds, how_found, where)
    if evidence.same_games and found.shortest and found.shortest.lines[0] != line:
        evidence.notes.append(
            f"The shortest game that differs is on line {found.shortest.lines[0]:,}, with "
            f"{units[0]} {found.shortest.lengths[0, 0]:,}. --command finds a smallest deal."
        )
    gave_up = games.meanings[row.labels[0]] & (LOOP | UNDECIDED)
    if gave_up and (shown.game.rounds or 0) > _LEAST_CAP and not counting.cap:
        evidence.notes.append(
            "The game below ends, but late. If the simulator gives up after N rounds, add --cap N."
        )
    return test, shown


def _shortfalls(
    judged: Sequence[tuple[Run, int | None, list[Tested]]],
    tests: Sequence[Tested],
    level: float,
    tolerance: float,
) -> tuple[int | None, list[str]]:
    """The games that a run needs, if one has too few, and why nothing can be concluded."""
    reasons = [test.doubt for test in tests if test.doubt]
    enough = games_to_show(tolerance, 1 / 4, level / max(len(tests), 1))
    goal, needed = f"to show a rate that is off by {100 * tolerance:g} points", None
    for run, size, own in (each for each in judged if not each[0].pooled):
        where = f" in {run.name}" * bool(run.name)
        if size and size < 2 * enough and run.games > enough:
            reasons.append(f"a reference sample of {size:,} is too small; raise --reference-games")
        elif run.games < (least := enough / (1 - enough / max(size or 1e30, 4 * enough))):
            needed = round_up(least)
            reasons.insert(0, f"it takes about {needed:,} games {goal}, not {run.games:,}{where}")
        elif all(test.slack > tolerance for test in own):
            reasons.append(f"the figures{where} are too rough, or too blurred by the cap, {goal}")
    return needed, list(dict.fromkeys(reasons))[:3]


def _hints(checks: Sequence[Check]) -> list[str]:
    if any(check.name.startswith("shuffle") and not check.passed for check in checks):
        return [
            "Some cards are dealt to some places too often for a fair shuffle. If the deals were "
            "not meant to be random, add --chosen-deals."
        ]
    return []
