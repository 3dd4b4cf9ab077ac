"""The equations of a game, as an `Operator` for `warchain.markov.proof`.

Residuals come from the whole round, in 64-bit floats. Solutions are proposed with a *quick* round,
in 32-bit floats and with deep wars left out: in those, no card changes hands. Each proposal gains
two or three digits, so the whole round is needed only about fifteen times.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse.linalg import LinearOperator, bicgstab, lgmres

from warchain.jobs.arrays import Array
from warchain.markov.proof import Method, largest, rounding_error
from warchain.odds.shuffled_hands.coarse import Coarse
from warchain.odds.shuffled_hands.layout import Layout
from warchain.odds.shuffled_hands.products import Round, Team
from warchain.odds.shuffled_hands.rounds import Game

# An underflow loses under 2**-1022. With at most 104 cards (`limits.SPLIT_CARDS`), later weights
# multiply that by under (52 * 52) ** 53 < 2**605, and one value has under 2**100 of them behind it.
UNDERFLOW = Fraction(1, 2**300)

_LEFT_OUT = 2e-4  # about the chance of a war that is too deep for the quick round
_QUICK_DEPTH = 6  # at most, so that its weights fit 32 bits
_QUICK_TOLERANCE, _WHOLE_TOLERANCE = 2e-3, 1e-10


class System:
    def __init__(self, game: Game, layout: Layout, ended: Array, team: Team) -> None:
        """`ended` is the chance that the game ends in its next round."""
        depth = quick_depth(game)
        self._whole = Round(game, layout, game.deepest, np.float64, team)
        self._quick = Round(game, layout, depth, np.float32, team)
        self._leaving = self._quick.times(np.ones(layout.folded, np.float32), 1)
        self._leaving += ended
        self._leaving[0] = 1  # P1 has no cards
        self._coarse = Coarse(game, layout, depth, self._leaving)

    def residual(self, b: Array, x: Array, odd: bool) -> tuple[Array, Fraction]:
        if not x.any():
            return b, Fraction(0)
        rest = self._whole.times(x, -1 if odd else 1)
        rest -= x
        rest += b
        # Chances are not negative and sum to at most 1, so the terms' magnitudes sum to at most
        # the largest of x. Subtracting x rounds a number that may be twice that.
        return rest, rounding_error(self._whole.roundings + 2) * largest(x) + UNDERFLOW

    def methods(self, odd: bool) -> list[Method]:
        sign = -1 if odd else 1

        def quick(x: Array) -> Array:
            lost = self._leaving * x
            lost -= self._quick.times(x, sign)
            return lost

        def whole(x: Array) -> Array:
            return np.asarray(x - self._whole.times(x, sign))

        return [
            partial(self._improved, sign, quick, np.float32, bicgstab, _QUICK_TOLERANCE),
            partial(self._improved, sign, whole, np.float64, bicgstab, _WHOLE_TOLERANCE),
            partial(self._improved, sign, whole, np.float64, lgmres, _WHOLE_TOLERANCE),
        ]

    def _improved(
        self,
        sign: int,
        lost: Callable[[Array], Array],
        kind: Any,
        krylov: Any,
        least_tolerance: float,
        x: Array,
        rest: Array,
        tolerance: float,
    ) -> Array:
        """Add to x a rough solution for its residual. `lost` multiplies by I - Q."""
        shape, size = (len(x), len(x)), np.abs(rest).max()
        change, _ = krylov(
            LinearOperator(shape, lambda x: lost(np.ascontiguousarray(x, kind)), dtype=kind),
            (rest / size).astype(kind),
            rtol=max(tolerance, least_tolerance),
            maxiter=300 if krylov is bicgstab else 100,
            M=LinearOperator(shape, partial(self._coarse.corrected, sign=sign), dtype=kind),
        )
        return np.asarray(x + size * change)


def quick_depth(game: Game) -> int:
    match = sum(count * (count - 1) for count in game.counts) / (game.cards * (game.cards - 1))
    enough = next((n for n in range(_QUICK_DEPTH) if match ** (n + 1) <= _LEFT_OUT), _QUICK_DEPTH)
    return min(enough, game.deepest)
