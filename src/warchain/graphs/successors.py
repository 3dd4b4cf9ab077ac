"""Every way that a round can go, found by playing it again with each run of luck."""

from collections import Counter
from collections.abc import Hashable, Iterator
from fractions import Fraction
from functools import lru_cache

from warchain import limits
from warchain.game.deck import orders
from warchain.game.round import play_round
from warchain.game.state import Hand, State
from warchain.game.variant import Variant
from warchain.graphs.deals import orders_of

Target = State | str  # the next state, or the game's outcome


class TooManyWays(Exception):
    """A single round can go too many ways to list."""


class Scripted:
    """Luck that takes given choices, then first ones, and notes what else it could have taken."""

    def __init__(self, script: tuple[int, ...] = ()) -> None:
        self.taken = list(script)
        self.ways: list[int] = []  # of each choice
        self.shuffled: list[Hand] = []
        self._numerator = self._denominator = 1

    @property
    def probability(self) -> Fraction:
        return _fraction(self._numerator, self._denominator)

    def shuffle(self, cards: list[int]) -> None:
        lowest_first = tuple(sorted(cards))
        self.shuffled.append(lowest_first)
        ways = _count_orders(lowest_first)
        self._denominator *= ways
        way = self._choose(ways)
        if way and ways > limits.BRIEF_WAYS:
            raise TooManyWays
        cards[:] = orders_of(lowest_first)[way] if way else lowest_first

    def happens(self, chance: Fraction) -> bool:
        numerator, denominator = chance.as_integer_ratio()
        if denominator == 1:
            return numerator == 1
        happened = self._choose(2) == 1
        self._numerator *= numerator if happened else denominator - numerator
        self._denominator *= denominator
        return happened

    def next_script(self) -> tuple[int, ...] | None:
        """The choices after these, as on an odometer, or None after the last."""
        for at in reversed(range(len(self.ways))):
            if self.taken[at] + 1 < self.ways[at]:
                return (*self.taken[:at], self.taken[at] + 1)
        return None

    def _choose(self, ways: int) -> int:
        at = len(self.ways)
        self.ways.append(ways)
        if at == len(self.taken):
            self.taken.append(0)
        return self.taken[at]


def every_way(
    state: State, variant: Variant, script: tuple[int, ...] | None = ()
) -> Iterator[tuple[Target, Fraction]]:
    """Where each run of luck leads, from `script` on. A target may come more than once."""
    while script is not None:
        luck = Scripted(script)
        played = play_round(state, variant, luck)
        yield played.outcome or played.after, luck.probability
        script = luck.next_script()


def first_way(
    state: State, variant: Variant
) -> tuple[Target, Fraction, tuple[int, ...] | None, Hashable]:
    """The first of `every_way`, the script for the rest, and a signature of the round.

    Without piles, only the pick-up is left to chance. Rounds that leave the same hands, with
    the same cards to pick up in the same groups, then have the same successors and signature.
    """
    luck = Scripted()
    played = play_round(state, variant, luck)
    signature = played.after.hands, played.winner, len(played.won), *luck.shuffled
    return played.outcome or played.after, luck.probability, luck.next_script(), signature


@lru_cache(maxsize=4096)
def _count_orders(cards: Hand) -> int:
    return orders(Counter(cards).values())


@lru_cache(maxsize=4096)
def _fraction(numerator: int, denominator: int) -> Fraction:
    """Millions of transitions share a few probabilities."""
    return Fraction(numerator, denominator)
