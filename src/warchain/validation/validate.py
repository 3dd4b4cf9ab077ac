"""Whether a simulator's results are what the rules give."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Unpack

from warchain import limits
from warchain.errors import InputError, Interrupted, LimitError
from warchain.game.chance import draw_seed
from warchain.game.keywords import (
    check_keywords,
    rng_or_seed,
    split_rule_options,
    stated_options,
    with_deck_of,
)
from warchain.game.rules import Rules, RulesLike
from warchain.jobs.notices import reported
from warchain.parsing import read_count, read_jobs
from warchain.validation.agreement import Agreement
from warchain.validation.describing import counting_notes, subject, unit_notes
from warchain.validation.disagreement import find_causes
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.evidence.runs import Run
from warchain.validation.excuses import excuses
from warchain.validation.gather import read_share, reader, stated
from warchain.validation.inputs import Files, Inputs
from warchain.validation.judging.checks import (
    Tested,
    check_run,
    check_shuffle,
    corrected,
    overall_p_value,
    tie_rate,
)
from warchain.validation.judging.choosing import Samples, references
from warchain.validation.judging.replay import replay, replay_check
from warchain.validation.judging.sample import Sampling
from warchain.validation.judging.significance import games_for_a_verdict, games_to_show, round_up
from warchain.validation.validate_result import Cause, ValidateResult


@reported
def validate(
    file: Files | None = None,
    rules: RulesLike = "standard",
    *,
    level: float | str = limits.DEFAULT_LEVEL,
    tolerance: float | str = limits.DEFAULT_TOLERANCE,
    reference_games: int | str | None = None,
    max_rounds: int | str = limits.DEFAULT_MAX_ROUNDS,
    rng: Any = None,
    seed: Any = None,
    jobs: int | str | None = None,
    **inputs: Unpack[Inputs],
) -> ValidateResult:
    """Check a simulator against the rules that it is meant to play.

    Give a `file`, a program (as `run` or `command`), or typed figures such as `games` and `ties`.
    Figures get statistical tests, and deals played under fixed rules are played again.

    Parameters
    ----------
    file : str, path or list of them, optional
        A table or a log of results, or several to read as one, or a claims file (TOML) with the
        figures of several runs. It may be gzipped, and "-" is standard input.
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
    seed : int, optional
        Another name for `rng`.
    jobs : int or str, optional
        How many threads to use. The default is one for each core.
    command : str, sequence of str or callable, optional
        The simulator itself. A program reads one deal a line, and prints its outcome and then
        optionally its rounds. A function gets the two hands as lists, and returns the same.
    run : str or sequence of str, optional
        A program that deals for itself and prints sentences such as "Player 1 wins after 212
        rounds". It is run, unchanged, until it has played `games` games, or enough for a verdict.
    deck : Deck, str or sequence of int, optional
        The deck that the simulator played, such as "3x4". The default is "13x4". A `command`
        gets only whole deals of this deck if it is given, and otherwise deals of many sizes.
    deal : Deal or str, optional
        The deal that every game started from, if they all started from one.
    games : int or str, optional
        How many games the figures come from, such as "1M". Typed figures need it, unless they
        count every outcome. With `run`, how many to have it play. With a `command` under random
        rules, how many random deals of each deck to give it.
    p1_wins, p2_wins, draws, loops, ties, undecided : int or str, optional
        How many games had that outcome, as a count or a percentage such as "46.8%". A tie is a
        draw or a loop, and an undecided game is one cut off at `cap`.
    mean_rounds, mean_comparisons, mean_flips : float or str, optional
        The mean length of the games that ended. "441" stands for 440.5 to 441.5.
    longest : int or str, optional
        The length of the longest game, in the unit of the first mean given, or else in rounds.
    shortest : int or str, optional
        The length of the shortest game, in the same unit as `longest`.
    median_rounds : float or str, optional
        The median length of the games that ended.
    quantile : mapping, optional
        The length that a share of the games that ended did not exceed, such as {"90%": 812}, in
        the same unit as `longest`.
    mean_wars : float or str, optional
        The mean number of wars in the games that ended. A double war may count as one or two.
    stronger_hand_wins : int or str, optional
        How many games were won by the hand that was dealt the higher sum of ranks.
    p1_by_top_cards : mapping, optional
        P1's win rate when dealt so many cards of the top rank, such as {3: "78%"}.
    p1_by_cards : mapping, optional
        The same for any rank, such as {"K:3": "55%"} for three kings. This figure, like each of
        those above it, may be a range such as "54-56%".
    cap : int or str, optional
        The number of rounds after which the simulator gives up on a game.
    capped_as : str, optional
        What it counts such a game as: "loop" (the default, unless a file has another word for
        games with no winner), "tie", "draw", "p1", "p2", "undecided", "leader" (a win for
        whoever holds more cards) or "dropped" (not counted at all).
    capped_in_mean : bool, default False
        Whether such a game counts as `cap` rounds in `mean_rounds`.
    unit : str, optional
        The unit that the lengths are really in, whatever they are called: "rounds", "comparisons",
        "flips", "rounds+1", "completed" (rounds, less one that ends in mid-war) or "completed+1".
    cap_unit : {"rounds", "comparisons", "flips"}, default "rounds"
        The unit of `cap`.
    columns : mapping, optional
        The role of a table's columns or a log's figures, by name, such as {"who": "outcome"}.
    labels : mapping, optional
        The outcome for each of the simulator's own words, such as {"Alice": "p1"}. In a log, or
        with `run`, a key may be a piece of a line, and a value also "game", "rounds" or "ignore".
    decimal : {"point", "comma"}, optional
        A file's decimal mark, needed only if a number such as 1.234 could be read either way.
    sheet : str, optional
        The sheet of a workbook to read, needed only if several hold results.
    chosen_deals : bool, default False
        Whether a file's deals were chosen and not shuffled. They are then only replayed.
    timeout : float or str, default 20
        The seconds that a program may go without answering, or ending a game.
        A function has no limit.
    **inputs
        Those above from `command` on. Also how the simulator dealt, such as ``holding="A A"``, as
        `Question` describes it, and any option of `Rules`, which changes `rules`.

    Returns
    -------
    ValidateResult
        The verdict, each check, and a deal that the simulator gets wrong if one was found.

    Raises
    ------
    InputError
        If the input could be read in ways that give different verdicts. The message asks which.
    Interrupted
        If Ctrl-C stopped a program under `run`. Its `partial` judges the games that there were.

    Examples
    --------
    >>> validate(deck="3x4", games="100k", ties="9.6%").verdict
    'consistent'
    >>> validate(deck="3x4", games="100k", ties="10.6%").verdict
    'inconsistent'
    """
    check_keywords(validate, inputs, Inputs)
    rng = rng_or_seed(rng, seed)
    rule_options, others = split_rule_options(with_deck_of(rules, inputs))
    rules = stated_options(rules, **rule_options)
    alpha, margin = read_share(level, "level"), read_share(tolerance, "tolerance")
    sampling = Sampling(draw_seed(rng), read_count(max_rounds, "max-rounds"), read_jobs(jobs))
    size = None if reference_games is None else read_count(reference_games, "reference-games")
    if size and size > limits.FORCED_REFERENCE_GAMES:
        raise LimitError(f"a reference has at most {limits.FORCED_REFERENCE_GAMES:,} games")
    given, judge = stated(others), _Judge(inputs, alpha, margin, sampling, size)
    with reader(file, rules, given, sampling, games_for_a_verdict(alpha, margin)) as read:
        result, evidence = Agreement(read, judge.verdict).verdict(given)
        if result.verdict == "inconsistent" and not result.partial:
            result = replace(result, excuses=excuses(evidence, alpha, sampling))
    if result.partial:
        raise Interrupted(result)
    return result


class _Judge:
    """Judges one reading of the input after another."""

    def __init__(
        self, inputs: Inputs, level: float, tolerance: float, sampling: Sampling, size: int | None
    ) -> None:
        self._inputs, self._level, self._tolerance = inputs, level, tolerance
        self._sampling, self._size, self._samples = sampling, size, Samples()

    def verdict(self, evidence: Evidence) -> ValidateResult:
        rules, runs, sampling = Rules(evidence.rules), evidence.runs, self._sampling
        tests: list[Tested] = []
        causes: tuple[Cause, ...] = ()
        notes, found, ties = [*evidence.notes], None, None
        games = sum(run.games for run in runs if not run.pooled)
        if evidence.games and not (evidence.same_games and rules.random):
            replayed = replay(evidence.games, rules, evidence.counting, sampling)
            tests.append(replay_check(replayed))
            causes, found = find_causes(evidence, replayed, rules, evidence.counting, sampling)
            if not evidence.counting.unit and (
                other := unit_notes(replayed.units, evidence.games.units)
            ):
                notes += other
                counting = replace(evidence.counting, unit=replayed.units[0])
                runs = [replace(run, counting=counting) if run.lengths else run for run in runs]
            games += 0 if evidence.same_games and runs else evidence.games.count
            if evidence.same_games:  # a replay tests all but the wars
                ties = tie_rate(runs[0], None) if runs else None
                runs = [replace(r, rates=(), lengths=(), pooled=True) for r in runs if r.wars]
        elif not runs:
            raise InputError(
                "chosen deals can be replayed only under fixed rules; under random ones, "
                "use --command, or say how they were dealt with --deal, --holding or --hand-size"
            )
        judged = []
        for run, reference in references(runs, evidence.rules, sampling, self._size, self._samples):
            own = check_run(run, run.counting, reference, self._level)
            judged.append((run, reference.games, own))
            tests += own
            ties = ties or (None if run.pooled else tie_rate(run, reference))
        tests += (test for run in evidence.runs for test in check_shuffle(run))
        checks = corrected(tests, self._level)
        needed, reasons = _shortfalls(judged, tests, self._level, self._tolerance)
        failed = not all(check.passed for check in checks)
        seeded = self._inputs.get("command") or any(check.reference_games for check in checks)
        notes += counting_notes(evidence)
        if any(check.name.startswith("shuffle") and not check.passed for check in checks):
            notes.append(
                "Some cards are dealt to some places too often for a fair shuffle. If the deals "
                "were not meant to be random, add --chosen-deals."
            )
        return ValidateResult(
            **subject(evidence, self._inputs),
            seed=sampling.seed if seeded else None,
            partial=evidence.interrupted,
            verdict="inconsistent" if failed else "inconclusive" if reasons else "consistent",
            level=self._level,
            tolerance=self._tolerance,
            p_value=overall_p_value(tests),
            games=games,
            games_needed=None if failed else needed,
            checks=checks,
            ties=ties,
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
        elif all(test.slack >= tolerance for test in own):
            reasons.append(f"the figures{where} are too rough, or too blurred by the cap, {goal}")
    return needed, list(dict.fromkeys(reasons))[:2]
