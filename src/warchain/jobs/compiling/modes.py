"""Whether a job compiles its kernels, or is over sooner in plain Python.

Each job calls `choose_mode` once, with a rough estimate of its time in plain Python, and hands the
`Mode` to its parts. A result never depends on the mode.
"""

import time
from collections.abc import Callable
from math import inf
from types import SimpleNamespace
from typing import Any

import numpy as np

from warchain.jobs.arrays import Array
from warchain.jobs.compiling.jit import Arguments, Kernel, Result

PLAIN_SECONDS = 5.0  # about half of what compiling takes

_estimated_seconds = 0.0  # of all this process's jobs that lacked a kernel


class Mode:
    """How one job runs. A plain job whose estimate proves far too low goes on compiled."""

    def __init__(self, plain_seconds: float) -> None:
        self._plain_until = time.process_time() + plain_seconds

    @property
    def is_plain(self) -> bool:
        return time.process_time() < self._plain_until

    def compile_from_now(self) -> None:
        self._plain_until = -inf

    def runner(self, kernel: Kernel[Arguments, Result]) -> Callable[Arguments, Result]:
        """The kernel, or its own Python. That can call no intrinsic."""
        return _as_python(kernel.function) if self.is_plain else kernel


COMPILED = Mode(-inf)


def choose_mode(plain_seconds: float, *kernels: Kernel[..., Any]) -> Mode:
    """The mode of a job that needs these kernels, or would take about so long without them.

    Estimates add up, so a program that asks many small questions soon compiles.
    """
    global _estimated_seconds
    if all(kernel.is_ready() for kernel in kernels):
        return COMPILED
    _estimated_seconds += plain_seconds
    return Mode(PLAIN_SECONDS) if _estimated_seconds <= PLAIN_SECONDS else COMPILED


def _as_python(function: Callable[..., Any]) -> Callable[..., Any]:
    """A kernel's function, made to take what the compiled kernel takes."""

    def call(*positional: Any, **named: Any) -> Any:
        tables: list[_Records] = []

        def adapted(value: Any) -> Any:
            if isinstance(value, np.ndarray) and value.dtype.names:
                value = _Records(value)
                tables.append(value)
            return value

        with np.errstate(over="ignore"):  # hashes and random streams wrap round on purpose
            named = {name: adapted(value) for name, value in named.items()}
            result = function(*map(adapted, positional), **named)
        for table in tables:
            table.write_back()
        return result

    return call


class _Records:
    """A structured array whose fields are attributes. numpy's own recarray is far slower."""

    def __init__(self, array: Array) -> None:
        self._array = array
        self._names = array.dtype.names or ()
        self._taken: dict[int, SimpleNamespace] = {}

    def __len__(self) -> int:
        return len(self._array)

    def __getitem__(self, index: int) -> SimpleNamespace:
        if index not in self._taken:
            self._taken[index] = SimpleNamespace(
                **dict(zip(self._names, self._array[index], strict=True))
            )
        return self._taken[index]

    def write_back(self) -> None:
        for index, record in self._taken.items():
            self._array[index] = tuple(vars(record).values())
