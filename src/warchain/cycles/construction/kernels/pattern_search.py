"""Searching depth first for patterns that could repeat for ever, with the cards left unknown.

A card is named by the place where it starts. Each comparison forks three ways. Cards that are
played one pattern apart pass through the same places, so the highest of them must keep every
result: they are taken as equal, and a contradiction prunes the search. `pattern_check` then
tests the survivors card by card.
"""

import numpy as np

from warchain.cycles.construction.kernels.orderings import (
    ABOVE,
    BELOW,
    EQUAL,
    ORDERING,
    UNKNOWNS,
    allows,
    copy_ordering,
    learn,
)
from warchain.cycles.construction.kernels.pattern_check import check_survivor
from warchain.engine.pickup import HIGH, SORTING
from warchain.support.arrays import Array, Record
from warchain.support.jit import helper, hot, kernel

u64 = np.uint64

MOST_FLIPS = 64
_FORKS = 2 * UNKNOWNS + MOST_FLIPS

# The position after some rounds of the pattern, and how far its next round's ways have been tried.
LEVEL = np.dtype(
    [
        *ORDERING,
        ("flips", "i8"),
        ("tail", "i8", 2),  # of each hand in `stream`
        ("pile_start", "i8", 2),
        ("pile_end", "i8", 2),
        ("logged", "i8"),
        ("forks", "i8"),
        ("spent", "i8"),
        ("taken", "u1", _FORKS),
        ("offered", "u1", _FORKS),
    ],
    align=True,
)

PATTERN_SEARCH = np.dtype(
    [
        # The rules. By winner and depth of war, `takes` lists the table's cards in pick-up order.
        ("need", "i8"),
        ("deepest", "i8"),
        ("ways", "i8"),  # that a comparison can go: 2 if no two cards are equal
        ("pickup", "i8", 2),
        ("piles", "i8"),
        ("takes", "u1", (2, MOST_FLIPS, UNKNOWNS)),
        ("ranks", "i8"),
        ("copies", "i8"),  # the most of any card
        # The patterns sought.
        ("flips", "i8"),
        ("swapped", "i8"),  # whether it repeats with the seats swapped
        ("sizes", "i8", (2, 2)),  # each player's hand and pile at the start
        ("fewest", "i8", 2),  # cards that each may hold on the way
        ("beat", "i8"),  # so many flips apart, a round must end with the hands as they began
        # The search. Levels only append to these, so backing up needs no undoing.
        ("depth", "i8"),  # -1 before it starts, and -2 once it is over
        ("stream", "u1", (2, 2 * (MOST_FLIPS + UNKNOWNS))),  # each player's cards, flip by flip
        ("pile", "u1", (2, 2 * (MOST_FLIPS + UNKNOWNS))),
        ("log", "u1", (3 * MOST_FLIPS, 3)),  # of comparisons: a card, a relation, a card
        ("table", "u1", UNKNOWNS),
        ("pot", "u1", UNKNOWNS),
    ],
    align=True,
)
UNSTARTED, OVER = -1, -2


@kernel
def search_patterns(searches: Array, levels: Array, tries: int, found: Array) -> int:
    """Go on for so many tries, or until `found` is full. Returns how many patterns it holds."""
    search, count = searches[0], 0
    if search.depth == UNSTARTED:
        _start(search, levels[0])
    while search.depth >= 0 and tries and count < len(found):
        tries -= 1
        level, after = levels[u64(search.depth)], levels[u64(search.depth + 1)]
        level.forks = 0
        possible = _play(search, level, after)
        _next_way(level)
        if possible and after.flips < search.flips:
            search.depth += 1
            after.spent = False
            continue
        if possible:
            count += check_survivor(search, after, found[count])
        while search.depth >= 0 and levels[u64(search.depth)].spent:
            search.depth -= 1
    if search.depth < 0:
        search.depth = OVER
    return count


@helper
def _start(search: Record, level: Record) -> None:
    for card in range(UNKNOWNS):
        level.parent[card] = card
    card = search.depth = 0
    for seat in range(2):
        for _ in range(search.sizes[seat, 0]):
            _put_in_hand(search, level, seat, card)
            card += 1
        for _ in range(search.sizes[seat, 1]):
            _put_on_pile(search, level, seat, card)
            card += 1


