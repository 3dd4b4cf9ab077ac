"""A mixed strategy: decks, each with the chance that it is played."""

import math
from collections.abc import Iterable
from fractions import Fraction

from warchain.points.result import Cards, WeightedDeck
from warchain.support.quantity import exactly

Mixture = dict[Cards, Fraction]  # each deck in rising order; the weights total 1


def mix(pairs: Iterable[tuple[Iterable[int], Fraction | int]]) -> Mixture:
    """Decks in proportion to their weights."""
    weights: Mixture = {}
    for cards, weight in pairs:
        if weight:
            deck = tuple(sorted(cards))
            weights[deck] = weights.get(deck, Fraction(0)) + weight
    whole = sum(weights.values())
    return {deck: weight / whole for deck, weight in weights.items()}


def whole_weights(mixture: Mixture) -> tuple[list[int], int]:
    """The weights' numerators over their common denominator, and that denominator."""
    scale = math.lcm(*(weight.denominator for weight in mixture.values()))
    return [int(weight * scale) for weight in mixture.values()], scale


def listed(mixture: Mixture) -> tuple[WeightedDeck, ...]:
    ranked = sorted(mixture, key=lambda deck: (-mixture[deck], deck))
    return tuple(WeightedDeck(deck, exactly(mixture[deck])) for deck in ranked)


def levels(mixture: Mixture, total: int) -> list[int]:
    """The values worth playing: any other compares with every card as a lower one of these does."""
    values = {card + step for deck in mixture for card in deck for step in (0, 1)}
    return sorted(value for value in values | {0} if value <= total)
