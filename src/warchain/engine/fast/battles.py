"""Playing battles one at a time, under rules that have no windows.

A *battle* is a round that the higher of two different cards wins, such as 9 against 4. A tie, or an
*upset* (the lowest rank beating the highest), is left to the general round.
"""

import numpy as np

from warchain.engine.layout import MASK, MAX_HEAD
from warchain.engine.pickup import HIGH, PACKETS, SHUFFLED, SHUFFLING, SORTING, leader
from warchain.engine.player import in_hand
from warchain.engine.stream import GAMMA, mix, next_coin
from warchain.jobs.arrays import Record
from warchain.jobs.compiling.jit import helper, hot


@helper
def play_battles(game: Record, rules: Record) -> None:
    """Play up to `game.stop` or the watched state. The counters are kept in local variables."""
    cards1, cards2 = game.cards[0], game.cards[1]
    head1, head2, tail1, tail2 = game.head[0], game.head[1], game.tail[0], game.tail[1]
    # Won cards join the hands at once, unless they go on piles.
    most = min(in_hand(game, 0), in_hand(game, 1)) if rules.piles else MAX_HEAD
    last = head1 + min(most, game.stop - game.rounds)
    watched = game.watched[2] << 32 | game.watched[0] << 16 | game.watched[1]
    orders = rules.pickup[0] | rules.pickup[1] << 32
    upset_gap = np.uint64(rules.high_start - rules.low_end)
    stream = game.stream
    tosses = 0
    leaders = 0
    for seat in range(2):
        leaders |= battle_leader(rules.pickup[seat], seat) << seat
    reserve = rules.reserve
    while head1 < last and head1 + reserve < tail1 and head2 + reserve < tail2:
        top1, top2 = np.int64(cards1[head1 & MASK]), np.int64(cards2[head2 & MASK])
        if np.uint64(abs(top1 - top2) - 1) >= upset_gap:
            break
        if (tail1 - head1) << 32 | top1 << 16 | top2 == watched:
            break
        winner = np.int64(top2 > top1)
        first = leaders >> winner & 1
        order = orders >> 32 * winner & 0xFFFFFFFF
        if rules.tosses and order != SHUFFLED:
            stream = stream + GAMMA
            tosses = tosses + 1
            if mix(stream) < rules.toss_below:
                order = SHUFFLED
        # Which player shuffles is as hard to predict as who wins, so toss no coin or one.
        shuffled = int(order & SHUFFLING != 0)
        first = first & (1 - shuffled) | next_coin(game, shuffled)
        first ^= rules.newest_first & (order == PACKETS)
        # Write to both tails and move only the winner's: who wins cannot be predicted.
        swap = (top1 ^ top2) & -first
        cards1[tail1 & MASK] = cards2[tail2 & MASK] = top1 ^ swap
        cards1[(tail1 + 1) & MASK] = cards2[(tail2 + 1) & MASK] = top2 ^ swap
        head1 += 1
        head2 += 1
        tail1 += 2 - 2 * winner
        tail2 += 2 * winner
    game.rounds += head1 - game.head[0]
    game.comparisons += head1 - game.head[0]
    game.head[0], game.head[1], game.tail[0], game.tail[1] = head1, head2, tail1, tail2
    game.stream = stream
    game.events = game.events + tosses
    if not rules.piles:
        game.split[0], game.split[1] = tail1, tail2


@hot
def battle_leader(order: int, winner: int) -> int:
    """Whose card goes first after a battle that the higher card wins."""
    if order & SORTING:
        return winner if order == HIGH else 1 - winner
    return leader(order, winner)
