"""The census's fast path: cohorts of short games, played by windows with no branch between them.

It counts the games that it can settle, and hands the rest back to be played in full. Orders and
classes are as in `deal_classes`. Each order is a prefix and a suffix, both listed beforehand.
"""

import math

import numpy as np

from warchain.census.kernels import simd_ops as track
from warchain.census.kernels.simd_ops import (
    APART,
    COHORT,
    HAND,
    HEAD,
    ROUNDS,
    SWEEPS,
    TAIL1,
    TAIL2,
    TRACK,
)
from warchain.engine.layout import (
    DRAW,
    DRAW_TO_P2,
    FALSE,
    HIGH,
    IMAGES,
    KEY_HEAD,
    LANES,
    LOOP,
    MEMBERS,
    NUMBER,
    P2,
    SHORT_DRAW,
    TOPS,
    TRUE,
)
from warchain.support.arrays import Array, Record
from warchain.support.jit import helper, hot, kernel

u32, u64 = np.uint32, np.uint64

_LAST_SWEEP = 4 * SWEEPS
LONGEST = _LAST_SWEEP * LANES + 1
_SAVED = HAND  # a track starts with the deal, and then the saved state
_OPEN = np.array([(2 ** min(room, LANES) - 1) * (1 + 2**LANES) for room in range(2 * HAND)], "u2")
_CHOOSE = np.array([math.comb(n, k) for n in range(HAND + 1) for k in range(HAND + 1)])

# Part of an order. A bit for each place after which a round is decided, the highest such bit,
# how many there are, and a bit for each of P1's cards of the top rank, then for P2's.
PART = np.dtype([(name, "i8") for name in ("ends", "last_end", "rounds", "tops")], align=True)

SIEVE = np.dtype(
    [
        ("hands", "i8", 2),
        ("mirrored", "i8"),  # whether a deal also stands for the one with the hands swapped
        ("first_save", "i8"),  # the sweep
        ("hands_back", "i8"),  # of a looping class: nothing, its deal, or a state on its cycle
        # How far the kernel has come, and what it has found.
        ("prefix", "i8"),
        ("suffix", "i8"),
        ("dealt", "i8"),
        ("left", "i8"),
        ("longest", "i8"),
        ("longest_deal", "u2", (2, KEY_HEAD + 2 * HAND)),  # and room for a rival
        ("counts", "i8", (2, 2 * HAND + 1, 4)),  # by images less one, top cards and outcome
        ("lengths", "i8", LONGEST + 1),
        # The cohort: each game's class, its saved sizes, the runners going, and those stopped.
        ("classes", "i8", (COHORT, 4)),
        ("saved", "u4", (COHORT, 2)),
        ("runners", "u4", 2 * 4 * (COHORT + 1)),
        ("tracks", "u1", 2 * APART),
    ],
    align=True,
)
NOTHING, DEALS, CYCLES = range(3)
_STOPPED = 4 * (COHORT + 1)


@kernel
def sift(
    rule_records: Array,
    sieves: Array,
    prefix_cards: Array,
    prefixes: Array,
    spans: Array,
    suffix_cards: Array,
    suffixes: Array,
    keys: Array,
    classes: Array,
) -> None:
    """Count the classes of each prefix with its span of the suffixes.

    Those handed back go in `keys` and `classes`, with TOPS at -1 for a loop that is counted
    already. When these are nearly full the kernel returns; called again, it goes on.
    """
    rules, sieve = rule_records[0], sieves[0]
    sieve.left = 0
    while sieve.prefix < len(prefixes) and sieve.left + COHORT <= len(keys):
        going = _deal(sieve, prefix_cards, prefixes, spans, suffix_cards, suffixes)
        stopped, save = 0, sieve.first_save
        for sweep in range(1, _LAST_SWEEP):
            before = going
            if rules.sorts:
                going = _sweep(sieve, rules, going, stopped, TRUE)
            else:
                going = _sweep(sieve, rules, going, stopped, FALSE)
            stopped += before - going
            if sweep > sieve.first_save:
                going = _count_repeats(sieve, going, keys, classes)
            if sweep == save:
                _save(sieve, going)
                save += min(save, SWEEPS - 1)
            if not going:
                break
        for runner in range(0, 4 * going, 4):
            _hand_back(sieve, runner, FALSE, FALSE, keys, classes)
        _count_endings(sieve, rules, stopped, keys, classes)


