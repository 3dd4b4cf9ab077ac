"""Vector operations on the next few cards of a hand, in LLVM's portable vector types.

Nothing here checks bounds: each reads `LANES` cards, and `gather` writes twice as many.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from warchain.kernels.records import LANES

_BYTE, _CARD, _INDEX, _WORD = (ir.IntType(bits) for bits in (8, 16, 32, 64))
_HAND = ir.VectorType(_CARD, LANES)
_BYTES = ir.VectorType(_BYTE, 2 * LANES)
_BOTH_HANDS = ir.VectorType(_CARD, 2 * LANES)


class _Call:
    """An intrinsic's arguments, as its code is generated."""

    def __init__(self, context: Any, builder: Any, signature: Any, values: Any) -> None:
        self.context, self.builder, self.types, self.values = context, builder, signature, values

    def number(self, argument: int) -> Any:
        value, kind = self.values[argument], self.types.args[argument]
        return self.context.cast(self.builder, value, kind, types.int64)

    def pointer(self, argument: int, vector: Any) -> Any:
        """To a vector in an array. The array is one argument, and the place in it the next."""
        array = self.context.make_array(self.types.args[argument])
        data = array(self.context, self.builder, self.values[argument]).data
        place = self.builder.gep(data, [self.number(argument + 1)])
        return self.builder.bitcast(place, vector.as_pointer())

    def load(self, argument: int, vector: Any = _HAND) -> Any:
        return self.builder.load(self.pointer(argument, vector), align=1)

    def spread(self, argument: int) -> Any:
        card = self.builder.trunc(self.number(argument), _CARD)
        first = self.builder.insert_element(_HAND(ir.Undefined), card, _INDEX(0))
        return self.builder.shuffle_vector(first, first, ir.VectorType(_INDEX, LANES)(None))

    def mask(self, comparison: str, left: Any, right: Any) -> Any:
        lanes = self.builder.icmp_signed(comparison, left, right)
        return self.builder.zext(self.builder.bitcast(lanes, ir.IntType(LANES)), _WORD)


@intrinsic
def higher(typing: Any, cards: Any, head: Any, others: Any, other_head: Any) -> Any:
    """A bit for each lane in which the first hand has the higher card."""

    def generate(*arguments: Any) -> Any:
        call = _Call(*arguments)
        return call.mask(">", call.load(0), call.load(2))

    return types.int64(cards, head, others, other_head), generate


@intrinsic
def within(typing: Any, cards: Any, head: Any, low: Any, high: Any) -> Any:
    """A bit for each lane whose card is from `low` to below `high`."""

    def generate(*arguments: Any) -> Any:
        call = _Call(*arguments)
        hand = call.load(0)
        from_low, to_high = (
            call.mask(">=", hand, call.spread(2)),
            call.mask("<", hand, call.spread(3)),
        )
        return call.builder.and_(from_low, to_high)

    return types.int64(cards, head, low, high), generate


@intrinsic
def gather(
    typing: Any,
    cards1: Any,
    head1: Any,
    cards2: Any,
    head2: Any,
    orders: Any,
    start: Any,
    tail1: Any,
    tail2: Any,
) -> Any:
    """Write both hands' lanes at each tail, in that player's order. Cards must be below 256."""

    def generate(*arguments: Any) -> Any:
        call = _Call(*arguments)
        builder = call.builder
        every_lane = ir.VectorType(_INDEX, 2 * LANES)(list(range(2 * LANES)))
        table = builder.shuffle_vector(call.load(0), call.load(2), every_lane)
        table = builder.trunc(table, _BYTES)
        orders = [builder.gep(call.pointer(4, _BYTES), [_INDEX(seat)]) for seat in (0, 1)]
        for seat, order in enumerate([builder.load(order, align=1) for order in orders]):
            # LLVM turns this lane-by-lane shuffle into one instruction where there is one.
            won = _BYTES(ir.Undefined)
            for lane in map(_INDEX, range(2 * LANES)):
                card = builder.extract_element(table, builder.extract_element(order, lane))
                won = builder.insert_element(won, card, lane)
            head = builder.bitcast(call.pointer(2 * seat, _HAND), _CARD.as_pointer())
            tail = builder.gep(
                head, [builder.sub(call.number(6 + seat), call.number(2 * seat + 1))]
            )
            target = builder.bitcast(tail, _BOTH_HANDS.as_pointer())
            builder.store(builder.zext(won, _BOTH_HANDS), target, align=1)
        return call.context.get_dummy_value()

    return types.none(cards1, head1, cards2, head2, orders, start, tail1, tail2), generate
