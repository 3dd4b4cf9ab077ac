"""An absorbing chain with rational weights, perhaps folded along a symmetry."""

from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from warchain.kernels.records import Array

EXITS = 3


@dataclass(frozen=True)
class Chain:
    """Transitions in compressed rows. The first three states are exits, and have none.

    A folded chain keeps one state of each pair under a symmetry that swaps exits 0 and 1. An
    edge's entry is twice the number of its weight, plus one if it leads to the target's image.
    """

    rows: Array
    targets: Array
    entries: Array
    weights: tuple[Fraction, ...]

    @property
    def size(self) -> int:
        return len(self.rows) - 1

    @property
    def folded(self) -> bool:
        return bool((self.entries & 1).any())

    def signed_weights(self, odd: bool) -> list[Fraction]:
        """The weight of each entry, for a value that the symmetry keeps or (if odd) negates."""
        return [sign * weight for weight in self.weights for sign in (1, -1 if odd else 1)]

    def trapped(self) -> Array:
        """Which states can reach no exit: the closed classes, and what leads only to them."""
        present = np.ones(len(self.targets), np.int8)
        shape = (self.size, self.size)
        backward = sparse.csr_array((present, self.targets, self.rows), shape).T.tocsr()
        # One search does for all the exits, from a new state that leads to each.
        rows = np.append(backward.indptr, backward.indptr[-1] + EXITS).astype(np.int32)
        targets = np.append(backward.indices, range(EXITS)).astype(np.int32)
        graph = sparse.csr_array((np.ones(len(targets)), targets, rows), (self.size + 1,) * 2)
        trapped = np.ones(self.size + 1, bool)
        trapped[csgraph.breadth_first_order(graph, self.size, return_predecessors=False)] = False
        return trapped[:-1]

    def without(self, dropped: Array) -> "Chain":
        """The chain less every edge into these states."""
        kept = ~dropped[self.targets]
        rows = np.concatenate([[0], np.cumsum(kept)])[self.rows]
        return replace(self, rows=rows, targets=self.targets[kept], entries=self.entries[kept])
