"""Smaller loops whose hands are equal after every pass, which can be stacked into a full deck."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from warchain.cycles.construction.ranks import Demands, stacked

_KEPT = 12  # of each size
_STACKS = 24  # tried for each new block


class Blocks:
    def __init__(self, cards: int) -> None:
        self._cards = cards
        self._by_size: dict[int, list[Demands]] = defaultdict(list)

    def __iter__(self) -> Iterator[Demands]:
        return (block for blocks in self._by_size.values() for block in blocks)

    def is_full(self, size: int) -> bool:
        return len(self._by_size.get(size, ())) >= _KEPT

    def add(self, block: Demands) -> list[Demands]:
        """Keep a block. Returns some stacks of the deck's size that have it."""
        size = 2 * len(block.state.hands[0])
        if self.is_full(size) or block in self._by_size[size]:
            return []
        self._by_size[size].append(block)
        others = islice(self._fillings(self._cards - size, self._cards), _STACKS)
        return [stacked([block, *rest]) for rest in others]

    def _fillings(self, cards: int, largest: int) -> Iterator[list[Demands]]:
        if not cards:
            yield []
        for size in sorted(self._by_size, reverse=True):
            if size <= min(cards, largest):
                for rest in self._fillings(cards - size, size):
                    yield from ([block, *rest] for block in self._by_size[size])
