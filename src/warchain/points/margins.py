"""The exact distribution of the margin, by rook polynomials.

A pairing matches each of our n cards with one of theirs, and its margin is the pairs that we win
less those that we lose.

A pairing of the cards has weight z**(n + margin), so a pair has weight z**2 if won, z if tied and
1 if lost. Write those as 1 + (z-1)(z+1), 1 + (z-1) and 1, and expand the product: each term marks
k pairs, all won or tied, and leaves the rest to be paired in (n-k)! ways. Taken in rising order,
a card can beat every card already marked, so the number marked is all that must be remembered.
"""

from bisect import bisect_left
from collections import Counter
from fractions import Fraction
from math import comb, factorial, perm
from typing import Any

from warchain.jobs.progress import progress
from warchain.points.decks import Cards
from warchain.points.mixtures import Mixture

Margins = dict[int, Fraction]


def pairings(ours: Cards, theirs: Cards) -> dict[int, int]:
    """How many of the n! pairings give each margin.

    >>> pairings((1, 3), (1, 2))
    {0: 1, 1: 1}
    """
    from flint import fmpz_poly

    cards, rising, equal = len(ours), sorted(theirs), Counter(theirs)
    marked = [fmpz_poly([1])]  # for each k, a polynomial whose power is the marked pairs won
    for value, count in sorted(Counter(ours).items()):
        marked = _mark(marked, count, bisect_left(rising, value), equal[value])
    weights = fmpz_poly()
    for k in reversed(range(len(marked))):  # Horner's rule in z - 1, which is (z + 1) - 2
        weights = weights * fmpz_poly([-2, 1]) + marked[k] * factorial(cards - k)
    counts = weights(fmpz_poly([1, 1])).coeffs()
    return {power - cards: int(count) for power, count in enumerate(counts) if count}


def _mark(marked: list[Any], count: int, lower: int, equal: int) -> list[Any]:
    """Take in `count` cards of one value, which beat `lower` cards and tie with `equal`."""
    from flint import fmpz_poly

    after = [fmpz_poly()] * min(len(marked) + count, lower + equal + 1)
    ties = [
        [comb(count, new) * comb(new, won) * perm(equal, new - won) for won in range(new + 1)]
        for new in range(count + 1)
    ]
    for k, before in enumerate(marked):
        wins = [perm(lower - k, won) for won in range(count + 1)]
        for new in range(min(count, lower - k + equal) + 1):
            after[k + new] += before * fmpz_poly(list(map(int.__mul__, ties[new], wins)))
    return after


def margins(deck: Cards, against: Mixture) -> Margins:
    chances: Margins = {}
    with progress("decks scored", len(against)) as advance:
        for theirs, weight in against.items():
            for margin, count in pairings(deck, theirs).items():
                chances[margin] = chances.get(margin, Fraction(0)) + weight * count
            advance(1)
    return {margin: chances[margin] / factorial(len(deck)) for margin in sorted(chances)}


def sign(number: int) -> int:
    return (number > 0) - (number < 0)
