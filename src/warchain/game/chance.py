"""Where a game's shuffles and coins come from."""

import numbers
import secrets
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, Protocol

from warchain.errors import InputError
from warchain.parsing import quote

SEED_BITS = 53  # so that a seed survives any JSON reader
WORD = 2**64

# SplitMix64 (Steele, Lea and Flood, 2014), with Stafford's thirteenth mixer.
GAMMA = 0x9E3779B97F4A7C15
MIX_1 = 0xBF58476D1CE4E5B9
MIX_2 = 0x94D049BB133111EB

# The mixer takes 0 to 0, which would give seed 0 a first word of 64 equal coins. It skips the word.
COINS_OF_SEED_0 = WORD - GAMMA


class Randomness(Protocol):
    """What the plain round asks for wherever its rules leave something to chance."""

    def shuffle(self, cards: list[int]) -> None:
        """Put the cards in uniformly random order."""

    def happens(self, chance: Fraction) -> bool:
        """True with this probability."""

    def pick(self, cards: list[int]) -> int:
        """The place of a card drawn at random from these, which are sorted."""


class Stream:
    """Seeded chance. The kernels draw the same numbers, so a seed names one game everywhere."""

    def __init__(self, seed: int) -> None:
        self._state = _mix(seed)
        self._coin_state = self._state if seed else COINS_OF_SEED_0
        self._coins = 0
        self.events = 0  # how often something could have gone another way

    def shuffle(self, cards: list[int]) -> None:
        if len(set(cards)) > 1:
            self.events += 1
            halves = self._halves()
            for last in range(len(cards) - 1, 0, -1):
                other = _below(last + 1, halves) if len(cards) > 2 else 1 - self._coin()
                cards[last], cards[other] = cards[other], cards[last]

    def happens(self, chance: Fraction) -> bool:
        if chance in (0, 1):
            return chance == 1
        self.events += 1
        return self._next() < int(chance * WORD)

    def pick(self, cards: list[int]) -> int:
        if cards[0] == cards[-1]:
            return 0
        self.events += 1
        return _below(len(cards), self._halves())

    def _next(self) -> int:
        self._state = (self._state + GAMMA) % WORD
        return _mix(self._state)

    def _halves(self) -> Iterator[int]:
        while True:
            yield from divmod(self._next(), 2**32)

    def _coin(self) -> int:
        """Coins are the bits of the stream run backwards, so a kernel can toss many at once."""
        word, bit = divmod(self._coins, 64)
        self._coins += 1
        return _mix((self._coin_state - word * GAMMA) % WORD) >> bit & 1


def _below(bound: int, halves: Iterator[int]) -> int:
    """Lemire's method: multiply, and reject the few draws that would bias the result."""
    products = (divmod(half * bound, 2**32) for half in halves)
    return next(value for value, remainder in products if remainder >= 2**32 % bound)


def _mix(word: int) -> int:
    word = (word ^ word >> 30) * MIX_1 % WORD
    word = (word ^ word >> 27) * MIX_2 % WORD
    return word ^ word >> 31


def draw_seed(rng: Any) -> int:
    """The seed that `rng` stands for: fresh for None, itself for a number, else drawn from it."""
    if rng is None:
        return secrets.randbits(SEED_BITS)
    if isinstance(rng, numbers.Integral) and 0 <= int(rng) < WORD:
        return int(rng)
    import numpy as np  # only now, to keep a short `play` quick

    try:
        return int(np.random.default_rng(rng).integers(2**SEED_BITS))
    except (TypeError, ValueError):
        raise InputError(
            f"rng must be a whole number from 0 up or a numpy Generator, not {quote(rng)}"
        ) from None
