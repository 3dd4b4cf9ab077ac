"""Searching depth first for patterns that could repeat for ever, with the cards left unknown.

A card is named by the *place* where it starts. In a *flip*, each player lays one card. A player's
*queue* lists every card that enters their hand, so flip i lays entry i of both queues. A
*branching* is a choice that the search makes, such as whether P1's card is above, below or equal to
P2's. A *way* to play a round is a choice at each of its branchings. A *frame* is the position after
some rounds, with all that their comparisons have shown.

From the hands `a b / c d e`, the way "a is above c" makes P1's queue `a b a c` if the winner's card
is picked up first. In a pattern of 2 flips, the entries b and c are then one repeat apart.

Cards one repeat apart share an orbit (see `game.pattern`), and every card of an orbit must give the
same results. So the search lets the orbit's highest card stand for them all: it takes them as
equal, and backs up at a contradiction. A pattern that gets through is only a *candidate*, which
`pattern_check` tests with the cards told apart again.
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
from warchain.cycles.construction.kernels.pattern_check import check_candidate
from warchain.engine.pickup import HIGH, SORTING
from warchain.jobs.arrays import Array, Record
from warchain.jobs.compiling.jit import helper, hot, kernel

u64 = np.uint64

MOST_FLIPS = 64
_BRANCHINGS = 2 * UNKNOWNS + MOST_FLIPS

FRAME = np.dtype(
    [
        *ORDERING,
        ("flips", "i8"),  # played so far
        ("tail", "i8", 2),  # the length of each queue
        ("pile_start", "i8", 2),
        ("pile_end", "i8", 2),
        ("logged", "i8"),  # rows of the search's `log` in use
        # The next round: at each branching, the branch taken and how many there are.
        ("branchings", "i8"),
        ("exhausted", "i8"),  # whether every way has been tried
        ("taken", "u1", _BRANCHINGS),
        ("offered", "u1", _BRANCHINGS),
    ],
    align=True,
)

PATTERN_SEARCH = np.dtype(
    [
        # The rules. By winner and depth of war, `takes` lists the table's cards in pick-up order.
        ("need", "i8"),  # cards that each player lays in a stage of a war
        ("deepest", "i8"),  # the most stages in a war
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
        ("pass_flips", "i8"),  # so many flips apart, a round must end with the hands as they began
        # The search. Frames only append to these, so backing up needs no undoing.
        ("depth", "i8"),  # the current frame, or UNSTARTED or OVER
        ("queue", "u1", (2, 2 * (MOST_FLIPS + UNKNOWNS))),  # each player's cards, flip by flip
        ("pile", "u1", (2, 2 * (MOST_FLIPS + UNKNOWNS))),
        ("log", "u1", (3 * MOST_FLIPS, 3)),  # of comparisons: a card, a relation, a card
        ("table", "u1", UNKNOWNS),  # this round's cards, as laid
        ("pot", "u1", UNKNOWNS),  # the same, as picked up
    ],
    align=True,
)
UNSTARTED, OVER = -1, -2


@kernel
def search_patterns(searches: Array, frames: Array, tries: int, found: Array) -> int:
    """Go on for so many tries, or until `found` is full. Returns how many patterns it holds."""
    search = searches[0]
    count = 0
    if search.depth == UNSTARTED:
        _start(search, frames[0])
    while search.depth >= 0 and tries and count < len(found):
        tries -= 1
        frame, after = frames[u64(search.depth)], frames[u64(search.depth + 1)]
        frame.branchings = 0
        possible = _play(search, frame, after)
        _next_way(frame)
        if possible and after.flips < search.flips:
            search.depth += 1
            after.exhausted = False
            continue
        if possible:
            count += check_candidate(search, after, found[count])
        while search.depth >= 0 and frames[u64(search.depth)].exhausted:
            search.depth -= 1
    if search.depth < 0:
        search.depth = OVER
    return count


@helper
def _start(search: Record, frame: Record) -> None:
    for card in range(UNKNOWNS):
        frame.parent[card] = card
    card = search.depth = 0
    for seat in range(2):
        for _ in range(search.sizes[seat, 0]):
            _put_in_hand(search, frame, seat, card)
            card += 1
        for _ in range(search.sizes[seat, 1]):
            _put_on_pile(search, frame, seat, card)
            card += 1


@hot
def _play(search: Record, frame: Record, after: Record) -> bool:
    """Play a round the way that the frame's branchings are set, if that is possible."""
    held1, held2 = _held(frame, 0), _held(frame, 1)
    first = frame.flips
    laid = 1
    depth = 0
    while True:
        relation = _branch(frame, search.ways)
        if relation == EQUAL:
            more = laid + search.need
            if depth == search.deepest or more > min(held1, held2, _left_in_pass(search, first)):
                return False
        elif not _sizes_allow(search, first + laid, held1, held2, laid, relation):
            return False
        if not depth:
            top1, top2 = search.queue[0, u64(first)], search.queue[1, u64(first)]
            if not allows(frame, top1, relation, top2):
                return False
            _copy_frame(frame, after)
        while after.flips < first + laid:
            for seat in range(2):
                if not _refill(search, after, seat):
                    return False
                card = search.queue[seat, u64(after.flips)]
                search.table[u64(2 * (after.flips - first) + seat)] = card
            after.flips += 1
        up1, up2 = search.table[u64(2 * laid - 2)], search.table[u64(2 * laid - 1)]
        if not _compare(search, after, up1, relation, up2):
            return False
        if relation != EQUAL:
            break
        laid = laid + search.need
        depth = depth + 1

    winner = relation  # ABOVE is P1's seat, and BELOW P2's
    for i in range(2 * laid):
        search.pot[u64(i)] = search.table[search.takes[u64(winner), u64(depth), u64(i)]]
    sorts = depth and search.pickup[u64(winner)] & SORTING
    for i in range(2 * laid):
        if sorts and not _pick_next(search, frame, after, i, 2 * laid, search.pickup[winner]):
            return False
        if search.piles:
            _put_on_pile(search, after, winner, search.pot[u64(i)])
        elif not _put_in_hand(search, after, winner, search.pot[u64(i)]):
            return False
    return _refill(search, after, 0) and _refill(search, after, 1)


