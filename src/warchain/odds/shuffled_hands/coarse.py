"""A small chain that has the slow parts of the large one, as a preconditioner. It proves nothing.

Low cards change hands often. What lasts is the size of P1's hand, and who holds the top ranks. So
the *coarse* chain keeps the top few ranks and *lumps* the rest: it knows only how many of those
cards P1 holds, and takes them to be a random choice. It is small enough to factorise.
"""

from collections import defaultdict
from collections.abc import Sequence
from math import comb
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from warchain.jobs.arrays import Array
from warchain.odds.shuffled_hands.layout import Layout, digits
from warchain.odds.shuffled_hands.rounds import BOTH, NEITHER, PHASES, Game, moves

_STATES = 5_200  # at most,
_SMALLER = 200  # and so many times fewer than the splits, or factorising would take the most time
_DAMPING = 0.25  # of the correction
_LEAK = 1e-6  # a chance of ending, since without its deep wars a game might never end


class Coarse:
    def __init__(self, game: Game, layout: Layout, depth: int, leaving: Array) -> None:
        """`leaving` is each split's chance of any round that is not left out as too deep."""
        counts, most = game.counts, min(_STATES, layout.splits // _SMALLER)
        lumped = next(
            (
                n
                for n in range(len(counts))
                if (sum(counts[:n]) + 1) * layout.splits_from(n) <= most
            ),
            len(counts),
        )
        # A folded vector is a table with a column for each split of the top ranks. Its last row
        # may be cut short.
        self._width = layout.splits_from(lumped)
        self._rows, self._rest = divmod(layout.folded, self._width)
        sizes, chances = np.zeros(1, np.uint8), np.ones(1)
        for count in counts[:lumped]:
            sizes = np.add.outer(sizes, np.arange(count + 1, dtype=np.uint8)).ravel()
            chances = np.outer(chances, [float(comb(count, n)) for n in range(count + 1)]).ravel()
        chances = (chances / np.bincount(sizes, chances)[sizes]).astype(np.float32)
        self._sizes, self._last_chance = sizes[: self._rows + 1], chances[self._rows]
        places = sizes[: self._rows], np.arange(self._rows)
        shape = sum(counts[:lumped]) + 1, self._rows
        self._means = sparse.csc_array((chances[: self._rows], places), shape)
        # A split that is its own mirror image would count twice.
        self._twice = layout.splits % 2 * chances[len(chances) // 2]

        wins = _wins(game, lumped, depth)
        diagonal = sparse.diags_array(self._averaged(leaving, 1) + _LEAK)
        lost = sparse.csc_array(diagonal - wins - wins[::-1, ::-1], dtype=np.float32)
        self._factors = splu(lost, permc_spec="MMD_AT_PLUS_A")  # half the fill of the default

    def corrected(self, rest: Array, sign: int) -> Array:
        """A residual, plus the coarse chain's solution for it."""
        solved = self._factors.solve(self._averaged(rest, sign)) * _DAMPING
        out: Array = solved.astype(rest.dtype).reshape(-1, self._width).take(self._sizes, axis=0)
        out = out.ravel()[: len(rest)]
        out += rest
        return out

    def _averaged(self, vector: Array, sign: int) -> Array:
        """The mean of a folded vector over the splits of each coarse state."""
        whole = self._rows * self._width
        means = self._means @ vector[:whole].reshape(-1, self._width)
        means[self._sizes[-1], : self._rest] += self._last_chance * vector[whole:]
        means = means.ravel().astype(np.float32)
        means[len(means) // 2] -= self._twice * vector[-1] / 2
        return np.asarray(means + sign * means[::-1])


def _wins(game: Game, lumped: int, depth: int) -> Any:
    """The coarse matrix of the rounds that P1 wins, and after which the game goes on."""
    low, top = sum(game.counts[:lumped]), game.counts[lumped:]
    ways = {
        (matches, phase): _shifted(means, matches + (phase != NEITHER))
        for (matches, phase), means in _lumped_ways(game.counts[:lumped], depth).items()
    }
    taking = _shifted(low - np.arange(low + 1), 1)
    for count in top:
        by_digit: dict[Any, Array] = defaultdict(lambda: np.zeros(count + 1))  # noqa: B023
        for own in range(count + 1):
            for move, number in moves(own, count - own):
                by_digit[move][own] = number
        longer: dict[tuple[int, int], Any] = defaultdict(int)
        for move, numbers in by_digit.items():
            for matches in range(depth + 1 - move.matches):
                if (earlier := ways.get((matches, move.before))) is not None:
                    step = sparse.kron(earlier, _shifted(numbers, move.gain), "csr")
                    longer[matches + move.matches, move.after] += step
        ways = longer
        taking = sparse.kronsum(_shifted(count - np.arange(count + 1), 1), taking, "csr")

    sizes = digits([low, *top]).sum(0, dtype=int)
    taking = sparse.diags_array(1 / np.maximum(game.cards - sizes, 1)) @ taking
    wins = sparse.csr_array(taking.shape)
    for matches in reversed(range(depth + 1)):  # Horner's rule, in the face-down cards of a stage
        factors = np.array([float(game.goes_on(size, matches)) for size in range(game.cards + 1)])
        if (matches, BOTH) in ways:
            wins += sparse.diags_array(factors[sizes]) @ ways[matches, BOTH]
        for _ in range(game.face_down if matches else 0):
            wins @= taking
    return wins


def _lumped_ways(counts: Sequence[int], depth: int) -> dict[tuple[int, int], Array]:
    """By matches and phase, the mean ways for each number of these cards that P1 has."""
    cards = sum(counts)
    ways = np.zeros((depth + 1, len(PHASES), cards + 1))
    ways[0, NEITHER, 0] = 1
    for count in counts:
        earlier, ways = ways, np.zeros_like(ways)
        for own in range(count + 1):
            for (matches, before, after, _), number in moves(own, count - own):
                if matches <= depth:
                    source = earlier[: depth + 1 - matches, before, : cards + 1 - own]
                    ways[matches:, after, own:] += float(number * comb(count, own)) * source
    ways /= [float(comb(cards, size)) for size in range(cards + 1)]
    return {
        (matches, phase): ways[matches, phase] for matches in range(depth + 1) for phase in PHASES
    }


def _shifted(weights: Array, gain: int) -> Any:
    """The matrix that goes from each number of cards to so many more, with these weights."""
    rows = np.flatnonzero(weights)
    return sparse.coo_array((weights[rows], (rows, rows + gain)), (len(weights),) * 2, dtype=float)
