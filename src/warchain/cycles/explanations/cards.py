"""Cards as a reader knows them: by their names, and by suits that they keep as they are played.

The rules know a card only as a number, which equal ranks share. A round moves its cards but makes
no new ones, so a number that carries a suit is played like any other. A ten is "T" on the command
line, but never here.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, cycle, islice
from typing import Self, cast

from warchain.game.deck import plain_counts
from warchain.game.notation import JOKER, Face
from warchain.game.setup import Setup
from warchain.game.state import State
from warchain.game.variant import Variant

_SUITS = "SHCD"  # black and red in turn
_RANK_WORDS = {"T": "10", "J": "jack", "Q": "queen", "K": "king", "A": "ace", JOKER: "joker"}
_RANKS_NAMED = 14
_SUIT_WORDS = {"C": " of clubs", "D": " of diamonds", "H": " of hearts", "S": " of spades", "": ""}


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
        names = [*chain(setup.deal.p1, setup.deal.p2, *setup.deal.piles)]
        typed, numbers = [*map(Face.read, names)], setup.variant.read(names)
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


def card_words(name: str) -> str:
    """A card's name as it is spoken.

    >>> card_words("T"), card_words("QH")
    ('10', 'queen of hearts')
    """
    face = Face.read(name)
    return _RANK_WORDS.get(face.rank, face.rank) + _SUIT_WORDS[face.suit]


def as_printed(name: str) -> str:
    """A card's name as it is printed in its corner. Any other word of a deal stays as it is.

    >>> as_printed("TS"), as_printed("Q"), as_printed("/")
    ('10S', 'Q', '/')
    """
    return name.replace("T", "10")


def listed(words: Sequence[str]) -> str:
    """Words with commas between them, and "and" before the last."""
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def order_of_ranks(variant: Variant) -> str:
    ranks = list(dict.fromkeys(card_words(Face.read(name).rank) for name in variant.names))
    if len(ranks) == 1:
        return "All the cards have the same rank."
    named = listed(ranks)
    if len(ranks) > _RANKS_NAMED:
        plain = len(plain_counts(variant.deck))
        named = listed([f"the numbers from {ranks[0]} to {ranks[plain - 1]}", *ranks[plain:]])
    text = f"From lowest to highest, the ranks are {named}."
    if variant.rules.low_beats_high:
        text += f" The one exception is that the {ranks[0]} beats the {ranks[-1]}."
    return text
