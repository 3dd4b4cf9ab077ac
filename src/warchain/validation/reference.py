"""What the rules really give: exact where that is quick, and otherwise a sample."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, cast

import numpy as np

from warchain import limits
from warchain.analysis import intervals
from warchain.analysis.batches import Batch, sample
from warchain.analysis.exact import exact
from warchain.errors import LimitError
from warchain.game.chance import WORD
from warchain.game.deck import orders
from warchain.game.round import OUTCOMES
from warchain.game.setup import Setup
from warchain.kernels.endings import COUNTS
from warchain.kernels.records import KEY_HEAD, Array
from warchain.results.exact import ExactResult
from warchain.results.quantity import Quantity, between
from warchain.validation.counting import ANY, DRAW, ENDED, LOOP, UNITS, Counting, base_unit
from warchain.validation.runs import Options, Run
from warchain.validation.significance import Share, Spread
from warchain.work.progress import unshown

# A reference sorts games into kinds: the five outcomes, and those that end only after the cap.
_LOOPS, _UNDECIDED, _LATE = 3, 4, 5
_PILOT_GAMES = 100
_NEGLIGIBLE = 1e-9
_APART = 0x5EED << 48  # keeps a reference apart from the games that `simulate` has for that seed


class Sampling(NamedTuple):
    seed: int
    max_rounds: int
    jobs: int | None


class Sample(NamedTuple):
    """An entry a game in each array."""

    outcomes: Array
    tops: Array
    lengths: dict[str, Array]
    max_rounds: int

    @classmethod
    def play(cls, setup: Setup, games: int, how: Sampling) -> "Sample":
        lowest, hand = setup.pack.lowest_of_top(1), len(setup.start.hands[0])
        # Piles come first in a key, but only one given deal can have any.
        dealt = slice(KEY_HEAD, KEY_HEAD + hand)

        def keep(batch: Batch) -> list[Array]:
            tops = (batch.deals[:, dealt] >= lowest).sum(axis=1)
            columns = [batch.endings["outcome"], tops, *(batch.endings[u] for u in UNITS[:3])]
            return [each.astype(np.min_scalar_type(int(each.max()))) for each in columns]

        seed = (how.seed + _APART) % WORD
        with closing(sample(setup, games, seed, how.max_rounds, COUNTS, how.jobs, keep)) as parts:
            outcomes, tops, *lengths = map(np.concatenate, zip(*parts, strict=True))
        return cls(outcomes, tops, dict(zip(UNITS, lengths, strict=False)), how.max_rounds)

    @property
    def games(self) -> int:
        return len(self.outcomes)

    @property
    def mean_rounds(self) -> float:
        """What a game cost to play, whether or not it ended."""
        return float(self.lengths["rounds"].mean()) + 1


class Sampled:
    """A sample as a simulator would report it, counting in its own way."""

    method = "sampled"

    def __init__(self, games: Sample, counting: Counting, spots_loops: bool) -> None:
        self.games: int | None = games.games
        self._sample, self._counting, self._kinds = games, counting, games.outcomes
        if counting.cap:
            late = (games.outcomes < _LOOPS) & (games.lengths["rounds"] > counting.cap)
            self._kinds = np.where(late, _LATE, games.outcomes)
        self._labels = _labels(counting, spots_loops, games.max_rounds)
        self._counts = np.bincount(self._kinds, minlength=_LATE + 1).tolist()
        self.unknown: int = self._counts[_UNDECIDED] * (self._labels[_UNDECIDED] == ANY)

    @property
    def changed(self) -> bool:
        """Whether the cap changes how any game is counted."""
        loops = self._counts[_LOOPS] and self._labels[_LOOPS] != LOOP
        cut = self._counts[_LATE] or self._counts[_UNDECIDED] - self.unknown
        return bool(cut or loops or (self._counting.capped_in_mean and self._counts[_LOOPS]))

    def share(self, label: int, top: int | None = None) -> Share:
        counts = self._counts
        if top is not None:
            counts = np.bincount(self._kinds[self._sample.tops == top], minlength=_LATE + 1)
        low, high, games = map(int, _sums(counts, self._labels, label))
        return Share(low, high, games, intervals.rate(low, games, high - low))

    def ended(self, over: int) -> float:
        """The share of games that have a length."""
        games = _sums(self._counts, self._labels, ANY)[2]
        return float(self._measured(over).sum() / games) if games else 0

    def spread(self, unit: str, over: int) -> Spread:
        base, offset = base_unit(unit)
        chosen = self._measured(over)
        lengths = self._sample.lengths[base][chosen].astype(np.int64)
        if self._counting.capped_in_mean and self._counting.cap:
            lengths[self._kinds[chosen] >= _LOOPS] = self._counting.cap
        values, counts = np.unique(lengths + offset, return_counts=True)
        exactly = values.astype(object)
        mean = intervals.mean(len(lengths), exactly @ counts.tolist(), exactly**2 @ counts.tolist())
        moments = _moments(values, counts, mean)
        return Spread(values, counts.astype(np.float64), True, mean, *moments, self.unknown)

    def _measured(self, over: int) -> Array:
        cut = [self._counting.capped_in_mean and label != ANY for label in self._labels[_LOOPS:]]
        return np.array([over >> kind & 1 for kind in range(_LOOPS)] + cut, bool)[self._kinds]


class Exact:
    """The answer of `exact`, for a run that `exact_reference` finds it can judge."""

    games: int | None = None
    unknown = 0

    def __init__(self, result: ExactResult, counting: Counting, spots_loops: bool) -> None:
        self.method, self._result = result.method, result
        self._labels = _labels(counting, spots_loops, 0)[:_UNDECIDED]

    def share(self, label: int, top: int | None = None) -> Share:
        odds = self._result if top is None else self._result.by_top_cards[top]
        lows, highs = zip(*(_bounds(getattr(odds, name)) for name in OUTCOMES[:4]), strict=True)
        low, _, least = _sums(lows, self._labels, label)
        _, high, most = _sums(highs, self._labels, label)
        if not least:
            return Share(0, 1, None, None)
        low, high = low / most, min(high / least, Fraction(1))
        return Share(float(low), float(high), None, between(low, high))

    def ended(self, over: int) -> float:
        return self.share(ENDED).low if self._labels[_LOOPS] == 0 else 1 - self._result.loop.value

    def spread(self, unit: str, over: int) -> Spread:
        result, offset = self._result, base_unit(unit)[1]
        if not (result.lengths and result.left_over and result.mean_rounds):
            return Spread(np.zeros(0, np.int64), np.zeros(0), False, None, 0, 0)
        values = np.array(list(result.lengths)) + offset
        weights = np.array([chance.value for chance in result.lengths.values()])
        mean = between(*(bound + offset for bound in _bounds(result.mean_rounds)))
        third = _moments(values, weights, mean)[1]
        if result.left_over.high:  # a chain's list runs past every length claimed
            values, weights = np.r_[values, 2 * limits.COUNT], np.r_[weights, result.left_over.high]
        variance = float(result.variance_rounds or 0)
        return Spread(values, weights / weights.sum(), False, mean, variance, third)


Reference = Sampled | Exact


def spots_loops(run: Run) -> bool:
    """Whether the simulator reports loops apart from the games that it cuts off."""
    return any(rate.label == LOOP and rate.low for rate in run.rates)


def measured(run: Run, counting: Counting) -> int:
    """The outcomes whose lengths are compared: in a file, those that no unfinished game shares."""
    seen = {label for each in run.lengths for label in each.seen or ()}
    if not seen:
        return ENDED
    mixed = DRAW * any(label & LOOP and label & DRAW for label in seen)
    return ENDED & ~mixed & ~(counting.capped if counting.cap else 0)


def rounds_needed(run: Run, counting: Counting, most: int) -> int:
    """How far a reference must play its games."""
    needs_loops = spots_loops(run) and counting.capped != LOOP
    return most if not counting.cap or needs_loops else min(counting.cap, most)


def exact_reference(
    run: Run, setup: Setup, counting: Counting, jobs: int | None, census_deals: int
) -> Exact | None:
    """None if `exact` would be slow, or cannot say what the run needs."""
    rules = setup.pack.rules
    units = {u for each in run.lengths for u in ([counting.unit] if counting.unit else each.units)}
    deals = orders(setup.pack.copies) if rules.random else setup.deals
    if deals > (limits.QUICK_CHAIN_DEALS if rules.random else census_deals):
        return None
    if counting.capped_in_mean or any(base_unit(unit)[0] != "rounds" for unit in units):
        return None
    last = None
    if rules.random:
        seen = [max(c) for each in run.lengths for c in (each.seen or {}).values() if c]
        longest = max([0, *seen, *(each.longest or 0 for each in run.lengths)])
        if longest > limits.LENGTHS:
            return None
        last = min(max(longest + 1, counting.cap or 0, 500), limits.LENGTHS)
    result = _solved(setup, last, jobs)
    if result and _settles(result, counting, measured(run, counting) if units else ENDED):
        return Exact(result, counting, spots_loops(run))
    return None


@lru_cache(maxsize=4)
def _solved(setup: Setup, last: int | None, jobs: int | None) -> ExactResult | None:
    rules = setup.pack.rules
    try:
        return exact(
            *(setup.pack.deck, rules),
            deal=setup.deal,
            holding=setup.holding,
            method="certified" if rules.random else None,
            lengths=last,
            jobs=jobs,
        )
    except LimitError:
        return None


def _settles(result: ExactResult, counting: Counting, over: int) -> bool:
    """`exact` does not split lengths by outcome, which a cap or a file may call for."""
    assert result.lengths is not None
    assert result.left_over is not None
    late = [each for n, each in result.lengths.items() if n > (counting.cap or math.inf)]
    if counting.cap and sum(map(float, [*late, result.left_over])) > _NEGLIGIBLE:
        return False
    return not any(getattr(result, OUTCOMES[kind]).high for kind in range(3) if ~over >> kind & 1)


def references(
    runs: Sequence[Run], rules: Options, how: Sampling, games: int | None
) -> Iterator[tuple[Run, Reference]]:
    """Runs of the same games come together, and share a sample."""
    groups = defaultdict(list)
    for run in runs:
        groups[run.setup(rules), rounds_needed(run, run.counting, how.max_rounds)].append(run)
    for (setup, rounds), group in groups.items():
        sample, sampling = None, how._replace(max_rounds=rounds)
        for run in group:
            solved = exact_reference(run, setup, run.counting, how.jobs, limits.QUICK_CENSUS_DEALS)
            if solved is None and sample is None:
                claimed = max(each.games for each in group)
                size = games or _sample_size(setup, claimed, len(groups), sampling)
                sample = Sample.play(setup, size, sampling)
            yield run, solved or Sampled(cast(Sample, sample), run.counting, spots_loops(run))


def _sample_size(setup: Setup, claimed: int, samples: int, how: Sampling) -> int:
    """Four times the games claimed, so that the reference adds an eighth to the error."""
    least, most = limits.REFERENCE_GAMES
    with unshown():
        pilot = Sample.play(setup, _PILOT_GAMES, how)
    affordable = max(int(limits.REFERENCE_ROUNDS / pilot.mean_rounds), _PILOT_GAMES)
    return min(max(min(4 * claimed, 2 * most // samples), least), most, affordable)


def _labels(counting: Counting, spots_loops: bool, max_rounds: int) -> list[int]:
    """For each kind of game, the outcomes that the simulator might report."""
    ended = [1 << kind for kind in range(_LOOPS)]
    if not counting.cap:
        return [*ended, LOOP, ANY, 0]
    endless = counting.capped | LOOP * spots_loops  # whether it is spotted in time is unknown
    loop = LOOP if spots_loops and counting.spots_every_loop else endless
    known = counting.cap <= max_rounds and loop == endless
    return [*ended, loop, endless if known else ANY, counting.capped]


def _sums(
    weights: Sequence[Fraction], labels: Sequence[int], label: int
) -> tuple[Fraction, Fraction, Fraction]:
    """The weight that surely has the label, that may have it, and that is counted at all."""
    kinds = [(weight, given) for weight, given in zip(weights, labels, strict=True) if given]
    zero = weights[0] * 0
    return (
        sum((weight for weight, given in kinds if not given & ~label), zero),
        sum((weight for weight, given in kinds if given & label), zero),
        sum((weight for weight, _ in kinds), zero),
    )


def _bounds(quantity: Quantity) -> tuple[Fraction, Fraction]:
    if quantity.exact is not None:
        return quantity.exact, quantity.exact
    return Fraction(quantity.low or 0), Fraction(quantity.high or 0)


def _moments(values: Array, weights: Array, mean: Quantity | None) -> tuple[float, float]:
    if mean is None:
        return 0, 0
    second, third = (np.average((values - mean.value) ** n, weights=weights) for n in (2, 3))
    return float(second), float(third)
