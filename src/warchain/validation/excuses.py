"""Looking for one unstated thing that would explain a failure: a flag, a cap or a unit."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from warchain import limits
from warchain.game.rules import Rules
from warchain.jobs.progress import unshown
from warchain.jobs.waiting import working_clock
from warchain.validation.diagnosis.by_cause import CauseSearch
from warchain.validation.diagnosis.candidates import Candidate
from warchain.validation.diagnosis.search import Search
from warchain.validation.evidence.counting import Counting
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.judging.sample import Sampling, TimeUp
from warchain.validation.validate_result import Excuse

_MOST = 3


def excuses(evidence: Evidence, level: float, sampling: Sampling) -> tuple[Excuse, ...]:
    """It is the first step of `diagnose`'s search, and is given only a few seconds."""
    deadline = working_clock() + limits.EXCUSE_SECONDS
    sampling = sampling._replace(max_rounds=limits.SEARCH_ROUNDS, deadline=deadline)
    found: list[Excuse] = []
    with suppress(TimeUp), unshown():
        for candidate in islice(_fitting(evidence, level, sampling), _MOST):
            stated = evidence.runs[0].counting if evidence.runs else evidence.counting
            if settings := candidate.options({}) | _changes(stated, candidate.counting(stated)):
                found.append(Excuse(settings=settings))
    return tuple(found)


def _fitting(evidence: Evidence, level: float, sampling: Sampling) -> Iterator[Candidate]:
    sampling.check_time()
    if evidence.games and not Rules(evidence.rules).random:
        # Many a program has both a cap and one rule of its own.
        for fit in CauseSearch(evidence, evidence.games, 2, sampling).fits():
            if len(fit.candidate.options({})) <= 1:
                yield fit.candidate
    elif evidence.runs:
        trials = Search(evidence, level, sampling).fits(1, only_random=False)
        yield from (trial.candidate for trial in trials if len(trial.candidate.changes) == 1)


def _changes(stated: Counting, found: Counting) -> dict[str, object]:
    plain = replace(stated, spots_every_loop=found.spots_every_loop)
    changed = {name: v for name, v in vars(found).items() if v != getattr(plain, name)}
    return {name.replace("_", "-"): value for name, value in changed.items()}
