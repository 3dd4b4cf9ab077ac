"""Whether a simulator's results are what the rules give."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Unpack

from warchain import limits
from warchain.errors import InputError, LimitError
from warchain.game.chance import draw_seed
from warchain.game.keywords import keywords
from warchain.game.rules import Rules, RulesLike
from warchain.support.parsing import read_count, read_jobs
from warchain.validation.describing import counting_notes, subject, unit_notes
from warchain.validation.disagreement import find_causes
from warchain.validation.evidence.runs import Run
from warchain.validation.gather import gathered, read_share
from warchain.validation.inputs import File, Inputs, documents_inputs
from warchain.validation.judging.checks import (
    Tested,
    check_run,
    check_shuffle,
    corrected,
    overall_p_value,
)
from warchain.validation.judging.choosing import references
from warchain.validation.judging.replay import replay, replay_check
from warchain.validation.judging.sample import Sampling
from warchain.validation.judging.significance import games_to_show, round_up
from warchain.validation.validate_result import Cause, ValidateResult


@keywords
@documents_inputs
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

    Give a `file`, a program (as `run` or `command`), or typed figures such as `games` and `ties`.
    Figures get statistical tests, and deals played under fixed rules are played again.

    Parameters
    ----------
    file : str or path, optional
        A results file (CSV, TSV, JSON, JSON Lines, Markdown or a workbook), or a claims file (TOML)
        with the figures of several runs. It may be gzipped, and "-" is standard input.
    rules : Rules, str or mapping, default "standard"
        The rules that the simulator is meant to play: a preset, a string of flags or a rules file.
    level : float or str, default "1%"
        The significance level: the greatest chance that a correct simulator is called inconsistent.
    tolerance : float or str, default "5%"
        A pass needs games enough to show, nine times in ten, a rate that is off by this much.
    reference_games : int or str, optional
        How many games to sample where exact odds would be slow. The default is four times the games
        claimed, within limits.
    max_rounds : int or str, default 10,000,000
        The rounds after which warchain leaves one of its own games undecided.
    rng : int or numpy.random.Generator, optional
        The seed for sampled games and chosen deals. The default is a fresh one.
    jobs : int or str, optional
        How many threads to use. The default is one for each core.
    <command>
    <inputs>

    Returns
    -------
    ValidateResult
        The verdict, each check, and a deal that the simulator gets wrong if one was found.

    Examples
    --------
    >>> validate(deck="3x4", games="100k", ties="9.6%").verdict
    'consistent'
    >>> validate(deck="3x4", games="100k", ties="10.6%").verdict
    'inconsistent'
    """
    alpha, margin = read_share(level, "level"), read_share(tolerance, "tolerance")
    sampling = Sampling(draw_seed(rng), read_count(max_rounds, "max-rounds"), read_jobs(jobs))
    size = None if reference_games is None else read_count(reference_games, "reference-games")
    if size and size > limits.FORCED_REFERENCE_GAMES:
        raise LimitError(f"a reference has at most {limits.FORCED_REFERENCE_GAMES:,} games")
    with gathered(file, rules, inputs, sampling.seed, in_search=False) as evidence:
        stated, runs = Rules(evidence.rules), evidence.runs
        tests: list[Tested] = []
        causes: tuple[Cause, ...] = ()
        found, games = None, sum(run.games for run in runs if not run.pooled)
        if evidence.games and not (evidence.same_games and stated.random):
            replayed = replay(evidence.games, stated, evidence.counting, sampling)
            tests.append(replay_check(replayed))
            causes, found = find_causes(evidence, replayed, stated, evidence.counting, sampling)
            if not evidence.counting.unit and (
                other := unit_notes(replayed.units, evidence.games.units)
            ):
                evidence.notes += other
                counting = replace(evidence.counting, unit=replayed.units[0])
                runs = [replace(run, counting=counting) if run.lengths else run for run in runs]
            games += 0 if evidence.same_games and runs else evidence.games.count
            runs = [] if evidence.same_games else runs
        elif not runs:
            raise InputError(
                "chosen deals can be replayed only under fixed rules; under random ones, "
                "use --command, or say how they were dealt with --deal, --holding or --hand-size"
            )
        judged = []
        for run, reference in references(runs, evidence.rules, sampling, size):
            own = check_run(run, run.counting, reference, alpha)
            judged.append((run, reference.games, own))
            tests += own
        tests += (test for run in evidence.runs for test in check_shuffle(run))
        checks = corrected(tests, alpha)
        needed, reasons = _shortfalls(judged, tests, alpha, margin)
        failed = not all(check.passed for check in checks)
        seeded = inputs.get("command") or any(check.reference_games for check in checks)
        notes = [*evidence.notes, *counting_notes(evidence)]
        if any(check.name.startswith("shuffle") and not check.passed for check in checks):
            notes.append(
                "Some cards are dealt to some places too often for a fair shuffle. If the deals "
                "were not meant to be random, add --chosen-deals."
            )
        return ValidateResult(
            **subject(evidence, inputs),
            seed=sampling.seed if seeded else None,
            verdict="inconsistent" if failed else "inconclusive" if reasons else "consistent",
            level=alpha,
            tolerance=margin,
            p_value=overall_p_value(tests),
            games=games,
            games_needed=None if failed else needed,
            checks=checks,
            disagreement=found,
            causes=causes,
            notes=tuple(notes),
            reasons=() if failed else tuple(reasons),
        )


def _shortfalls(
    judged: Sequence[tuple[Run, int | None, list[Tested]]],
    tests: Sequence[Tested],
    level: float,
    tolerance: float,
) -> tuple[int | None, list[str]]:
    """The games needed, if a run has too few, and any reasons that a pass would be inconclusive.

    `judged` has each run, the size of its reference sample (None if exact) and its tests.
    """
    reasons = [test.doubt for test in tests if test.doubt]
    enough = games_to_show(tolerance, 1 / 4, level / max(len(tests), 1))
    goal, needed = f"to show a rate that is off by {100 * tolerance:g} points", None
    for run, size, own in (each for each in judged if not each[0].pooled):
        where = f" in {run.name}" if run.name else ""
        if size and size < 2 * enough and run.games > enough:
            reasons.append(f"a reference sample of {size:,} is too small; raise --reference-games")
        # Error in the reference adds to the run's own: 1/least + 1/size = 1/enough.
        elif run.games < (least := enough / (1 - enough / max(size or 1e30, 4 * enough))):
            needed = round_up(least)
            reasons.insert(0, f"it takes about {needed:,} games {goal}, not {run.games:,}{where}")
        elif all(test.slack > tolerance for test in own):
            reasons.append(f"the figures{where} are too rough, or too blurred by the cap, {goal}")
    return needed, list(dict.fromkeys(reasons))[:3]
