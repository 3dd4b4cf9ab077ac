"""Trying every way that a round can go, for a chain.

A *branching* is a point where chance has a say, such as drawing from a *packet*: cards that were
shuffled, and whose order is decided only as they are drawn. A *way* is a choice at each branching.
The round is played once for each way. Drawing from the packet {1, 1, 3} has two branches: a 1, with
probability 2/3, and a 3.
"""

import math

from warchain.engine.layout import MASK, TAG
from warchain.support.arrays import Record
from warchain.support.jit import helper, hot

LARGEST_DENOMINATOR = 2**52  # times any number of cards, it still fits 63 bits


@hot
def branch(game: Record, ways: int) -> int:
    """Which of several ways to go. `next_way` steps through them all."""
    game.offered[game.branchings] = ways
    game.branchings += 1
    return game.taken[game.branchings - 1]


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
    cards, head = game.cards[seat], game.head[seat]
    size = kinds = 1
    while head + size < game.split[seat]:
        if cards[(head + size) & MASK] // TAG != cards[head & MASK] // TAG:
            break
        kinds += cards[(head + size) & MASK] != cards[(head + size - 1) & MASK]
        size += 1
    if kinds == 1:
        return int(cards[head & MASK] % TAG)

    first = last = head
    for _ in range(branch(game, kinds) + 1):
        first = last
        while last < head + size and cards[last & MASK] == cards[first & MASK]:
            last += 1
    card = cards[first & MASK]
    for i in range(first, head, -1):
        cards[i & MASK] = cards[(i - 1) & MASK]

    if game.denominator * size > LARGEST_DENOMINATOR:
        common = math.gcd(game.numerator, game.denominator)
        game.numerator //= common
        game.denominator //= common
    fits = game.denominator * size <= LARGEST_DENOMINATOR
    game.numerator *= last - first if fits else 0
    game.denominator *= size if fits else 0
    return int(card % TAG)