@helper
def _deal(
    sieve: Record,
    prefix_cards: Array,
    prefixes: Array,
    spans: Array,
    suffix_cards: Array,
    suffixes: Array,
) -> int:
    """Fill the cohort with one game for each class of the next few orders. Returns how many."""
    count, i, j = u64(0), sieve.prefix, sieve.suffix
    hand1, hand2, mirrored, dealt = sieve.hands[0], sieve.hands[1], sieve.mirrored, sieve.dealt
    while i < len(prefixes) and count < COHORT - HAND:
        j = max(j, spans[i, 0])
        if j == spans[i, 1]:
            i, j = i + 1, 0
            continue
        prefix, suffix = prefixes[u64(i)], suffixes[u64(j)]
        ends, last_end = prefix.ends | suffix.ends, max(prefix.last_end, suffix.last_end)
        rounds, tops = prefix.rounds + suffix.rounds, prefix.tops | suffix.tops
        for p1_wins in range((rounds >> mirrored) + 1):
            swaps = last_end - (ends & -ends)
            ends &= ends - 1
            at = count * u64(TRACK)
            cards = 2 * HAND
            track.deal_out(
                sieve.tracks, at, prefix_cards, i * cards, suffix_cards, j * cards, swaps
            )
            for place, value in enumerate((0, hand1, hand2)):
                sieve.runners[count * u64(4) + u64(place)] = at + u64(value)
            sieve.runners[count * u64(4) + u64(ROUNDS)] = 0
            facts = sieve.classes[count]
            facts[MEMBERS] = _CHOOSE[u64(rounds * (HAND + 1) + p1_wins)]
            # With as many wins each, the mirror image is another order's class.
            facts[IMAGES] = 1 + (mirrored & (2 * p1_wins < rounds))
            facts[TOPS] = track.count_ones(tops & (swaps << HAND | swaps ^ (2**HAND - 1)))
            facts[NUMBER] = dealt + np.int64(count)
            count += u64(1)
        j += 1
    sieve.prefix, sieve.suffix, sieve.dealt = i, j, dealt + np.int64(count)
    return int(np.int64(count))


