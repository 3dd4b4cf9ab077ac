"""Choosing a run's reference: exact where that is quick, and otherwise a sample."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import cast

from warchain import limits
from warchain.engine.shortcuts import ONE_PASS
from warchain.errors import LimitError
from warchain.game.deck import orders
from warchain.game.round import OUTCOMES
from warchain.game.setup import Setup
from warchain.jobs.progress import in_stages, unshown
from warchain.odds.exact import solve_exactly
from warchain.odds.result import ExactResult
from warchain.validation.evidence.counting import Counting, base_unit
from warchain.validation.evidence.labels import LOOP, TIE
from warchain.validation.evidence.runs import OPEN, Lengths, Options, Run
from warchain.validation.judging.reference import (
    Exact,
    Reference,
    Sampled,
    cut_short,
    measured,
    spots_loops,
)
from warchain.validation.judging.sample import Sample, Sampling

Samples = dict[tuple[Setup, int, int], Sample]

_PILOT_GAMES = 100
_NEGLIGIBLE = 1e-9


def rounds_needed(run: Run, counting: Counting, most: int) -> int:
    """How far a reference must play its games."""
    needs_loops = spots_loops(run) and counting.capped != LOOP
    return most if not counting.cap or needs_loops else min(counting.cap, most)


def exact_reference(
    run: Run, setup: Setup, counting: Counting, jobs: int | None, census_deals: int
) -> Exact | None:
    """None if `exact` would be slow, or cannot say what the run needs."""
    rules = setup.variant.rules
    units = {counting.unit or each.units[0] for each in run.lengths}
    deals = orders(setup.variant.copies) if rules.random else setup.deals
    most = limits.QUICK_CHAIN_DEALS if rules.random else census_deals
    if deals > most and not ONE_PASS.plays(rules):
        return None
    units.add(counting.cap_unit)
    if counting.capped_in_mean or any(base_unit(unit)[0] != "rounds" for unit in units):
        return None
    if counting.capped_as == "leader" or (cut_short(run, counting) and counting.capped != TIE):
        return None
    if run.wars or run.stronger or any(rate.rank for rate in run.rates):
        return None
    last = None
    if rules.random:
        longest = max((_reach(each) for each in run.lengths), default=0)
        if longest > limits.LENGTHS:
            return None
        last = min(max(longest + 1, counting.cap or 0, 500), limits.LENGTHS)
    result = _solved(setup, last, jobs)
    if result and _is_enough(result, counting, measured(run, bool(result.loop.high))):
        return Exact(result, counting, spots_loops(run))
    return None


def _reach(lengths: Lengths) -> int:
    """The greatest length that is claimed, and so the last whose chance must be known."""
    seen = [max(counts) for counts in (lengths.seen or {}).values() if counts]
    seen += [math.ceil(figure.high) for _, figure in lengths.quantiles]
    seen += [least if most == OPEN else most for least, most, _ in lengths.bins]
    return max([*seen, lengths.longest or 0, lengths.longest_to or 0])


@lru_cache(maxsize=4)
def _solved(setup: Setup, last: int | None, jobs: int | None) -> ExactResult | None:
    rules = setup.variant.rules
    try:
        return solve_exactly(
            setup.question,
            method="certified" if rules.random else None,
            lengths=last,
            jobs=jobs,
        )
    except LimitError:
        return None


def _is_enough(result: ExactResult, counting: Counting, included: int) -> bool:
    """Whether the result can judge the run, though it does not split lengths by outcome.

    It can if the cap cuts off next to nothing, and every game that ends is `included`.
    """
    assert result.lengths is not None
    assert result.left_over is not None
    late = [each for n, each in result.lengths.items() if n > (counting.cap or math.inf)]
    if counting.cap and sum(map(float, [*late, result.left_over])) > _NEGLIGIBLE:
        return False
    left_out = [name for bit, name in enumerate(OUTCOMES[:3]) if not included & 1 << bit]
    return not any(getattr(result, name).high for name in left_out)


def references(
    runs: Sequence[Run], rules: Options, sampling: Sampling, games: int | None, kept: Samples
) -> Iterator[tuple[Run, Reference]]:
    """Each run with its reference. Runs with the same deals and rules share one sample.

    The last sample is `kept`, for another reading of the same input.
    """
    groups, most = defaultdict(list), limits.QUICK_CENSUS_DEALS
    for run in runs:
        groups[run.setup(rules), rounds_needed(run, run.counting, sampling.max_rounds)].append(run)
    for (setup, rounds), group in in_stages(groups.items()):
        sample, limited = None, sampling._replace(max_rounds=rounds)
        for run in group:
            solved = exact_reference(run, setup, run.counting, sampling.jobs, census_deals=most)
            if solved is None and sample is None:
                claimed = max(each.games for each in group)
                if (sample := kept.pop(key := (setup, rounds, claimed), None)) is None:
                    kept.clear()
                    size = games or _sample_size(setup, claimed, len(groups), limited)
                    sample = Sample.play(setup, size, limited)
                kept[key] = sample
            yield run, solved or Sampled(cast(Sample, sample), run.counting, spots_loops(run))


def _sample_size(setup: Setup, claimed: int, samples: int, sampling: Sampling) -> int:
    """Four times the games claimed, so that the reference adds an eighth to the error."""
    least, most = limits.REFERENCE_GAMES
    with unshown():
        pilot = Sample.play(setup, _PILOT_GAMES, sampling)
    affordable = max(int(limits.REFERENCE_ROUNDS / pilot.mean_rounds), _PILOT_GAMES)
    return min(max(min(4 * claimed, 2 * most // samples), least), most, affordable)
