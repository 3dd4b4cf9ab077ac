"""How long a pattern is under `--strategy never`, where piles only ever go under the hands.

The same cards then meet as in the *bare* game, which has no piles. But a state also says where each
hand ends, and that may take several *laps* of the bare game's pattern to come round. If a lap turns
a hand of 2 cards into one of 4, and one of 4 into one of 2, it takes two.

A hand that would end sooner than another is also merged no later, and then ends no sooner than the
other. So the possible ends keep their order round a circle, and all that come round take as long.
"""

import math

from warchain.engine.fast.battles import play_battles
from warchain.engine.layout import MASK
from warchain.engine.player import held, in_hand
from warchain.engine.round import play_round
from warchain.engine.states import copy_game, run_until
from warchain.jobs.arrays import Array, Record
from warchain.jobs.compiling.jit import helper, hot


@helper
def count_laps(
    start: Record,
    game: Record,
    bare: Record,
    battles: bool,
    pattern: int,
    lapped: Array,
    halt: Array,
) -> int:
    """Play the bare pattern once. It turns a hand of n cards into `lapped[seat, n - 1]`."""
    copy_game(start, game)
    run_until(game, start.rounds + pattern)
    ends1, ends2 = lapped[0], lapped[1]  # until the lap is over, they are places in the rings
    count1, count2 = held(game, 0), held(game, 1)
    for size in range(max(count1, count2)):
        ends1[size] = ends2[size] = size + 1
    next1 = next2 = 0
    while game.rounds < game.stop:
        if halt[0]:
            return 1
        head1, head2, tail1, tail2 = game.head[0], game.head[1], game.tail[0], game.tail[1]
        if battles:
            play_battles(game, bare)
        if game.head[0] > head1:
            next1 = _follow_battles(game, 0, ends1, count1, next1, head1, tail1)
            next2 = _follow_battles(game, 1, ends2, count2, next2, head2, tail2)
        else:
            game.comparisons = 0  # so that it counts the round's stages
            play_round(game, bare)
            next1 = _follow_round(game, bare, 0, ends1, count1, next1, head1, tail1)
            next2 = _follow_round(game, bare, 1, ends2, count2, next2, head2, tail2)
    for size in range(max(count1, count2)):
        ends1[size] -= game.head[0]
        ends2[size] -= game.head[1]
    laps1, laps2 = _laps(ends1, count1), _laps(ends2, count2)
    return laps1 * laps2 // math.gcd(laps1, laps2)


@helper
def settle_hands(game: Record, piled: Record, lapped: Array, laps: int, later: int) -> None:
    """Give a game the hands that the cycle of `piled` has so many laps later, or earlier."""
    for seat in range(2):
        settling = held(game, seat)  # laps, after which a hand is one that comes round
        steps = settling + (later - settling) % laps
        game.split[seat] = game.head[seat] + _after(lapped[seat], in_hand(piled, seat), steps)


@hot
def _follow_battles(
    game: Record, seat: int, ends: Array, count: int, soonest: int, head: int, tail: int
) -> int:
    """The cards of the battles since `head` still lie in the rings, and show how the tail moved."""
    own, other = game.cards[seat], game.cards[1 - seat]
    ahead = game.head[1 - seat] - game.head[seat]
    for place in range(head, game.head[seat]):
        tail = tail + 2 * (own[place & MASK] > other[(place + ahead) & MASK])
        soonest = _merge(ends, count, soonest, place + 2, tail)
    return soonest


@hot
def _follow_round(
    game: Record,
    bare: Record,
    seat: int,
    ends: Array,
    count: int,
    soonest: int,
    head: int,
    tail: int,
) -> int:
    if game.comparisons > 1:  # a war merges each hand that is too short for its last stage
        needed = head + game.stage[seat, game.comparisons - 1] + bare.face_down + 1
        soonest = _merge(ends, count, soonest, needed, tail)
    return _merge(ends, count, soonest, game.head[seat] + 1, game.tail[seat])


@hot
def _merge(ends: Array, count: int, soonest: int, needed: int, tail: int) -> int:
    """Move the ends short of `needed` to the tail. Returns which is then the soonest."""
    while ends[soonest] < min(needed, tail):
        ends[soonest] = tail
        soonest = soonest + 1 if soonest + 1 < count else 0
    return soonest


@helper
def _laps(lapped: Array, count: int) -> int:
    size = _after(lapped, 1, count)
    laps, later = 1, lapped[size - 1]
    while later != size:
        laps, later = laps + 1, lapped[later - 1]
    return laps


@helper
def _after(lapped: Array, size: int, laps: int) -> int:
    for _ in range(laps):
        size = lapped[size - 1]
    return size
