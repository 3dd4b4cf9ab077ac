"""Trying every way that a round can go, for a chain.

A *branching* is a point where chance has a say, such as drawing from a *packet*: cards that were
shuffled, and whose order is decided only as they are drawn. A *way* is a choice at each branching.
The round is played once for each way. Drawing from the packet {1, 1, 3} has two branches: a 1, with
probability 2/3, and a 3.
"""

import math

from warchain.engine.layout import MASK, TAG
from warchain.jobs.arrays import Record
from warchain.jobs.compiling.jit import helper, hot

LARGEST_DENOMINATOR = 2**52  # times any number of cards, it still fits 63 bits


@hot
def branch(game: Record, ways: int) -> int:
    """Which of several ways to go. `next_way` steps through them all."""
    game.offered[game.branchings] = ways
    game.branchings += 1
    return game.taken[game.branchings - 1]


@helper
def choose(game: Record) -> int:
    """A player's choice between two options. The way's probability starts afresh after it."""
    game.chosen[game.choices, 0] = game.branchings
    game.chosen[game.choices, 1] = game.numerator
    game.chosen[game.choices, 2] = game.denominator
    game.choices += 1
    game.numerator = game.denominator = 1
    return branch(game, 2)


@helper
def next_way(game: Record) -> bool:
    """Set the branchings for the next way that the round just played can go, like an odometer."""
    for depth in range(game.branchings - 1, -1, -1):
        game.taken[depth] += 1
        if game.taken[depth] < game.offered[depth]:
            return True
        game.taken[depth] = 0
    return False


@helper
def draw_from_packet(game: Record, seat: int) -> int:
    """Decide which card tops the hand's first packet. What is left of the packet stays sorted."""
    cards = game.cards[seat]
    head = game.head[seat]
    taken = game.taken[game.branchings]
    card = previous = cards[head & MASK]
    size = 1
    kind = 0
    copies = int(taken == 0)
    # One pass counts the kinds of card, and closes the gap that the kind taken leaves.
    while head + size < game.split[seat]:
        following = cards[(head + size) & MASK]
        if following ^ previous >= TAG:
            break
        kind += following != previous
        copies += kind == taken
        card = following if kind <= taken else card
        cards[(head + size) & MASK] = previous if kind <= taken else following
        size = size + 1
        previous = following
    if not kind:
        return int(card % TAG)

    branch(game, kind + 1)
    if game.denominator * size > LARGEST_DENOMINATOR:
        common = math.gcd(game.numerator, game.denominator)
        game.numerator //= common
        game.denominator //= common
    fits = game.denominator * size <= LARGEST_DENOMINATOR
    game.numerator *= copies if fits else 0
    game.denominator *= size if fits else 0
    return int(card % TAG)
