"""An absorbing chain with rational weights, perhaps folded along a symmetry."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from warchain.jobs.arrays import Array

EXITS = 3  # unless a chain says otherwise: P1 wins, P2 wins, and a draw
DRAW = 2


@dataclass(frozen=True)
class Chain:
    """Transitions in compressed sparse rows. The first `exits` states absorb, and have none.

    The edges of state s are numbered from `rows[s]` up to `rows[s + 1]`. Edge e goes to state
    `targets[e]`. Few chances are distinct, so they are listed once, in `weights`, and edge e has
    the chance `weights[entries[e] // 2]`.

    A chain may have a symmetry that swaps exits 0 and 1, as swapping the players' seats does. Each
    state then has a mirror image, and a *folded* chain keeps only one of the two. An odd
    `entries[e]` says that the edge really goes to the mirror image of its target.

    A chain may give each weight a *label*. The edges taken are then counted for each label but 0.
    """

    rows: Array
    targets: Array
    entries: Array
    weights: tuple[Any, ...]  # fractions, or rational functions
    exits: int = EXITS  # two or more, though some may be out of reach
    labels: tuple[int, ...] = ()  # by weight

    @property
    def size(self) -> int:
        return len(self.rows) - 1

    @property
    def folded(self) -> bool:
        return bool((self.entries & 1).any())

    def signed_weights(self, odd: bool) -> list[Any]:
        """The weight for each value of `entries`.

        An `odd` quantity, such as P1's chance less P2's, changes sign in a mirror image, so the
        edges to mirror images get negative weights.
        """
        return [sign * weight for weight in self.weights for sign in (1, -1 if odd else 1)]

    def table(self, weights: list[Any]) -> list[dict[int, Any]]:
        """Each state's targets, with their total weight. `weights` is by entry."""
        targets, entries = self.targets.tolist(), self.entries.tolist()
        table = []
        for start, stop in pairwise(self.rows.tolist()):
            row: dict[int, Any] = {}
            for target, entry in zip(targets[start:stop], entries[start:stop], strict=True):
                row[target] = row[target] + weights[entry] if target in row else weights[entry]
            table.append(row)
        return table

    def closed_classes(self) -> list[Array]:
        """The sets of states, exits aside, that all lead to each other and to nothing else."""
        graph = self.graph()
        graph.sum_duplicates()
        count, classes = csgraph.connected_components(graph, connection="strong")
        sources = np.repeat(classes, np.diff(self.rows))
        closed = np.ones(count, bool)
        # A component is not closed if an edge leaves it. Exits are left out as well.
        closed[sources[sources != classes[self.targets]]] = False
        closed[classes[: self.exits]] = False
        states = np.flatnonzero(closed[classes])
        states = states[np.argsort(classes[states], kind="stable")]
        groups = np.split(states, np.flatnonzero(np.diff(classes[states])) + 1)
        return sorted(filter(len, groups), key=lambda members: members[0])

    def graph(self) -> Any:
        """Which states have an edge to which, as a scipy sparse array."""
        present = np.ones(len(self.targets), bool)
        return sparse.csr_array((present, self.targets, self.rows), (self.size,) * 2, copy=True)

    def trapped(self) -> Array:
        """Which states can reach no exit: the closed classes, and what leads only to them."""
        return search(self.graph().T.tocsr(), range(self.exits)) < 0

    def without(self, dropped: Array) -> "Chain":
        """The chain less every edge into these states."""
        return self._keeping(~dropped[self.targets])

    def labels_used(self) -> list[int]:
        """Those that some edge has, 0 aside."""
        if not self.labels:
            return []
        used = np.flatnonzero(np.bincount(self.entries // 2))
        return sorted({self.labels[weight] for weight in used} - {0})

    def only(self, label: int) -> "Chain":
        """Just the edges with this label."""
        return self._keeping(np.equal(self.labels, label).repeat(2)[self.entries])

    def _keeping(self, kept: Array) -> "Chain":
        rows = np.concatenate([[0], np.cumsum(kept)])[self.rows].astype(self.rows.dtype)
        return replace(self, rows=rows, targets=self.targets[kept], entries=self.entries[kept])


def search(graph: Any, roots: Sequence[int]) -> Array:
    """Breadth first: each state's parent. A root is its own, and one not reached has -1."""
    size = graph.shape[0]
    # scipy searches from one state only, so add a state with an edge to each root.
    rows = np.append(graph.indptr, graph.indptr[-1] + len(roots)).astype(np.int32)
    targets = np.append(graph.indices, roots).astype(np.int32)
    rooted = sparse.csr_array((np.ones(len(targets)), targets, rows), (size + 1,) * 2)
    parents: Array = np.maximum(csgraph.breadth_first_order(rooted, size)[1][:-1], -1)
    parents[roots] = roots
    return parents
