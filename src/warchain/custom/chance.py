"""A step's source of randomness.

Everything random comes down to *choices*, each among two or more alternatives with whole weights.
A *script* is a list of choices to repeat. A *way* is the list of all the choices of one round.
"""

import math
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from random import Random
from typing import TypeVar

from warchain import limits
from warchain.errors import LimitError
from warchain.parsing import read_chance

T = TypeVar("T")
Choice = tuple[tuple[int, ...], int]  # the weights of the alternatives, and which was taken

_read_chance = lru_cache(maxsize=1024, typed=True)(read_chance)


class Chance:
    """The second argument of a step, and its only source of randomness.

    It has the methods `shuffled`, `choice` and `happens`. warchain makes one for each round.
    """

    def __init__(self, made: list[Choice], script: Sequence[Choice], random: Random | None) -> None:
        # Past the script, choices are random, or with no generator the first alternative.
        self._made, self._script, self._random = made, script, random

    def shuffled(self, cards: Iterable[T]) -> tuple[T, ...]:
        """These cards in a uniformly random order."""
        # Equal cards are one alternative, so that no order is tried twice.
        kinds: list[T] = []
        counts: list[int] = []
        for card in cards:
            if card in kinds:
                counts[kinds.index(card)] += 1
            else:
                kinds.append(card)
                counts.append(1)
        order = []
        while kinds:
            taken = self._choose(tuple(counts))
            order.append(kinds[taken])
            counts[taken] -= 1
            if not counts[taken]:
                del kinds[taken], counts[taken]
        return tuple(order)

    def choice(self, options: Iterable[T]) -> T:
        """One of these options, each as likely as any other."""
        listed = tuple(options)
        if not listed:
            raise ValueError("chance.choice needs at least one option")
        return listed[self._choose((1,) * len(listed))]

    def happens(self, probability: Fraction | float | str) -> bool:
        """True with this probability. A float stands for the decimal that it prints as."""
        hits, total = _read_chance(probability, "the probability").as_integer_ratio()
        return hits == total or (hits > 0 and self._choose((hits, total - hits)) == 0)

    def _choose(self, weights: tuple[int, ...]) -> int:
        if len(weights) == 1:
            return 0
        place, taken = len(self._made), 0
        if place < len(self._script):
            if self._script[place][0] == weights:  # if not, the caller finds that the ways differ
                taken = self._script[place][1]
        elif self._random:
            if place >= limits.CUSTOM_SAMPLED_CHOICES:
                raise LimitError(f"makes over {limits.CUSTOM_SAMPLED_CHOICES:,} random choices")
            totals = list(accumulate(weights))
            taken = bisect_right(totals, self._random.randrange(totals[-1]))
        elif place >= limits.CUSTOM_CHOICES:
            raise LimitError(f"can make over {limits.CUSTOM_CHOICES:,} random choices")
        self._made.append((weights, taken))
        return taken


def probability(way: Sequence[Choice]) -> Fraction:
    hits = math.prod(weights[taken] for weights, taken in way)
    return Fraction(hits, math.prod(sum(weights) for weights, _ in way))


def next_script(way: Sequence[Choice]) -> list[Choice] | None:
    """How the next way begins, in the order of an odometer. None if this way is the last."""
    for place in reversed(range(len(way))):
        weights, taken = way[place]
        if taken + 1 < len(weights):
            return [*way[:place], (weights, taken + 1)]
    return None
