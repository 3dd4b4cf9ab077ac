"""The fast path for fixed pick-ups: several rounds a step, wars included, with no branch.

A step compares the next few cards of both hands at once. The pattern of wins and ties picks a
row of a table, and the row says which cards go where.
"""

import numpy as np

from warchain.kernels.jit import hot, kernel
from warchain.kernels.lanes import gather, higher, within
from warchain.kernels.records import (
    COMPARISONS,
    FLIPS,
    LANES,
    ORDER,
    ROUNDS,
    SPAN,
    WON,
    Array,
    Record,
)
from warchain.kernels.states import unhash

_ALL_LANES = 2**LANES - 1


@kernel
def list_windows(rule_records: Array, full_rounds: Array) -> None:
    """Fill the table. A row's number has a ternary digit a lane: a tie, P1's win or P2's."""
    rules = rule_records[0]
    rules.windowed = True
    for mask in range(1, 2**LANES):
        rules.ternary[mask] = 3 * rules.ternary[mask >> 1] + (mask & 1)
    for p1_higher in range(2**LANES):
        for p2_higher in range(2**LANES):
            if p1_higher & p2_higher:
                continue
            row = rules.windows[rules.ternary[p1_higher] + 2 * rules.ternary[p2_higher]]
            up = depth = 0
            while up < LANES:
                if not (p1_higher | p2_higher) >> up & 1:
                    up += rules.face_down + 1
                    depth += 1
                    continue
                winner = p2_higher >> up & 1
                won = full_rounds[winner, depth]
                if won[0] < 0:
                    break
                for lane in won:
                    if lane >= 0:
                        row[ORDER + 2 * LANES * winner + row[WON + winner]] = row[FLIPS] + lane
                        row[WON + winner] += 1
                row[ROUNDS] += 1
                row[COMPARISONS] += depth + 1
                row[FLIPS] = up = up + 1
                depth = 0


@hot
def play_windows(game: Record, rules: Record, last: int, stop: int, watched: int) -> None:
    """Play while P1's head is before `last`, and within the bounds that `play_quickly` gives."""
    cards1, cards2 = game.cards[0], game.cards[1]
    head1, head2, tail1, tail2 = game.head[0], game.head[1], game.tail[0], game.tail[1]
    rounds, comparisons = game.rounds, game.comparisons
    watched1, watched2, watched_held = unhash(watched)
    while True:
        # Lanes from the first barred one on count as ties, so no round finishes in them.
        room = min(tail1 - head1, tail2 - head2, min(last - head1, stop - rounds, LANES))
        barred = 1 << room
        if watched >= 0:
            same_tops = within(cards1, head1, watched1, watched1 + 1)
            same_tops &= within(cards2, head2, watched2, watched2 + 1)
            barred |= same_tops & ~np.int64(tail1 - head1 != watched_held)
        if rules.low_end:
            low1, low2 = (
                within(cards1, head1, 0, rules.low_end),
                within(cards2, head2, 0, rules.low_end),
            )
            barred |= low1 & within(cards2, head2, rules.high_start, SPAN)
            barred |= low2 & within(cards1, head1, rules.high_start, SPAN)
        open_lanes = (barred - 1) & ~barred & _ALL_LANES
        p1_higher = higher(cards1, head1, cards2, head2) & open_lanes
        p2_higher = higher(cards2, head2, cards1, head1) & open_lanes
        row = rules.windows[np.uint16(rules.ternary[p1_higher] + 2 * rules.ternary[p2_higher])]
        flips, won1, won2 = np.int64(row[FLIPS]), np.int64(row[WON]), np.int64(row[WON + 1])
        if not flips:
            break
        rounds += row[ROUNDS]
        comparisons += row[COMPARISONS]
        gather(cards1, head1, cards2, head2, row, ORDER, tail1, tail2)
        head1 += flips
        head2 += flips
        tail1 += won1
        tail2 += won2
    game.head[0], game.head[1], game.tail[0], game.tail[1] = head1, head2, tail1, tail2
    game.rounds, game.comparisons = rounds, comparisons
