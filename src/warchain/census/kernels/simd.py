"""The SIMD census: short games in batches, played a window at a time with almost no branches.

`merging` defines *order*, *prefix* and *class*, `simd_buffers` defines *batch*, *buffer* and
*cursor*, and `engine.fast.windows` defines *window*. A *suffix* is the rest of an order after its
prefix. Both kinds of part are listed beforehand, so the order (4 2) (3 1) is dealt by joining the
prefix (4 2) to the suffix (3 1) in one instruction.

A *sweep* plays one window of every game in the batch. A game *stops* when no round can finish in
its window. The kernel counts the games whose ending it can tell, and the loops that it finds by
Brent's method. It *hands back* the other classes, to be played by the engine.

A *fingerprint* is a number made from the cards in a window. Of the states since the last save, the
one with the least fingerprint is *marked*. Games that go round the same cycle mostly mark the same
few states, wherever they came in. So the kernel hands back that state for a loop, and for a game
that is still going after its last sweep; `census.cycle_memo` knows where most of them lead.
"""

import math
from typing import Any

import numpy as np

from warchain.census.kernels import simd_buffers as ops
from warchain.census.kernels.merging import COUNTED_LOOP, IMAGES, MEMBERS, NUMBER, TOPS
from warchain.census.kernels.simd_buffers import (
    APART,
    BATCH,
    BUFFER,
    CURSOR,
    DEALT,
    HAND,
    HEAD,
    MARKED,
    MOVED,
    ROUNDS,
    SAVED,
    SPLIT,
    SWEEPS,
    TAIL,
)
from warchain.engine.layout import FALSE, KEY_HEAD, LANES, LOOP, TRUE
from warchain.engine.pickup import HIGH
from warchain.support.arrays import Array, Record
from warchain.support.jit import helper, hot, kernel

u32, u64 = np.uint32, np.uint64

LONGEST = 2 * SWEEPS * LANES + 1
SPARE_KEYS = 4 * HAND // KEY_HEAD  # that writing a state may run over
# By the size of the shorter hand, a mask of the lanes that hold cards, once for each player.
_OPEN = np.array([(2 ** min(room, LANES) - 1) * (1 + 2**LANES) for room in range(2 * HAND)], "u2")
_OPEN_CARDS = np.array([256 ** min(room, LANES) - 1 for room in range(2 * HAND)], "u8")
_SCRAMBLE = u64(0x9E3779B97F4A7C15)
_CHOOSE = np.array([math.comb(n, k) for n in range(HAND + 1) for k in range(HAND + 1)])

PART = np.dtype(  # a prefix or a suffix
    [
        ("ends", "i8"),  # bit n is set if a round is decided by flip n; bit 0 always is
        ("last_end", "i8"),  # the highest of those bits
        ("rounds", "i8"),
        ("tops", "i8"),  # a bit for each of P1's cards of the top rank, then for P2's
    ],
    align=True,
)

# The cursors of the games going come first. Then come those of the stopped, of each game's saved
# state and of its marked state, and that of a deal in the first buffer.
_STOPPED, _SAVED, _MARKED, DEAL = (part * CURSOR * (BATCH + 1) for part in range(1, 5))

WORK = np.dtype(
    [
        # The batch comes first, so that a vector of it need not straddle two cache lines.
        ("buffers", "u1", 2 * APART),
        ("cursors", "u4", DEAL + 2 * CURSOR),
        ("classes", "i8", (BATCH, 4)),
        ("fingerprints", "u8", (BATCH, 2)),  # of the saved state, and of the marked one
        # What to do.
        ("hands", "i8", 2),
        ("mirrored", "i8"),  # whether a deal also stands for the one with the hands swapped
        ("first_save", "i8"),  # the sweep after which Brent's method first saves a state
        ("endings", "i8", (2 * HAND + 1, 2 * HAND + 1)),  # of a stopped game, by its hands' sizes
        ("hands_back", "i8"),  # of a looping class: nothing, its deal, or its marked state
        # How far the kernel has come, and what it has found.
        ("prefix", "i8"),
        ("suffix", "i8"),
        ("dealt", "i8"),
        ("handed_back", "i8"),
        ("longest", "i8"),
        ("longest_deal", "u2", (2, KEY_HEAD + 2 * HAND)),  # and room for a rival
        ("counts", "i8", (2, 2 * HAND + 1, 4)),  # by images less one, top cards and outcome
        ("lengths", "i8", LONGEST + 1),
    ],
    align=True,
)
NOTHING, DEALS, CYCLES = range(3)
UNKNOWN = -1  # in `endings`


