"""Writing to standard output, and showing progress on standard error."""

import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from warchain.support.progress import (
    Advance,
    Estimate,
    Task,
    Watch,
    is_compiling,
    open_tasks,
    shown_by,
    time_text,
    time_to_go,
    watched_by,
)

_log = logging.getLogger(__name__)

_FIRST_NOTICE = 10.0  # seconds
_UP_FRONT = 2.0  # seconds of work, on which a job that is known to be long gives its estimate
_LONGEST_SILENCE = 600.0
_TICK = 0.25

_one_bar = threading.Lock()


def show(text: str) -> None:
    """Print a line or more of the result."""
    sys.stdout.write(text + "\n")


class Reporter:
    """Words the notices of a command that takes long, and decides when one is due.

    `quicker` lists what would shorten the command, such as "fewer --games". Tasks may add to it,
    and `has_flag` tells whether the command takes a flag that they name.
    """

    def __init__(
        self, quicker: Sequence[str], has_flag: Callable[[str], bool], up_front: bool
    ) -> None:
        self.watch = Watch(trial_after=(_UP_FRONT if up_front else _FIRST_NOTICE) / 2)
        self._quicker, self._has_flag = quicker, has_flag
        self._due, self._owes_estimate = _FIRST_NOTICE, up_front
        self._said: set[str] = set()

    def notice(self, elapsed: float) -> str | None:
        """What to say now, so many seconds into the command, if anything."""
        tasks, compiling = list(self.watch.tasks), is_compiling()
        is_settled = not compiling and tasks and tasks[0].spent >= min(_UP_FRONT, _FIRST_NOTICE)
        estimate = time_to_go(tasks) if is_settled else None
        if elapsed < self._due and not (estimate and self._owes_estimate):
            return None
        self._due = max(self._due, elapsed + min(2 * elapsed, _LONGEST_SILENCE))
        self._owes_estimate = not estimate
        opening = f"Still working after {time_text(elapsed)}"
        if compiling:
            return f"{opening}: compiling kernels, which later runs will not need to do."
        lines = [f"{opening}: {'; '.join([*_counts(tasks), _estimate_text(estimate)])}."]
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


def _estimate_text(estimate: Estimate | None) -> str:
    if estimate is None:
        return "no estimate yet"
    text = f"{'at most' if estimate.is_limit else 'roughly'} {time_text(estimate.seconds)} to go"
    return text if estimate.is_whole else f"{text} in this stage, and more may follow"


@contextmanager
def reporting(reporter: Reporter) -> Iterator[None]:
    """A context in which a timer gives the reporter's notices, even during one long call."""
    began, finished = time.perf_counter(), threading.Event()

    def keep_time() -> None:
        while not finished.wait(_TICK):
            if notice := reporter.notice(time.perf_counter() - began):
                _log.info("%s", notice)

    timer = threading.Thread(target=keep_time, daemon=True)
    timer.start()
    try:
        with watched_by(reporter.watch), shown_by(_progress_bar if sys.stderr.isatty() else None):
            yield
    finally:
        finished.set()
        timer.join(_TICK)  # no longer, as it may be writing to a pipe that nobody reads


@contextmanager
def _progress_bar(task: str, total: int | None) -> Iterator[Advance]:
    """Show progress on a terminal, as a bar that vanishes when the task is done."""
    if _one_bar.locked():  # by an outer task
        yield lambda amount: None
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.BarColumn(),
        progress.TextColumn("{task.fields[done]}{task.description}"),
        progress.TaskProgressColumn(),
        progress.TextColumn("{task.fields[left]}"),
    )
    console = Console(stderr=True)
    bar = progress.Progress(*columns, console=console, transient=True, redirect_stdout=False)
    with _one_bar, bar:
        line = bar.add_task(task, total=total, done="", left="")

        def advance(amount: int) -> None:
            done, estimate = bar.tasks[0].completed + amount, time_to_go(open_tasks())
            left = _estimate_text(estimate) if estimate else ""
            bar.update(line, advance=amount, done=f"{done:,} ", left=left)

        yield advance