@hot
def _sweep(sieve: Record, rules: Record, going: int, stopped: int, sorts: bool) -> int:
    """Play a window of every game. Those that cannot go on join the stopped. Returns the rest."""
    runners, tracks, four = sieve.runners, sieve.tracks, u64(4)
    kept, first_stop = u64(0), u64(_STOPPED + 4 * stopped)
    high1, high2 = rules.pickup[0] == HIGH, rules.pickup[1] == HIGH
    for runner in range(u64(0), u64(4 * going), four):
        head, tail1, tail2 = runners[runner], runners[runner + u64(1)], runners[runner + u64(2)]
        wins = track.higher(tracks, head) & _OPEN[u32(min(tail1, tail2) - head)]
        row = u64(rules.ternary[np.uint8(wins)]) + u64(2) * u64(rules.ternary[u64(wins >> LANES)])
        orders, counts = row * u64(4 * LANES), row * u64(8) + u64(1)
        moves = rules.counts[counts] != 0
        if sorts:
            track.gather_sorted(tracks, head, tail1, tail2, rules.orders, orders, high1, high2)
        else:
            track.gather(tracks, head, tail1, tail2, rules.orders, orders)
        track.move_on(runners, runner, kept, first_stop + runner - kept, rules.counts, counts)
        kept += four * u64(moves)
    return int(np.int64(kept // four))


@hot
def _runner(sieve: Record, runner: int) -> tuple[int, int, int, int]:
    """Its game's place in the cohort, its head, and the sizes of its hands."""
    head = np.int64(sieve.runners[u64(runner + HEAD)])
    tail1, tail2 = sieve.runners[u64(runner + TAIL1)], sieve.runners[u64(runner + TAIL2)]
    return u64(head) // u64(TRACK), head, tail1 - head, tail2 - head  # type: ignore[return-value]


@helper
def _save(sieve: Record, going: int) -> None:
    """Move each game back to the start of its track, where its state stays for Brent's method."""
    for runner in range(0, 4 * going, 4):
        game, head, held1, held2 = _runner(sieve, runner)
        start = np.int64(game) * TRACK + _SAVED
        track.move_back(sieve.tracks, head, start)
        sieve.saved[game, 0], sieve.saved[game, 1] = held1, held2
        for place, size in enumerate((0, held1, held2)):
            sieve.runners[runner + place] = start + size


@helper
def _count_repeats(sieve: Record, going: int, keys: Array, classes: Array) -> int:
    """Take out the games that are in their saved state again. Returns how many are left."""
    runner = 0
    while runner < 4 * going:
        game, head, held1, held2 = _runner(sieve, runner)
        start = np.int64(game) * TRACK + _SAVED
        unlike = track.differing(sieve.tracks, head, start) & ((1 << held1) - 1)
        if unlike | (held1 ^ sieve.saved[game, 0]) or (
            track.differing(sieve.tracks, head + APART, start + APART) & ((1 << held2) - 1)
            or held2 != sieve.saved[game, 1]
        ):
            runner += 4
            continue
        facts = sieve.classes[game]
        sieve.counts[facts[IMAGES] - 1, facts[TOPS], LOOP] += facts[MEMBERS]
        if sieve.hands_back != NOTHING:
            _hand_back(sieve, runner, TRUE, sieve.hands_back == CYCLES, keys, classes)
        going -= 1
        for place in range(4):
            sieve.runners[runner + place] = sieve.runners[4 * going + place]
    return going


@helper
def _count_endings(sieve: Record, rules: Record, stopped: int, keys: Array, classes: Array) -> None:
    """A game stops when a hand is empty, or in a war that outruns a hand or the window."""
    widest = LANES if rules.short <= SHORT_DRAW else 0
    all_drawn, drawn = rules.short == SHORT_DRAW, P2 if rules.fault == DRAW_TO_P2 else DRAW
    for runner in range(_STOPPED, _STOPPED + 4 * stopped, 4):
        game, _, held1, held2 = _runner(sieve, runner)
        if min(held1, held2) > widest:
            _hand_back(sieve, runner, FALSE, FALSE, keys, classes)
            continue
        in_war = min(held1, held2) > 0
        draws = np.int64((held1 == held2) | (in_war & all_drawn))
        outcome = draws * drawn + (1 - draws) * (held2 > held1)
        rounds, facts = sieve.runners[u64(runner + ROUNDS)] + in_war, sieve.classes[game]
        sieve.counts[u64(facts[IMAGES] - 1), u64(facts[TOPS]), u64(outcome)] += facts[MEMBERS]
        sieve.lengths[u64(rounds)] += facts[MEMBERS] * facts[IMAGES]
        if rounds >= sieve.longest:
            _note_longest(sieve, runner, int(np.int64(rounds)))


@helper
def _note_longest(sieve: Record, runner: int, rounds: int) -> None:
    """Of equally long games keep the least deal, whichever order they come in."""
    best, rival, same = sieve.longest_deal[0], sieve.longest_deal[1], 0
    _store(sieve, runner, FALSE, rival)
    while same + 1 < len(best) and best[same] == rival[same]:
        same += 1
    if rounds > sieve.longest or rival[same] < best[same]:
        sieve.longest = rounds
        _store(sieve, runner, FALSE, best)


@helper
def _hand_back(
    sieve: Record, runner: int, counted: bool, now: bool, keys: Array, classes: Array
) -> None:
    _store(sieve, runner, now, keys[sieve.left])
    for fact in range(4):
        classes[sieve.left, fact] = sieve.classes[_runner(sieve, runner)[0], fact]
    if counted:
        classes[sieve.left, TOPS] = -1
    sieve.left += 1


@helper
def _store(sieve: Record, runner: int, now: bool, key: Array) -> None:
    """The key of a game's state now, or of its deal."""
    game, head, held1, held2 = _runner(sieve, runner)
    if not now:
        head, held1, held2 = np.int64(game) * TRACK, sieve.hands[0], sieve.hands[1]
    key[0], key[1], key[2], key[3] = 0, 0, held1, held2
    for i in range(len(key) - KEY_HEAD):
        at = head + i if i < held1 else APART + head + i - held1
        key[KEY_HEAD + i] = sieve.tracks[at] if i < held1 + held2 else 0
