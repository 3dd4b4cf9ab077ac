"""Compiled loops over unfolded arrays (see `layout`), in floats of either width.

Nearly all the work is *sums* of *terms*. A term is a row (shift, place): the source array moved
along by that shift, times the weight at that place. Sums are made `LANES` splits at a time.
Nothing here checks bounds.
"""

from typing import Any

import numpy as np
from llvmlite import ir

from warchain.engine.fast.simd import WORD, Call, intrinsic
from warchain.jobs.arrays import Array
from warchain.jobs.compiling.jit import kernel

LANES = 64


@kernel
def run_steps(
    steps: Array, sums: Array, terms: Array, weights: Array, source: Array, target: Array
) -> None:
    """Each step makes some sums over a stretch of splits. `plan` describes the tables."""
    for step in range(len(steps)):
        length, offset, is_inner = steps[step, 2], steps[step, 3], steps[step, 4]
        for row in range(np.uint64(steps[step, 0]), np.uint64(steps[step, 1])):
            first, last, to = sums[row, 0], sums[row, 1], sums[row, 2] + offset
            for at in range(0, length, LANES):
                if is_inner:
                    _sum_by_lane(target, to + at, source, at, weights, at, terms, first, last)
                else:
                    _sum(target, to + at, source, at, weights, 0, terms, first, last)


@kernel
def take_card(
    source: Array,
    target: Array,
    others: Array,
    strides: Array,
    terms: Array,
    weights: Array,
    scales: Array,
    sizes: Array,
    first: int,
    last: int,
) -> None:
    """For these blocks, sum the source over each card that P1 could take from P2, and scale it.

    P2 holds `others[block, rank]` cards of an outer rank, and row n of the weights is all n.
    `terms` has a spare row for each outer rank, then the terms of the inner ranks, then (0, 0).
    """
    outer, width, end = len(strides), scales.shape[1], len(terms) - 1
    for block in range(first, last):
        begin, size = outer, np.int64(sizes[block])
        for rank in range(outer):
            if others[block, rank]:
                begin -= 1
                terms[begin, 0], terms[begin, 1] = strides[rank], others[block, rank] * width
        for lane in range(0, width, LANES):
            at = block * width + lane
            _sum_by_lane(target, at, source, at, weights, lane, terms, begin, end)
            _sum_by_lane(target, at, target, at, scales, size * width + lane, terms, end, end + 1)


@kernel
def unfold(
    x: Array,
    target: Array,
    sign: int,
    splits: int,
    inner: int,
    scales: Array,
    sizes: Array,
    first: int,
    last: int,
) -> None:
    """Fill these blocks with x, scaled. A split's mirror image has `sign` times its value."""
    for block in range(first, last):
        row, scale, start = target[block * scales.shape[1] :], scales[sizes[block]], block * inner
        kept = max(min(splits // 2 - start, inner), 0)
        for place in range(np.uint64(kept)):
            row[place] = scale[place] * x[np.uint64(start) + place]
        for place in range(np.uint64(kept), np.uint64(inner)):
            value = scale[place] * x[np.uint64(splits - 1 - start) - place]
            row[place] = value if sign > 0 else -value
        if sign < 0 and kept < inner and 2 * (start + kept) == splits - 1:
            row[kept] = 0  # this split is its own mirror image


@kernel
def fold(
    source: Array, out: Array, sign: int, blocks: int, inner: int, width: int, first: int, last: int
) -> None:
    """For each split of these blocks that `out` has, add `sign` times its mirror image's value."""
    for block in range(first, last):
        row, start = out[block * inner :], np.uint64(block * width)
        end = np.uint64((blocks - 1 - block) * width + inner - 1)
        for place in range(np.uint64(min(inner, len(row)))):
            mirrored = source[end - place]
            row[place] = source[start + place] + (mirrored if sign > 0 else -mirrored)


@intrinsic
def _sum(
    call: Call,
    target: int,
    to: int,
    source: int,
    at: int,
    weights: int,
    place: int,
    terms: int,
    first: int,
    last: int,
) -> None:
    """Store the sum of the terms from `first` up to `last`. Each has one weight for all lanes."""
    _write_sum(call, by_lane=False)


@intrinsic
def _sum_by_lane(
    call: Call,
    target: int,
    to: int,
    source: int,
    at: int,
    weights: int,
    place: int,
    terms: int,
    first: int,
    last: int,
) -> None:
    """The same, but each term has a weight for each lane."""
    _write_sum(call, by_lane=True)


def _write_sum(call: Call, by_lane: bool) -> None:
    from numba.core import cgutils

    builder, number = call.builder, call.context.get_value_type(call.types.args[0].dtype)
    vector = ir.VectorType(number, LANES)
    target, source, weights = (call.pointer(array, array + 1, number) for array in (0, 2, 4))
    terms = call.context.make_array(call.types.args[6])(call.context, builder, call.values[6]).data

    def lanes(pointer: Any) -> Any:
        return builder.bitcast(pointer, vector.as_pointer())

    total = cgutils.alloca_once_value(builder, vector(None))
    first, last = (builder.mul(call.number(argument), WORD(2)) for argument in (7, 8))
    with cgutils.for_range_slice(builder, first, last, WORD(2)) as (term, _):
        shift, place = (
            builder.load(builder.gep(terms, [builder.add(term, WORD(column))])) for column in (0, 1)
        )
        weight = builder.gep(weights, [place])
        weight = call.load(lanes(weight)) if by_lane else call.spread(call.load(weight), LANES)
        # "contract" allows a fused multiply-add, which only leaves out one rounding.
        value = call.load(lanes(builder.gep(source, [shift])))
        product = builder.fmul(weight, value, flags=["contract"])
        builder.store(builder.fadd(builder.load(total), product, flags=["contract"]), total)
    call.store(builder.load(total), lanes(target))
