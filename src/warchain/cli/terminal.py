"""Writing to standard output, and showing progress on standard error."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from warchain.support.progress import Advance, time_text
from warchain.support.waiting import working_clock

_log = logging.getLogger(__name__)

_ESTIMATE_AFTER = 10  # seconds of work
_WORTH_ESTIMATING = 60  # seconds left


def show(text: str) -> None:
    """Print a line or more of the result."""
    sys.stdout.write(text + "\n")


@contextmanager
def progress_bar(task: str, total: int | None) -> Iterator[Advance]:
    """Show progress on a terminal, as a bar that vanishes when the job is done."""
    from rich import progress
    from rich.console import Console

    columns = (
        progress.BarColumn(),
        progress.TextColumn("{task.fields[done]}{task.description}"),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn() if total else progress.TimeElapsedColumn(),
    )
    console = Console(stderr=True)
    with progress.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        line = bar.add_task(task, total=total, done="")

        def advance(amount: int) -> None:
            bar.update(line, advance=amount, done=f"{bar.tasks[0].completed + amount:,} ")

        yield advance


@contextmanager
def one_estimate(task: str, total: int | None) -> Iterator[Advance]:
    """In place of a bar: say once how long a long job will take."""
    began, done, said = 0.0, 0, False

    def advance(amount: int) -> None:
        nonlocal began, done, said
        began = began or working_clock()  # from the first chunk, which may have had to compile
        done += amount
        spent = working_clock() - began
        if total and done and not said and spent > _ESTIMATE_AFTER:
            said, left = True, spent * (total - done) / done
            if left > _WORTH_ESTIMATING:
                _log.info("%s %s: roughly %s to go", f"{total:,}", task, time_text(left))

    yield advance
