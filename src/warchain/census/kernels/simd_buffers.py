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

from warchain.engine.fast.simd import BYTE, INDEX, TABLE, Call, intrinsic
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
def deal_out(call: Call, buffers: int, at: int, a: int, i: int, b: int, j: int, swaps: int) -> None:
    """Deal the hands that a[i] and b[j] make together, swapping the flips that `swaps` marks."""
    parts = call.load(call.pointer(a, i, _ALL)), call.load(call.pointer(b, j, _ALL))
    p1, p2 = call.halves(call.builder.or_(*parts))
    for seat, hand in enumerate(call.exchanged(p1, p2, swaps)):
        call.store(hand, call.pointer(buffers, at, TABLE, seat * APART))


@intrinsic
def higher(call: Call, buffers: int, head: int) -> Any:
    """A bit for each lane in which P1 has the higher card, then one for each in which P2 has."""
    p1, p2 = _window(call, buffers, head)
    return call.bits(call.builder.icmp_signed(">", call.join(p1, p2), call.join(p2, p1)))


@intrinsic
def gather(
    call: Call, buffers: int, head: int, tail1: int, tail2: int, orders: int, at: int
) -> None:
    won = call.winnings(call.join(*_window(call, buffers, head)), orders)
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
    won = call.winnings(call.join(*_window(call, buffers, head)), orders, highs=high1)
    _put(call, won, buffers, tails=(tail1, tail2))


@intrinsic
def move_on(call: Call, cursors: int, old: int, new: int, also: int, counts: int, at: int) -> None:
    """Add four bytes to a cursor, and write it in two places."""
    steps = call.builder.zext(call.load(call.pointer(counts, at, ir.VectorType(BYTE, 4))), _CURSOR)
    cursor = call.builder.add(call.load(call.pointer(cursors, old, _CURSOR)), steps)
    for place in (new, also):
        call.store(cursor, call.pointer(cursors, place, _CURSOR))


@intrinsic
def differing(call: Call, buffers: int, here: int, there: int) -> Any:
    """A bit for each of the next 2 * `HAND` cards that differs between two places."""
    cards = (call.load(call.pointer(buffers, place, _ALL)) for place in (here, there))
    return call.bits(call.builder.icmp_signed("!=", *cards))


@intrinsic
def move_back(call: Call, buffers: int, here: int, there: int) -> None:
    for apart in (0, APART):
        cards = call.load(call.pointer(buffers, here, _ALL, apart))
        call.store(cards, call.pointer(buffers, there, _ALL, apart))


@intrinsic
def count_ones(call: Call, word: int) -> Any:
    return call.builder.ctpop(call.number(word))


def _window(call: Call, buffers: int, head: int) -> list[Any]:
    return [call.load(call.pointer(buffers, head, _WINDOW, apart)) for apart in (0, APART)]


def _put(call: Call, won: list[Any], buffers: int, tails: tuple[int, int]) -> None:
    for seat in (0, 1):
        call.store(won[seat], call.pointer(buffers, tails[seat], TABLE, seat * APART))