@hot
def _play(search: Record, level: Record, after: Record) -> bool:
    """Play a round the way that the level's forks are set, if that is possible."""
    held1, held2 = _held(level, 0), _held(level, 1)
    first, laid, depth = level.flips, 1, 0
    while True:
        relation = _fork(level, search.ways)
        if relation == EQUAL:
            more = laid + search.need
            if depth == search.deepest or more > min(held1, held2, _to_beat(search, first)):
                return False
        elif not _sizes_allow(search, first + laid, held1, held2, laid, relation):
            return False
        if not depth:
            top1, top2 = search.stream[0, u64(first)], search.stream[1, u64(first)]
            if not allows(level, top1, relation, top2):
                return False
            _copy_level(level, after)
        while after.flips < first + laid:
            for seat in range(2):
                if not _refill(search, after, seat):
                    return False
                card = search.stream[seat, u64(after.flips)]
                search.table[u64(2 * (after.flips - first) + seat)] = card
            after.flips += 1
        up1, up2 = search.table[u64(2 * laid - 2)], search.table[u64(2 * laid - 1)]
        if not _compare(search, after, up1, relation, up2):
            return False
        if relation != EQUAL:
            break
        laid, depth = laid + search.need, depth + 1

    winner = relation  # ABOVE is P1's seat, and BELOW P2's
    for i in range(2 * laid):
        search.pot[u64(i)] = search.table[search.takes[u64(winner), u64(depth), u64(i)]]
    sorts = depth and search.pickup[u64(winner)] & SORTING
    for i in range(2 * laid):
        if sorts and not _pick_next(search, level, after, i, 2 * laid, search.pickup[winner]):
            return False
        if search.piles:
            _put_on_pile(search, after, winner, search.pot[u64(i)])
        elif not _put_in_hand(search, after, winner, search.pot[u64(i)]):
            return False
    return _refill(search, after, 0) and _refill(search, after, 1)


@hot
def _held(level: Record, seat: int) -> int:
    return level.tail[seat] - level.flips + level.pile_end[seat] - level.pile_start[seat]


@hot
def _to_beat(search: Record, flips: int) -> int:
    """Flips from here to the next time at which a round must end."""
    return search.beat - (flips if flips < search.beat else flips % search.beat)


@hot
def _sizes_allow(
    search: Record, flips: int, held1: int, held2: int, laid: int, winner: int
) -> bool:
    """After this win, can the hands still come back to their sizes in time?"""
    gain = laid if winner == ABOVE else -laid
    goal = search.sizes[search.swapped, 0] + search.sizes[search.swapped, 1]
    in_reach = abs(held1 + gain - goal) <= _to_beat(search, flips - 1) - 1
    return in_reach and held1 + gain >= search.fewest[0] and held2 - gain >= search.fewest[1]


@hot
def _copy_level(level: Record, after: Record) -> None:
    copy_ordering(level, after)
    after.flips, after.logged = level.flips, level.logged
    for seat in range(2):
        after.tail[seat] = level.tail[seat]
        after.pile_start[seat], after.pile_end[seat] = level.pile_start[seat], level.pile_end[seat]


@helper
def _compare(search: Record, level: Record, card: int, relation: int, other: int) -> bool:
    row = search.log[u64(level.logged)]
    row[0], row[1], row[2] = card, relation, other
    level.logged += 1
    return learn(level, card, relation, other)


@helper
def _pick_next(search: Record, level: Record, after: Record, i: int, size: int, order: int) -> bool:
    """Choose a sorted pot's next card. Placing each as it is chosen prunes the orders early."""
    pot, chosen = search.pot, i + _fork(level, size - i)
    card, earlier = pot[chosen], ABOVE if order == HIGH else BELOW
    pot[i], pot[chosen] = card, pot[i]
    for rest in pot[i + 1 : size]:
        # Equal cards are taken in the order of their names, so that no order is tried twice.
        if not (
            allows(after, card, earlier, rest) or (card < rest and allows(after, card, EQUAL, rest))
        ):
            return False
    if not i:
        return True
    relation = EQUAL if _fork(level, 1 + int(pot[i - 1] < card)) else earlier
    return _compare(search, after, pot[i - 1], relation, card)


@helper
def _put_in_hand(search: Record, level: Record, seat: int, card: int) -> bool:
    at, twin = level.tail[u64(seat)], u64(seat ^ search.swapped)
    search.stream[u64(seat), u64(at)] = card
    level.tail[u64(seat)] += 1
    for apart in (at - search.flips, at + search.flips):
        if 0 <= apart < level.tail[twin] and not learn(
            level, card, EQUAL, search.stream[twin, apart]
        ):
            return False
    return True


@hot
def _put_on_pile(search: Record, level: Record, seat: int, card: int) -> None:
    search.pile[seat, level.pile_end[seat]] = card
    level.pile_end[seat] += 1


@hot
def _refill(search: Record, level: Record, seat: int) -> bool:
    """Turn the pile over if the hand is empty."""
    if level.tail[seat] == level.flips:
        for i in range(level.pile_end[seat] - 1, level.pile_start[seat] - 1, -1):
            if not _put_in_hand(search, level, seat, search.pile[seat, i]):
                return False
        level.pile_start[seat] = level.pile_end[seat]
    return True


@hot
def _fork(level: Record, ways: int) -> int:
    level.offered[u64(level.forks)] = ways
    level.forks += 1
    return int(np.int64(level.taken[u64(level.forks - 1)]))


@hot
def _next_way(level: Record) -> None:
    """Like an odometer, which is back at zero when the level is spent."""
    for fork in range(level.forks - 1, -1, -1):
        level.taken[u64(fork)] += 1
        if level.taken[u64(fork)] < level.offered[u64(fork)]:
            return
        level.taken[u64(fork)] = 0
    level.spent = True
