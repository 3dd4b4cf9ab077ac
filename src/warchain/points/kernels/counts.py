"""The points game's edge in whole numbers, for short decks. points/margins.py gives the method.

The sums wrap around 2**64. The answer fits 63 bits, so it comes out right all the same.
"""

import numpy as np

from warchain.support.arrays import Array
from warchain.support.jit import helper, kernel


@kernel
def count_edges(
    decks: Array,
    theirs: Array,
    choose: Array,
    falling: Array,
    signs: Array,
    marked: Array,
    edges: Array,
) -> None:
    """For each sorted deck, the pairings that it wins less those that it loses."""
    cards = len(theirs)
    for number in range(len(decks)):
        marked[0, 0], most, start, lower = 1, 0, 0, 0
        while start < cards:
            value, count, equal = decks[number, start], 0, 0
            while start < cards and decks[number, start] == value:
                start, count = start + 1, count + 1
            while lower < cards and theirs[lower] < value:
                lower += 1
            while lower + equal < cards and theirs[lower + equal] == value:
                equal += 1
            _mark(marked, most, count, lower, equal, choose, falling)
            most = min(most + count, lower + equal)
        edge = np.uint64(0)
        for k in range(most + 1):
            for won in range(k + 1):
                edge += marked[k, won] * signs[k, won]
                marked[k, won] = 0
        edges[number] = edge


@helper
def _mark(
    marked: Array, most: int, count: int, lower: int, equal: int, choose: Array, falling: Array
) -> None:
    for k in range(most, -1, -1):  # downward, so that it can be done in place
        for won in range(min(count, lower - k) + 1):
            wins = choose[count, won] * falling[lower - k, won]
            for tied in range(0 if won else 1, min(count - won, equal) + 1):
                ways = wins * choose[count - won, tied] * falling[equal, tied]
                for before in range(k + 1):
                    marked[k + won + tied, before + won] += marked[k, before] * ways
