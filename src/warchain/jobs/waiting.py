"""Letting Ctrl-C through during compiled code, holding it back during updates, and timing work."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import Any, TypeVar

Result = TypeVar("Result")

STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]

_compiling: list[float] = []  # the seconds that each compilation took
_one_at_a_time = threading.Lock()


def interruptibly(function: Callable[..., Result], *arguments: Any) -> Result:
    """Call a function so that Ctrl-C works while it runs.

    Python handles no signal during a call to compiled code, so the call goes to another thread.
    """
    return in_background(function, *arguments)()


def in_background(function: Callable[..., Result], *arguments: Any) -> Callable[[], Result]:
    """Start a function on another thread. Calling what is returned waits for its result."""
    future: Future[Result] = Future()

    def call() -> None:
        try:
            future.set_result(function(*arguments))
        except BaseException as error:
            future.set_exception(error)

    def result() -> Result:
        while not future.done():
            wait([future], timeout=0.1)  # on Windows, a wait without a timeout ignores Ctrl-C
        return future.result()

    threading.Thread(target=call, daemon=True).start()
    return result


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold Ctrl-C and other requests to stop back, so that none can leave an update half made."""
    caught: list[int] = []
    handlers = {}
    if threading.current_thread() is threading.main_thread():
        for number in filter(lambda number: callable(signal.getsignal(number)), STOP_SIGNALS):
            handlers[number] = signal.signal(number, lambda number, frame: caught.append(number))
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if caught:
            signal.raise_signal(caught[0])


def working_clock() -> float:
    """Seconds that leave out compiling, which would spoil an estimate of the time to go."""
    return time.perf_counter() - sum(_compiling)


def timed(call: Callable[[], Result]) -> tuple[Result, float, float]:
    """A call's result, its seconds of work, and its seconds of compiling."""
    began = working_clock()
    compiled = sum(_compiling)
    result = call()
    return result, working_clock() - began, sum(_compiling) - compiled


def leave_out(seconds: float) -> None:
    """Take time that was spent waiting for another machine to compile off the working clock."""
    if seconds:
        _compiling.append(seconds)


@contextmanager
def clock_stopped() -> Iterator[None]:
    """A context for compiling, whose time `working_clock` leaves out."""
    with _one_at_a_time:
        began = time.perf_counter()
        try:
            yield
        finally:
            _compiling.append(time.perf_counter() - began)
