"""Saying that a long job is still working, on the command line and in Python alike."""

import inspect
import logging
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import wraps
from typing import ParamSpec, TypeVar

from warchain.jobs.progress import (
    Estimate,
    Task,
    Watch,
    is_compiling,
    time_text,
    time_to_go,
    watched_by,
)
from warchain.parsing import refuse_keywords

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

_FIRST_NOTICE = 10.0  # seconds
_UP_FRONT = 2.0  # seconds of work, on which a job that is known to be long gives its estimate
_LONGEST_SILENCE = 600.0
_TICK = 0.25

_log = logging.getLogger(__name__)


class Reporter:
    """Words the notices of a command that takes long, and decides when one is due.

    `quicker` lists what would shorten the command, such as "fewer --games". Tasks may add to it,
    and `has_flag` tells whether the command takes a flag that they name.
    """

    def __init__(
        self,
        quicker: Sequence[str] = (),
        has_flag: Callable[[str], bool] = lambda flag: False,
        up_front: bool = False,
    ) -> None:
        self.watch = Watch(trial_after=(_UP_FRONT if up_front else _FIRST_NOTICE) / 2)
        self._quicker, self._has_flag = quicker, has_flag
        self._due, self._owes_estimate = _FIRST_NOTICE, up_front
        self._said: set[str] = set()
        self.elapsed = 0.0  # seconds, in the parts of the job that are over

    def notice(self, elapsed: float) -> str | None:
        """What to say now, so many seconds into the command, if anything."""
        tasks = list(self.watch.tasks)
        compiling = is_compiling()
        is_settled = not compiling and tasks and tasks[0].spent >= min(_UP_FRONT, _FIRST_NOTICE)
        estimate = time_to_go(tasks) if is_settled else None
        if elapsed < self._due and not (estimate and self._owes_estimate):
            return None
        self._due = max(self._due, elapsed + min(2 * elapsed, _LONGEST_SILENCE))
        self._owes_estimate = not estimate
        opening = f"Still working after {time_text(elapsed)}"
        if compiling:
            return f"{opening}: compiling kernels, which later runs will not need to do."
        places = [task.place for task in tasks if task.place]
        lines = [f"{opening}: {'; '.join([*places, *_counts(tasks), estimate_text(estimate)])}."]
        for line in (*(task.note for task in tasks), self._advice(tasks)):
            # Each is said once, though its figures go on changing.
            if line and (words := "".join(filter(str.isalpha, line))) not in self._said:
                self._said.add(words)
                lines.append(f"  {line}")
        return "\n".join(lines)

    def _advice(self, tasks: list[Task]) -> str | None:
        named = [task.quicker for task in tasks if task.quicker]
        ways = [way for way in named if self._has_flag("--" + way.split("--")[1].split()[0])]
        ways = list(dict.fromkeys([*ways, *self._quicker]))
        return f"To shorten it, try {' or '.join(ways)}." if ways else None


def _counts(tasks: list[Task]) -> list[str]:
    """How far the innermost task that counts has come, if there is one."""
    for task in reversed(tasks):
        if task.is_counted and task.total:
            return [f"{task.done:,.0f} of {task.total:,.0f} {task.name}"]
        if task.is_counted:
            return [f"{task.done:,.0f} {task.name}" if task.done else task.name]
    return []


def estimate_text(estimate: Estimate | None) -> str:
    if estimate is None:
        return "no estimate yet"
    text = f"{'at most' if estimate.is_limit else 'roughly'} {time_text(estimate.seconds)} to go"
    return text if estimate.is_whole else f"{text} in this stage, and more may follow"


class _Timer:
    """Gives the notices of one job at a time, from another thread.

    The thread lingers for a tick, as starting one for each call would slow a run of small calls.
    """

    def __init__(self) -> None:
        self.job: tuple[Reporter, float] | None = None  # its reporter, and when it began
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None

    def start(self, reporter: Reporter, began: float) -> bool:
        """Take this job on, unless another is under way."""
        with self._lock:
            if self.job:
                return False
            if not (self._thread and self._thread.is_alive()):  # a fork leaves it dead
                self._thread = threading.Thread(target=self._keep_time, daemon=True)
                self._thread.start()
            self.job = reporter, began
            return True

    def _keep_time(self) -> None:
        while True:
            time.sleep(_TICK)
            with self._lock:
                if (job := self.job) is None:
                    self._thread = None
                    return
            reporter, began = job
            if notice := reporter.notice(time.perf_counter() - began):
                _say(notice)


_timer = _Timer()


@contextmanager
def timed_by(reporter: Reporter) -> Iterator[None]:
    """A context in which a timer gives the reporter's notices, even during one long call.

    Inside another such context it does nothing, so that a job's parts do not speak for themselves.
    """
    began = time.perf_counter() - reporter.elapsed
    if not _timer.start(reporter, began):
        yield
        return
    try:
        with watched_by(reporter.watch):
            yield
    finally:
        _timer.job = None
        reporter.elapsed = time.perf_counter() - began


def reported(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    """Let a public function give notices if it takes long, and refuse a misspelt keyword.

    One that takes `**options` checks them itself.
    """
    spec = inspect.getfullargspec(function)

    @wraps(function)
    def call(*positional: Arguments.args, **named: Arguments.kwargs) -> Value:
        if spec.varkw is None:
            refuse_keywords(function.__name__, named, known=[*spec.args, *spec.kwonlyargs])
        with timed_by(Reporter()):
            return function(*positional, **named)

    return call


def reported_each(items: Generator[Value, None, None]) -> Iterator[Value]:
    """The items, none of which is None, with notices only while the caller waits for one."""
    reporter = Reporter()
    with closing(items):
        while True:
            with timed_by(reporter):
                item = next(items, None)
            if item is None:
                return
            yield item


def _say(notice: str) -> None:
    """Logging would drop the notices of a program that has not set it up, so those are printed."""
    if _log.hasHandlers() or logging.getLogger("warchain").level:
        _log.info("%s", notice)
    elif sys.stderr:
        with suppress(OSError):
            print(notice, file=sys.stderr, flush=True)
