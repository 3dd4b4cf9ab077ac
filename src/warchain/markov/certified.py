"""The float solver for a stored chain, whose answers come with a `proof` of their error.

Vectors and residuals are in double-doubles (see `kernels`), and their rounding is in the bound.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
from scipy.sparse.linalg import LinearOperator, bicgstab, lgmres

from warchain.jobs.arrays import Array
from warchain.markov.bounds import Bounds
from warchain.markov.chain import Chain
from warchain.markov.kernels import add_to, residual, sweep
from warchain.markov.proof import Method, Proof, Proved, largest

_SWEEPS = 4  # between two Krylov steps, whose own arithmetic costs about as much as a sweep
_RUNS = 1024  # of states, within each of which a sweep may change their order
_ROUNDING = Fraction(1, 2**100)  # for each term of a residual, relative to the largest sum
_UNDERFLOW = Fraction(1, 2**900)


class CertifiedSolver:
    """A `Solver` whose answers are proved `Bounds`."""

    constant = staticmethod(Bounds.around)

    def __init__(self, chain: Chain, goal: float) -> None:
        """Aim for errors under `goal`, even after `summed` has been applied twice."""
        self._chain, self._matrix = chain, _Matrix(chain)
        self._proof = Proof(self._matrix, self.ones().values)
        self._goal = Fraction(goal)

    def ones(self) -> Proved:
        return Proved(np.tile([1.0, 0.0], (self._chain.size, 1)), Fraction(0))

    def at_exit(self, values: Sequence[int], odd: bool) -> Proved:
        b = np.zeros((self._chain.size, 2))
        b[: self._chain.exits, 0] = values
        # Only the chance of ending goes on to be summed, which multiplies its error.
        goal = self._goal / self._proof.visits**2 if all(values) else self._goal
        return self._proof.solve(Proved(b, Fraction(0)), odd, goal)

    def summed(self, vector: Proved) -> Proved:
        b = vector.values.copy()
        b[: self._chain.exits] = 0
        goal = self._goal * max(largest(b), Fraction(1)) / self._proof.visits
        return self._proof.solve(Proved(b, vector.error), odd=False, goal=goal)

    def stepped(self, vector: Proved, label: int) -> Proved:
        # With b = x, the residual is just Qx. It comes rounded to floats.
        x = vector.values
        product, rounding = _Matrix(self._chain.only(label)).residual(x, x, odd=False)
        error = vector.error + rounding + largest(product) / 2**52
        return Proved(np.column_stack([product, np.zeros_like(product)]), error)

    def mean(self, vector: Proved, terms: Sequence[tuple[int, int]]) -> Bounds:
        total = sum(
            weight * Fraction(part) for state, weight in terms for part in vector.values[state]
        )
        return Bounds.around(Fraction(total, sum(abs(w) for _, w in terms)), vector.error)


class _Matrix:
    """A stored chain as an `Operator`."""

    def __init__(self, chain: Chain) -> None:
        self._chain = chain
        self._terms = int(np.diff(chain.rows).max()) + 2  # the most in one residual
        self._weights = cache(partial(_weights, chain))

    def residual(self, b: Array, x: Array, odd: bool) -> tuple[Array, Fraction]:
        chain, rest = self._chain, b[:, 0].copy()
        if x.any():
            residual(chain.rows, chain.targets, chain.entries, self._weights(odd), b, x, rest)
        return rest, self._terms * (_ROUNDING * (2 * largest(x) + largest(b)) + _UNDERFLOW)

    def methods(self, odd: bool) -> list[Method]:
        weights = self._weights(odd)[:, 0].copy()
        return [partial(self._improved, weights, method) for method in (bicgstab, lgmres)]

    @cached_property
    def _swept(self) -> tuple[Array, Array, Array, Array]:
        return _in_sweeping_order(self._chain)

    def _improved(
        self, weights: Array, method: Any, x: Array, rest: Array, tolerance: float
    ) -> Array:
        x, size = x.copy(), np.abs(rest).max()
        add_to(x, size * self._guess(weights, rest / size, max(tolerance, 1e-12), method))
        return x

    def _guess(self, weights: Array, b: Array, tolerance: float, method: Any) -> Array:
        """Solve roughly, in floats: a Krylov method finds the x that sweeps leave unchanged."""
        states, rows, targets, entries = self._swept
        zeros = np.zeros(len(b))

        def swept(x: Array, b: Array) -> Array:
            x = np.array(x, dtype=float).ravel()
            for _ in range(_SWEEPS):
                sweep(states, rows, targets, entries, weights, b, x)
            return x

        def lost(x: Array) -> Array:
            left = swept(x, zeros)
            return np.subtract(x, left, out=left)

        change = LinearOperator((len(b),) * 2, lost, dtype=float)
        # From zero, the first residual can lie on the exits alone, and bicgstab breaks down.
        first = swept(zeros, b)
        iterations = 1000 if method is bicgstab else 100
        guess: Array = method(change, first, x0=first, rtol=tolerance, maxiter=iterations)[0]
        return guess


def _in_sweeping_order(chain: Chain) -> tuple[Array, Array, Array, Array]:
    """The states, rows, targets and entries as `sweep` takes them.

    The last states come first. States are numbered as they are found, so many edges go to a later
    state, whose value is then already new. Within a short run, states with as many edges come
    together, so that the processor foresees where each row ends.
    """
    degrees = np.diff(chain.rows)
    runs = np.arange(chain.size) // (chain.size // _RUNS + 1)
    states = np.lexsort([degrees, -runs]).astype(np.int32)
    degrees = degrees[states]
    rows = np.append(0, np.cumsum(degrees)).astype(np.int32)
    edges = np.repeat(chain.rows[states] - rows[:-1], degrees)
    edges += np.arange(len(edges), dtype=edges.dtype)
    narrow = np.uint16 if 2 * len(chain.weights) <= 2**16 else np.int32  # less memory to read
    return states, rows, chain.targets[edges], chain.entries.astype(narrow)[edges]


def _weights(chain: Chain, odd: bool) -> Array:
    return np.array([_double_double(w) for w in chain.signed_weights(odd)]).reshape(-1, 2)


def _double_double(number: Fraction) -> tuple[float, float]:
    return float(number), float(number - Fraction(float(number)))
