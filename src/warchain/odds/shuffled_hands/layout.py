"""Where each split lies in an array.

A split's *number* has a digit for each rank, the lowest rank first: how many of its cards P1 holds.
So the mirror image of split s is split `splits - 1 - s`, and a *folded* vector keeps only the first
half of the splits. The kernels work on *unfolded* arrays. There, splits that differ only in the
last few ranks, the *inner* ones, make a *block*, which is padded to a whole number of `LANES`.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import prod

import numpy as np

from warchain.jobs.arrays import Array
from warchain.odds.shuffled_hands.kernels import LANES

_FULL_ENOUGH = 0.8  # of a block, for the rest to be left as padding


class Layout:
    def __init__(self, counts: Sequence[int]) -> None:
        self.counts = tuple(counts)
        self.splits = self.splits_from(0)
        self.folded = (self.splits + 1) // 2
        inner = [self.splits_from(rank) for rank in range(len(counts))]
        fits = [rank for rank, size in enumerate(inner) if size >= _FULL_ENOUGH * _padded(size)]
        self.outer = max(fits, default=0)  # how many ranks are not inner
        self.inner = inner[self.outer]  # the splits in a block
        self.block = _padded(self.inner)
        self.blocks = self.splits // self.inner
        self.length = self.blocks * self.block

    def splits_from(self, rank: int) -> int:
        """The ways to share out this rank and those above it."""
        return prod(count + 1 for count in self.counts[rank:])

    def span(self, rank: int) -> int:
        """The length of a part of an array in which the outer ranks below this one are fixed."""
        return self.splits_from(min(rank, self.outer)) // self.inner * self.block

    def stride(self, rank: int) -> int:
        """How much further on a split lies if P1 has one more card of this rank."""
        return self.span(rank + 1) if rank < self.outer else self.splits_from(rank + 1)

    def spaced(self, length: int) -> int:
        """Room for an array and the zeros after it, which a kernel may read and multiply by 0."""
        return length + self.block + LANES // 4  # the odd size spreads arrays over the cache

    def outer_digits(self) -> Array:
        """For each outer rank and each block, how many of the cards P1 holds."""
        return digits(self.counts[: self.outer])

    def inner_digits(self) -> Array:
        """The same for each inner rank and each split of a block."""
        return digits(self.counts[self.outer :])

    def in_block(self, values: Array) -> Array:
        """Values for the splits of a block, along the last axis, as floats and with the padding."""
        padded = np.zeros((*values.shape[:-1], self.block))
        padded[..., : self.inner] = values
        return padded

    def by_size(self, value: Callable[[int], Fraction]) -> Array:
        """A function of P1's size, as a block for each number of outer cards that P1 may hold."""
        values = np.array([float(value(size)) for size in range(sum(self.counts) + 1)])
        outer = np.arange(sum(self.counts[: self.outer]) + 1)
        return self.in_block(values[outer[:, None] + self.inner_digits().sum(0, dtype=int)])


def digits(counts: Sequence[int]) -> Array:
    """For each of these ranks and each way to share them out, how many cards P1 holds."""
    shape = [count + 1 for count in counts]
    return np.indices(shape, np.uint8).reshape(len(shape), prod(shape))


def _padded(splits: int) -> int:
    return splits + -splits % LANES
