"""Which rules, fault or cap would give a simulator's results."""

from dataclasses import replace
from typing import Any, Unpack

from warchain import limits
from warchain.errors import LimitError
from warchain.game.chance import draw_seed
from warchain.game.options import split_flags
from warchain.game.rules import Rules, RulesLike
from warchain.support.parsing import read_count, read_jobs
from warchain.validation.describing import counting_notes, flag, run_title, subject
from warchain.validation.diagnose_result import Candidate, DiagnoseResult
from warchain.validation.diagnosis.nearest import nearest
from warchain.validation.diagnosis.rivals import Rivals
from warchain.validation.diagnosis.search import Search, Trial
from warchain.validation.evidence.counting import Counting
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.gather import File, Inputs, gathered, read_share
from warchain.validation.judging.checks import check_shuffle, corrected
from warchain.validation.judging.sample import Sampling

_DEPARTURES, _MOST_DEPARTURES = 3, 5
_CONVINCING = 40  # deals that no wrong rule set replays by luck


def diagnose(
    file: File | None = None,
    rules: RulesLike = "standard",
    *,
    departures: int | str = _DEPARTURES,
    level: float | str = limits.DEFAULT_LEVEL,
    rng: Any = None,
    jobs: int | str | None = None,
    **inputs: Unpack[Inputs],
) -> DiagnoseResult:
    """Search for rules, faults, caps and units that fit what `validate` takes.

    Candidates differ from the stated rules in at most `departures` ways. A fit is not a proof.

    >>> found = diagnose(deck="3x4", games="1M", p1_wins="44.2%", p2_wins="48.9%", departures=1)
    >>> found.candidates[0].flags
    '--fault draw-to-p2'
    """
    alarm, depth = read_share(level, "level"), read_count(departures, "departures", least=0)
    if depth > _MOST_DEPARTURES:
        raise LimitError(f"--departures {depth:,} is beyond the limit of {_MOST_DEPARTURES}")
    how = Sampling(draw_seed(rng), limits.SEARCH_ROUNDS, read_jobs(jobs))
    with gathered(file, rules, inputs, how.seed, in_search=True) as evidence:
        evidence.runs = [replace(run, name=run_title(run, evidence)) for run in evidence.runs]
        search, games = Search(evidence, alarm, how), evidence.games
        fits = search.by_replay(depth) if games else []
        if evidence.runs and not (fits and games and games.count >= _CONVINCING):
            fits += search.by_figures(depth, only_random=bool(games))
        fits.sort(key=lambda fit: (len(fit.candidate.changes), -fit.fit))
        rivals = Rivals(evidence, alarm, how)
        candidates = tuple(
            _candidate(fit, evidence, alarm, group, rivals.advice(fits[0], fit) if at else None)
            for at, (fit, group) in enumerate(zip(fits, rivals.grouped(fits), strict=True))
        )
        notes = [*evidence.notes, *counting_notes(evidence)]
        if games and depth and not fits and (near := nearest(evidence)):
            notes.append(near)
        if any(t.check.p_value <= alarm for run in evidence.runs for t in check_shuffle(run)):
            notes.append("The deals do not look fairly shuffled, which no rule would explain.")
        return DiagnoseResult(
            **subject(evidence, inputs),
            seed=how.seed,
            level=alarm,
            candidates=candidates,
            departures=search.depth,
            tried=search.tried,
            unjudged=search.unjudged,
            unfinished=search.unfinished,
            notes=tuple(notes),
        )


def _candidate(
    fit: Trial, evidence: Evidence, level: float, group: int, advice: str | None
) -> Candidate:
    counting = str(fit.candidate.counting(Counting()))
    changed = fit.candidate.options({})
    # The stated flags come too, so that the string serves with or without them.
    named = split_flags(Rules(evidence.rules).flags).keys() | changed.keys()
    values = fit.rules.to_dict().items()
    flags, changes = (
        " ".join(
            [*(flag(name, value) for name, value in values if name in names), counting]
        ).strip()
        for names in (named, changed)
    )
    return Candidate(
        flags=flags,
        changes=changes,
        departures=len(fit.candidate.changes),
        p_value=min(fit.fit, 1),
        group=group,
        told_apart_by=advice,
        checks=corrected(fit.tests, level),
    )
