"""The SIMD census's games: their record of work, and the steps that play and save them.

`simd_buffers` defines *buffer* and *cursor*, and `engine.fast.windows` defines *window*. A *sweep*
plays one window of each of many games. A game *stops* when no round can finish in its window.

A *fingerprint* is a number made from the cards in a window. Of the states since the last save, the
one with the least fingerprint is *marked*. Games that go round the same cycle mostly mark the same
few states, wherever they came in.
"""

from typing import Any

import numpy as np

from warchain.engine.fast.windows import row_of
from warchain.engine.layout import HEAD, KEY_HEAD, LANES, ROUNDS, SPLIT, TAIL
from warchain.engine.pickup import HIGH
from warchain.jobs.arrays import Array, Record
from warchain.jobs.compiling.jit import helper, hot
from warchain.odds.census.kernels import simd_buffers as ops
from warchain.odds.census.kernels.simd_buffers import (
    APART,
    BUFFER,
    CURSOR,
    DEALT,
    GAMES,
    HAND,
    MARKED,
    MOVED,
    SAVED,
    SWEEPS,
)

u32, u64 = np.uint32, np.uint64

MOST_EPOCHS = 64  # that a game may last

# By the size of the shorter hand, a mask of the bytes of a window that hold cards.
_OPEN_CARDS = np.array([256 ** min(room, LANES) - 1 for room in range(2 * HAND)], "u8")
_SCRAMBLE = u64(0x9E3779B97F4A7C15)

# The cursors of the games going come first. Then come those of the stopped, of each game's saved
# state and of its marked state, and that of a deal in the first buffer.
STOPPED, SAVED_AT, MARKED_AT, DEAL = (part * CURSOR * (GAMES + 1) for part in range(1, 5))

WORK = np.dtype(
    [
        # Vectors come first, so that they need not straddle two cache lines.
        ("buffers", "u1", 2 * APART),
        ("cursors", "u4", DEAL + 2 * CURSOR),
        # For each game.
        ("wars", "u4", GAMES * LANES),  # by depth
        ("classes", "i8", (GAMES, 4)),
        ("fingerprints", "u8", (GAMES, 2)),  # of the saved state, and of the marked one
        ("ages", "i8", GAMES),  # in epochs
        ("stops", "i8", GAMES),  # the round of the cap, less the laps of a loop that are skipped
        # What to do.
        ("hands", "i8", 2),
        ("mirrored", "i8"),  # whether a deal also stands for the one with the hands swapped
        ("sweeps", "i8"),  # in an epoch
        ("last_age", "i8"),  # at which a game is handed back
        ("endings", "i8", (2 * HAND + 1, 2 * HAND + 1)),  # of a stopped game, by its hands' sizes
        ("stalemates", "i8", 2 * HAND + 1),  # by P1's top cards, whether a game is known to loop
        ("hands_back", "i8"),  # of a looping class: nothing, its deal, or its marked state
        ("cap", "i8"),  # or 0
        ("capped_as", "i8", 3),  # if P1 is behind, level or ahead; LOOP stands for undecided
        ("counts_wars", "i8"),
        # How far the kernel has come.
        ("prefix", "i8"),
        ("suffix", "i8"),
        ("dealt", "i8"),
        ("going", "i8"),
        ("free", "i8", GAMES),  # the games whose buffers are not in use, as a stack
        ("free_count", "i8"),
        ("handed_back", "i8"),
        # What it has found.
        ("longest", "i8"),
        ("counts", "i8", (2, 2 * HAND + 1, 4)),  # by images less one, top cards and outcome
        ("lengths", "i8", MOST_EPOCHS * SWEEPS * LANES + 2),  # of the games that end of themselves
        ("capped", "i8"),  # deals
        ("wars_by_depth", "i8", LANES + 1),
    ],
    align=True,
)


