"""The SIMD census's memory, and vector operations on it.

Up to `GAMES` games are under way at once. Each has a *buffer* of bytes for P1's
cards, and one `APART` further on for P2's. A game's *cursor* is the engine's `COUNTERS`: where each
player's cards start (the head), where the hand ends (the split) and where the pile ends (the tail),
and the rounds played. Both players draw at the same rate, so one head serves both. After P1 has won
the first round of `4 1 / 2 3`, with no piles:

    P1's buffer   4 1 4 2        the head is 1, and P1's split and tail are 4
    P2's buffer   2 3            P2's are 2
"""

from typing import Any

import numpy as np
from llvmlite import ir

from warchain.engine.fast.simd import BYTE, INDEX, TABLE, WORD, Call, intrinsic
from warchain.engine.layout import COUNTERS, HEAD, LANES, SPLIT, TAIL

HAND = TABLE.count  # the most cards that a player can be dealt
GAMES = 128  # more would crowd the table of windows out of the nearest cache
SWEEPS = 20  # that fit in a buffer, before its game must be moved back
# Where in a buffer a state is kept: the saved one, the deal, the marked one, and after moving back.
SAVED, DEALT, MARKED, MOVED = range(0, 8 * HAND, 2 * HAND)
BUFFER = 10 * HAND + SWEEPS * LANES  # an odd number of cache lines spreads them over the cache
APART = (GAMES + 1) * BUFFER  # an odd number of cache lines too
LONGEST_DEAL = GAMES * BUFFER  # the place of the deal of the longest game so far

CURSOR = np.dtype(COUNTERS).itemsize // 8
PLACES = [first + seat for first in (HEAD, SPLIT, TAIL) for seat in (0, 1)]  # in a cursor

_WINDOW, _ALL = ir.VectorType(BYTE, LANES), ir.VectorType(BYTE, 2 * HAND)
_CURSOR = ir.VectorType(INDEX, CURSOR)


@intrinsic
def deal_out(call: Call, buffers: int, at: int, a: int, i: int, b: int, j: int, swaps: int) -> None:
    """Deal the hands that a[i] and b[j] make together, swapping the flips that `swaps` marks."""
    parts = call.load(call.pointer(a, i, _ALL)), call.load(call.pointer(b, j, _ALL))
    p1, p2 = call.halves(call.builder.or_(*parts))
    for seat, hand in enumerate(call.exchanged(p1, p2, swaps)):
        call.store(hand, call.pointer(buffers, at, TABLE, seat * APART))


@intrinsic
def compared(call: Call, buffers: int, head: int) -> Any:
    """The code of the whole window."""
    return call.code(_table(call, buffers, head))


@intrinsic
def upsets(call: Call, buffers: int, head: int, low_end: int, high_start: int) -> Any:
    """Both bits of the code's digit, for each lane in which the lowest rank meets the highest."""
    builder = call.builder
    cards = _table(call, buffers, head)
    others = call.shuffle(cards, cards, (place ^ 1 for place in range(TABLE.count)))
    low, high = (call.spread(call.number(n, BYTE), TABLE.count) for n in (low_end, high_start))
    is_lower = builder.icmp_signed("<", cards, others)
    lowest = builder.icmp_signed("<", builder.select(is_lower, cards, others), low)
    highest = builder.icmp_signed(">=", builder.select(is_lower, others, cards), high)
    return call.bits(builder.and_(lowest, highest))


@intrinsic
def showing(call: Call, buffers: int, at: int) -> Any:
    """One player's cards in a window, as a word whose lowest byte is the top card."""
    lanes = call.load(call.pointer(buffers, at, _WINDOW))
    return call.builder.bitcast(lanes, WORD)


@intrinsic
def gather(
    call: Call, buffers: int, head: int, tail1: int, tail2: int, orders: int, at: int
) -> None:
    won = call.winnings(_table(call, buffers, head), orders)
    _put(call, won, buffers, tails=(tail1, tail2))