@kernel
def count_classes(
    rule_records: Array,
    works: Array,
    prefix_cards: Array,
    prefixes: Array,
    spans: Array,
    suffix_cards: Array,
    suffixes: Array,
    deals: Array,
    facts: Array,
    states: Array,
) -> None:
    """Count the classes of each prefix with its span of the suffixes.

    Those handed back go in `deals`, `facts` and `states`, which needs `SPARE_KEYS` more rows. When
    these are nearly full the kernel returns; called again, it goes on.
    """
    rules, work = rule_records[0], works[0]
    work.handed_back = 0
    while work.prefix < len(prefixes) and work.handed_back + BATCH <= len(deals):
        going = _deal(work, prefix_cards, prefixes, spans, suffix_cards, suffixes)
        stopped, sweep, save = 0, 0, work.first_save
        while going and (sweep < save or save < SWEEPS):
            if sweep == save:
                _save(work, going)
                save *= 2
            before, sweep = going, sweep + 1
            # Two loops, so that the compiler drops from one what the usual rules do not need.
            if rules.sorts or rules.piles or rules.low_end:
                going = _sweep(work, rules, going, stopped, TRUE)
            else:
                going = _sweep(work, rules, going, stopped, FALSE)
            stopped += before - going
            if sweep > work.first_save:
                marks = work.hands_back == CYCLES or save >= SWEEPS
                going = _count_repeats(work, rules, going, marks, deals, facts, states)
        for cursor in range(0, CURSOR * going, CURSOR):
            game = _game(work, cursor)
            row = _hand_back(work, game, facts)
            _write_deal(work, game, deals[row])
            _write_marked(work, game, states, row)
        _count_endings(work, stopped, deals, facts, states)


@helper
def _deal(
    work: Record,
    prefix_cards: Array,
    prefixes: Array,
    spans: Array,
    suffix_cards: Array,
    suffixes: Array,
) -> int:
    """Fill the batch with one game for each class of the next few orders. Returns how many."""
    count, i, j = u64(0), work.prefix, work.suffix
    mirrored, dealt, cards = work.mirrored, work.dealt, 2 * HAND
    while i < len(prefixes) and count < BATCH - HAND:
        j = max(j, spans[i, 0])
        if j == spans[i, 1]:
            i, j = i + 1, 0
            continue
        prefix, suffix = prefixes[u64(i)], suffixes[u64(j)]
        ends, last_end = prefix.ends | suffix.ends, max(prefix.last_end, suffix.last_end)
        rounds, tops = prefix.rounds + suffix.rounds, prefix.tops | suffix.tops
        for p1_wins in range((rounds >> mirrored) + 1):
            swaps = last_end - (ends & -ends)  # the flips of the rounds that go to P2
            ends &= ends - 1
            shift = count * u64(BUFFER)
            at = shift + u64(DEALT)
            ops.deal_out(work.buffers, at, prefix_cards, i * cards, suffix_cards, j * cards, swaps)
            ops.copy_cursor(work.cursors, DEAL, count * u64(CURSOR), shift)
            facts = work.classes[count]
            facts[MEMBERS] = _CHOOSE[u64(rounds * (HAND + 1) + p1_wins)]
            facts[IMAGES] = 1 + (mirrored & (2 * p1_wins < rounds))
            facts[TOPS] = ops.count_ones(tops & (swaps << HAND | swaps ^ (2**HAND - 1)))
            facts[NUMBER] = dealt + np.int64(count)
            count += u64(1)
        j += 1
    work.prefix, work.suffix, work.dealt = i, j, dealt + np.int64(count)
    return int(np.int64(count))


