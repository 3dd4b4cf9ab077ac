"""A symmetric zero-sum game as a linear programme. Entry (i, j) is what i gains against j."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from warchain.jobs.waiting import interruptibly

_GRID = 10**6


def optimal_weights(payoffs: Any) -> Any:
    """An optimal mixed strategy in floats. It is a vertex of the set of all such strategies."""
    from scipy.optimize import linprog

    size = len(payoffs)
    solve = partial(
        linprog,
        c=[0] * size + [1],  # the last unknown is the most that any row gains
        A_ub=np.hstack([payoffs, -np.ones((size, 1))]),
        b_ub=np.zeros(size),
        A_eq=[[1] * size + [0]],
        b_eq=[1],
        bounds=[(0, None)] * size + [(None, None)],
        options={"presolve": False},  # it finds nothing in a dense matrix
    )
    for method in ("highs-ds", "highs-ipm"):
        solution = interruptibly(lambda how: solve(method=how), method)
        if solution.success:
            return np.maximum(solution.x[:-1], 0)
    raise ArithmeticError(f"HiGHS failed: {solution.message}")


def rounded(weights: Any) -> list[int]:
    """The weights in whole millionths, rounded so that they total a million."""
    marks = np.rint(np.cumsum(weights) / weights.sum() * _GRID).astype(int)
    return list(np.diff(marks, prepend=0).tolist())


def exact_weights(counts: Any, payoffs: Any, weights: Any) -> Iterator[list[Fraction]]:
    """Guesses at the vertex that float weights stand for. The caller must check them.

    `counts` are the payoffs as whole numbers. The game is worth 0, so at a vertex the weights in
    use are fixed, up to scale, by the rows that gain exactly 0.
    """
    from flint import fmpz_mat

    for tolerance in (1e-9, 1e-11, 1e-7):
        used = np.flatnonzero(weights > tolerance)
        tight = np.flatnonzero(abs(payoffs @ weights) < tolerance)
        if not len(tight):
            continue
        basis, nullity = fmpz_mat(counts[np.ix_(tight, used)].tolist()).nullspace()
        shares = [int(basis[row, 0]) for row in range(len(used))]
        if nullity == 1 and (min(shares) >= 0 or max(shares) <= 0):
            guess, whole = [Fraction(0)] * len(weights), sum(shares)
            for index, share in zip(used, shares, strict=True):
                guess[index] = Fraction(share, whole)
            yield guess
