"""Vector operations on a game's window: the next `LANES` cards of both hands.

A *mask* has bit n for lane n. If P1 shows 9 4 2 and P2 shows 5 4 8, `showing` 4 and 4 sets bit 1.
"""

from typing import Any

from llvmlite import ir

from warchain.engine.fast.simd import BYTE, CARD, TABLE, WORD, Call, intrinsic
from warchain.engine.layout import COUNTERS, LANES, RING

_HAND, _WINNINGS = ir.VectorType(CARD, LANES), ir.VectorType(CARD, 2 * LANES)

# The largest pile that vectors turn over. They may read as far before the first ring, which is
# still within the game's record.
TURNED = 48


@intrinsic
def compared(call: Call, game: int) -> Any:
    """The code of the whole window."""
    return call.code(_table(call, *_hands(call)))


@intrinsic
def lowest_bit(call: Call, mask: int) -> Any:
    """The number of the lowest bit that is set."""
    return call.builder.cttz(call.number(mask), ir.IntType(1)(0))


@intrinsic
def showing(call: Call, game: int, card1: int, card2: int) -> Any:
    """A bit for each lane in which the players have just these cards."""
    p1, p2 = (
        call.builder.icmp_signed("==", hand, call.spread(call.number(card, CARD), LANES))
        for card, hand in zip((card1, card2), _hands(call), strict=True)
    )
    return call.bits(call.builder.and_(p1, p2))


@intrinsic
def below(call: Call, game: int, card: int) -> Any:
    """A bit for each lane in which P1's card is below this one, then the same for P2."""
    bound = call.spread(call.number(card, CARD), 2 * LANES)
    return call.bits(call.builder.icmp_signed("<", call.join(*_hands(call)), bound))


@intrinsic
def gather(call: Call, game: int, orders: int, start: int, swaps: int) -> None:
    """Write each player's winnings at the tail, after swapping the lanes that `swaps` marks."""
    p1, p2 = _hands(call)
    _put(call, _table(call, *call.exchanged(p1, p2, swaps)), orders, highs=None)


@intrinsic
def gather_sorted(call: Call, game: int, orders: int, start: int, high1: int, high2: int) -> None:
    _put(call, _table(call, *_hands(call)), orders, highs=high1)


@intrinsic
def reverse_pile(call: Call, game: int, seat: int, start: int, stop: int) -> None:
    """Reverse the `TURNED` cards before `stop`, and write them from `start` on."""
    builder = call.builder
    width = _WINNINGS.count
    ring = builder.gep(_field(call, "cards", 0, CARD), [builder.mul(call.number(seat), WORD(RING))])

    def block(place: int, beyond: int) -> Any:
        card = builder.gep(ring, [builder.add(call.number(place), WORD(beyond))])
        return builder.bitcast(card, _WINNINGS.as_pointer())

    blocks = {done: call.load(block(stop, -done - width)) for done in range(0, TURNED, width)}
    for done, cards in blocks.items():
        call.store(call.shuffle(cards, cards, reversed(range(width))), block(start, done))


@intrinsic
def add_counts(call: Call, game: int, counts: int, start: int) -> None:
    """Add a row of eight bytes to the game's `COUNTERS`."""
    # In two halves, since some processors lower their clock for a vector of 512 bits.
    builder = call.builder
    words = ir.VectorType(WORD, 4)
    for half in (0, 1):
        row = call.load(call.pointer(counts, start, ir.VectorType(BYTE, 4), beyond=4 * half))
        counters = builder.gep(_field(call, str(COUNTERS[0][0]), 0, words), [WORD(half)])
        call.store(builder.add(call.load(counters), builder.zext(row, words)), counters)


def _field(call: Call, name: str, seat: int, kind: Any) -> Any:
    game = call.types.args[0]
    builder = call.builder
    offset = WORD(game.offset(name) + seat * game.typeof(name).strides[0])
    start = builder.bitcast(call.values[0], BYTE.as_pointer())
    return builder.bitcast(builder.gep(start, [offset]), kind.as_pointer())


def _cards(call: Call, end: str, seat: int, vector: Any) -> Any:
    """A pointer to a player's cards at the head or the tail."""
    at = call.load(_field(call, end, seat, WORD))
    card = call.builder.gep(_field(call, "cards", seat, CARD), [at])
    return call.builder.bitcast(card, vector.as_pointer())


def _hands(call: Call) -> list[Any]:
    return [call.load(_cards(call, "head", seat, _HAND)) for seat in (0, 1)]


def _table(call: Call, p1: Any, p2: Any) -> Any:
    """Windows play only cards that fit a byte, so each lane has room for both."""
    builder = call.builder
    return builder.bitcast(builder.or_(p1, builder.shl(p2, _HAND(8))), TABLE)


def _put(call: Call, table: Any, orders: int, highs: int | None) -> None:
    won = call.winnings(table, orders, highs)
    tails = [_cards(call, "tail", seat, _WINNINGS) for seat in (0, 1)]
    for taken, tail in zip(won, tails, strict=True):
        call.store(call.builder.zext(taken, _WINNINGS), tail)
