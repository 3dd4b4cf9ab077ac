"""A mixed strategy: decks, each with the chance that it is played."""

import math
from collections.abc import Iterable
from fractions import Fraction

from warchain.points.decks import Cards
from warchain.points.result import WeightedDeck
from warchain.reports.quantity import exactly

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


def deck_size(mixture: Mixture) -> int:
    return len(next(iter(mixture)))


def whole_weights(mixture: Mixture) -> tuple[list[int], int]:
    """The weights' numerators over their common denominator, and that denominator."""
    scale = math.lcm(*(weight.denominator for weight in mixture.values()))
    return [int(weight * scale) for weight in mixture.values()], scale


def listed(mixture: Mixture) -> tuple[WeightedDeck, ...]:
    """The mixture as a result holds it, likeliest deck first."""
    likeliest_first = sorted(mixture, key=lambda deck: (-mixture[deck], deck))
    return tuple(WeightedDeck(deck, exactly(mixture[deck])) for deck in likeliest_first)


def useful_values(mixture: Mixture, total: int) -> list[int]:
    """The card values worth playing: 0, each opposing value, and one more than each.

    Any other value compares with every opposing card just as a lower one of these does.
    """
    values = {card + step for deck in mixture for card in deck for step in (0, 1)}
    return sorted(value for value in values | {0} if value <= total)
