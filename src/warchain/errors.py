"""What can go wrong. Each message names the value at fault and what would work."""

from typing import Any


class InputError(ValueError):
    """A deck, deal, rule, count or file that makes no sense."""


class KeywordError(InputError, TypeError):
    """A wrong keyword. Python raises `TypeError` for one, and `Rules` raises `InputError`."""


class LimitError(RuntimeError):
    """A sensible job that is beyond a stated limit."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a job.

    Attributes
    ----------
    partial : result
        The result of the part that was done, of the class that the job would have returned.
    """

    def __init__(self, partial: Any) -> None:
        super().__init__()
        self.partial = partial

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.partial,)
