"""A model of the loop rate: a random walk on P1's number of cards, which a lock can catch.

It is for four suits under the standard rules. With 2m cards, state a means that P1 holds 2a. The
walk starts at m/2, and the game ends at 0 or m. Before each step, up or down by one, it is caught
with chance (c g² + d) / m, where g = gcd(a, m) is the number of groups. With an odd number of ranks
d is 0, and a single group never catches it.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares


def groups(ranks: int) -> dict[int, int]:
    """The number of groups, for each size of P1's hand that can lock.

    One group needs the lower half of the deck to be below the upper half, with no rank in both.
    """
    m = 2 * ranks
    every = {2 * a: int(np.gcd(a, m)) for a in range(1, m)}
    return {hand: count for hand, count in every.items() if count > 1 or ranks % 2 == 0}


def caught_at(chances: np.ndarray) -> np.ndarray:
    """Where a walk from the middle state is caught, given the chance at each visit to each."""
    size = len(chances)
    steps = (1 - chances)[:, None] * (np.eye(size, k=1) + np.eye(size, k=-1)) / 2
    visits = np.linalg.inv(np.eye(size) - steps)[size // 2]
    return visits * chances


class Model(NamedTuple):
    c: float
    d: float

    def locks(self, ranks: int) -> dict[int, float]:
        """The share of all games that lock, by the size of P1's hand."""
        m, sizes = 2 * ranks, groups(ranks)
        chances = np.zeros(m - 1)
        for hand, count in sizes.items():
            chances[hand // 2 - 1] = (self.c * count**2 + self.d * (ranks % 2 == 0)) / m
        caught = caught_at(chances)
        return {hand: float(caught[hand // 2 - 1]) for hand in sizes}

    def rate(self, ranks: int) -> float:
        return sum(self.locks(ranks).values())


def fit(rates: Mapping[int, float]) -> Model:
    """The model with the least squared error on these loop rates, by number of ranks."""

    def errors(constants: np.ndarray) -> list[float]:
        return [Model(*constants).rate(ranks) - rate for ranks, rate in rates.items()]

    return Model(*map(float, least_squares(errors, [0.01, 0.01]).x))
