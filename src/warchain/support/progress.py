"""How far a job has come. Analyses report it; the command line chooses how it is shown."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[int], None]
Display = Callable[[str, int | None], AbstractContextManager[Advance]]

_display: ContextVar[Display | None] = ContextVar("display", default=None)


def progress(task: str, total: int | None) -> AbstractContextManager[Advance]:
    """A context whose value is called with each amount of work done."""
    display = _display.get()
    return display(task, total) if display else nullcontext(lambda amount: None)


@contextmanager
def shown_by(display: Display | None) -> Iterator[None]:
    """A context in which progress goes to this display, or nowhere."""
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)


def unshown() -> AbstractContextManager[None]:
    """A context that hides progress, for the steps of a job that shows its own."""
    return shown_by(None)


def time_text(seconds: float) -> str:
    """A rough time.

    >>> time_text(0.2), time_text(600), time_text(1e6)
    ('1 s', '10 min', '12 days')
    """
    for unit, size, most in (("s", 1, 100), ("min", 60, 100), ("hours", 3600, 48)):
        if seconds < size * most:
            return f"{max(seconds / size, 1):.0f} {unit}"
    return f"{seconds / 86400:,.0f} days"
