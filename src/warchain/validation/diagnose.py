"""Which rules, fault or cap would give a simulator's results."""

from collections.abc import Collection
from typing import Any, Unpack

from warchain import limits
from warchain.errors import LimitError
from warchain.game.chance import draw_seed
from warchain.game.keywords import (
    check_keywords,
    rng_or_seed,
    split_rule_options,
    stated_options,
    with_deck_of,
)
from warchain.game.options import split_flags
from warchain.game.rules import Rules, RulesLike
from warchain.jobs.notices import reported
from warchain.jobs.progress import stages
from warchain.jobs.waiting import working_clock
from warchain.parsing import read_count, read_jobs, read_seconds
from warchain.validation.agreement import plain_reading
from warchain.validation.describing import counting_notes, counting_sentences, flag, subject
from warchain.validation.diagnose_result import Candidate, DiagnoseResult
from warchain.validation.diagnosis.by_cause import Fit
from warchain.validation.diagnosis.by_deals import Finding, by_deals, cap_notes, told_apart_by
from warchain.validation.diagnosis.rivals import Rivals
from warchain.validation.diagnosis.search import Search, Trial
from warchain.validation.disagreement import find_causes
from warchain.validation.evidence.counting import Counting
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.gather import read_share, reader, stated
from warchain.validation.inputs import Files, Inputs
from warchain.validation.judging.checks import check_shuffle, corrected
from warchain.validation.judging.replay import replay_check
from warchain.validation.judging.sample import Sampling
from warchain.validation.judging.significance import games_for_a_verdict
from warchain.validation.validate_result import Cause

_DEPARTURES, _MOST_DEPARTURES = 3, 5
_ENOUGH_DEALS = 40  # wrong rules will not agree on so many deals by chance
_SEARCH_SHARE = 0.85  # of the time limit; the rest is for examples, and for telling fits apart


