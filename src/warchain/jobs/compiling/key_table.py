"""A hash table that numbers keys as they come. A hash finds the slot; the keys decide.

Keys are kept as *words* of 64 bits, padded with zeros, which are quicker to hash and compare. A
slot holds 0, or a key's number plus 1 below the bits of its hash that did not choose the slot. So
most keys that only share a slot are passed over without being read.
"""

import numpy as np

from warchain.jobs.arrays import Array
from warchain.jobs.compiling.jit import helper, hot, kernel
from warchain.jobs.compiling.modes import COMPILED, Mode
from warchain.jobs.compiling.prefetch import prefetch

_MULTIPLIER, _HALF = np.uint64(0x9E3779B97F4A7C15), np.uint64(32)  # Fibonacci hashing
_AHEAD = 16  # keys between asking for memory and using it


class KeyTable:
    """The arrays that `number_key` works on. `keys[n]` is the key numbered n."""

    def __init__(self, width: int, kind: type, mode: Mode = COMPILED) -> None:
        self._mode = mode
        self._width, self._kind = width, kind
        self._words: Array = np.empty((0, -(-width * np.dtype(kind).itemsize // 8)), np.uint64)
        self._slots = np.zeros(0, np.uint32)
        self._size = np.zeros(1, np.int64)

    def __len__(self) -> int:
        return int(self._size[0])

    @property
    def padded_keys(self) -> Array:
        return self._words[: len(self)].view(self._kind)

    @property
    def keys(self) -> Array:
        return self.padded_keys[:, : self._width]

    def with_room(self, more: int) -> tuple[Array, Array, Array]:
        """The table as kernels take it, grown if need be to hold so many more keys."""
        if len(self) + more > len(self._words):
            known = self.padded_keys
            room = 1 << (len(known) + more).bit_length()
            self._words = np.empty((room, self._words.shape[1]), np.uint64)
            self._slots = np.zeros(2 * room, np.uint32)
            self._size[0] = 0
            self.number(known)
        return self._words, self._slots, self._size

    def number(self, keys: Array) -> Array:
        """Each key's number, adding those that are new. The keys may be padded or not."""
        if missing := self.padded_keys.shape[1] - keys.shape[1]:
            keys = np.pad(keys, [(0, 0), (0, missing)])
        words = np.ascontiguousarray(keys, self._kind).view(np.uint64)
        numbers = np.empty(len(keys), np.int64)
        number_keys = self._mode.runner(_number_keys)
        number_keys(self.with_room(len(keys)), words, numbers)
        return numbers


@helper
def number_key(table: tuple[Array, Array, Array], words: Array) -> int:
    return _number_hashed(table, words, _hash(words))


@hot
def _hash(words: Array) -> int:
    """Of 32 bits."""
    hashed = np.uint64(0)
    for word in words:
        hashed = (hashed + word) * _MULTIPLIER
        hashed ^= hashed >> _HALF
    return int(np.int64(hashed * _MULTIPLIER >> _HALF))


@hot
def _likely_slot(slots: Array, hashed: int, slot: int) -> int:
    """The first from `slot` on that is empty or agrees with the hash."""
    mask = len(slots) - 1
    while True:
        entry = np.int64(slots[np.uint64(slot & mask)])
        if (entry == 0) | (entry ^ hashed <= mask):
            return slot & mask
        slot += 1


@hot
def _number_hashed(table: tuple[Array, Array, Array], words: Array, hashed: int) -> int:
    known, slots, size = table
    mask = len(slots) - 1
    slot = hashed
    while True:
        slot = _likely_slot(slots, hashed, slot)
        number = (np.int64(slots[np.uint64(slot)]) & mask) - 1
        if number < 0:
            break
        unlike = np.uint64(0)
        for place in range(np.uint64(len(words))):
            unlike |= known[np.uint64(number), place] ^ words[place]
        if not unlike:
            return int(number)
        slot += 1
    number = size[0]
    for place in range(np.uint64(len(words))):
        known[np.uint64(number), place] = words[place]
    size[0] = number + 1
    slots[np.uint64(slot)] = hashed & ~mask | number + 1
    return int(number)


@kernel
def _number_keys(table: tuple[Array, Array, Array], keys: Array, numbers: Array) -> None:
    """`numbers` first holds each key's hash, so that the table can be read ahead of need."""
    known, slots, _ = table
    mask = len(slots) - 1
    width = known.shape[1]
    for i in range(len(keys)):
        numbers[i] = _hash(keys[i])
    for i in range(len(keys)):
        if i + 2 * _AHEAD < len(keys):
            prefetch(slots, numbers[i + 2 * _AHEAD] & mask)
            soon = numbers[i + _AHEAD]
            end = (np.int64(slots[np.uint64(_likely_slot(slots, soon, soon))]) & mask) * width
            prefetch(known, end - width)
            prefetch(known, end - 1)  # a key may lie across two lines of the cache
        numbers[i] = _number_hashed(table, keys[i], numbers[i])
