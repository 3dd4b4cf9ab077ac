"""The SIMD census: short games in batches, played a window at a time with almost no branches.

`merging` defines *order*, *prefix* and *class*, `simd_buffers` defines *batch*, *buffer* and
*cursor*, and `engine.fast.windows` defines *window*. A *suffix* is the rest of an order after its
prefix. Both kinds of part are listed beforehand, so the order (4 2) (3 1) is dealt by joining the
prefix (4 2) to the suffix (3 1) in one instruction.

A *sweep* plays one window of every game in the batch. A game *stops* when no round can finish in
its window. The kernel counts the games whose ending it can tell, and the loops that it finds by
Brent's method. It *hands back* the other classes, to be played by the engine.
"""

import math

import numpy as np

from warchain.census.kernels import simd_buffers as ops
from warchain.census.kernels.merging import COUNTED_LOOP, IMAGES, MEMBERS, NUMBER, TOPS
from warchain.census.kernels.simd_buffers import (
    APART,
    BATCH,
    BUFFER,
    HAND,
    HEAD,
    ROUNDS,
    SWEEPS,
    TAIL1,
    TAIL2,
)
from warchain.engine.layout import FALSE, KEY_HEAD, LANES, LOOP, TRUE
from warchain.engine.pickup import HIGH
from warchain.support.arrays import Array, Record
from warchain.support.jit import helper, hot, kernel

u32, u64 = np.uint32, np.uint64

_LAST_SWEEP = 4 * SWEEPS
LONGEST = _LAST_SWEEP * LANES + 1
_SAVED = HAND  # a buffer starts with the deal, and then the saved state
# By the size of the shorter hand, a mask of the lanes that hold cards, once for each player.
_OPEN = np.array([(2 ** min(room, LANES) - 1) * (1 + 2**LANES) for room in range(2 * HAND)], "u2")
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

WORK = np.dtype(
    [
        ("hands", "i8", 2),
        ("mirrored", "i8"),  # whether a deal also stands for the one with the hands swapped
        ("first_save", "i8"),  # the sweep after which Brent's method first saves a state
        ("endings", "i8", (2 * HAND + 1, 2 * HAND + 1)),  # of a stopped game, by its hands' sizes
        ("hands_back", "i8"),  # of a looping class: nothing, its deal, or a state on its cycle
        # How far the kernel has come, and what it has found.
        ("prefix", "i8"),
        ("suffix", "i8"),
        ("dealt", "i8"),
        ("handed_back", "i8"),
        ("longest", "i8"),
        ("longest_deal", "u2", (2, KEY_HEAD + 2 * HAND)),  # and room for a rival
        ("counts", "i8", (2, 2 * HAND + 1, 4)),  # by images less one, top cards and outcome
        ("lengths", "i8", LONGEST + 1),
        # The batch: each game's class, its saved sizes, the cursors going, and those stopped.
        ("classes", "i8", (BATCH, 4)),
        ("saved", "u4", (BATCH, 2)),
        ("cursors", "u4", 2 * 4 * (BATCH + 1)),
        ("buffers", "u1", 2 * APART),
    ],
    align=True,
)
NOTHING, DEALS, CYCLES = range(3)
UNKNOWN = -1  # in `endings`
_STOPPED = 4 * (BATCH + 1)


