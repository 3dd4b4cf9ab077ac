"""References: what the rules really give, counted as the simulator counts.

`Sampled` and `Exact` answer the same three questions: the `share` of games with a label, the
share that `ended`, and the `distribution` of length. The last two cover only games whose outcome
is in the label `included`.
"""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from warchain import limits
from warchain.game.round import OUTCOMES
from warchain.jobs.arrays import Array
from warchain.odds.result import ExactResult
from warchain.reports import intervals
from warchain.reports.quantity import Quantity, between
from warchain.validation.evidence.counting import Counting, base_unit
from warchain.validation.evidence.labels import ANY, DRAW, ENDED, LOOP, NOT_WON_BY, P1, P2, TIE
from warchain.validation.evidence.runs import WAR_UNITS, Run
from warchain.validation.judging.sample import Sample
from warchain.validation.judging.significance import Distribution, Share

# A reference sorts games into six kinds: 0 to 4 are the outcomes (p1, p2, draw, loop, undecided),
# and 5 is a game that ends, but only after the simulator's cap. If capped games go to the leader,
# each has a further kind: 5 plus the label of those who may lead.
_LOOPS, _UNDECIDED, _LATE = 3, 4, 5
_KINDS = _LATE + ENDED + 1


class Sampled:
    """A sample as a simulator would report it, counting in its own way."""

    method = "sampled"

    def __init__(self, games: Sample, counting: Counting, spots_loops: bool) -> None:
        self.games: int | None = games.games
        self._sample, self._counting, self._kinds = games, counting, games.outcomes
        if counting.cap:
            late = (games.outcomes < _LOOPS) & (games.lengths[counting.cap_unit] > counting.cap)
            self._kinds = np.where(late, _LATE, games.outcomes)
        self._labels = _labels(counting, spots_loops, games.max_rounds)
        if counting.capped_as == "leader" and not spots_loops:
            leaders = games.leaders(counting)
            self._kinds = np.where(leaders, _LATE + leaders, self._kinds)
        self._counts = np.bincount(self._kinds, minlength=_KINDS).tolist()
        self.unknown: int = self._counts[_UNDECIDED] * (self._labels[_UNDECIDED] == ANY)

    @property
    def changed(self) -> bool:
        """Whether the cap changes how any game is counted."""
        loops = self._counts[_LOOPS] and self._labels[_LOOPS] != LOOP
        cut = sum(self._counts[_LATE:]) or self._counts[_UNDECIDED] - self.unknown
        return bool(cut or loops or (self._counting.capped_in_mean and self._counts[_LOOPS]))

    def share(self, label: int, top: int | None = None, rank: str | None = None) -> Share:
        counts = self._counts
        if top is not None:
            dealt = self._sample.extras[rank] if rank else self._sample.tops
            counts = np.bincount(self._kinds[dealt == top], minlength=_KINDS).tolist()
        return _share(*map(int, _sums(counts, self._labels, label)))

    def stronger(self) -> dict[str, Share]:
        """The wins of the stronger hand, out of each set of games that people count them in."""
        sides = self._sample.extras["stronger"]
        p1, p2, either = (
            np.bincount(self._kinds[dealt], minlength=_KINDS).tolist()
            for dealt in (sides > 0, sides < 0, sides != 0)
        )
        wins = zip(_sums(p1, self._labels, P1), _sums(p2, self._labels, P2), strict=True)
        low, high, unequal = (int(one + two) for one, two in wins)
        games = int(_sums(self._counts, self._labels, ANY)[2])
        won = int(_sums(self._counts, self._labels, P1 | P2)[1])
        among = {
            "all games": games,
            "unequal hands": unequal,
            "games won": won,
            "games won with unequal hands": int(_sums(either, self._labels, P1 | P2)[1]),
        }
        return {name: _share(low, high, size) for name, size in among.items()}

    def ended(self, included: int) -> float:
        """The share of games that have a length."""
        games = _sums(self._counts, self._labels, ANY)[2]
        return float(self._measured(included).sum() / games) if games else 0

    def shorter(self, unit: str, included: int, edge: int) -> Share:
        """The share of games that end before this length."""
        games = int(self.distribution(unit, included, edge).weights.sum())
        return _share(games, games, int(_sums(self._counts, self._labels, ANY)[2]))

    def distribution(self, unit: str, included: int, edge: int | None = None) -> Distribution:
        """With an `edge`, of just the games that end before that length."""
        base, offset = base_unit(unit)
        chosen = self._measured(included)
        if edge is not None:
            chosen &= (self._kinds < _LOOPS) & (self._sample.lengths[base] < edge - offset)
        if unit in WAR_UNITS:  # a game that was cut off is in no mean of wars
            chosen &= self._kinds < _LOOPS
        lengths = self._sample.lengths[base][chosen].astype(np.int64)
        if self._counting.capped_in_mean and self._counting.cap:
            lengths[self._kinds[chosen] >= _LOOPS] = self._counting.cap
        values, counts = np.unique(lengths + offset, return_counts=True)
        exactly = values.astype(object)
        mean = intervals.mean(len(lengths), exactly @ counts.tolist(), exactly**2 @ counts.tolist())
        return _distribution(values, counts.astype(np.float64), mean)._replace(unknown=self.unknown)

    def _measured(self, included: int) -> Array:
        cut = [self._counting.capped_in_mean and label != ANY for label in self._labels[_LOOPS:]]
        kinds = np.array([included >> kind & 1 for kind in range(_LOOPS)] + cut, bool)
        return kinds[self._kinds]


