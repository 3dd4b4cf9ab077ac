"""The float solver, with a proof of its error.

Floats only propose a solution x of x = Qx + b. Its error is (I - Q)^-1 times its residual,
b + Qx - x, and a row of (I - Q)^-1 sums to the expected number of states visited. So no error is
more than the largest residual times a proved bound on those visits. Residuals are computed in
double-doubles (see `kernels`), and their own rounding is added to the bound.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse.linalg import LinearOperator, bicgstab, lgmres

from warchain.markov.absorption import BudgetExceeded
from warchain.markov.bounds import Bounds
from warchain.markov.chain import Chain
from warchain.markov.kernels import add_to, residual, sweep
from warchain.support.arrays import Array

_REFINEMENTS = 12  # the most steps of iterative refinement
_SWEEPS = 4  # between two Krylov steps, whose own arithmetic costs about as much as a sweep
_RUNS = 1024  # of states, within each of which a sweep may change their order
_ROUNDING = Fraction(1, 2**100)  # for each term of a residual, relative to the largest sum
_UNDERFLOW = Fraction(1, 2**900)


class Proved(NamedTuple):
    """Double-doubles, none further than `error` from the truth."""

    values: Array
    error: Fraction


class CertifiedSolver:
    """A `Solver` whose answers are proved `Bounds`."""

    constant = staticmethod(Bounds.around)

    def __init__(self, chain: Chain, goal: float) -> None:
        """Aim for errors under `goal`, even after `summed` has been applied twice."""
        self._chain, self._swept = chain, _in_sweeping_order(chain)
        self._terms = int(np.diff(chain.rows).max()) + 2  # the most in one residual
        # The expected visits solve t = Qt + 1. If a proposed t has no residual above r < 1,
        # then (I - Q) t >= 1 - r, so the true visits are at most t / (1 - r).
        visits, largest = self._refine(self.ones().values, odd=False, goal=Fraction(1, 100))
        if largest >= 1:
            raise BudgetExceeded("its games are too long for floats to bound")
        self._visits = _largest(visits) / (1 - largest)
        self._goal = Fraction(goal)

    def ones(self) -> Proved:
        return Proved(np.tile([1.0, 0.0], (self._chain.size, 1)), Fraction(0))

    def at_exit(self, values: Sequence[int], odd: bool) -> Proved:
        b = np.zeros((self._chain.size, 2))
        b[: self._chain.exits, 0] = values
        # Only the chance of ending goes on to be summed, which multiplies its error.
        goal = self._goal / self._visits**2 if all(values) else self._goal
        return self._solve(Proved(b, Fraction(0)), odd, goal)

    def summed(self, vector: Proved) -> Proved:
        b = vector.values.copy()
        b[: self._chain.exits] = 0
        goal = self._goal * max(_largest(b), Fraction(1)) / self._visits
        return self._solve(Proved(b, vector.error), odd=False, goal=goal)

    def stepped(self, vector: Proved, label: int) -> Proved:
        chain, x, product = self._chain.only(label), vector.values, np.empty(self._chain.size)
        # With b = x, the residual is just Qx. It comes rounded to floats.
        residual(chain.rows, chain.targets, chain.entries, self._weights(False), x, x, product)
        rounding = self._terms * (_ROUNDING * 3 * _largest(x) + _UNDERFLOW)
        error = vector.error + rounding + _largest(product) / 2**52
        return Proved(np.column_stack([product, np.zeros_like(product)]), error)

    def mean(self, vector: Proved, terms: Sequence[tuple[int, int]]) -> Bounds:
        total = sum(
            weight * Fraction(part) for state, weight in terms for part in vector.values[state]
        )
        return Bounds.around(Fraction(total, sum(abs(w) for _, w in terms)), vector.error)

    def _solve(self, b: Proved, odd: bool, goal: Fraction) -> Proved:
        x, largest = self._refine(b.values, odd, goal / self._visits)
        return Proved(x, self._visits * (largest + b.error))

    def _refine(self, b: Array, odd: bool, goal: Fraction) -> tuple[Array, Fraction]:
        """A solution, and a proved bound on its residual, under the goal if that can be had.

        This is iterative refinement: solve for the residual in floats, add that to x, and repeat.
        """
        chain, weights = self._chain, self._weights(odd)
        x, rest = np.zeros_like(b), b[:, 0].copy()  # `rest` is the residual of x
        methods = [lgmres, bicgstab]  # the last is used until it fails
        for _ in range(_REFINEMENTS):
            size = float(np.abs(rest).max())
            if size <= goal or not methods:
                break
            tolerance = max(float(goal) / size / 8, 1e-12)
            trial, trial_rest = x.copy(), np.empty_like(rest)
            guess = self._guess(weights[:, 0].copy(), rest / size, tolerance, methods[-1])
            add_to(trial, size * guess)
            residual(chain.rows, chain.targets, chain.entries, weights, b, trial, trial_rest)
            if np.abs(trial_rest).max() < size / 2:
                x, rest = trial, trial_rest
            else:  # it stalled or broke down
                methods.pop()
        rounding = self._terms * (_ROUNDING * (2 * _largest(x) + _largest(b)) + _UNDERFLOW)
        return x, _largest(rest) + rounding

    def _weights(self, odd: bool) -> Array:
        return np.array([_double_double(w) for w in self._chain.signed_weights(odd)]).reshape(-1, 2)

    def _guess(self, weights: Array, b: Array, tolerance: float, method: Any) -> Array:
        """Solve roughly, in floats: a Krylov method finds the x that sweeps leave unchanged."""
        (states, rows, targets, entries), zeros = self._swept, np.zeros(len(b))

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
        most = 1000 if method is bicgstab else 100
        with np.errstate(all="ignore"):
            guess: Array = method(change, first, x0=first, rtol=tolerance, maxiter=most)[0]
        return guess


def _in_sweeping_order(chain: Chain) -> tuple[Array, Array, Array, Array]:
    """The states, rows, targets and entries as `sweep` takes them.

    The last states come first. States are numbered as they are found, so many edges go to a later
    state, whose value is then already new. Within a short run, states with as many edges come
    together, so that the processor foresees where each row ends.
    """
    degrees, runs = np.diff(chain.rows), np.arange(chain.size) // (chain.size // _RUNS + 1)
    states = np.lexsort([degrees, -runs]).astype(np.int32)
    degrees = degrees[states]
    rows = np.append(0, np.cumsum(degrees)).astype(np.int32)
    edges = np.repeat(chain.rows[states] - rows[:-1], degrees)
    edges += np.arange(len(edges), dtype=edges.dtype)
    narrow = np.uint16 if 2 * len(chain.weights) <= 2**16 else np.int32  # less memory to read
    return states, rows, chain.targets[edges], chain.entries.astype(narrow)[edges]


def _double_double(number: Fraction) -> tuple[float, float]:
    return float(number), float(number - Fraction(float(number)))


def _largest(values: Array) -> Fraction:
    """An upper bound on the magnitudes, which also holds for the values before rounding."""
    return Fraction(math.nextafter(float(np.abs(values).max()), math.inf))