@reported
def diagnose(
    file: Files | None = None,
    rules: RulesLike = "standard",
    *,
    departures: int | str | None = None,
    time_limit: float | str = limits.SEARCH_SECONDS,
    level: float | str = limits.DEFAULT_LEVEL,
    rng: Any = None,
    seed: Any = None,
    jobs: int | str | None = None,
    **inputs: Unpack[Inputs],
) -> DiagnoseResult:
    """Search for the rules, fault, cap or unit that would give a simulator's results.

    It takes the same evidence as `validate`. A fit is an inference and not a proof: rules that
    were not tried may fit as well.

    Parameters
    ----------
    file : str, path or list of them, optional
        A table or a log of results, or several to read as one, or a claims file (TOML) with the
        figures of several runs. It may be gzipped, and "-" is standard input.
    rules : Rules, str or mapping, default "standard"
        The rules that the simulator is meant to play: a preset, a string of flags or a rules file.
    departures : int or str, optional
        The most ways in which a candidate may differ from `rules`, up to 5. Each is one rule
        option, a fault, a cap or a unit. The default is 3 for figures, and any number for deals.
    time_limit : float or str, default 120
        How long to search: seconds, or such as ``"10min"``. If it is reached, the result has what
        was found, and is `partial`.
    level : float or str, default "1%"
        The significance level at which a candidate is rejected.
    rng : int or numpy.random.Generator, optional
        The seed for sampled games and chosen deals. The default is a fresh one.
    seed : int, optional
        Another name for `rng`.
    jobs : int or str, optional
        How many threads to use. The default is one for each core.
    **inputs
        The simulator, its figures, how it dealt and counted, and how to read its files, as
        `validate` describes them. Also any option of `Rules`, which changes `rules`.

    Returns
    -------
    DiagnoseResult
        The candidates that fit, best first, and how to tell them apart.

    Examples
    --------
    >>> found = diagnose(deck="3x4", games="1M", p1_wins="44.2%", p2_wins="48.9%", departures=1)
    >>> found.candidates[0].flags
    '--fault draw-to-p2'
    """
    check_keywords(diagnose, inputs, Inputs)
    rng = rng_or_seed(rng, seed)
    rule_options, others = split_rule_options(with_deck_of(rules, inputs))
    rules = stated_options(rules, **rule_options)
    alpha = read_share(level, "level")
    most = None if departures is None else read_count(departures, "departures", least=0)
    depth = _DEPARTURES if most is None else most
    if depth > _MOST_DEPARTURES:
        raise LimitError(f"--departures {depth:,} is beyond the limit of {_MOST_DEPARTURES}")
    given, seconds = stated(others), read_seconds(time_limit, "time-limit")

    def timed(share: float) -> Sampling:
        deadline = working_clock() + seconds * share
        return Sampling(seed, limits.SEARCH_ROUNDS, read_jobs(jobs), deadline)

    seed = draw_seed(rng)
    enough = games_for_a_verdict(alpha, read_share(limits.DEFAULT_TOLERANCE, "tolerance"))
    with (
        reader(file, rules, given, timed(_SEARCH_SHARE), enough, in_search=True) as read,
        stages(None) as job,
    ):
        # The time starts now, so that running a program for its games uses none of it.
        sampling, searching = timed(1), timed(_SEARCH_SHARE)
        evidence = plain_reading(read, given)
        job.deadline, job.quicker = sampling.deadline, "a lower --time-limit"
        finding, search = Finding(), Search(evidence, alpha, searching)
        # A program that answers the same deal in two ways has no fixed rules.
        if evidence.games and not evidence.varies:
            finding = by_deals(evidence, most, searching, overtime=sampling)
        candidates = [
            _replayed(fit, evidence, alpha, told_apart_by(finding.fits[0], fit) if at else None)
            for at, fit in enumerate(finding.fits)
        ]
        shown = finding.fits[0] if finding.fits else finding.nearest
        timed_out = finding.timed_out
        if evidence.runs and not (shown and _rules_out_chance(shown)):
            fits = search.fits(depth, only_random=bool(evidence.games))
            timed_out |= search.timed_out
            rivals = Rivals(evidence, alpha, sampling)
            for fit, group, advice in rivals.compared(fits, after_others=bool(candidates)):
                candidates.append(_candidate(fit, evidence, alpha, group, advice))
            timed_out |= rivals.timed_out
            candidates.sort(key=lambda candidate: candidate.departures)
            shown = None if fits and not finding.fits else shown
        causes: tuple[Cause, ...] = ()
        notes = counting_notes(evidence) + cap_notes(finding, evidence)
        if shown:
            causes, _ = find_causes(evidence, shown.replayed, shown.rules, shown.counting, sampling)
        if any(t.check.p_value <= alpha for run in evidence.runs for t in check_shuffle(run)):
            notes.append("The deals do not look fairly shuffled, which no rule would explain.")
        unfinished = finding.unfinished + search.unfinished
        if finding.fits:
            alone = not (finding.rivals or finding.open_options) and len(candidates) == len(
                finding.fits
            )
        else:  # one figure is no test, as some of the many candidates would give it by chance
            alone = len(candidates) == 1 and len(candidates[0].checks) > 1
        nearest = _replayed(shown, evidence, alpha, None) if shown and not candidates else None
        return DiagnoseResult(
            **subject(evidence, inputs),
            seed=sampling.seed,
            partial=timed_out,
            level=alpha,
            candidates=tuple(candidates),
            settled=alone and not timed_out and not unfinished,
            open_options=finding.open_options,
            nearest=nearest,
            causes=causes,
            departures=max([search.depth, *(each.departures for each in candidates)]),
            tried=finding.tried + search.tried,
            unjudged=search.unjudged,
            unfinished=unfinished,
            notes=(*evidence.notes, *notes),
        )


def _rules_out_chance(fit: Fit) -> bool:
    """Whether the deals agree too often for the simulator to have shuffled."""
    deals, differing = fit.replayed.deals.total(), fit.replayed.differing
    # Outcomes alone agree half the time by luck, and more often where one hand is much stronger.
    return deals >= _ENOUGH_DEALS and differing <= deals * (0.5 if fit.replayed.units else 0.05)


def _replayed(fit: Fit, evidence: Evidence, level: float, advice: str | None) -> Candidate:
    tests = [replay_check(fit.replayed)]
    trial = Trial(fit.candidate, fit.rules, [], (), tests, fit=tests[0].check.p_value)
    return _candidate(trial, evidence, level, 1, advice)


def _candidate(
    fit: Trial, evidence: Evidence, level: float, group: int, advice: str | None
) -> Candidate:
    counting = fit.candidate.counting(Counting())
    changed = fit.candidate.options({})
    # The stated flags come too, so that the string serves with or without them.
    named = split_flags(Rules(evidence.rules).flags).keys() | changed.keys()
    values = fit.rules.to_dict().items()

    def as_flags(names: Collection[str]) -> str:
        return " ".join([*(flag(k, v) for k, v in values if k in names), str(counting)]).strip()

    return Candidate(
        flags=as_flags(named),
        changes=as_flags(changed),
        rules_text=" ".join([fit.rules.describe(), *counting_sentences(counting)]),
        departures=len(fit.candidate.changes),
        p_value=min(fit.fit, 1),
        group=group,
        told_apart_by=advice,
        checks=corrected(fit.tests, level),
    )
