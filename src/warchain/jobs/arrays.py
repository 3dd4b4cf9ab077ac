"""The types of what kernels work on, and where it lies in memory."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Record: TypeAlias = Any  # one element of a structured array, whose fields are read as attributes

_LINE = 64  # bytes in a line of the processor's cache. A vector that straddles two is slow.


def whole_lines(fields: list[Any]) -> np.dtype[Any]:
    """A record type with these fields, padded so that each record of an array starts a line."""
    spare = -np.dtype(fields, align=True).itemsize % _LINE
    return np.dtype([*fields, ("padding", "u1", spare or _LINE)], align=True)


def aligned_zeros(count: int, kind: np.dtype[Any]) -> Array:
    """An array that starts a line."""
    size = count * kind.itemsize
    memory = np.zeros(size + _LINE, np.uint8)
    return memory[-memory.ctypes.data % _LINE :][:size].view(kind)