@kernel
def count_classes(
    rule_records: Array,
    works: Array,
    prefix_cards: Array,
    prefixes: Array,
    spans: Array,
    suffix_cards: Array,
    suffixes: Array,
    keys: Array,
    classes: Array,
) -> None:
    """Count the classes of each prefix with its span of the suffixes.

    Those handed back go in `keys` and `classes`. When these are nearly full the kernel returns;
    called again, it goes on.
    """
    rules, work = rule_records[0], works[0]
    work.handed_back = 0
    while work.prefix < len(prefixes) and work.handed_back + BATCH <= len(keys):
        going = _deal(work, prefix_cards, prefixes, spans, suffix_cards, suffixes)
        stopped, save = 0, work.first_save
        for sweep in range(1, _LAST_SWEEP):
            before = going
            if rules.sorts:
                going = _sweep(work, rules, going, stopped, TRUE)
            else:
                going = _sweep(work, rules, going, stopped, FALSE)
            stopped += before - going
            if sweep > work.first_save:
                going = _count_repeats(work, going, keys, classes)
            if sweep == save:
                _save(work, going)
                save += min(save, SWEEPS - 1)
            if not going:
                break
        for cursor in range(0, 4 * going, 4):
            _hand_back(work, cursor, FALSE, FALSE, keys, classes)
        _count_endings(work, stopped, keys, classes)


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
    hand1, hand2, mirrored, dealt = work.hands[0], work.hands[1], work.mirrored, work.dealt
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
            at = count * u64(BUFFER)
            cards = 2 * HAND
            ops.deal_out(work.buffers, at, prefix_cards, i * cards, suffix_cards, j * cards, swaps)
            for place, value in enumerate((0, hand1, hand2)):
                work.cursors[count * u64(4) + u64(place)] = at + u64(value)
            work.cursors[count * u64(4) + u64(ROUNDS)] = 0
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
def _sweep(work: Record, rules: Record, going: int, stopped: int, sorts: bool) -> int:
    """Play a window of every game. Those that cannot go on join the stopped. Returns the rest."""
    cursors, buffers, four = work.cursors, work.buffers, u64(4)
    kept, first_stop = u64(0), u64(_STOPPED + 4 * stopped)
    high1, high2 = rules.pickup[0] == HIGH, rules.pickup[1] == HIGH
    for cursor in range(u64(0), u64(4 * going), four):
        head, tail1, tail2 = cursors[cursor], cursors[cursor + u64(1)], cursors[cursor + u64(2)]
        wins = ops.higher(buffers, head) & _OPEN[u32(min(tail1, tail2) - head)]
        row = u64(rules.ternary[np.uint8(wins)]) + u64(2) * u64(rules.ternary[u64(wins >> LANES)])
        orders, counts = row * u64(4 * LANES), row * u64(8) + u64(1)
        moves = rules.counts[counts] != 0
        if sorts:
            ops.gather_sorted(buffers, head, tail1, tail2, rules.orders, orders, high1, high2)
        else:
            ops.gather(buffers, head, tail1, tail2, rules.orders, orders)
        ops.move_on(cursors, cursor, kept, first_stop + cursor - kept, rules.counts, counts)
        kept += four * u64(moves)
    return int(np.int64(kept // four))


@hot
def _cursor(work: Record, cursor: int) -> tuple[int, int, int, int]:
    """Its game's place in the batch, its head, and the sizes of its hands."""
    head = np.int64(work.cursors[u64(cursor + HEAD)])
    tail1, tail2 = work.cursors[u64(cursor + TAIL1)], work.cursors[u64(cursor + TAIL2)]
    return u64(head) // u64(BUFFER), head, tail1 - head, tail2 - head  # type: ignore[return-value]


@helper
def _save(work: Record, going: int) -> None:
    """Move each game back to the start of its buffer, where its state stays for Brent's method."""
    for cursor in range(0, 4 * going, 4):
        game, head, held1, held2 = _cursor(work, cursor)
        start = np.int64(game) * BUFFER + _SAVED
        ops.move_back(work.buffers, head, start)
        work.saved[game, 0], work.saved[game, 1] = held1, held2
        for place, size in enumerate((0, held1, held2)):
            work.cursors[cursor + place] = start + size


@helper
def _count_repeats(work: Record, going: int, keys: Array, classes: Array) -> int:
    """Take out the games that are in their saved state again. Returns how many are left."""
    cursor = 0
    while cursor < 4 * going:
        game, head, held1, held2 = _cursor(work, cursor)
        start = np.int64(game) * BUFFER + _SAVED
        unlike = ops.differing(work.buffers, head, start) & ((1 << held1) - 1)
        if unlike | (held1 ^ work.saved[game, 0]) or (
            ops.differing(work.buffers, head + APART, start + APART) & ((1 << held2) - 1)
            or held2 != work.saved[game, 1]
        ):
            cursor += 4
            continue
        facts = work.classes[game]
        work.counts[facts[IMAGES] - 1, facts[TOPS], LOOP] += facts[MEMBERS]
        if work.hands_back != NOTHING:
            _hand_back(work, cursor, TRUE, work.hands_back == CYCLES, keys, classes)
        going -= 1
        for place in range(4):
            work.cursors[cursor + place] = work.cursors[4 * going + place]
    return going


@helper
def _count_endings(work: Record, stopped: int, keys: Array, classes: Array) -> None:
    """A game stops when a hand is empty, or in a war that outruns a hand or the window."""
    for cursor in range(_STOPPED, _STOPPED + 4 * stopped, 4):
        game, _, held1, held2 = _cursor(work, cursor)
        outcome = work.endings[u64(held1), u64(held2)]
        if outcome == UNKNOWN:
            _hand_back(work, cursor, FALSE, FALSE, keys, classes)
            continue
        in_war = min(held1, held2) > 0
        rounds, facts = work.cursors[u64(cursor + ROUNDS)] + in_war, work.classes[game]
        work.counts[u64(facts[IMAGES] - 1), u64(facts[TOPS]), u64(outcome)] += facts[MEMBERS]
        work.lengths[u64(rounds)] += facts[MEMBERS] * facts[IMAGES]
        if rounds >= work.longest:
            _note_longest(work, cursor, int(np.int64(rounds)))


@helper
def _note_longest(work: Record, cursor: int, rounds: int) -> None:
    """Of equally long games keep the least deal, whichever order they come in."""
    best, rival, same = work.longest_deal[0], work.longest_deal[1], 0
    _store(work, cursor, FALSE, rival)
    while same + 1 < len(best) and best[same] == rival[same]:
        same += 1
    if rounds > work.longest or rival[same] < best[same]:
        work.longest = rounds
        _store(work, cursor, FALSE, best)


@helper
def _hand_back(
    work: Record, cursor: int, counted: bool, now: bool, keys: Array, classes: Array
) -> None:
    _store(work, cursor, now, keys[work.handed_back])
    for fact in range(4):
        classes[work.handed_back, fact] = work.classes[_cursor(work, cursor)[0], fact]
    if counted:
        classes[work.handed_back, TOPS] = COUNTED_LOOP
    work.handed_back += 1


@helper
def _store(work: Record, cursor: int, now: bool, key: Array) -> None:
    """The key of a game's state now, or of its deal."""
    game, head, held1, held2 = _cursor(work, cursor)
    if not now:
        head, held1, held2 = np.int64(game) * BUFFER, work.hands[0], work.hands[1]
    key[0], key[1], key[2], key[3] = 0, 0, held1, held2
    for i in range(len(key) - KEY_HEAD):
        at = head + i if i < held1 else APART + head + i - held1
        key[KEY_HEAD + i] = work.buffers[at] if i < held1 + held2 else 0
