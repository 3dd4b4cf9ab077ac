"""A chain that is stopped after so many steps: its *horizon*.

No system is solved. A table has a row for each state and a column for each question, and one
multiplication by Q takes its answers from t steps to t + 1. Nothing is subtracted, so in floats the
relative error grows only with the number of operations.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from scipy import sparse

from warchain.jobs.arrays import Array
from warchain.jobs.progress import progress
from warchain.markov.absorption import Absorption, BudgetExceeded, Odds, Start
from warchain.markov.bounds import Bounds
from warchain.markov.chain import Chain

_ROUNDING = Fraction(1, 2**52)  # twice a float's relative error, which covers the compounding
_UNDERFLOW, _SAFE_PRODUCT = Fraction(1, 2**900), 2.0**-800
_NEGLIGIBLE = Fraction(1, 10**15)
_ZERO, _ONE = Bounds.around(0), Bounds.around(1)


class Stopped(NamedTuple):
    """What `stop_at` finds. In `absorption`, "never" means stopped with no verdict."""

    absorption: Absorption
    cut_off: Bounds  # the chance of being stopped
    lengths: dict[int, Bounds]  # the chance of each number of steps, for walks that have an exit
    with_exit: Bounds  # the chance of having one, if only by a verdict
    in_time: Bounds  # the chance of reaching one before being stopped


def stop_at(
    chain: Chain,
    groups: Sequence[Sequence[Start]],
    horizon: int,
    verdicts: Array | None,
    *,
    in_fractions: bool,
    steps: range,
) -> Stopped:
    """Follow a chain that is not folded. A walk that is stopped in state s gets exit `verdicts[s]`.

    If so few walks are left that they hardly matter, the rest of the way is covered by bounds. That
    is tried from the first of `steps` on, and after the last it raises `BudgetExceeded`.
    """
    exits, labels = chain.exits, chain.labels_used()
    # The columns: the chance of each exit so far, of going on, and of an exit at just this step.
    # Then for each label the mean number of its edges, counted as 0 for a walk with no exit.
    going, now, first_label = exits, exits + 1, exits + 2
    values = np.zeros((chain.size, first_label + len(labels)), np.int64)
    values[range(exits), range(exits)] = 1
    values[:exits, now] = 1
    values[exits:, going] = 1
    if verdicts is not None:
        values[range(exits, chain.size), verdicts[exits:]] = 1
    table = (_Fractions if in_fractions else _Floats)(chain, labels, values)
    starts = [start for group in groups for start in group]
    lengths = {}
    unknown = Fraction(0)  # the most chance that later steps could move
    with progress("rounds", min(horizon, steps.stop)) as advance:
        for step in range(1, horizon + 1):
            if step > steps.stop:
                raise BudgetExceeded(f"some games outlast the {steps.stop:,} rounds that it allows")
            table.step()
            advance(1)
            lengths[step] = table.mean(starts, now)
            if steps.start <= step < horizon and lengths[step].low < _NEGLIGIBLE:
                left = max(table.mean(group, going).high for group in groups if group)
                if not left or (not in_fractions and left * horizon**2 < _NEGLIGIBLE):
                    unknown = left
                    break

    def mean(group: Sequence[Start], column: int, most: int = 1) -> Bounds:
        return (table.mean(group, column) + Bounds.around(0, most * unknown)).clipped(0)

    def odds(group: Sequence[Start]) -> Odds:
        never = mean(group, going).clipped(0, 1) if verdicts is None else _ZERO
        return Odds(tuple(mean(group, at).clipped(0, 1) for at in range(exits)), never)

    overall, cut_off = odds(starts), mean(starts, going).clipped(0, 1)
    by_group = [odds(group) if group else None for group in groups]
    if verdicts is not None and step == horizon:
        lengths[horizon] += cut_off
    ended = _ONE if verdicts is not None else sum(overall.exits, _ZERO).clipped(0, 1)
    # Where there is a choice, 1 less the rest would lose the digits of a small chance.
    in_time = ended if verdicts is None else (_ONE - cut_off).clipped(0, 1)
    if ended == _ZERO:
        absorption = Absorption(False, overall, by_group, None, None, {}, _ZERO)
        return Stopped(absorption, cut_off, lengths, ended, in_time)
    if ended.may_be_zero:
        raise BudgetExceeded("the chance of ending is too small to bound")

    def moment(power: int) -> Bounds:
        terms = (chance * Bounds.around(length**power) for length, chance in lengths.items())
        return sum(terms, Bounds(Fraction(0), unknown * horizon**power)) / ended

    average = moment(1)
    variance = (moment(2) - average * average).clipped(0)
    counts = {label: mean(starts, at, horizon) for at, label in enumerate(labels, first_label)}
    labelled = {label: count / ended for label, count in counts.items() if count != _ZERO}
    any_label = sum(labelled.values(), _ZERO)
    absorption = Absorption(False, overall, by_group, average, variance, labelled, any_label)
    return Stopped(absorption, cut_off, lengths, ended, in_time)


def scale_of(chain: Chain) -> int:
    """The common denominator of the weights."""
    return math.lcm(*(weight.denominator for weight in chain.weights))


class _Table:
    """Subclasses say how its numbers are held."""

    def __init__(self, chain: Chain, labels: Sequence[int], values: Array) -> None:
        self._exits, self._values = chain.exits, values
        self._chains = [chain, *map(chain.only, labels)]

    def _product(self, number: int, values: Array) -> Array:
        """Q times the values, for one of the `_chains`."""
        raise NotImplementedError

    def _advance(self, one: float) -> None:
        """`one` is a chance of 1, as the new values hold it."""
        exits = self._exits
        reached = self._values[:, :exits].sum(axis=1, keepdims=True)
        self._values = self._product(0, self._values)
        self._values[range(exits), range(exits)] = one
        for number in range(1, len(self._chains)):
            self._values[:, exits + 1 + number] += self._product(number, reached)[:, 0]


class _Fractions(_Table):
    """Whole numbers over one denominator, which is far quicker than fractions."""

    def __init__(self, chain: Chain, labels: Sequence[int], values: Array) -> None:
        super().__init__(chain, labels, values.astype(object))
        self._scale, self._denominator = scale_of(chain), 1
        self._weights = np.array([int(weight * self._scale) for weight in chain.weights], object)

    def _product(self, number: int, values: Array) -> Array:
        chain = self._chains[number]
        product = np.zeros_like(values)
        weights = self._weights[chain.entries // 2]
        sources = np.flatnonzero(np.diff(chain.rows))
        for column in range(values.shape[1]):
            terms = weights * values[chain.targets, column]
            product[sources, column] = np.add.reduceat(terms, chain.rows[sources])
        return product

    def step(self) -> None:
        self._denominator *= self._scale
        self._advance(self._denominator)
        common = math.gcd(self._denominator, *self._values.flat)
        self._values //= common
        self._denominator //= common

    def mean(self, starts: Sequence[Start], column: int) -> Bounds:
        total = sum(start.weight * self._values[start.state, column] for start in starts)
        return Bounds.around(Fraction(total, self._denominator * sum(s.weight for s in starts)))


class _Floats(_Table):
    def __init__(self, chain: Chain, labels: Sequence[int], values: Array) -> None:
        super().__init__(chain, labels, values.astype(float))
        weights, shape = np.array(chain.signed_weights(odd=False), float), (chain.size,) * 2
        self._matrices = [
            sparse.csr_array((weights[each.entries], each.targets, each.rows), shape)
            for each in self._chains
        ]
        self._least_weight = float(weights.min())
        self._a_step = int(np.diff(chain.rows).max()) + chain.exits + 3  # roundings in one value
        self._roundings, self._underflow = 3, Fraction(0)  # `mean` makes three

    def _product(self, number: int, values: Array) -> Array:
        product: Array = self._matrices[number] @ values
        return product

    def step(self) -> None:
        # Until a product may have underflowed, a 0 is exact.
        if self._values.min(where=self._values > 0, initial=1) * self._least_weight < _SAFE_PRODUCT:
            self._underflow = _UNDERFLOW
        self._advance(1)
        self._roundings += self._a_step

    def mean(self, starts: Sequence[Start], column: int) -> Bounds:
        states, _, weights = zip(*starts, strict=True)
        total = math.fsum(np.array(weights, float) * self._values[states, column])
        value = Fraction(total) / sum(weights)
        error = value * self._roundings * _ROUNDING + self._underflow
        return Bounds.around(value, error).clipped(0)
