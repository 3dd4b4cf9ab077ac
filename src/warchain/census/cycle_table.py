"""Cycles told apart by their least states, with the deals that fall into each."""

import numpy as np

from warchain import limits
from warchain.census.state_table import StateTable
from warchain.game.variant import Variant
from warchain.support.arrays import Array


class CycleTable:
    def __init__(self, variant: Variant) -> None:
        self._table = StateTable(variant)
        self._deals, self._periods = np.zeros(0, np.int64), np.zeros(0, np.int64)

    def __len__(self) -> int:
        return len(self._table)

    @property
    def keys(self) -> Array:
        return np.ascontiguousarray(self._table.keys)

    @property
    def overfull(self) -> bool:
        return len(self) > limits.CYCLES

    def add(self, least: Array, deals: Array | int, periods: Array | int) -> None:
        if not len(least):
            return
        numbers = self._table.number(least)
        if len(self) > len(self._deals):
            self._deals = np.pad(self._deals, (0, len(self)))
            self._periods = np.pad(self._periods, (0, len(self)))
        np.add.at(self._deals, numbers, deals)
        self._periods[numbers] = periods

    def largest_first(self) -> tuple[Array, Array, Array]:
        """Each cycle's least state, deals and period. Equal basins come in order of state."""
        keys, deals = self.keys, self._deals[: len(self)]
        order = np.lexsort([*keys.T[::-1], -deals])
        return keys[order], deals[order], self._periods[order]