class Exact:
    """The answer of `exact`, for a run that `exact_reference` finds it can judge."""

    games: int | None = None
    unknown = 0

    def __init__(self, result: ExactResult, counting: Counting, spots_loops: bool) -> None:
        self.method, self._result = result.method, result
        self._labels = _labels(counting, spots_loops, 0)[:_UNDECIDED]

    def share(self, label: int, top: int | None = None, rank: str | None = None) -> Share:
        assert rank is None
        odds = self._result if top is None else self._result.by_top_cards[top]
        lows, highs = zip(*(_bounds(getattr(odds, name)) for name in OUTCOMES[:4]), strict=True)
        low, _, least = _sums(lows, self._labels, label)
        _, high, most = _sums(highs, self._labels, label)
        if not least:
            return Share(0, 1, None, None)
        low, high = low / most, min(high / least, Fraction(1))
        return Share(float(low), float(high), None, between(low, high))

    def ended(self, included: int) -> float:
        return self.share(ENDED).low if self._labels[_LOOPS] == 0 else 1 - self._result.loop.value

    def distribution(self, unit: str, included: int) -> Distribution:
        result, offset = self._result, base_unit(unit)[1]
        if not (result.lengths and result.left_over and result.mean_rounds):
            return _distribution(np.zeros(0, np.int64), np.zeros(0), None)._replace(sampled=False)
        values = np.array(list(result.lengths)) + offset
        weights = np.array([chance.value for chance in result.lengths.values()])
        mean = between(*(bound + offset for bound in _bounds(result.mean_rounds)))
        listed = _distribution(values, weights, mean)
        if result.left_over.high:  # lump the unlisted lengths, which all exceed any claimed
            values, weights = np.r_[values, 2 * limits.COUNT], np.r_[weights, result.left_over.high]
        weights, variance = weights / weights.sum(), float(result.variance_rounds or 0)
        return listed._replace(values=values, weights=weights, sampled=False, variance=variance)


Reference = Sampled | Exact


def spots_loops(run: Run) -> bool:
    """Whether the simulator reports loops apart from the games that it cuts off."""
    return any(rate.label == LOOP and rate.low for rate in run.rates)


def measured(run: Run, may_loop: bool) -> int:
    """The label of the games whose lengths are compared.

    These are the games that ended, less any that have no lengths or stand among loops.
    """
    included = ENDED
    for each in filter(None, (*run.lengths, run.wars)):
        for label, lengths in (each.seen or {}).items():
            is_missing = not (lengths or each.bins)
            if label in (DRAW, TIE) and (is_missing or (label == TIE and (may_loop or each.bins))):
                included &= ~DRAW
            if label in NOT_WON_BY and (may_loop or is_missing):
                included &= NOT_WON_BY[label]
    return included


def cut_short(run: Run, counting: Counting) -> bool:
    """Whether games that were cut off may stand among the lengths of those that ended."""
    seen = {label for each in (*run.lengths, run.wars) if each for label in each.seen or ()}
    return bool(counting.cap and seen and (ANY in seen or counting.capped & ENDED))


def _share(low: int, high: int, games: int) -> Share:
    return Share(low, high, games, intervals.rate(low, games, high - low))


def _labels(counting: Counting, spots_loops: bool, max_rounds: int) -> list[int]:
    """For each kind of game, the outcomes that the simulator might report."""
    ended = [1 << kind for kind in range(_LOOPS)]
    if not counting.cap:
        return [*ended, LOOP, ANY, *[0] * (_KINDS - _LATE)]
    endless = counting.endless(spots_loops)
    loop = LOOP if spots_loops and counting.spots_every_loop else endless
    known = counting.cap <= max_rounds and loop == endless
    # Programs differ on whom they give a game in which nobody leads.
    leaders = [ENDED if label & DRAW else label for label in range(1, ENDED + 1)]
    return [*ended, loop, endless if known else ANY, counting.capped, *leaders]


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


def _distribution(values: Array, weights: Array, mean: Quantity | None) -> Distribution:
    """These lengths as a sample, with their second and third moments about the mean."""
    var, third = (
        float(np.average((values - mean.value) ** n, weights=weights)) if mean else 0
        for n in (2, 3)
    )
    return Distribution(values, weights, sampled=True, mean=mean, variance=var, third_moment=third)