@hot
def sweep(work: Record, rules: Record, first: int, last: int, stopped: int, general: bool) -> int:
    """Play a window of the games going from `first` up to `last`. Returns the new `last`.

    Those that cannot go on join the stopped.
    """
    cursors = work.cursors
    buffers = work.buffers
    kept = u64(CURSOR * first)
    first_stop = u64(STOPPED + CURSOR * stopped)
    high1, high2 = rules.pickup[0] == HIGH, rules.pickup[1] == HIGH
    sorts, piles, low_end, high_start = rules.sorts, rules.piles, rules.low_end, rules.high_start
    has_cap, counts_wars = work.cap, work.counts_wars
    for cursor in range(kept, u64(CURSOR * last), u64(CURSOR)):
        head = cursors[cursor + u64(HEAD)]
        tail1, tail2 = cursors[cursor + u64(TAIL)], cursors[cursor + u64(TAIL + 1)]
        split = tail = min(tail1, tail2)
        if general:
            split = min(cursors[cursor + u64(SPLIT)], cursors[cursor + u64(SPLIT + 1)])
        code = ops.compared(buffers, head)
        if general and low_end:
            code ^= ops.upsets(buffers, head, low_end, high_start)
        lanes: Any = np.int64(split) - np.int64(head)
        row = row_of(rules, code, lanes)
        rounds_left = 1
        if general and has_cap:
            rounds_left = work.stops[u64(head // u32(BUFFER))] - cursors[cursor + u64(ROUNDS)]
            while rules.counts[row * u64(CURSOR) + u64(ROUNDS)] > rounds_left:
                lanes = (min(lanes, LANES) - 1) * (rounds_left > 0)
                row = row_of(rules, code, lanes)
        if general and counts_wars:
            ops.add_row(work.wars, head // u32(BUFFER) * LANES, rules.wars, row * u64(LANES))
        order = row * u64(2 * LANES)
        if general and sorts:
            ops.gather_sorted(buffers, head, tail1, tail2, rules.orders, order, high1, high2)
        else:
            ops.gather(buffers, head, tail1, tail2, rules.orders, order)
        if_stopped = first_stop + cursor - kept
        ops.move_on(cursors, cursor, kept, if_stopped, rules.counts, row * u64(CURSOR))
        moves = row != u64(0)
        if general and piles:
            moves |= (split < min(tail, head + LANES)) & (rounds_left > 0)
            used_up = u32(min(split, head + LANES))
            _turn_pile(work, kept, u64(0), used_up)
            _turn_pile(work, kept, u64(1), used_up)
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
def game_of(work: Record, cursor: int) -> int:
    """The place among the buffers of a cursor's game."""
    return int(np.int64(work.cursors[u64(cursor + HEAD)] // u32(BUFFER)))


@hot
def size_of(work: Record, cursor: int, end: int) -> int:
    """How many cards lie between a cursor's head and one of its splits or tails."""
    return int(np.int64(u32(work.cursors[u64(cursor + end)] - work.cursors[u64(cursor + HEAD)])))


@hot
def fingerprint_of(work: Record, cursor: int) -> Any:
    """A game with an empty hand gets the greatest, so that it is never marked."""
    head = u64(work.cursors[u64(cursor + HEAD)])
    hand1, hand2 = size_of(work, cursor, SPLIT), size_of(work, cursor, SPLIT + 1)
    cards = ops.showing(work.buffers, head) + 32 * ops.showing(work.buffers, head + u64(APART))
    return ~((u64(cards + hand1 + 1) & _OPEN_CARDS[u64(min(hand1, hand2))]) * _SCRAMBLE)


@hot
def _copy_game(work: Record, cursor: int, copy: int, start: int) -> None:
    """Copy a game's cards to `start`, and make the cursor `copy` point to them."""
    head: Any = np.int64(work.cursors[u64(cursor + HEAD)])
    ops.copy_cards(work.buffers, head, start)
    ops.copy_cursor(work.cursors, cursor, copy, start - head)


@hot
def move_back(work: Record, cursor: int, saves: bool) -> None:
    """Move a game back in its buffer. If it `saves` its state, that is marked too."""
    game = game_of(work, cursor)
    marked = MARKED_AT + game * CURSOR
    if not saves:
        _copy_game(work, marked, marked, game * BUFFER + MARKED)
    _copy_game(work, cursor, cursor, game * BUFFER + MOVED)
    if saves:
        work.fingerprints[game, 0] = work.fingerprints[game, 1] = fingerprint_of(work, cursor)
        _copy_game(work, cursor, SAVED_AT + game * CURSOR, game * BUFFER + SAVED)
        _copy_game(work, cursor, marked, game * BUFFER + MARKED)


@hot
def mark_if_least(work: Record, cursor: int, fingerprint: Any, piles: bool) -> None:
    game = game_of(work, cursor)
    marked = MARKED_AT + game * CURSOR
    known = work.fingerprints[u64(game)]
    least = marked + (cursor - marked) * (fingerprint < known[1])  # a branch is slower
    known[1] = min(fingerprint, known[1])
    if piles:
        _copy_game(work, least, marked, game * BUFFER + MARKED)
    else:  # with no pile to turn over, the cards stay where they are until the game is moved back
        ops.copy_cursor(work.cursors, least, marked, 0)


@hot
def same_state(work: Record, cursor: int, other: int) -> bool:
    """Whether two cursors show the same state, card for card."""
    here, there = work.cursors[u64(cursor + HEAD)], work.cursors[u64(other + HEAD)]
    unlike = 0
    for seat in range(2):
        held = size_of(work, cursor, TAIL + seat)
        unlike |= held ^ size_of(work, other, TAIL + seat)
        unlike |= size_of(work, cursor, SPLIT + seat) ^ size_of(work, other, SPLIT + seat)
        cards = ops.differing(work.buffers, here + seat * APART, there + seat * APART)
        unlike |= cards & ((1 << held) - 1)
    return not unlike


@helper
def write_deal(work: Record, game: int, key: Array) -> None:
    key[0], key[1], key[2], key[3] = 0, 0, work.hands[0], work.hands[1]
    for seat in range(2):
        here = seat * APART + game * BUFFER + DEALT
        there = KEY_HEAD + seat * work.hands[0]
        for i in range(work.hands[seat]):
            key[u64(there + i)] = work.buffers[u64(here + i)]


@hot
def write_marked(work: Record, game: int, states: Array, row: int) -> None:
    """Write the key of a game's marked state. Each part runs over, and the next covers that."""
    cursor = MARKED_AT + game * CURSOR
    head: Any = np.int64(work.cursors[u64(cursor + HEAD)])
    hand1, hand2 = size_of(work, cursor, SPLIT), size_of(work, cursor, SPLIT + 1)
    pile1, pile2 = size_of(work, cursor, TAIL) - hand1, size_of(work, cursor, TAIL + 1) - hand2
    key = states[u64(row)]
    key[0], key[1], key[2], key[3] = pile1, pile2, hand1, hand2
    at = row * len(key) + KEY_HEAD
    if pile1 | pile2:
        at = _write_cards(work, head + hand1, pile1, states, at)
        at = _write_cards(work, APART + head + hand2, pile2, states, at)
    at = _write_cards(work, head, hand1, states, at)
    at = _write_cards(work, APART + head, hand2, states, at)
    ops.write_zeros(states, at)
    if at + 2 * HAND < (row + 1) * len(key):  # nearly all the cards are lost
        ops.write_zeros(states, at + 2 * HAND)


@hot
def _write_cards(work: Record, start: int, count: int, states: Array, at: int) -> int:
    ops.write_cards(work.buffers, start, states, at)
    return at + count
