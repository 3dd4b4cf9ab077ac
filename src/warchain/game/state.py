"""The position between two rounds."""

import hashlib
import struct
from typing import NamedTuple

Hand = tuple[int, ...]


class State(NamedTuple):
    """Hands, top card first, and piles, oldest card first, in `Variant`'s numbers."""

    hands: tuple[Hand, Hand]
    piles: tuple[Hand, Hand] = ((), ())

    def key(self) -> tuple[int, ...]:
        """The state as one row: the sizes of both piles and both hands, then their cards.

        Of the states on a cycle, the one with the least key is its *least state*, and names it.

        >>> State(hands=((2, 0), (1,))).key()
        (0, 0, 2, 1, 2, 0, 1)
        """
        parts = (self.piles[0], self.piles[1], self.hands[0], self.hands[1])
        return (*map(len, parts), *parts[0], *parts[1], *parts[2], *parts[3])

    def mirrored(self) -> "State":
        return State(self.hands[::-1], self.piles[::-1])

    @classmethod
    def from_key(cls, key: list[int] | tuple[int, ...]) -> "State":
        """The inverse of `key`. Padding after the cards is ignored."""
        a = 4 + key[0]
        b = a + key[1]
        c = b + key[2]
        return cls(
            (tuple(key[b:c]), tuple(key[c : c + key[3]])), (tuple(key[4:a]), tuple(key[a:b]))
        )


def cycle_id(least: State) -> str:
    """A cycle's name, from its least state. The letter keeps spreadsheets from seeing a number."""
    key = least.key()
    return "c" + hashlib.blake2b(struct.pack(f"<{len(key)}H", *key), digest_size=8).hexdigest()
