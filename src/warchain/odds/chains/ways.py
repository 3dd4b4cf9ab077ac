"""Every way that the deal or a round can go. Equal cards are never told apart.

The ways of a round are found by replaying it with each sequence of random choices.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import product

from warchain import limits
from warchain.game.deck import orders
from warchain.game.round import Round, play_round
from warchain.game.rules import draws_at_random
from warchain.game.setup import Setup
from warchain.game.state import Hand, State
from warchain.game.variant import Variant


class TooManyWays(Exception):
    """A single round can go too many ways to list."""


class Scripted:
    """A `Chance` that follows a script, and records how many options each choice had.

    A script lists the option to take at each random choice, by number. After its end, option 0 is
    taken. So (2,) gives the first shuffle its third order, and every later choice its first option.
    """

    def __init__(self, script: tuple[int, ...] = ()) -> None:
        self.taken = list(script)
        self.ways: list[int] = []  # how many options each choice had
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
        cards[:] = _listed_orders(lowest_first)[way] if way else lowest_first

    def happens(self, chance: Fraction) -> bool:
        numerator, denominator = chance.as_integer_ratio()
        if denominator == 1:
            return numerator == 1
        happened = self._choose(2) == 1
        self._numerator *= numerator if happened else denominator - numerator
        self._denominator *= denominator
        return happened

    def pick(self, cards: list[int]) -> int:
        kinds = list(dict.fromkeys(cards))
        card = kinds[self._choose(len(kinds))]
        self._numerator *= cards.count(card)
        self._denominator *= len(cards)
        return cards.index(card)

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


def every_way(state: State, variant: Variant) -> Iterator[tuple[Round, Scripted]]:
    """The round as each script plays it, with its choices. Two scripts may lead to one state."""
    script: tuple[int, ...] | None = ()
    while script is not None:
        chance = Scripted(script)
        yield play_round(state, variant, chance), chance
        script = chance.next_script()


@lru_cache(maxsize=4096)
def _count_orders(cards: Hand) -> int:
    return orders(Counter(cards).values())


@lru_cache(maxsize=4096)
def _fraction(numerator: int, denominator: int) -> Fraction:
    """Millions of transitions share a few probabilities."""
    return Fraction(numerator, denominator)


@lru_cache(maxsize=1024)
def _listed_orders(cards: Hand) -> tuple[Hand, ...]:
    return tuple(every_order(cards))


def every_start(setup: Setup) -> Iterator[tuple[State, int]]:
    """The states in which a game starts, in dictionary order, and how many deals give each."""
    if draws_at_random(setup.variant.rules):
        return ((split, setup.deals_of(split)) for split, _ in sorted(setup.splits()))
    return ((deal, setup.weight(deal.hands[0])) for deal in _every_deal(setup))


def _every_deal(setup: Setup) -> Iterable[State]:
    p1, p2 = setup.start.hands
    if setup.shuffled == "deck":
        return (State((deck[: len(p1)], deck[len(p1) :])) for deck in every_order(p1 + p2))
    if setup.shuffled == "nothing":
        return [setup.start]
    return sorted(
        State(hands)
        for split, _ in setup.splits()
        for hands in product(every_order(split.hands[0]), every_order(split.hands[1]))
    )


def every_order(unordered: Iterable[int]) -> Iterator[Hand]:
    """The different orders of these cards, in dictionary order.

    >>> list(every_order((1, 0, 1)))
    [(0, 1, 1), (1, 0, 1), (1, 1, 0)]
    """
    cards = sorted(unordered)
    # To get the next order, raise the last card that can rise, and sort the rest.
    while True:
        yield tuple(cards)
        pivot = len(cards) - 2
        while pivot >= 0 and cards[pivot] >= cards[pivot + 1]:
            pivot -= 1
        if pivot < 0:
            return
        higher = len(cards) - 1
        while cards[higher] <= cards[pivot]:
            higher -= 1
        cards[pivot], cards[higher] = cards[higher], cards[pivot]
        cards[pivot + 1 :] = reversed(cards[pivot + 1 :])
