"""Sparse steps for solving x = Qx + b: a sweep in floats, and a residual to about 100 bits.

Q is in compressed rows, and each entry is the number of one of a few distinct weights.
"""

import numpy as np

from warchain.support.arrays import Array
from warchain.support.jit import hot, kernel


@kernel
def sweep(rows: Array, targets: Array, entries: Array, weights: Array, b: Array, x: Array) -> None:
    """One Gauss-Seidel sweep, last state first, since a state's successors are found after it."""
    # With unsigned indices, numba leaves out its test for a negative one: twice the speed.
    for signed in range(len(x) - 1, -1, -1):
        state = np.uint64(signed)
        total = b[state]
        for edge in range(np.uint64(rows[state]), np.uint64(rows[state + np.uint64(1)])):
            total += weights[np.uint32(entries[edge])] * x[np.uint32(targets[edge])]
        x[state] = total


@kernel
def residual(
    rows: Array, targets: Array, entries: Array, weights: Array, b: Array, x: Array, out: Array
) -> None:
    """b + Qx - x. The weights, b and x are double-doubles: rows of a float and its remainder."""
    for state in range(len(x)):
        high, low = _add(b[state, 0], b[state, 1], -x[state, 0], -x[state, 1])
        for edge in range(np.uint64(rows[state]), np.uint64(rows[state + 1])):
            entry, target = np.uint32(entries[edge]), np.uint32(targets[edge])
            product, error = _two_product(weights[entry, 0], x[target, 0])
            error += weights[entry, 0] * x[target, 1] + weights[entry, 1] * x[target, 0]
            high, low = _add(high, low, product, error)
        out[state] = high


@kernel
def add_to(x: Array, correction: Array) -> None:
    for state in range(len(x)):
        x[state, 0], x[state, 1] = _add(x[state, 0], x[state, 1], correction[state], 0.0)


@hot
def _add(high: float, low: float, other_high: float, other_low: float) -> tuple[float, float]:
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
    scaled = (2.0**27 + 1) * value
    high = scaled - (scaled - value)
    return high, value - high
