"""Vector operations on the next few cards of both hands, in LLVM's portable vector types.

Each becomes a few instructions on a processor with vectors, and plain code on any other.
Nothing here checks bounds: each reads `LANES` cards of a hand, and writes twice as many.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from warchain.kernels.records import LANES, SORTED_KINDS

_BYTE, _CARD, _INDEX, _WORD = (ir.IntType(bits) for bits in (8, 16, 32, 64))
_HAND = ir.VectorType(_CARD, LANES)
_BYTES = ir.VectorType(_BYTE, 2 * LANES)
_BOTH_HANDS = ir.VectorType(_CARD, 2 * LANES)


class _Call:
    """An intrinsic's arguments, as its code is generated. The first is most often a game."""

    def __init__(self, context: Any, builder: Any, signature: Any, values: Any) -> None:
        self.context, self.builder, self.types, self.values = context, builder, signature, values

    def number(self, argument: int, kind: Any = _WORD) -> Any:
        value, given = self.values[argument], self.types.args[argument]
        return self.builder.trunc(self.context.cast(self.builder, value, given, types.int64), kind)

    def element(self, argument: int, vector: Any) -> Any:
        """A pointer into an array. The array is one argument, and the place in it the next."""
        array = self.context.make_array(self.types.args[argument])
        data = array(self.context, self.builder, self.values[argument]).data
        place = self.builder.gep(data, [self.number(argument + 1)])
        return self.builder.bitcast(place, vector.as_pointer())

    def field(self, name: str, kind: Any, row: int = 0) -> Any:
        """A pointer to a field of the game, or to a row of it."""
        game = self.types.args[0]
        offset = game.offset(name) + (row and row * game.typeof(name).strides[0])
        start = self.builder.bitcast(self.values[0], _BYTE.as_pointer())
        return self.builder.bitcast(self.builder.gep(start, [_WORD(offset)]), kind.as_pointer())

    def cards(self, end: str, seat: int, vector: Any) -> Any:
        """A pointer to a player's cards at the head or the tail."""
        at = self.load(self.field(end, _WORD, seat))
        card = self.builder.gep(self.field("cards", _CARD, seat), [at])
        return self.builder.bitcast(card, vector.as_pointer())

    def hands(self) -> list[Any]:
        return [self.load(self.cards("head", seat, _HAND)) for seat in (0, 1)]

    def load(self, pointer: Any) -> Any:
        return self.builder.load(pointer, align=1)

    def shuffle(self, left: Any, right: Any, lanes: Any) -> Any:
        lanes = list(lanes)
        return self.builder.shuffle_vector(left, right, ir.VectorType(_INDEX, len(lanes))(lanes))

    def join(self, left: Any, right: Any) -> Any:
        return self.shuffle(left, right, range(2 * left.type.count))

    def spread(self, value: Any, count: int = LANES) -> Any:
        blank = ir.VectorType(value.type, count)(ir.Undefined)
        first = self.builder.insert_element(blank, value, _INDEX(0))
        return self.shuffle(first, first, [0] * count)

    def bits(self, lanes: Any) -> Any:
        return self.builder.zext(self.builder.bitcast(lanes, ir.IntType(lanes.type.count)), _WORD)


def _generated(write: Callable[[_Call], Any]) -> Callable[..., Any]:
    def generate(*arguments: Any) -> Any:
        call = _Call(*arguments)
        value = write(call)
        return call.context.get_dummy_value() if value is None else value

    return generate


@intrinsic
def higher(typing: Any, game: Any) -> Any:
    """A bit for each lane in which P1 has the higher card, then one for each in which P2 has."""

    def write(call: _Call) -> Any:
        p1, p2 = call.hands()
        compare = call.builder.icmp_signed
        return call.bits(call.join(compare(">", p1, p2), compare(">", p2, p1)))

    return types.int64(game), _generated(write)


@intrinsic
def showing(typing: Any, game: Any, card1: Any, card2: Any) -> Any:
    """A bit for each lane in which the players have just these cards."""

    def write(call: _Call) -> Any:
        p1, p2 = (
            call.builder.icmp_signed("==", hand, call.spread(call.number(1 + seat, _CARD)))
            for seat, hand in enumerate(call.hands())
        )
        return call.bits(call.builder.and_(p1, p2))

    return types.int64(game, card1, card2), _generated(write)


@intrinsic
def below(typing: Any, game: Any, card: Any) -> Any:
    """A bit for each lane in which P1's card is below this one, then the same for P2."""

    def write(call: _Call) -> Any:
        bound = call.spread(call.number(1, _CARD), 2 * LANES)
        return call.bits(call.builder.icmp_signed("<", call.join(*call.hands()), bound))

    return types.int64(game, card), _generated(write)