@hot
def _held(frame: Record, seat: int) -> int:
    return frame.tail[seat] - frame.flips + frame.pile_end[seat] - frame.pile_start[seat]


@hot
def _left_in_pass(search: Record, flips: int) -> int:
    """Flips from here to the next time at which a round must end."""
    return search.pass_flips - (flips if flips < search.pass_flips else flips % search.pass_flips)


@hot
def _sizes_allow(
    search: Record, flips: int, held1: int, held2: int, laid: int, winner: int
) -> bool:
    """After this win, can the hands still come back to their sizes in time?"""
    gain = laid if winner == ABOVE else -laid
    goal = search.sizes[search.swapped, 0] + search.sizes[search.swapped, 1]
    in_reach = abs(held1 + gain - goal) <= _left_in_pass(search, flips - 1) - 1
    return in_reach and held1 + gain >= search.fewest[0] and held2 - gain >= search.fewest[1]


@hot
def _copy_frame(frame: Record, after: Record) -> None:
    copy_ordering(frame, after)
    after.flips, after.logged = frame.flips, frame.logged
    for seat in range(2):
        after.tail[seat] = frame.tail[seat]
        after.pile_start[seat], after.pile_end[seat] = frame.pile_start[seat], frame.pile_end[seat]


@helper
def _compare(search: Record, frame: Record, card: int, relation: int, other: int) -> bool:
    """Log a comparison and learn from it. Returns False at a contradiction."""
    row = search.log[u64(frame.logged)]
    row[0], row[1], row[2] = card, relation, other
    frame.logged += 1
    return learn(frame, card, relation, other)


@helper
def _pick_next(search: Record, frame: Record, after: Record, i: int, size: int, order: int) -> bool:
    """Choose a sorted pot's next card. Placing each as it is chosen prunes the orders early."""
    pot = search.pot
    chosen = i + _branch(frame, size - i)
    card = pot[chosen]
    earlier = ABOVE if order == HIGH else BELOW
    pot[i], pot[chosen] = card, pot[i]
    for rest in pot[i + 1 : size]:
        # Equal cards are taken in the order of their names, so that no order is tried twice.
        if not (
            allows(after, card, earlier, rest) or (card < rest and allows(after, card, EQUAL, rest))
        ):
            return False
    if not i:
        return True
    relation = EQUAL if _branch(frame, 1 + int(pot[i - 1] < card)) else earlier
    return _compare(search, after, pot[i - 1], relation, card)


@helper
def _put_in_hand(search: Record, frame: Record, seat: int, card: int) -> bool:
    """Queue a card, and equate it with those one repeat away. Returns False at a contradiction."""
    at = frame.tail[u64(seat)]
    next_seat = u64(seat ^ search.swapped)
    search.queue[u64(seat), u64(at)] = card
    frame.tail[u64(seat)] += 1
    for apart in (at - search.flips, at + search.flips):
        queued = 0 <= apart < frame.tail[next_seat]
        if queued and not learn(frame, card, EQUAL, search.queue[next_seat, apart]):
            return False
    return True


@hot
def _put_on_pile(search: Record, frame: Record, seat: int, card: int) -> None:
    search.pile[seat, frame.pile_end[seat]] = card
    frame.pile_end[seat] += 1


@hot
def _refill(search: Record, frame: Record, seat: int) -> bool:
    """Turn the pile over if the hand is empty."""
    if frame.tail[seat] == frame.flips:
        for i in range(frame.pile_end[seat] - 1, frame.pile_start[seat] - 1, -1):
            if not _put_in_hand(search, frame, seat, search.pile[seat, i]):
                return False
        frame.pile_start[seat] = frame.pile_end[seat]
    return True


@hot
def _branch(frame: Record, ways: int) -> int:
    """Which of so many branches the current way takes here."""
    frame.offered[u64(frame.branchings)] = ways
    frame.branchings += 1
    return int(np.int64(frame.taken[u64(frame.branchings - 1)]))


@hot
def _next_way(frame: Record) -> None:
    """Step to the next way, as an odometer does. After the last, the frame is exhausted."""
    for branching in range(frame.branchings - 1, -1, -1):
        frame.taken[u64(branching)] += 1
        if frame.taken[u64(branching)] < frame.offered[u64(branching)]:
            return
        frame.taken[u64(branching)] = 0
    frame.exhausted = True