@hot
def _sweep(work: Record, rules: Record, going: int, stopped: int, general: bool) -> int:
    """Play a window of every game. Those that cannot go on join the stopped. Returns the rest."""
    cursors, buffers, one = work.cursors, work.buffers, u64(1)
    kept, first_stop = u64(0), u64(_STOPPED + CURSOR * stopped)
    high1, high2 = rules.pickup[0] == HIGH, rules.pickup[1] == HIGH
    sorts, piles, low_end, high_start = rules.sorts, rules.piles, rules.low_end, rules.high_start
    for cursor in range(u64(0), u64(CURSOR * going), u64(CURSOR)):
        head = cursors[cursor + u64(HEAD)]
        tail1, tail2 = cursors[cursor + u64(TAIL)], cursors[cursor + u64(TAIL + 1)]
        split = tail = min(tail1, tail2)
        if general:
            split = min(cursors[cursor + u64(SPLIT)], cursors[cursor + u64(SPLIT + 1)])
        wins, open_lanes = ops.higher(buffers, head), _OPEN[u32(split - head)]
        if general and low_end:
            wins ^= ops.upsets(buffers, head, low_end, high_start)
        wins &= open_lanes
        row = u64(rules.ternary[np.uint8(wins)]) + u64(2) * u64(rules.ternary[u64(wins >> LANES)])
        orders, counts = row * u64(4 * LANES), row * u64(CURSOR)
        moves = rules.counts[counts] != 0
        if general and sorts:
            ops.gather_sorted(buffers, head, tail1, tail2, rules.orders, orders, high1, high2)
        else:
            ops.gather(buffers, head, tail1, tail2, rules.orders, orders)
        ops.move_on(cursors, cursor, kept, first_stop + cursor - kept, rules.counts, counts)
        if general and piles:
            moves |= open_lanes != _OPEN[u32(tail - head)]
            used_up = u32(min(split, head + LANES))
            _turn_pile(work, kept, u64(0), used_up)
            _turn_pile(work, kept, one, used_up)
        kept += u64(CURSOR) * u64(moves)
    return int(np.int64(kept // u64(CURSOR)))


@hot
def _turn_pile(work: Record, cursor: Any, seat: Any, used_up: Any) -> None:
    """Put the pile, reversed, behind the hand if that ends at `used_up`.

    The window showed all of such a hand. So what is left of it is in a war that goes on into the
    pile, and nothing can join the pile before it is turned over.
    """
    split, tail = work.cursors[cursor + seat + u64(SPLIT)], work.cursors[cursor + seat + u64(TAIL)]
    turned = u32((tail - split) * (split == used_up))
    apart = seat * u64(APART)
    ops.reverse(work.buffers, apart + tail, apart + tail - turned)
    work.cursors[cursor + seat + u64(SPLIT)] = split + turned


@hot
def _game(work: Record, cursor: int) -> int:
    """The place in the batch of a cursor's game."""
    return int(np.int64(work.cursors[u64(cursor + HEAD)] // u32(BUFFER)))


@hot
def _size(work: Record, cursor: int, end: int) -> int:
    """How many cards lie between a cursor's head and one of its splits or tails."""
    return int(np.int64(u32(work.cursors[u64(cursor + end)] - work.cursors[u64(cursor + HEAD)])))


@hot
def _fingerprint(work: Record, cursor: int) -> Any:
    """A game with an empty hand gets the greatest, so that it is never marked."""
    head = u64(work.cursors[u64(cursor + HEAD)])
    hand1, hand2 = _size(work, cursor, SPLIT), _size(work, cursor, SPLIT + 1)
    cards = ops.showing(work.buffers, head) + 32 * ops.showing(work.buffers, head + u64(APART))
    return ~((u64(cards + hand1 + 1) & _OPEN_CARDS[u64(min(hand1, hand2))]) * _SCRAMBLE)


@hot
def _copy_game(work: Record, cursor: int, copy: int, start: int) -> None:
    """Copy a game's cards to `start`, and make the cursor `copy` point to them."""
    head = np.int64(work.cursors[u64(cursor + HEAD)])
    ops.copy_cards(work.buffers, head, start)
    ops.copy_cursor(work.cursors, cursor, copy, start - head)


@helper
def _save(work: Record, going: int) -> None:
    """Move each game back in its buffer, and save and mark its state."""
    for cursor in range(0, CURSOR * going, CURSOR):
        game = _game(work, cursor)
        work.fingerprints[game, 0] = work.fingerprints[game, 1] = _fingerprint(work, cursor)
        _copy_game(work, cursor, cursor, game * BUFFER + MOVED)
        _copy_game(work, cursor, _SAVED + game * CURSOR, game * BUFFER + SAVED)
        _copy_game(work, cursor, _MARKED + game * CURSOR, game * BUFFER + MARKED)


@helper
def _count_repeats(
    work: Record, rules: Record, going: int, marks: bool, deals: Array, facts: Array, states: Array
) -> int:
    """Take out the games that are in their saved state again. Returns how many are left."""
    cursor = 0
    while cursor < CURSOR * going:
        game, fingerprint = _game(work, cursor), _fingerprint(work, cursor)
        known = work.fingerprints[u64(game)]
        if marks:
            marked = _MARKED + game * CURSOR
            least = marked + (cursor - marked) * (fingerprint < known[1])  # a branch is slower
            known[1] = min(fingerprint, known[1])
            if rules.piles:
                _copy_game(work, least, marked, game * BUFFER + MARKED)
            else:  # with no pile to turn over, the cards stay where they are until the next save
                ops.copy_cursor(work.cursors, least, marked, 0)
        if fingerprint != known[0] or not _same(work, cursor, _SAVED + game * CURSOR):
            cursor += CURSOR
            continue
        found = work.classes[game]
        work.counts[found[IMAGES] - 1, found[TOPS], LOOP] += found[MEMBERS]
        if work.hands_back != NOTHING:
            row = _hand_back(work, game, facts)
            facts[row, TOPS] = COUNTED_LOOP
            if work.hands_back == CYCLES:
                _write_marked(work, game, states, row)
            else:
                _write_deal(work, game, deals[row])
        going -= 1
        ops.copy_cursor(work.cursors, CURSOR * going, cursor, 0)
    return going


@hot
def _same(work: Record, cursor: int, other: int) -> bool:
    """Whether two cursors show the same state, card for card."""
    here, there = work.cursors[u64(cursor + HEAD)], work.cursors[u64(other + HEAD)]
    unlike = 0
    for seat in range(2):
        held = _size(work, cursor, TAIL + seat)
        unlike |= held ^ _size(work, other, TAIL + seat)
        unlike |= _size(work, cursor, SPLIT + seat) ^ _size(work, other, SPLIT + seat)
        cards = ops.differing(work.buffers, here + seat * APART, there + seat * APART)
        unlike |= cards & ((1 << held) - 1)
    return not unlike


@helper
def _count_endings(work: Record, stopped: int, deals: Array, facts: Array, states: Array) -> None:
    """A game stops when a player has no cards, or in a war that outruns them or the window."""
    for cursor in range(_STOPPED, _STOPPED + CURSOR * stopped, CURSOR):
        game = _game(work, cursor)
        held1, held2 = _size(work, cursor, TAIL), _size(work, cursor, TAIL + 1)
        outcome = work.endings[u64(held1), u64(held2)]
        if outcome == UNKNOWN:
            row = _hand_back(work, game, facts)
            _write_deal(work, game, deals[row])
            ops.write_zeros(states, row * states.shape[1])
            continue
        in_war = min(held1, held2) > 0
        rounds, found = work.cursors[u64(cursor + ROUNDS)] + in_war, work.classes[u64(game)]
        work.counts[u64(found[IMAGES] - 1), u64(found[TOPS]), u64(outcome)] += found[MEMBERS]
        work.lengths[u64(rounds)] += found[MEMBERS] * found[IMAGES]
        if rounds >= work.longest:
            _note_longest(work, game, int(np.int64(rounds)))


@helper
def _note_longest(work: Record, game: int, rounds: int) -> None:
    """Of equally long games keep the least deal, whichever order they come in."""
    best, rival, same = work.longest_deal[0], work.longest_deal[1], 0
    _write_deal(work, game, rival)
    while same + 1 < len(best) and best[same] == rival[same]:
        same += 1
    if rounds > work.longest or rival[same] < best[same]:
        work.longest = rounds
        _write_deal(work, game, best)


@hot
def _hand_back(work: Record, game: int, facts: Array) -> int:
    """Write a class's facts in the next row, and return that row."""
    row: int = work.handed_back
    for fact in range(4):
        facts[u64(row), fact] = work.classes[u64(game), fact]
    work.handed_back = row + 1
    return row


@helper
def _write_deal(work: Record, game: int, key: Array) -> None:
    key[0], key[1], key[2], key[3] = 0, 0, work.hands[0], work.hands[1]
    for seat in range(2):
        here, there = seat * APART + game * BUFFER + DEALT, KEY_HEAD + seat * work.hands[0]
        for i in range(work.hands[seat]):
            key[u64(there + i)] = work.buffers[u64(here + i)]


@hot
def _write_marked(work: Record, game: int, states: Array, row: int) -> None:
    """Write the key of a game's marked state. Each part runs over, and the next covers that."""
    cursor, at = _MARKED + game * CURSOR, row * states.shape[1] + KEY_HEAD
    for part in range(KEY_HEAD):
        seat, pile = part & 1, part < 2
        hand = _size(work, cursor, SPLIT + seat)
        size = _size(work, cursor, TAIL + seat) - hand if pile else hand
        start = seat * APART + np.int64(work.cursors[u64(cursor + HEAD)]) + hand * pile
        ops.write_cards(work.buffers, start, states, at)
        states[u64(row), part], at = size, at + size
    ops.write_zeros(states, at)