@intrinsic
def gather(typing: Any, game: Any, orders: Any, start: Any, swaps: Any) -> Any:
    """Write both hands' lanes at each tail, in that player's order. Cards must be below 256.

    First the players' cards change places in each lane whose bit is set in `swaps`.
    """

    def write(call: _Call) -> None:
        p1, p2 = call.hands()
        lane_bits = _HAND([1 << lane for lane in range(LANES)])
        chosen = call.builder.and_(call.spread(call.number(3, _CARD)), lane_bits)
        swapped = call.builder.icmp_signed("==", chosen, lane_bits)
        table = call.join(call.builder.select(swapped, p2, p1), call.builder.select(swapped, p1, p2))
        _put(call, [_pick(call, table, order) for order in _orders(call)])

    return types.none(game, orders, start, swaps), _generated(write)


@intrinsic
def gather_sorted(typing: Any, game: Any, orders: Any, start: Any, high1: Any, high2: Any) -> Any:
    """As `gather`, with each pot sorted: highest first for a player whose flag is 1.

    Cards must be below `SORTED_KINDS`. The bits above that in an order number its pot.
    """

    def write(call: _Call) -> None:
        builder, table, low_bits = call.builder, call.join(*call.hands()), SORTED_KINDS - 1
        keys, inversions = [], []
        for seat, order in enumerate(_orders(call)):
            inversion = builder.mul(call.number(3 + seat, _BYTE), _BYTE(low_bits))
            inversions.append(call.spread(inversion, 2 * LANES))
            lanes = builder.and_(order, _BYTES(low_bits))
            cards = builder.xor(_pick(call, table, lanes), inversions[seat])
            keys.append(builder.or_(builder.xor(order, lanes), builder.and_(cards, _BYTES(low_bits))))
        both = _sort_halves(call, call.join(*keys))
        won = []
        for seat, inversion in enumerate(inversions):
            half = call.shuffle(both, both, range(2 * LANES * seat, 2 * LANES * (seat + 1)))
            won.append(builder.xor(builder.and_(half, _BYTES(low_bits)), inversion))
        _put(call, won)

    return types.none(game, orders, start, high1, high2), _generated(write)


@intrinsic
def add_counts(typing: Any, game: Any, counts: Any, start: Any) -> Any:
    """Add eight bytes to the game's eight counters from `head` on."""

    def write(call: _Call) -> None:
        words = ir.VectorType(_WORD, 8)
        steps = call.builder.zext(call.load(call.element(1, ir.VectorType(_BYTE, 8))), words)
        counters = call.field("head", words)
        call.builder.store(call.builder.add(call.load(counters), steps), counters, align=1)

    return types.none(game, counts, start), _generated(write)


@intrinsic
def copy_lanes(typing: Any, source: Any, start: Any, target: Any, at: Any) -> Any:
    """Copy twice `LANES` cards."""

    def write(call: _Call) -> None:
        cards = call.load(call.element(0, _BOTH_HANDS))
        call.builder.store(cards, call.element(2, _BOTH_HANDS), align=1)

    return types.none(source, start, target, at), _generated(write)


def _orders(call: _Call) -> list[Any]:
    first = call.element(1, _BYTES)
    return [call.load(call.builder.gep(first, [_INDEX(seat)])) for seat in (0, 1)]


def _pick(call: _Call, table: Any, order: Any) -> Any:
    """LLVM turns this lane-by-lane shuffle into one instruction where there is one."""
    builder, table, won = call.builder, call.builder.trunc(table, _BYTES), _BYTES(ir.Undefined)
    for lane in map(_INDEX, range(2 * LANES)):
        card = builder.extract_element(table, builder.extract_element(order, lane))
        won = builder.insert_element(won, card, lane)
    return won


def _put(call: _Call, won: list[Any]) -> None:
    tails = [call.cards("tail", seat, _BOTH_HANDS) for seat in (0, 1)]
    for cards, tail in zip(won, tails, strict=True):
        call.builder.store(call.builder.zext(cards, _BOTH_HANDS), tail, align=1)


def _sort_halves(call: _Call, keys: Any) -> Any:
    """Batcher's bitonic network, on each half of the vector."""
    builder, lanes = call.builder, range(keys.type.count)
    for bits in range(1, (2 * LANES).bit_length()):
        for distance in [2**bits - 1, *(2**bit for bit in reversed(range(bits - 1)))]:
            others = call.shuffle(keys, keys, (lane ^ distance for lane in lanes))
            less = builder.icmp_unsigned("<", keys, others)
            low, high = builder.select(less, keys, others), builder.select(less, others, keys)
            kept = (lane + len(lanes) * (lane > lane ^ distance) for lane in lanes)
            keys = call.shuffle(low, high, kept)
    return keys
