"""Compiling with numba, on first use. Until then numba is not even imported.

A *kernel* is a compiled function that Python calls, and a *helper* is a function that kernels call.
Neither can allocate memory. A kernel is kept on disk with all its helpers inside it.
"""

import functools
import inspect
import logging
import threading
from collections.abc import Callable
from typing import Any, Generic, ParamSpec, TypeVar

from warchain.jobs.compiling import kernel_cache
from warchain.jobs.waiting import clock_stopped, interruptibly

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_log = logging.getLogger(__name__)
_lock = threading.Lock()
# What numba has yet to be told of, each with the arguments for `numba_private.add_callee`.
_new_callees: list[tuple[Callable[..., Any], dict[str, Any]]] = []


class Kernel(Generic[Arguments, Result]):
    """It runs without the GIL, so threads can share work."""

    def __init__(self, function: Callable[Arguments, Result]) -> None:
        self.function = function
        self._bind = inspect.signature(function).bind
        self._name = kernel_cache.name_of(function)  # now, since the files may yet be upgraded
        self._compiled: Any = None
        functools.update_wrapper(self, function)

    def __call__(self, *positional: Arguments.args, **named: Arguments.kwargs) -> Result:
        if self._compiled is None:
            with _lock:
                from warchain.jobs.compiling import numba_private

                if self._compiled is None:
                    self._compiled = numba_private.kernel(self.function, self._provide)
        result: Result = self._compiled(*self._bind(*positional, **named).args)
        return result

    def is_ready(self) -> bool:
        """Whether calling it is likely to compile nothing."""
        return self._compiled is not None or self._was_cached

    @functools.cached_property
    def _was_cached(self) -> bool:
        return kernel_cache.has(self._name)

    def _provide(self, signature: tuple[Any, ...]) -> None:
        """Load or compile the code for these types of arguments."""
        from warchain.jobs.compiling import numba_private

        details = f"{signature} {numba_private.platform()}"
        with _lock:
            if signature in self._compiled.overloads:  # another thread came first
                return
            if code := kernel_cache.read(self._name, details):
                return numba_private.load_from_bytes(self._compiled, code)
            _announce()
            with clock_stopped():
                while _new_callees:
                    function, options = _new_callees[-1]
                    numba_private.add_callee(function, **options)
                    _new_callees.remove((function, options))
                code = interruptibly(numba_private.compile_to_bytes, self._compiled, signature)
            kernel_cache.write(self._name, details, code)


kernel = Kernel


def helper(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    _new_callees.append((function, {}))
    return function


def hot(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """A helper for inner loops, which is always inlined."""
    _new_callees.append((function, {"inlined": True}))
    return function


def written_by(generate: Callable[..., Any], function: Callable[..., Any]) -> None:
    """Make a function an *intrinsic*: wherever a kernel calls it, `generate` writes the code."""
    _new_callees.append((function, {"generate": generate}))


@functools.cache
def _announce() -> None:
    folder = kernel_cache.cache_folder()
    _log.info("Compiling kernels on first use; later runs load them from %s", folder)
