"""What a candidate pattern requires of the cards over all its repeats, and whether that can be met.

A place's *source* is the place whose card it holds one repeat later. Replacing both places of a
comparison by their sources, again and again, gives every pair of cards that will ever meet there.
Each such pair gives a *constraint*: that its cards are equal, or that one is the higher.

Say that place 0 beats place 2 and is its own source, while places 2 and 3 are each other's. Then
card 0 must be above both card 2 and card 3.
"""

import numpy as np

from warchain.cycles.construction.kernels.orderings import ABOVE, EQUAL, UNKNOWNS, root
from warchain.jobs.arrays import Record
from warchain.jobs.compiling.jit import helper

# For each place: the first of the places whose cards must equal its own, and if it is that
# first place, a bit for each such first place that must hold a lower card.
CONSTRAINTS = np.dtype(
    [("lower", "i8", UNKNOWNS), ("parent", "u1", UNKNOWNS), ("source", "u1", UNKNOWNS)], align=True
)


@helper
def check_candidate(search: Record, frame: Record, constraints: Record) -> bool:
    """Fill in the constraints. Returns False if no cards of the deck could meet them."""
    places = _permutation(search, frame, constraints)
    if not places:
        return False
    for place in range(UNKNOWNS):
        constraints.parent[place] = place
        constraints.lower[place] = 0
    _follow_orbits(search, frame.logged, constraints, True)
    for place in range(places):
        constraints.parent[place] = root(constraints, place)
    for first in range(places):
        equals = 0
        for place in range(first, places):
            equals += constraints.parent[place] == first
        if equals > search.copies:
            return False
    _follow_orbits(search, frame.logged, constraints, False)

    # Peel off the lowest cards, layer by layer. Each layer needs a rank of its own.
    left = 0
    for place in range(places):
        left |= int(constraints.parent[place] == place) << place
    for _ in range(search.ranks):
        before = left
        for place in range(places):
            left &= ~(int(constraints.lower[place] & before == 0) << place)
    return not left


@helper
def _permutation(search: Record, frame: Record, constraints: Record) -> int:
    """Note which place's card each place now holds. Returns 0 unless the sizes are restored."""
    place = 0
    for turn in range(2):
        seat = turn ^ search.swapped
        hand = frame.tail[seat] - frame.flips
        pile = frame.pile_end[seat] - frame.pile_start[seat]
        if hand != search.sizes[turn, 0] or pile != search.sizes[turn, 1]:
            return 0
        for i in range(hand):
            constraints.source[place + i] = search.queue[seat, frame.flips + i]
        for i in range(pile):
            constraints.source[place + hand + i] = search.pile[seat, frame.pile_start[seat] + i]
        place += hand + pile
    return place


@helper
def _follow_orbits(search: Record, logged: int, constraints: Record, equalities: bool) -> None:
    """Add the constraints from every repeat of the ties, or else of the other comparisons."""
    for row in search.log[:logged]:
        card, relation, other = row[0], row[1], row[2]
        while (relation == EQUAL) == equalities:
            first, second = root(constraints, card), root(constraints, other)
            if equalities:
                constraints.parent[max(first, second)] = min(first, second)
            elif relation == ABOVE:
                constraints.lower[first] |= 1 << second
            else:
                constraints.lower[second] |= 1 << first
            card, other = constraints.source[card], constraints.source[other]
            if card == row[0] and other == row[2]:
                break
