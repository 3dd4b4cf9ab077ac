"""Asking the processor for memory early, so that a kernel need not wait for it."""

import inspect
from typing import Any

from warchain.jobs.arrays import Array
from warchain.jobs.compiling.jit import written_by


def prefetch(array: Array, place: int) -> None:
    """Start to load an element of a contiguous array into the cache. It changes no result."""


def _generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    from llvmlite import ir
    from numba import int64

    start = context.make_array(signature.args[0])(context, builder, values[0]).data
    element = builder.gep(start, [context.cast(builder, values[1], signature.args[1], int64)])
    pointer = ir.IntType(8).as_pointer()
    flag = ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
    function = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
    # The flags: to read, to keep in every level of the cache, and data rather than code.
    builder.call(function, [builder.bitcast(element, pointer), flag(0), flag(3), flag(1)])
    return context.get_dummy_value()


# numba takes an intrinsic's first parameter for its own, but plain Python calls this one too.
vars(prefetch)["__signature__"] = inspect.signature(lambda typing, array, place: None)
written_by(_generate, prefetch)
