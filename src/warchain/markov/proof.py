"""The proof of a float solution's error, for a chain that is known only as an operator.

Floats only propose a solution x of x = Qx + b. Its error is (I - Q)^-1 times its residual,
b + Qx - x, and a row of (I - Q)^-1 sums to the expected number of states visited. So no error is
more than the largest residual times a proved bound on those visits. Only the residual has to be
trusted, so Q may be a stored matrix or a function that never builds one.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np

from warchain.jobs.arrays import Array
from warchain.markov.absorption import BudgetExceeded

# Given x, its residual, and the share of that residual which may remain, it proposes a new x.
Method: TypeAlias = Callable[[Array, Array, float], Array]

_REFINEMENTS = 40  # the most steps of iterative refinement


class Proved(NamedTuple):
    """Values, none further than `error` from the truth."""

    values: Array
    error: Fraction


class Operator(Protocol):
    """The matrix Q, whose entries are chances. In a folded chain, `odd` is as in `Solver`."""

    def residual(self, b: Array, x: Array, odd: bool) -> tuple[Array, Fraction]:
        """b + Qx - x, and a bound on its error before it was last rounded to floats."""

    def methods(self, odd: bool) -> list[Method]:
        """Each is used until it fails. None has to be right."""


class Proof:
    """Solves systems with one operator. `gained` is told of the digits that each step gains."""

    def __init__(self, operator: Operator, ones: Array) -> None:
        """`ones` is the vector of all 1. It may be 0 at an exit that no edge leads to."""
        self._operator = operator
        self.gained: Callable[[float], None] = lambda digits: None
        # The expected visits solve t = Qt + 1. If a proposed t has no residual above r < 1,
        # then (I - Q) t >= 1 - r, so the true visits are at most t / (1 - r). That also proves
        # that every state leads to an exit. Over states that never do, the long-run mean of
        # (I - Q) t would be 0.
        self.rough_visits, most = self._refine(ones, np.zeros_like(ones), False, Fraction(1, 100))
        if most >= 1:
            raise BudgetExceeded("its games are too long for floats to bound")
        self.visits = largest(self.rough_visits) / (1 - most)

    def solve(self, b: Proved, odd: bool, goal: Fraction, guess: Array | None = None) -> Proved:
        """The solution, with an error of about `goal` or less if that can be had."""
        x = np.zeros_like(b.values) if guess is None else guess
        x, most = self._refine(b.values, x, odd, goal / self.visits)
        return Proved(x, self.visits * (most + b.error))

    def _refine(self, b: Array, x: Array, odd: bool, goal: Fraction) -> tuple[Array, Fraction]:
        """A solution, and a proved bound on its residual, under the goal if that can be had.

        This is iterative refinement: solve for the residual in floats, add that to x, and repeat.
        """
        methods = self._operator.methods(odd)
        rest, rounding = self._operator.residual(b, x, odd)
        for _ in range(_REFINEMENTS):
            size = float(np.abs(rest).max())
            if size <= goal or not methods:
                break
            with np.errstate(all="ignore"):
                trial = methods[0](x, rest, float(goal) / size / 8)
            if np.isfinite(trial).all():
                trial_rest, trial_rounding = self._operator.residual(b, trial, odd)
                left = float(np.abs(trial_rest).max())
                # Methods aim at the residual as a whole, so its largest part may lag behind.
                if left < size / 2 or np.abs(trial_rest).sum() < np.abs(rest).sum() / 4:
                    x, rest, rounding = trial, trial_rest, trial_rounding
                    self.gained(math.log10(size / max(left, float(goal))))
                    continue
            # Real rounding is far below its bound, so steps go on there for as long as they gain.
            if size <= rounding:
                break
            del methods[0]  # it stalled or broke down
        return x, largest(rest) + rounding


def largest(values: Array) -> Fraction:
    """An upper bound on the magnitudes, which also holds for the values before rounding."""
    return Fraction(math.nextafter(float(np.abs(values).max()), math.inf))


def rounding_error(roundings: int) -> Fraction:
    """The most by which so many roundings change a number, relative to it or to its float.

    A sum of products is within this share of the sum of their magnitudes, if no term goes through
    more roundings.
    """
    return Fraction(roundings, 2**53 - 2 * roundings)
