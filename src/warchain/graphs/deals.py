"""Listing orders of cards and deals, each once however many equal cards there are."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from warchain.game.setup import Setup
from warchain.game.state import Hand, State


@lru_cache(maxsize=1024)
def orders_of(cards: Hand) -> tuple[Hand, ...]:
    """The different orders of these cards, in dictionary order.

    >>> orders_of((1, 0, 1))
    ((0, 1, 1), (1, 0, 1), (1, 1, 0))
    """
    return tuple(_orders(sorted(cards)))


def every_deal(setup: Setup) -> list[State]:
    """The states in which a game starts, in dictionary order. `Setup.weight` compares them."""
    p1, p2 = setup.start.hands
    if setup.shuffled == "deck":
        return [State((deck[: len(p1)], deck[len(p1) :])) for deck in _orders(sorted(p1 + p2))]
    if setup.shuffled == "nothing":
        return [setup.start]
    return sorted(
        State(hands)
        for split, _ in setup.splits()
        for hands in product(_orders(list(split.hands[0])), _orders(list(split.hands[1])))
    )


def _orders(cards: list[int]) -> Iterator[Hand]:
    """Step from each order to the next: raise the last card that can rise, and sort the rest."""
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
