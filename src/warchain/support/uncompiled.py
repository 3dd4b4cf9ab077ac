"""Doing small work in plain Python, which is over before a kernel would have compiled.

A process has an *allowance* of seconds for that. Work is charged to it by a rough estimate, and
once any is refused so is all that follows: a program that asks many small questions soon compiles.
"""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np

from warchain.support.arrays import Array

allowance = 5.0


def affords(seconds: float) -> bool:
    global allowance
    allowance -= seconds
    return allowance >= 0


def as_python(function: Callable[..., Any]) -> Callable[..., Any]:
    """A kernel's function, made to take what the compiled kernel takes."""

    def call(*positional: Any, **named: Any) -> Any:
        tables: list[_Records] = []

        def adapted(value: Any) -> Any:
            if isinstance(value, np.ndarray) and value.dtype.names:
                tables.append(value := _Records(value))
            return value

        with np.errstate(over="ignore"):  # hashes and random streams wrap round on purpose
            result = function(*map(adapted, positional), **{k: adapted(named[k]) for k in named})
        for table in tables:
            table.write_back()
        return result

    return call


class _Records:
    """A structured array whose fields are attributes. numpy's own recarray is far slower."""

    def __init__(self, array: Array) -> None:
        self._array, self._names = array, array.dtype.names or ()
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
