"""The SIMD census's memory, and vector operations on it.

A *batch* is up to `BATCH` games that are played side by side. Each has a *buffer* of bytes for P1's
cards, and one `APART` further on for P2's. A game's *cursor* is four numbers: where its hands
start, where P1's ends, where P2's ends, and the rounds played. Both players draw at the same rate,
so one start serves both. After P1 has won the first round of `4 1 / 2 3`:

    P1's buffer   4 1 4 2        the cursor is (1, 4, 2, 1)
    P2's buffer   2 3
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from warchain.engine.fast.simd import BYTE, INDEX, TABLE, Call, generated
from warchain.engine.layout import LANES

HAND = TABLE.count  # the most cards that a player can be dealt
BATCH = 160
SWEEPS = 64  # that fit in a buffer, before its game must be moved back
BUFFER = (
    4 * HAND + SWEEPS * LANES
)  # an odd number of cache lines, which spreads them over the cache
APART = BATCH * BUFFER

HEAD, TAIL1, TAIL2, ROUNDS = range(4)  # of a cursor

_WINDOW, _ALL = ir.VectorType(BYTE, LANES), ir.VectorType(BYTE, 2 * HAND)
_CURSOR = ir.VectorType(INDEX, 4)


@intrinsic
def deal_out(typing: Any, buffers: Any, at: Any, a: Any, i: Any, b: Any, j: Any, swaps: Any) -> Any:
    """Deal the hands that a[i] and b[j] make together, swapping the flips that `swaps` marks."""

    def write(call: Call) -> None:
        parts = (call.load(call.pointer(array, array + 1, _ALL)) for array in (2, 4))
        p1, p2 = call.halves(call.builder.or_(*parts))
        for seat, hand in enumerate(call.exchanged(p1, p2, 6)):
            call.store(hand, call.pointer(0, 1, TABLE, seat * APART))

    return types.none(buffers, at, a, i, b, j, swaps), generated(write)


@intrinsic
def higher(typing: Any, buffers: Any, head: Any) -> Any:
    """A bit for each lane in which P1 has the higher card, then one for each in which P2 has."""

    def write(call: Call) -> Any:
        p1, p2 = _window(call)
        return call.bits(call.builder.icmp_signed(">", call.join(p1, p2), call.join(p2, p1)))

    return types.int64(buffers, head), generated(write)


@intrinsic
def gather(
    typing: Any, buffers: Any, head: Any, tail1: Any, tail2: Any, orders: Any, at: Any
) -> Any:
    return types.none(buffers, head, tail1, tail2, orders, at), generated(lambda c: _put(c, None))


@intrinsic
def gather_sorted(
    typing: Any,
    buffers: Any,
    head: Any,
    tail1: Any,
    tail2: Any,
    orders: Any,
    at: Any,
    high1: Any,
    high2: Any,
) -> Any:
    signature = types.none(buffers, head, tail1, tail2, orders, at, high1, high2)
    return signature, generated(lambda call: _put(call, 6))


@intrinsic
def move_on(typing: Any, cursors: Any, old: Any, new: Any, also: Any, counts: Any, at: Any) -> Any:
    """Add four bytes to a cursor, and write it in two places."""

    def write(call: Call) -> None:
        steps = call.builder.zext(call.load(call.pointer(4, 5, ir.VectorType(BYTE, 4))), _CURSOR)
        cursor = call.builder.add(call.load(call.pointer(0, 1, _CURSOR)), steps)
        for place in (2, 3):
            call.store(cursor, call.pointer(0, place, _CURSOR))

    return types.none(cursors, old, new, also, counts, at), generated(write)


@intrinsic
def differing(typing: Any, buffers: Any, here: Any, there: Any) -> Any:
    """A bit for each of the next 2 * `HAND` cards that differs between two places."""

    def write(call: Call) -> Any:
        cards = (call.load(call.pointer(0, place, _ALL)) for place in (1, 2))
        return call.bits(call.builder.icmp_signed("!=", *cards))

    return types.int64(buffers, here, there), generated(write)


@intrinsic
def move_back(typing: Any, buffers: Any, here: Any, there: Any) -> Any:
    def write(call: Call) -> None:
        for apart in (0, APART):
            call.store(call.load(call.pointer(0, 1, _ALL, apart)), call.pointer(0, 2, _ALL, apart))

    return types.none(buffers, here, there), generated(write)


@intrinsic
def count_ones(typing: Any, word: Any) -> Any:
    return types.int64(word), generated(lambda call: call.builder.ctpop(call.number(0)))


def _window(call: Call) -> list[Any]:
    return [call.load(call.pointer(0, 1, _WINDOW, apart)) for apart in (0, APART)]


def _put(call: Call, highs: int | None) -> None:
    for seat, won in enumerate(call.winnings(call.join(*_window(call)), 4, highs)):
        call.store(won, call.pointer(0, 2 + seat, TABLE, seat * APART))
