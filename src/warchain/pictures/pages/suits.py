"""Cards that keep a suit as they are played.

The rules know a card only as a number, which equal ranks share. A round moves its cards but makes
no new ones, so a number that carries a suit is played like any other.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain, cycle, islice
from typing import Self, cast

from warchain.game.notation import Face
from warchain.game.setup import Setup
from warchain.game.state import State

_SUITS = "SHCD"  # black and red in turn


class Card(int):
    """A card's number, with its place in the list of faces."""

    face: int

    def __new__(cls, number: int, face: int) -> Self:
        card = super().__new__(cls, number)
        card.face = face
        return card


class Pack:
    """Every card of a deal, with the suit that was typed, or else the least used in its rank."""

    def __init__(self, setup: Setup) -> None:
        assert setup.deal is not None
        typed = [*map(Face.read, chain(setup.deal.p1, setup.deal.p2, *setup.deal.piles))]
        numbers = [*chain(*setup.start.hands, *setup.start.piles)]
        used = Counter((number, face.suit) for number, face in zip(numbers, typed, strict=True))
        self.faces: list[Face] = []
        self._cards: defaultdict[int, list[Card]] = defaultdict(list)
        for number, face in zip(numbers, typed, strict=True):
            suits = islice(cycle(_SUITS), number % 4, number % 4 + 4)  # so single cards vary too
            suit = face.suit or min(suits, key=lambda each: used[number, each])
            used[number, suit] += not face.suit
            self._cards[number].append(Card(number, len(self.faces)))
            self.faces.append(Face(face.rank, suit))

    def suited(self, state: State) -> State:
        """The same state, with each rank's suits in the order of the deal."""
        unused = {number: iter(cards) for number, cards in self._cards.items()}
        p1, p2, pile1, pile2 = (
            tuple(next(unused[number]) for number in part) for part in chain(*state)
        )
        return State((p1, p2), (pile1, pile2))


def faces_of(cards: Iterable[int]) -> list[int]:
    return [card.face for card in cast("Iterable[Card]", cards)]
