"""Compiling with numba."""

import functools
import inspect
import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock

from warchain.support.kernel_cache import cache_folder
from warchain.support.waiting import clock_stopped, interruptibly

Function = TypeVar("Function", bound=Callable[..., Any])

_log = logging.getLogger(__name__)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It runs without the GIL, so threads can share work."""
    compiled: Any = _compile(function)

    bind = inspect.signature(function).bind

    @functools.wraps(function)
    def call(*positional: Any, **named: Any) -> Any:
        arguments = bind(*positional, **named).args if named else positional
        if not compiled.overloads:
            signature = tuple(map(compiled.typeof_pyval, arguments))
            if not _load(compiled, signature):
                with clock_stopped():
                    interruptibly(compiled.compile, signature)
        return compiled(*arguments)

    return cast(Function, call)


def _load(compiled: Any, signature: tuple[Any, ...]) -> bool:
    """Load a cached kernel without first importing all of numba's compiler, as numba would.

    That import is half of a short command's time. If numba's insides change, it happens again.
    """
    try:
        with global_compiler_lock:
            if not compiled.overloads:
                compiled.add_overload(compiled._cache._load_overload(signature, compiled.targetctx))
    except Exception:
        return False
    return True


def helper(function: Function) -> Function:
    """Compile a function that only kernels call. With no Python wrapper it compiles sooner."""
    return _compile(function, no_cpython_wrapper=True)


def hot(function: Function) -> Function:
    """A helper for inner loops, which is always inlined."""
    return _compile(function, no_cpython_wrapper=True, forceinline=True)


def pasted(function: Function) -> Function:
    """A helper that numba pastes into its caller.

    Every compiled function is optimised anew with all that it calls, so a thin layer over the
    whole game would add seconds to the first run.
    """
    return _compile(function, inline="always")


def _compile(function: Function, **options: bool | str) -> Function:
    folder = cache_folder(function.__module__)
    # numba reads its cache folder as it decorates; users' own functions keep theirs.
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder or "")
    try:
        # Without _nrt, passing an array costs no reference counting; in return, no allocation.
        jit = numba.njit(
            cache=bool(folder),
            nogil=True,
            error_model="numpy",
            _nrt=False,
            no_cfunc_wrapper=True,
            **options,
        )
        return cast(Function, jit(function))
    finally:
        numba.config.CACHE_DIR = theirs


@functools.cache
def _announce() -> None:
    if folder := cache_folder(__name__):
        _log.info("Compiling kernels on first use; later runs load them from %s", folder.parent)
    else:
        _log.info("Compiling kernels; set WARCHAIN_CACHE_DIR to a writable folder to keep them")


class _WhileCompiling(event.Listener):  # type: ignore[misc]
    """Announce our compilations, and run them at LLVM's first level of optimisation.

    Higher levels unroll loops that run a few times: twice the wait, for code no faster.
    numba compiles one function at a time, so other code keeps its own settings.
    """

    def __init__(self) -> None:
        self._settings: list[tuple[Any, Any]] = []

    def on_start(self, compiling: Any) -> None:
        self._settings.append((numba.config.OPT, numba.config.LOOP_VECTORIZE))
        if str(compiling.data["dispatcher"].py_func.__module__).startswith("warchain."):
            _announce()
            numba.config.OPT, numba.config.LOOP_VECTORIZE = type(numba.config.OPT)(1), False

    def on_end(self, compiling: Any) -> None:
        if self._settings:
            numba.config.OPT, numba.config.LOOP_VECTORIZE = self._settings.pop()


event.register("numba:compile", _WhileCompiling())
