"""Which rules, fault or cap would give a simulator's results."""

from collections.abc import Collection
from typing import Any, Unpack

from warchain import limits
from warchain.errors import LimitError
from warchain.game.chance import draw_seed
from warchain.game.options import split_flags
from warchain.game.rules import Rules, RulesLike
from warchain.support.parsing import read_count, read_jobs
from warchain.validation.describing import counting_notes, flag, subject
from warchain.validation.diagnose_result import Candidate, DiagnoseResult
from warchain.validation.diagnosis.rivals import Rivals
from warchain.validation.diagnosis.search import Search, Trial
from warchain.validation.evidence.counting import Counting
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.gather import gathered, read_share
from warchain.validation.inputs import File, Inputs, documents_inputs
from warchain.validation.judging.checks import check_shuffle, corrected
from warchain.validation.judging.sample import Sampling

_DEPARTURES, _MOST_DEPARTURES = 3, 5
_ENOUGH_DEALS = 40  # wrong rules will not agree on so many deals by chance


@documents_inputs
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
    """Search for the rules, fault, cap or unit that would give a simulator's results.

    It takes the same evidence as `validate`. A fit is an inference and not a proof: rules that
    were not tried may fit as well.

    Parameters
    ----------
    file : str or path, optional
        A results file (CSV, TSV, JSON, JSON Lines, Markdown or a workbook), or a claims file (TOML)
        with the figures of several runs. It may be gzipped, and "-" is standard input.
    rules : Rules, str or mapping, default "standard"
        The rules that the simulator is meant to play: a preset, a string of flags or a rules file.
    departures : int or str, default 3
        The most ways in which a candidate may differ from `rules`, up to 5. A departure is one rule
        option, a fault, a cap or a unit.
    level : float or str, default "1%"
        The significance level at which a candidate is rejected.
    rng : int or numpy.random.Generator, optional
        The seed for sampled games and chosen deals. The default is a fresh one.
    jobs : int or str, optional
        How many threads to use. The default is one for each core.
    <command>
    <inputs>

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
    alpha, depth = read_share(level, "level"), read_count(departures, "departures", least=0)
    if depth > _MOST_DEPARTURES:
        raise LimitError(f"--departures {depth:,} is beyond the limit of {_MOST_DEPARTURES}")
    sampling = Sampling(draw_seed(rng), limits.SEARCH_ROUNDS, read_jobs(jobs))
    with gathered(file, rules, inputs, sampling.seed, in_search=True) as evidence:
        search, games = Search(evidence, alpha, sampling), evidence.games
        fits = search.by_replay(depth) if games else []
        if evidence.runs and not (fits and games and games.count >= _ENOUGH_DEALS):
            fits += search.by_figures(depth, only_random=bool(games))
        fits.sort(key=lambda fit: (len(fit.candidate.changes), -fit.fit))
        rivals = Rivals(evidence, alpha, sampling)
        candidates = tuple(
            _candidate(fit, evidence, alpha, group, rivals.advice(fits[0], fit) if at else None)
            for at, (fit, group) in enumerate(zip(fits, rivals.grouped(fits), strict=True))
        )
        notes = [*evidence.notes, *counting_notes(evidence)]
        if games and depth and not fits and (near := search.nearest(games)):
            notes.append(near)
        if any(t.check.p_value <= alpha for run in evidence.runs for t in check_shuffle(run)):
            notes.append("The deals do not look fairly shuffled, which no rule would explain.")
        return DiagnoseResult(
            **subject(evidence, inputs),
            seed=sampling.seed,
            level=alpha,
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

    def as_flags(names: Collection[str]) -> str:
        return " ".join([*(flag(k, v) for k, v in values if k in names), counting]).strip()

    return Candidate(
        flags=as_flags(named),
        changes=as_flags(changed),
        departures=len(fit.candidate.changes),
        p_value=min(fit.fit, 1),
        group=group,
        told_apart_by=advice,
        checks=corrected(fit.tests, level),
    )
