"""A hash table that numbers keys as they come. A hash finds the slot; the keys decide."""

import numpy as np

from warchain.support.arrays import Array
from warchain.support.jit import helper, hot, kernel
from warchain.support.prefetch import prefetch

_MULTIPLIER, _HALF = np.uint64(0x9E3779B97F4A7C15), np.uint64(32)  # Fibonacci hashing
_AHEAD = 8  # keys between asking for memory and using it


class KeyTable:
    """The arrays that `number_key` works on. `keys[n]` is the key numbered n."""

    def __init__(self, width: int, kind: type) -> None:
        self._keys: Array = np.empty((0, width), kind)
        self._slots = np.zeros(0, np.int32)
        self._size = np.zeros(1, np.int64)

    def __len__(self) -> int:
        return int(self._size[0])

    @property
    def keys(self) -> Array:
        return self._keys[: len(self)]

    def with_room(self, more: int) -> tuple[Array, Array, Array]:
        """The table as kernels take it, grown if need be to hold so many more keys."""
        if len(self) + more > len(self._keys):
            known = self.keys
            room = 1 << (len(known) + more).bit_length()
            self._keys = np.empty((room, known.shape[1]), known.dtype)
            self._slots = np.zeros(2 * room, np.int32)
            self._size[0] = 0
            self.number(known)
        return self._keys, self._slots, self._size

    def number(self, keys: Array) -> Array:
        """Each key's number, adding those that are new."""
        numbers = np.empty(len(keys), np.int64)
        number_keys = _number_keys.unless_small(python_seconds=1e-6 * keys.size)
        number_keys(self.with_room(len(keys)), keys, numbers)
        return numbers


@helper
def number_key(table: tuple[Array, Array, Array], key: Array) -> int:
    return _number_from(table, key, _first_slot(key, len(table[1])))


@hot
def _first_slot(key: Array, slots: int) -> int:
    hashed = np.uint64(0)
    for part in key:
        hashed = (hashed + np.uint64(part)) * _MULTIPLIER
    return int(np.int64((hashed ^ hashed >> _HALF) * _MULTIPLIER >> _HALF)) & (slots - 1)


@hot
def _number_from(table: tuple[Array, Array, Array], key: Array, slot: int) -> int:
    keys, slots, size = table
    while slots[slot]:
        number = slots[slot] - 1
        same = 0
        while same < len(key) and keys[number, same] == key[same]:
            same += 1
        if same == len(key):
            return number
        slot = (slot + 1) & (len(slots) - 1)
    number = size[0]
    for place in range(len(key)):
        keys[number, place] = key[place]
    size[0] = slots[slot] = number + 1
    return number


@kernel
def _number_keys(table: tuple[Array, Array, Array], keys: Array, numbers: Array) -> None:
    """`numbers` first holds each key's slot, so that the table can be read ahead of need."""
    known, slots, _ = table
    for i in range(len(keys)):
        numbers[i] = _first_slot(keys[i], len(slots))
    for i in range(len(keys)):
        if i + 2 * _AHEAD < len(keys):
            prefetch(slots, numbers[i + 2 * _AHEAD])
            prefetch(known, (np.int64(slots[numbers[i + _AHEAD]]) - 1) * known.shape[1])
        numbers[i] = _number_from(table, keys[i], numbers[i])