@intrinsic
def gather_sorted(
    call: Call,
    buffers: int,
    head: int,
    tail1: int,
    tail2: int,
    orders: int,
    at: int,
    high1: int,
    high2: int,
) -> None:
    won = call.winnings(_table(call, buffers, head), orders, highs=high1)
    _put(call, won, buffers, tails=(tail1, tail2))


@intrinsic
def reverse(call: Call, buffers: int, stop: int, start: int) -> None:
    """Copy the cards before `stop`, last first, to `start` and on."""
    cards = call.load(call.pointer(buffers, stop, _ALL, -_ALL.count))
    backward = call.shuffle(cards, cards, reversed(range(_ALL.count)))
    call.store(backward, call.pointer(buffers, start, _ALL))


@intrinsic
def move_on(call: Call, cursors: int, old: int, new: int, also: int, counts: int, at: int) -> None:
    """Add a row of bytes to a cursor, and write it in two places."""
    steps = call.load(call.pointer(counts, at, ir.VectorType(BYTE, CURSOR)))
    cursor = call.load(call.pointer(cursors, old, _CURSOR))
    cursor = call.builder.add(cursor, call.builder.zext(steps, _CURSOR))
    for place in (new, also):
        call.store(cursor, call.pointer(cursors, place, _CURSOR))


@intrinsic
def add_row(call: Call, totals: int, place: int, rows: int, at: int) -> None:
    """Add a row of bytes to as many counters."""
    row = call.load(call.pointer(rows, at, ir.VectorType(BYTE, CURSOR)))
    counters = call.pointer(totals, place, _CURSOR)
    call.store(call.builder.add(call.load(counters), call.builder.zext(row, _CURSOR)), counters)


@intrinsic
def copy_cursor(call: Call, cursors: int, old: int, new: int, shift: int) -> None:
    """The copy points so much further on in the buffers."""
    places = _CURSOR([-(lane in PLACES) for lane in range(CURSOR)])
    steps = call.builder.and_(call.spread(call.number(shift, INDEX), CURSOR), places)
    cursor = call.builder.add(call.load(call.pointer(cursors, old, _CURSOR)), steps)
    call.store(cursor, call.pointer(cursors, new, _CURSOR))


@intrinsic
def differing(call: Call, buffers: int, here: int, there: int) -> Any:
    """A bit for each of the next 2 * `HAND` cards that differs between two places."""
    cards = (call.load(call.pointer(buffers, place, _ALL)) for place in (here, there))
    return call.bits(call.builder.icmp_signed("!=", *cards))


@intrinsic
def copy_cards(call: Call, buffers: int, here: int, there: int) -> None:
    for apart in (0, APART):
        cards = call.load(call.pointer(buffers, here, _ALL, apart))
        call.store(cards, call.pointer(buffers, there, _ALL, apart))


@intrinsic
def write_cards(call: Call, buffers: int, here: int, keys: int, there: int) -> None:
    """Copy 2 * `HAND` cards into keys of bytes."""
    call.store(call.load(call.pointer(buffers, here, _ALL)), call.pointer(keys, there, _ALL))


@intrinsic
def write_zeros(call: Call, keys: int, there: int) -> None:
    call.store(_ALL(None), call.pointer(keys, there, _ALL))


@intrinsic
def count_ones(call: Call, word: int) -> Any:
    return call.builder.ctpop(call.number(word))


def _table(call: Call, buffers: int, head: int) -> Any:
    p1, p2 = (call.load(call.pointer(buffers, head, _WINDOW, apart)) for apart in (0, APART))
    return call.shuffle(p1, p2, (lane + seat * LANES for lane in range(LANES) for seat in (0, 1)))


def _put(call: Call, won: list[Any], buffers: int, tails: tuple[int, int]) -> None:
    for seat in (0, 1):
        call.store(won[seat], call.pointer(buffers, tails[seat], TABLE, seat * APART))
