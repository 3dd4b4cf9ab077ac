"""The points game's edge in whole numbers, for short decks.

A *pairing* matches each of our n cards with one of theirs. Its *margin* is the pairs that we win
less those that we lose. Here the *edge* is a count: of the n! pairings, those with a positive
margin less those with a negative one. For (1, 3) against (1, 2), the pairing 1-1, 3-2 has margin 1
and the pairing 1-2, 3-1 has margin 0, so the edge is 1.

The method is that of points/margins.py, which is this kernel's plain twin. To *mark* k pairs is to
choose k pairs with no card in common, none of them lost. `marked[k, won]` counts the ways to do so
with `won` of them won. Above, `marked[1, 1]` is 2 (3-1 or 3-2) and `marked[1, 0]` is 1 (1-1).

The sums wrap around 2**64. The answer fits 63 bits, so it comes out right all the same.
"""

from typing import NamedTuple

import numpy as np

from warchain.jobs.arrays import Array
from warchain.jobs.compiling.jit import helper, kernel


class Tables(NamedTuple):
    """Constants for one size of deck."""

    choose: Array  # [n, k]: the binomial coefficient
    falling: Array  # [n, k]: n! / (n - k)!
    signs: Array  # [k, won]: what one way of marking k pairs adds to the edge


@kernel
def count_edges(decks: Array, theirs: Array, tables: Tables, marked: Array, edges: Array) -> None:
    """Fill `edges`, one for each sorted deck. `marked` is all zero before and after."""
    cards = len(theirs)
    for number in range(len(decks)):
        marked[0, 0], most, start, lower = 1, 0, 0, 0
        while start < cards:
            value = decks[number, start]
            count = 0
            equal = 0
            while start < cards and decks[number, start] == value:
                start, count = start + 1, count + 1
            while lower < cards and theirs[lower] < value:
                lower += 1
            while lower + equal < cards and theirs[lower + equal] == value:
                equal += 1
            _mark(marked, most, count, lower, equal, tables)
            most = min(most + count, lower + equal)
        edge = np.uint64(0)
        for k in range(most + 1):
            for won in range(k + 1):
                edge += marked[k, won] * tables.signs[k, won]
                marked[k, won] = 0
        edges[number] = edge


@helper
def _mark(marked: Array, most: int, count: int, lower: int, equal: int, tables: Tables) -> None:
    """Take in `count` cards of one value, which beat `lower` cards and tie with `equal`.

    Up to `most` pairs have been marked so far.
    """
    choose, falling = tables.choose, tables.falling
    for k in range(most, -1, -1):  # downward, so that it can be done in place
        for won in range(min(count, lower - k) + 1):
            wins = choose[count, won] * falling[lower - k, won]
            for tied in range(0 if won else 1, min(count - won, equal) + 1):
                ways = wins * choose[count - won, tied] * falling[equal, tied]
                for before in range(k + 1):
                    marked[k + won + tied, before + won] += marked[k, before] * ways
