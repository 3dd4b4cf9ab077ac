"""The SIMD census: many short games side by side, played with almost no branches.

`merging` defines *order*, *prefix* and *class*, and `simd_games` defines *sweep*, *stop* and
*marked*. A *suffix* is the rest of an order after its prefix. Both kinds of part are listed
beforehand, so the order (4 2) (3 1) is dealt by joining the prefix (4 2) to the suffix (3 1) in one
instruction.

An *epoch* is a fixed number of sweeps, and a game's *age* is the epochs that it has played. Most
games end in their first. The others wait until there are enough to keep the processor busy, and
then play on together, looking for a loop by Brent's method: a game saves its state at the ages 1,
2, 4 and so on.

The kernel counts the games whose ending it can tell, and the loops that it finds. It *hands back*
the other classes, to be played by the engine. With a game that is too old, and with a loop whose
cycle is wanted, it hands back the marked state; `census.cycle_memo` knows where most of those lead.
"""

import math

import numpy as np

from warchain.engine.layout import KEY_HEAD, LANES, LOOP, ROUNDS, TAIL
from warchain.jobs.arrays import Array, Record
from warchain.jobs.compiling.jit import helper, hot, kernel
from warchain.odds.census.kernels import simd_buffers as ops
from warchain.odds.census.kernels.merging import COUNTED_LOOP, IMAGES, MEMBERS, NUMBER, TOPS
from warchain.odds.census.kernels.simd_buffers import (
    APART,
    BUFFER,
    CURSOR,
    DEALT,
    GAMES,
    HAND,
    LONGEST_DEAL,
)
from warchain.odds.census.kernels.simd_games import (
    DEAL,
    SAVED_AT,
    STOPPED,
    fingerprint_of,
    game_of,
    mark_if_least,
    move_back,
    same_state,
    size_of,
    sweep,
    write_deal,
    write_marked,
)

u64 = np.uint64

SPARE_KEYS = 4 * HAND // KEY_HEAD  # that writing a state may run over
NOTHING, DEALS, CYCLES = range(3)  # as `hands_back`
UNKNOWN = -1  # in `endings`

_ENOUGH = 64  # older games, for an epoch of theirs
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
    while (work.going or work.prefix < len(prefixes)) and work.handed_back + GAMES <= len(deals):
        are_new = work.going < _ENOUGH and work.prefix < len(prefixes)
        first = work.going if are_new else 0
        if are_new:
            _deal(work, prefix_cards, prefixes, spans, suffix_cards, suffixes)
        stopped = 0
        for _ in range(work.sweeps):
            before = work.going
            # Two loops, so that the compiler drops from one what the usual question does not need.
            if rules.sorts or rules.piles or rules.low_end or work.cap or work.counts_wars:
                work.going = sweep(work, rules, first, before, stopped, True)
            else:
                work.going = sweep(work, rules, first, before, stopped, False)
            stopped += before - work.going
            if not are_new:
                _count_repeats(work, rules, deals, facts, states)
            if work.going == first:
                break
        _end_epoch(work, first, are_new, deals, facts, states)
        _count_endings(work, rules, stopped, deals, facts, states)


@helper
def _deal(
    work: Record,
    prefix_cards: Array,
    prefixes: Array,
    spans: Array,
    suffix_cards: Array,
    suffixes: Array,
) -> None:
    """Fill the free buffers with one game for each class of the next few orders."""
    i, j, free, dealt = work.prefix, work.suffix, work.free_count, work.dealt
    mirrored = work.mirrored
    cursor = CURSOR * work.going
    width = 2 * HAND
    while i < len(prefixes) and free > HAND:
        j = max(j, spans[i, 0])
        if j == spans[i, 1]:
            i += 1
            j = 0
            continue
        prefix, suffix = prefixes[u64(i)], suffixes[u64(j)]
        ends = prefix.ends | suffix.ends
        last_end = max(prefix.last_end, suffix.last_end)
        rounds = prefix.rounds + suffix.rounds
        tops = prefix.tops | suffix.tops
        for p1_wins in range((rounds >> mirrored) + 1):
            swaps = last_end - (ends & -ends)  # the flips of the rounds that go to P2
            ends &= ends - 1
            free -= 1
            game = u64(work.free[u64(free)])
            shift = game * u64(BUFFER)
            at = shift + u64(DEALT)
            ops.deal_out(work.buffers, at, prefix_cards, i * width, suffix_cards, j * width, swaps)
            ops.copy_cursor(work.cursors, DEAL, cursor, shift)
            facts = work.classes[game]
            facts[MEMBERS] = _CHOOSE[u64(rounds * (HAND + 1) + p1_wins)]
            facts[IMAGES] = 1 + (mirrored & (2 * p1_wins < rounds))
            facts[TOPS] = ops.count_ones(tops & (swaps << HAND | swaps ^ (2**HAND - 1)))
            facts[NUMBER] = dealt
            dealt += 1
            cursor += CURSOR
        j += 1
    if work.cap or work.counts_wars:
        for place in range(free, work.free_count):
            new = u64(work.free[u64(place)])
            work.stops[new] = work.cap
            for depth in range(LANES):
                work.wars[new * u64(LANES) + u64(depth)] = 0
    work.going += work.free_count - free
    work.prefix, work.suffix, work.free_count, work.dealt = i, j, free, dealt


