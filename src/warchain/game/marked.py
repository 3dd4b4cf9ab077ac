"""Following single cards through a game, by marking each with the place where it started."""

from itertools import count, pairwise
from typing import NamedTuple, Self

from warchain.game.round import Round
from warchain.game.state import Hand, State
from warchain.game.variant import Variant


class Marked(int):
    """A card that plays like any other."""

    place: int

    def __new__(cls, card: int, place: int) -> Self:
        marked = super().__new__(cls, card)
        marked.place = place
        return marked


class Comparison(NamedTuple):
    """The card from place `first` "beats", "equals" or, in a sorted pot, is "above" the other."""

    first: int
    relation: str
    second: int

    def holds(self, card: int, other: int, variant: Variant) -> bool:
        if self.relation == "beats":
            return card != other and variant.beats(card, other)
        return card == other if self.relation == "equals" else card > other


def by_place(state: State) -> Hand:
    """The cards by place: P1's hand from the top, P1's pile, then the same for P2."""
    return state.hands[0] + state.piles[0] + state.hands[1] + state.piles[1]


def sizes(state: State) -> tuple[int, ...]:
    return state.key()[:4]


def mark(state: State) -> State:
    places = count()
    hand1, pile1, hand2, pile2 = (
        tuple(Marked(card, next(places)) for card in cards)
        for cards in (state.hands[0], state.piles[0], state.hands[1], state.piles[1])
    )
    return State((hand1, hand2), (pile1, pile2))


def place_of(card: int) -> int:
    assert isinstance(card, Marked)
    return card.place


def comparisons(played: Round, variant: Variant) -> list[Comparison]:
    """Everything that a round of marked cards depended on, under fixed rules."""
    made = []
    up = [0, 0]
    for stage in played.stages:
        up = [laid.up[0] if laid.up else card for laid, card in zip(stage, up, strict=True)]
        first, second = up if up[0] == up[1] or variant.beats(*up) else up[::-1]
        relation = "equals" if first == second else "beats"
        made.append(Comparison(place_of(first), relation, place_of(second)))
    if played.winner is not None and variant.rules.pickup[played.winner] in ("high", "low"):
        for first, second in pairwise(sorted(played.won, reverse=True)):
            relation = "equals" if first == second else "above"
            made.append(Comparison(place_of(first), relation, place_of(second)))
    return made
