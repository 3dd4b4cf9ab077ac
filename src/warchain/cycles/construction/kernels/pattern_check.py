"""What a surviving pattern asks of the cards, over all its repeats, and whether that can be."""

import numpy as np

from warchain.cycles.construction.kernels.orderings import ABOVE, EQUAL, UNKNOWNS, root
from warchain.engine.layout import FALSE, TRUE
from warchain.support.arrays import Record
from warchain.support.jit import helper

# For each place: the first of the places whose cards must equal its own, and if it is that
# first place, a bit for each such first place that must hold a lower card.
DEMANDS = np.dtype(
    [("lower", "i8", UNKNOWNS), ("parent", "u1", UNKNOWNS), ("source", "u1", UNKNOWNS)], align=True
)


@helper
def check_survivor(search: Record, level: Record, demands: Record) -> bool:
    places = _permutation(search, level, demands)
    if not places:
        return False
    for place in range(UNKNOWNS):
        demands.parent[place], demands.lower[place] = place, 0
    _close(search, level.logged, demands, TRUE)
    for place in range(places):
        demands.parent[place] = root(demands, place)
    for first in range(places):
        equals = 0
        for place in range(first, places):
            equals += demands.parent[place] == first
        if equals > search.copies:
            return False
    _close(search, level.logged, demands, FALSE)

    # Peel off the lowest cards, layer by layer. Each layer needs a rank of its own.
    left = 0
    for place in range(places):
        left |= int(demands.parent[place] == place) << place
    for _ in range(search.ranks):
        before = left
        for place in range(places):
            left &= ~(int(demands.lower[place] & before == 0) << place)
    return not left


@helper
def _permutation(search: Record, level: Record, demands: Record) -> int:
    """Note which place's card each place now holds. Returns 0 unless the sizes are restored."""
    place = 0
    for turn in range(2):
        seat = turn ^ search.swapped
        hand, pile = level.tail[seat] - level.flips, level.pile_end[seat] - level.pile_start[seat]
        if hand != search.sizes[turn, 0] or pile != search.sizes[turn, 1]:
            return 0
        for i in range(hand):
            demands.source[place + i] = search.stream[seat, level.flips + i]
        for i in range(pile):
            demands.source[place + hand + i] = search.pile[seat, level.pile_start[seat] + i]
        place += hand + pile
    return place


@helper
def _close(search: Record, logged: int, demands: Record, equalities: bool) -> None:
    """Follow each comparison of one kind along the orbits."""
    for row in search.log[:logged]:
        card, relation, other = row[0], row[1], row[2]
        while (relation == EQUAL) == equalities:
            first, second = root(demands, card), root(demands, other)
            if equalities:
                demands.parent[max(first, second)] = min(first, second)
            elif relation == ABOVE:
                demands.lower[first] |= 1 << second
            else:
                demands.lower[second] |= 1 << first
            card, other = demands.source[card], demands.source[other]
            if card == row[0] and other == row[2]:
                break
