"""The best reply for expected score. A mean is a sum over cards, so this is a knapsack."""

from collections import Counter
from fractions import Fraction
from itertools import accumulate

import numpy as np

from warchain import limits
from warchain.errors import LimitError
from warchain.points.decks import Cards
from warchain.points.mixtures import Mixture, deck_size, useful_values, whole_weights

_LONG_INTEGER_COST = 50  # against a machine word


def best_for_score(against: Mixture, total: int) -> tuple[Cards, Fraction]:
    """A deck with the highest mean margin, and that margin."""
    cards = deck_size(against)
    values = useful_values(against, total)
    gains, scale = _gains(against, total)
    fits = cards**2 * scale < 2**62
    cost = 1 if fits else _LONG_INTEGER_COST + scale.bit_length() // 20
    if cards * total * len(values) * cost > limits.POINTS_REPLY_WORK:
        raise LimitError(
            f"a reply to {len(values):,} values with {cards} cards and a total of {total:,} is "
            "beyond the limit; try a smaller total, or rounder weights"
        )
    # best[k][t]: the most that k cards gain for t or less.
    best = [np.zeros(total + 1, np.int64 if fits else object)]
    for _ in range(cards):
        row = best[-1] + gains[0]
        for value in values[1:]:
            np.maximum(row[value:], best[-1][: total + 1 - value] + gains[value], out=row[value:])
        best.append(row)
    deck, left = [], total
    for k in range(cards, 0, -1):
        fitting = (v for v in values if v <= left)
        # Of equally good values the one nearest an even share, which keeps the deck short to write.
        good = (v for v in fitting if best[k - 1][left - v] + gains[v] == best[k][left])
        deck.append(min(good, key=lambda v: abs(v * k - left)))
        left -= deck[-1]
    deck.sort()
    deck[-1] += left  # raising a card never hurts
    return tuple(deck), Fraction(int(best[cards][total]), cards * scale)


def _gains(against: Mixture, total: int) -> tuple[list[int], int]:
    """For each value, the weight of the cards it beats less those that beat it; and the scale."""
    weights, scale = whole_weights(against)
    held: Counter[int] = Counter()
    for deck, weight in zip(against, weights, strict=True):
        for card in deck:
            held[card] += weight
    whole = held.total()
    upto = accumulate(held[value] for value in range(total + 1))
    return [2 * reach - held[value] - whole for value, reach in enumerate(upto)], scale