@helper
def _count_repeats(work: Record, rules: Record, deals: Array, facts: Array, states: Array) -> None:
    """Take out the games that are in their saved state again, or under a cap skip their laps."""
    piles = rules.piles != 0
    marks_from = 0 if work.hands_back == CYCLES else work.last_age // 2
    cursor = CURSOR * work.going
    while cursor:
        cursor -= CURSOR
        game = game_of(work, cursor)
        fingerprint = fingerprint_of(work, cursor)
        if work.ages[u64(game)] >= marks_from:
            mark_if_least(work, cursor, fingerprint, piles)
        saved = SAVED_AT + game * CURSOR
        if fingerprint != work.fingerprints[u64(game), 0] or not same_state(work, cursor, saved):
            continue
        if not work.cap:
            _count_loop(work, game, deals, facts, states)
            _take_out(work, cursor)
        elif not work.counts_wars or work.capped_as[0] == LOOP:  # else the laps' wars would count
            rounds = np.int64(work.cursors[cursor + ROUNDS])
            lap = rounds - np.int64(work.cursors[saved + ROUNDS])
            work.stops[game] = rounds + (work.stops[game] - rounds) % lap


@helper
def _end_epoch(
    work: Record, first: int, are_new: bool, deals: Array, facts: Array, states: Array
) -> None:
    """Make the games going from `first` on ready for another epoch, or be done with them."""
    cursor = CURSOR * work.going
    while cursor > CURSOR * first:
        cursor -= CURSOR
        game = game_of(work, cursor)
        age = work.ages[game] = 1 if are_new else work.ages[game] + 1
        is_old = age == work.last_age
        if work.stalemates[work.classes[game, TOPS]] and (is_old or work.hands_back != CYCLES):
            _count_loop(work, game, deals, facts, states)
            _take_out(work, cursor)
        elif is_old:
            row = _hand_back(work, game, facts)
            write_deal(work, game, deals[row])
            write_marked(work, game, states, row)
            _take_out(work, cursor)
        else:
            move_back(work, cursor, age & (age - 1) == 0)


@hot
def _take_out(work: Record, cursor: int) -> None:
    """The last game going takes this one's place."""
    _free(work, game_of(work, cursor))
    work.going -= 1
    ops.copy_cursor(work.cursors, CURSOR * work.going, cursor, 0)


@hot
def _free(work: Record, game: int) -> None:
    work.free[u64(work.free_count)] = game
    work.free_count += 1


@hot
def _count_loop(work: Record, game: int, deals: Array, facts: Array, states: Array) -> None:
    own = work.classes[u64(game)]
    work.counts[u64(own[IMAGES] - 1), u64(own[TOPS]), LOOP] += own[MEMBERS]
    if work.hands_back == NOTHING:
        return
    row = _hand_back(work, game, facts)
    facts[u64(row), TOPS] = COUNTED_LOOP
    if work.hands_back == DEALS:
        write_deal(work, game, deals[row])
    else:
        write_marked(work, game, states, row)


@helper
def _count_endings(
    work: Record, rules: Record, stopped: int, deals: Array, facts: Array, states: Array
) -> None:
    """A game stops when a hand is empty, at its cap, or in a war that outruns a hand or window."""
    has_cap, counts_wars = work.cap, work.counts_wars
    for cursor in range(STOPPED, STOPPED + CURSOR * stopped, CURSOR):
        game = game_of(work, cursor)
        _free(work, game)
        own = work.classes[u64(game)]
        deal_count = own[MEMBERS] * own[IMAGES]
        held1, held2 = size_of(work, cursor, TAIL), size_of(work, cursor, TAIL + 1)
        fewer = min(held1, held2)
        rounds = np.int64(work.cursors[u64(cursor + ROUNDS)])
        outcome = work.endings[u64(held1), u64(held2)]
        if has_cap and fewer and rounds == work.stops[u64(game)]:
            outcome = work.capped_as[u64((held1 >= held2) + (held1 > held2))]
            work.capped += deal_count
            rounds = work.cap
        elif outcome == UNKNOWN:
            row = _hand_back(work, game, facts)
            write_deal(work, game, deals[row])
            ops.write_zeros(states, row * states.shape[1])
            continue
        else:
            rounds += fewer > 0
            work.lengths[u64(rounds)] += deal_count
            if counts_wars:  # the last war tied as far as the shorter hand goes
                depth = (fewer + rules.face_down) // (rules.face_down + 1)
                work.wars_by_depth[u64(depth)] += deal_count * (fewer > 0)
        work.counts[u64(own[IMAGES] - 1), u64(own[TOPS]), u64(outcome)] += own[MEMBERS]
        if outcome == LOOP:
            continue
        if counts_wars:
            for depth in range(1, LANES):
                work.wars_by_depth[depth] += deal_count * work.wars[u64(game * LANES + depth)]
        if rounds >= work.longest and (rounds > work.longest or _has_least_deal(work, game)):
            work.longest = rounds
            ops.copy_cards(work.buffers, game * BUFFER + DEALT, LONGEST_DEAL)


@hot
def _has_least_deal(work: Record, game: int) -> bool:
    """Of equally long games the least deal is kept, whichever order they come in."""
    for seat in range(2):
        own, best = seat * APART + game * BUFFER + DEALT, seat * APART + LONGEST_DEAL
        unlike = ops.differing(work.buffers, own, best) & (1 << work.hands[seat]) - 1
        if unlike:
            place = ops.count_ones((unlike & -unlike) - 1)
            return work.buffers[u64(own + place)] < work.buffers[u64(best + place)]
    return False


@hot
def _hand_back(work: Record, game: int, facts: Array) -> int:
    """Write a class's facts in the next row, and return that row."""
    row: int = work.handed_back
    for fact in range(4):
        facts[u64(row), fact] = work.classes[u64(game), fact]
    work.handed_back = row + 1
    return row
