"""Writing to standard output, and showing progress on standard error."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from warchain.jobs.notices import Reporter, estimate_text, timed_by
from warchain.jobs.progress import Advance, open_tasks, shown_by, time_to_go

_one_bar = threading.Lock()


def show(text: str) -> None:
    """Print a line or more of the result."""
    sys.stdout.write(text + "\n")


@contextmanager
def reporting(reporter: Reporter) -> Iterator[None]:
    """A context with the reporter's notices and, on a terminal, a progress bar."""
    with timed_by(reporter), shown_by(_progress_bar if sys.stderr.isatty() else None):
        yield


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
            left = estimate_text(estimate) if estimate else ""
            bar.update(line, advance=amount, done=f"{done:,} ", left=left)

        yield advance
