"""What is known of the order of up to 64 unknown cards: which are equal, and which above which.

Cards known to be equal form a tree, as in union-find, and its *root* stands for them all. Each root
has a *mask*, with a bit for every root known to be lower, directly or through others.

After learning that card 0 is above card 1, and that 1 equals 2, card 2's root is 1, and bit 1 is
set in card 0's mask. So "2 is above 0" is no longer allowed.
"""

import numpy as np
from llvmlite import ir

from warchain.engine.fast.simd import BYTE, WORD, Call, intrinsic
from warchain.jobs.arrays import Record
from warchain.jobs.compiling.jit import hot

UNKNOWNS = 64
ABOVE, BELOW, EQUAL = range(3)

# Fields for a record: each card's mask, and its parent in its tree.
ORDERING = [("below", "i8", UNKNOWNS), ("parent", "u1", UNKNOWNS)]

_MASKS = ir.VectorType(WORD, UNKNOWNS)


@hot
def root(known: Record, card: int) -> int:
    at = np.uint64(card)
    while known.parent[at] != at:
        at = np.uint64(known.parent[at])
    return int(np.int64(at))


@hot
def allows(known: Record, card: int, relation: int, other: int) -> bool:
    """Whether `card` may yet be ABOVE, BELOW or EQUAL to the other."""
    first, second = root(known, card), root(known, other)
    over = known.below[np.uint64(first)] >> second & 1
    under = known.below[np.uint64(second)] >> first & 1
    if relation == EQUAL:
        return not over | under
    return first != second and not (under if relation == ABOVE else over)


@hot
def learn(known: Record, card: int, relation: int, other: int) -> bool:
    """Add a fact, unless it contradicts what is known."""
    if not allows(known, card, relation, other):
        return False
    high, low = root(known, card), root(known, other)
    if relation == BELOW:
        high, low = low, high
    if high == low:
        return True
    merged = relation == EQUAL
    known.below[np.uint64(high)] |= known.below[np.uint64(low)] | int(not merged) << low
    if merged:
        known.parent[np.uint64(low)] = high
    lower = known.below[np.uint64(high)] | 1 << high
    _set_bits_where(known.below, 0, 1 << high | int(merged) << low, lower)
    return True


@hot
def copy_ordering(known: Record, copy: Record) -> None:
    _copy(known.below, 0, copy.below, 0)


@intrinsic
def _set_bits_where(call: Call, masks: int, start: int, test: int, bits: int) -> None:
    """Set these bits in each mask that has any of those tested."""
    builder = call.builder
    pointer = call.pointer(masks, start, _MASKS)
    tested, added = (call.spread(call.number(argument), UNKNOWNS) for argument in (test, bits))
    old = call.load(pointer)
    untouched = builder.icmp_signed("==", builder.and_(old, tested), _MASKS(None))
    call.store(builder.select(untouched, old, builder.or_(old, added)), pointer)


@intrinsic
def _copy(call: Call, source: int, start: int, target: int, at: int) -> None:
    """Copy a whole ordering in one move: the masks, and the parents that follow them."""
    whole = ir.VectorType(BYTE, np.dtype(ORDERING).itemsize)
    call.store(call.load(call.pointer(source, start, whole)), call.pointer(target, at, whole))
