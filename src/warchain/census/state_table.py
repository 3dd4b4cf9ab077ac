"""Many states at once, as rows of keys: numbering them, and swapping their players."""

import numpy as np

from warchain.engine.layout import KEY, KEY_HEAD
from warchain.game.variant import Variant
from warchain.support.arrays import Array
from warchain.support.key_table import KeyTable


def blank_states(count: int, variant: Variant) -> Array:
    """Keys that are padded to whole words of 64 bits, which are quicker to look up."""
    return np.zeros((count, KEY_HEAD + (variant.deck.cards + 3) // 4 * 4), KEY)


class StateTable(KeyTable):
    """Numbers states as they come."""

    def __init__(self, variant: Variant) -> None:
        super().__init__(KEY_HEAD + variant.deck.cards, KEY)

    def take(self, numbers: Array) -> Array:
        """These states' keys, without their padding."""
        return np.ascontiguousarray(self.padded_keys.take(numbers, axis=0)[:, : self._width])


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
        middle, stop = start + second, start + first + second
        sources += first * ((start <= places) & (places < middle))
        sources -= second * ((middle <= places) & (places < stop))
        start = stop
    return np.take_along_axis(keys, sources, axis=1)
