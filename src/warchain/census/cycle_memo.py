"""Which cycle a looping state leads to. Many deals are found looping in the same few states."""

import threading
from collections.abc import Callable

import numpy as np

from warchain.engine.batches import Batch
from warchain.engine.layout import KEY
from warchain.support.arrays import Array
from warchain.support.key_table import KeyTable

_MOST_CARDS = 1 << 23  # in the states remembered; then it starts afresh


class CycleMemo:
    _cycle_of: Array  # by state
    _periods: Array  # by cycle

    def __init__(self, width: int) -> None:
        self._width, self._lock = width, threading.Lock()
        self._forget()

    def basins(
        self, states: Array, deals: Array, play: Callable[[Array], Batch], halt: Array
    ) -> tuple[Array, Array]:
        """The least states of these states' cycles, and for each a row of its deals and period."""
        with self._lock:
            if len(self._states) * self._width > _MOST_CARDS:
                self._forget()
            numbers = self._states.number(states)
            if len(new := self._states.keys[len(self._cycle_of) :]):
                played = play(new)
                if halt[0]:
                    return states[:0], np.empty((0, 2), np.int64)
                found = self._cycles.number(played.cycles)
                self._cycle_of = np.concatenate([self._cycle_of, found])
                self._periods = np.resize(self._periods, len(self._cycles))
                self._periods[found] = played.endings["period"]
            totals = np.zeros(len(self._cycles), np.int64)
            np.add.at(totals, self._cycle_of[numbers], deals)
            met = np.flatnonzero(totals)
            return self._cycles.keys[met], np.column_stack([totals[met], self._periods[met]])

    def _forget(self) -> None:
        self._states, self._cycles = KeyTable(self._width, KEY), KeyTable(self._width, KEY)
        self._cycle_of, self._periods = np.zeros(0, np.int64), np.zeros(0, np.int64)
