"""Stacking small loops into a loop of the whole deck.

A *block* is a loop of fewer cards in which the hands are equal again after every pass through them.
If blocks are dealt one under another, each one's cards meet only each other, so the *stack* loops.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from warchain.cycles.construction.ranks import Constraints, stacked

_KEPT = 12  # of each size
_STACKS = 24  # tried for each new block


class Blocks:
    def __init__(self, cards: int) -> None:
        self._cards = cards
        self._by_size: dict[int, list[Constraints]] = defaultdict(list)

    def __iter__(self) -> Iterator[Constraints]:
        return (block for blocks in self._by_size.values() for block in blocks)

    def is_full(self, size: int) -> bool:
        return len(self._by_size.get(size, ())) >= _KEPT

    def add(self, block: Constraints) -> list[Constraints]:
        """Keep a block. Returns some stacks of the deck's size that have it."""
        size = 2 * len(block.state.hands[0])
        if self.is_full(size) or block in self._by_size[size]:
            return []
        self._by_size[size].append(block)
        others = islice(self._fillings(self._cards - size, self._cards), _STACKS)
        return [stacked([block, *rest]) for rest in others]

    def _fillings(self, cards: int, largest: int) -> Iterator[list[Constraints]]:
        """Lists of blocks with so many cards in all, and none larger than `largest`."""
        if not cards:
            yield []
        for size in sorted(self._by_size, reverse=True):
            if size <= min(cards, largest):
                for rest in self._fillings(cards - size, size):
                    yield from ([block, *rest] for block in self._by_size[size])
