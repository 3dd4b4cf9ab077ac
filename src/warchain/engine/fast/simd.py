"""Writing vector instructions, which work on many cards at once (SIMD).

An *intrinsic* is a function whose machine code we write ourselves, here in LLVM's portable vector
types. A vector's elements are its *lanes*: picking lanes 2 0 1 of the cards 9 4 7 gives 7 9 4, in
one instruction. A processor without vectors gets plain code. Nothing here checks bounds.
"""

from collections.abc import Callable, Iterable
from typing import Any

from llvmlite import ir

from warchain.engine.layout import LANES, SORTED_KINDS
from warchain.jobs.compiling.jit import written_by

BYTE, CARD, INDEX, WORD = (ir.IntType(bits) for bits in (8, 16, 32, 64))
TABLE = ir.VectorType(BYTE, 2 * LANES)  # a window's cards, two by two as they meet


class Call:
    """An intrinsic's arguments, as its code is generated."""

    def __init__(self, context: Any, builder: Any, signature: Any, values: Any) -> None:
        self.context, self.builder, self.types, self.values = context, builder, signature, values

    def number(self, argument: int, kind: Any = WORD) -> Any:
        from numba import int64

        value = self.values[argument]
        given = self.types.args[argument]
        return self.builder.trunc(self.context.cast(self.builder, value, given, int64), kind)

    def pointer(self, array: int, place: int, kind: Any, beyond: int = 0) -> Any:
        """Into the array that is one argument, at the flat place that is another."""
        data = self.context.make_array(self.types.args[array])
        start = data(self.context, self.builder, self.values[array]).data
        element = self.builder.gep(start, [self.builder.add(self.number(place), WORD(beyond))])
        return self.builder.bitcast(element, kind.as_pointer())

    def load(self, pointer: Any) -> Any:
        return self.builder.load(pointer, align=1)

    def store(self, value: Any, pointer: Any) -> None:
        self.builder.store(value, pointer, align=1)

    def shuffle(self, left: Any, right: Any, lanes: Iterable[int]) -> Any:
        lanes = list(lanes)
        return self.builder.shuffle_vector(left, right, ir.VectorType(INDEX, len(lanes))(lanes))

    def join(self, left: Any, right: Any) -> Any:
        return self.shuffle(left, right, range(2 * left.type.count))

    def halves(self, both: Any) -> list[Any]:
        half = both.type.count // 2
        return [self.shuffle(both, both, range(start, start + half)) for start in (0, half)]

    def spread(self, value: Any, count: int) -> Any:
        blank = ir.VectorType(value.type, count)(ir.Undefined)
        first = self.builder.insert_element(blank, value, INDEX(0))
        return self.shuffle(first, first, [0] * count)

    def bits(self, lanes: Any) -> Any:
        return self.builder.zext(self.builder.bitcast(lanes, ir.IntType(lanes.type.count)), WORD)

    def code(self, table: Any) -> Any:
        """As in `window_table`: a bit for each card that is no lower than the one that it meets."""
        others = self.shuffle(table, table, (place ^ 1 for place in range(TABLE.count)))
        return self.bits(self.builder.icmp_unsigned(">=", table, others))

    def exchanged(self, p1: Any, p2: Any, argument: int) -> list[Any]:
        """Two hands, with their cards swapped in each lane whose bit is set in the argument."""
        builder = self.builder
        count = p1.type.count
        # Casting the bits to a vector of flags would be shorter, but LLVM does that lane by lane.
        lane_bits = ir.VectorType(CARD, count)([1 << lane for lane in range(count)])
        chosen = builder.and_(self.spread(self.number(argument, CARD), count), lane_bits)
        lanes = builder.sext(builder.icmp_signed("==", chosen, lane_bits), p1.type)
        change = builder.and_(builder.xor(p1, p2), lanes)
        return [builder.xor(p1, change), builder.xor(p2, change)]

    def winnings(self, table: Any, orders: int, highs: int | None = None) -> list[Any]:
        """What each player takes from the table. The order is an array argument and a place.

        With `highs`, the first of two flags, each pot is sorted: highest first if its winner's
        flag is 1. Cards must then be below `SORTED_KINDS`, and an order's upper bits number pots.
        """
        order = self.load(self.pointer(orders, orders + 1, TABLE))
        won = self._picked(table, order) if highs is None else self._by_pot(table, order, highs)
        return [won, self.shuffle(won, won, reversed(range(TABLE.count)))]

    def _by_pot(self, table: Any, order: Any, highs: int) -> Any:
        builder = self.builder
        low_bits = TABLE(SORTED_KINDS - 1)
        high1, high2 = (self.spread(self.number(highs + s, BYTE), TABLE.count) for s in (0, 1))
        # The sort is rising, and P2's pots, which have the top bit, are read backward.
        is_p2 = builder.icmp_signed("<", order, TABLE(0))
        falling = builder.select(is_p2, builder.xor(high2, TABLE(1)), high1)
        inversion = builder.and_(builder.neg(falling), low_bits)
        lanes = builder.and_(order, low_bits)
        cards = builder.and_(builder.xor(self._picked(table, lanes), inversion), low_bits)
        keys = self._sorted(builder.or_(builder.xor(order, lanes), cards))
        return builder.xor(builder.and_(keys, low_bits), inversion)

    def _picked(self, table: Any, order: Any) -> Any:
        """LLVM turns this lane-by-lane shuffle into one instruction where there is one."""
        builder = self.builder
        won = TABLE(ir.Undefined)
        for lane in map(INDEX, range(TABLE.count)):
            card = builder.extract_element(table, builder.extract_element(order, lane))
            won = builder.insert_element(won, card, lane)
        return won

    def _sorted(self, keys: Any) -> Any:
        """Batcher's bitonic network."""
        builder = self.builder
        lanes = range(keys.type.count)
        for bits in range(1, TABLE.count.bit_length()):
            for distance in [2**bits - 1, *(2**bit for bit in reversed(range(bits - 1)))]:
                others = self.shuffle(keys, keys, (lane ^ distance for lane in lanes))
                less = builder.icmp_unsigned("<", keys, others)
                low, high = builder.select(less, keys, others), builder.select(less, others, keys)
                kept = (lane + len(lanes) * (lane > lane ^ distance) for lane in lanes)
                keys = self.shuffle(low, high, kept)
        return keys


def intrinsic(write: Callable[..., Any]) -> Callable[..., Any]:
    """Kernels call it without the `Call`. It is given each other argument as its position.

    It returns nothing, if so annotated, or else a 64-bit integer.
    """

    def generate(*arguments: Any) -> Any:
        call = Call(*arguments)
        value = write(call, *range(len(call.values)))
        return call.context.get_dummy_value() if value is None else value

    written_by(generate, write)
    return write
