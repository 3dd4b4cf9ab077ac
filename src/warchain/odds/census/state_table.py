"""Many states at once, as rows of keys: numbering them, telling cycles apart, swapping players."""

import numpy as np

from warchain import limits
from warchain.engine.layout import KEY, KEY_HEAD
from warchain.game.variant import Variant
from warchain.jobs.arrays import Array
from warchain.jobs.compiling.key_table import KeyTable
from warchain.jobs.compiling.modes import Mode


def blank_states(count: int, variant: Variant) -> Array:
    """Keys as a `StateTable` keeps them: as short as can be, but in whole words of 64 bits."""
    words = -(-(KEY_HEAD + variant.deck.cards) * np.dtype(_kind(variant)).itemsize // 8)
    return np.zeros((count, words), np.uint64).view(_kind(variant))


def _kind(variant: Variant) -> type:
    return np.uint8 if max(variant.deck.cards, len(variant.names)) < 256 else KEY


class StateTable(KeyTable):
    """Numbers states as they come."""

    def __init__(self, variant: Variant, mode: Mode) -> None:
        super().__init__(KEY_HEAD + variant.deck.cards, _kind(variant), mode)

    def take(self, numbers: Array) -> Array:
        """These states' keys, as the engine takes them."""
        return self.padded_keys.take(numbers, axis=0)[:, : self._width].astype(KEY)


class CycleTable:
    """Cycles told apart by their least states, with the deals that fall into each."""

    def __init__(self, variant: Variant, mode: Mode) -> None:
        self._table = StateTable(variant, mode)
        self._deals, self._periods = np.zeros(0, np.int64), np.zeros(0, np.int64)

    def __len__(self) -> int:
        return len(self._table)

    @property
    def keys(self) -> Array:
        return self._table.keys.astype(KEY)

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
        keys = self.keys
        deals = self._deals[: len(self)]
        order = np.lexsort([*keys.T[::-1], -deals])
        return keys[order], deals[order], self._periods[order]


def mirror_images(keys: Array) -> Array:
    """The states with the players swapped.

    >>> mirror_images(np.array([[1, 0, 2, 1, 5, 6, 7, 8, 0]]))
    array([[0, 1, 1, 2, 5, 8, 6, 7, 0]])
    """
    places = np.arange(keys.shape[1], dtype=np.int16)
    start = np.full((len(keys), 1), KEY_HEAD, np.int16)
    sources = np.tile(places ^ (places < KEY_HEAD), (len(keys), 1))
    for part in (0, 2):  # the piles, and then the hands
        first, second = (keys[:, part + seat, None].astype(np.int16) for seat in (0, 1))
        middle = start + second
        stop = start + first + second
        sources += first * ((start <= places) & (places < middle))
        sources -= second * ((middle <= places) & (places < stop))
        start = stop
    return np.take_along_axis(keys, sources, axis=1)
