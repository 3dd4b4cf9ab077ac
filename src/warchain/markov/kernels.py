"""Compiled loops for solving x = Qx + b in floats.

Q is a sparse matrix of chances, held as in `Chain`. State s has the *edges* from `rows[s]` up to
`rows[s + 1]`. Edge e goes to state `targets[e]`, with the chance `weights[entries[e]]`.

A *sweep* (Gauss-Seidel) replaces each x[s] in turn by (Qx + b)[s], which moves x toward the
solution. The *residual* b + Qx - x says how far x is from solving the system. A *double-double* is
a number held as the sum of two floats, a high part and a low one, which gives about 100 bits.

Here state 0 is absorbing, and state 1 goes to state 0 or stays, each with chance 1/2. With
b = (1, 0), x is the chance of reaching state 0, so x[1] tends to 1:

>>> states, rows = np.int32([0, 1]), np.int32([0, 0, 2])
>>> targets, entries = np.int32([0, 1]), np.uint16([0, 0])
>>> weights, b, x = np.array([0.5]), np.array([1.0, 0.0]), np.array([1.0, 0.0])
>>> for _ in range(3):
...     sweep(states, rows, targets, entries, weights, b, x)
...     print(x[1])
0.5
0.75
0.875
"""

from typing import Any

import numpy as np

from warchain.jobs.arrays import Array
from warchain.jobs.compiling.jit import hot, kernel
from warchain.jobs.compiling.prefetch import prefetch

_AHEAD = 96  # edges between asking for a target's value and using it


@kernel
def sweep(
    states: Array, rows: Array, targets: Array, entries: Array, weights: Array, b: Array, x: Array
) -> None:
    """One sweep over x, in place. Row r has the edges of `states[r]`."""
    # With unsigned indices, numba leaves out its test for a negative one: twice the speed.
    for row in range(np.uint64(len(states))):
        state = np.uint32(states[row])
        total = b[state]
        for edge in range(np.uint64(rows[row]), np.uint64(rows[row + np.uint64(1)])):
            prefetch(x, _later_target(targets, edge))
            total += weights[np.uint32(entries[edge])] * x[np.uint32(targets[edge])]
        x[state] = total


@kernel
def sweep_best(
    firsts: Array,
    rows: Array,
    targets: Array,
    entries: Array,
    weights: Array,
    exits: int,
    margin: float,
    bounds: Array,
    policy: Array,
) -> float:
    """One sweep of a decision process, in which each state takes the mean of its best action.

    State s has the actions from `firsts[s]` up to `firsts[s + 1]`, and `rows` is by action. The two
    columns of `bounds` are swept at once, less and plus the margin. Returns the largest change.
    """
    moved = 0.0
    for state in range(exits, len(bounds)):
        best_low = best_high = -1.0
        for action in range(np.uint32(firsts[state]), np.uint32(firsts[state + 1])):
            low = high = 0.0
            for edge in range(np.uint32(rows[action]), np.uint32(rows[action + 1])):
                prefetch(bounds, 2 * _later_target(targets, edge))
                weight, target = weights[np.uint32(entries[edge])], np.uint32(targets[edge])
                low += weight * bounds[target, 0]
                high += weight * bounds[target, 1]
            policy[state] = action if low > best_low else policy[state]
            best_low, best_high = max(best_low, low), max(best_high, high)
        low, high = best_low - margin, best_high + margin
        moved = max(moved, abs(low - bounds[state, 0]), abs(high - bounds[state, 1]))
        bounds[state, 0], bounds[state, 1] = low, high
    return moved


@kernel
def residual(
    rows: Array, targets: Array, entries: Array, weights: Array, b: Array, x: Array, out: Array
) -> None:
    """Put b + Qx - x in `out`. The weights, b and x are double-doubles, one to a row."""
    for state in range(len(x)):
        high, low = _add(b[state, 0], b[state, 1], -x[state, 0], -x[state, 1])
        for edge in range(np.uint64(rows[state]), np.uint64(rows[state + 1])):
            prefetch(x, 2 * _later_target(targets, edge))
            entry, target = np.uint32(entries[edge]), np.uint32(targets[edge])
            product, error = _two_product(weights[entry, 0], x[target, 0])
            error += weights[entry, 0] * x[target, 1] + weights[entry, 1] * x[target, 0]
            high, low = _add(high, low, product, error)
        out[state] = high


@kernel
def add_to(x: Array, correction: Array) -> None:
    """Add floats to the double-doubles x, in place."""
    for state in range(len(x)):
        x[state, 0], x[state, 1] = _add(x[state, 0], x[state, 1], correction[state], 0.0)


@hot
def _later_target(targets: Array, edge: Any) -> Any:
    return targets[np.uint64(min(int(np.int64(edge)) + _AHEAD, len(targets) - 1))]


@hot
def _add(high: float, low: float, other_high: float, other_low: float) -> tuple[float, float]:
    """The sum of two double-doubles."""
    total, error = _two_sum(high, other_high)
    return _two_sum(total, error + (low + other_low))


@hot
def _two_sum(a: float, b: float) -> tuple[float, float]:
    """Knuth's sum with its exact rounding error."""
    total = a + b
    part = total - a
    return total, (a - (total - part)) + (b - part)


@hot
def _two_product(a: float, b: float) -> tuple[float, float]:
    """Dekker's product with its exact rounding error."""
    product = a * b
    (a_high, a_low), (b_high, b_low) = _halves(a), _halves(b)
    return product, ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low


@hot
def _halves(value: float) -> tuple[float, float]:
    """Veltkamp's split into two floats of 26 bits, whose products with each other are exact."""
    scaled = (2.0**27 + 1) * value
    high = scaled - (scaled - value)
    return high, value - high
