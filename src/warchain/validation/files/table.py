"""A table: a header and a stream of rows, however they were saved."""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import IO

from warchain import limits
from warchain.errors import InputError

Row = tuple[int, Sequence[str]]  # its line, and as many cells as the header has
Aside = tuple[int, str]  # a line that is no row, such as a title or a sum

NUMBER = re.compile(r"[-+]?[\d.,]+(?:[eE][-+]?\d+)?%?")
_UNSEEN = re.compile(r"\x1b\[[\d;?]*[a-zA-Z]|\ufeff|\x1a")  # colours, and marks of a file's ends


@dataclass
class Table:
    """`asides` fills as the rows are read."""

    header: list[str]
    rows: Iterator[Row]
    form: str  # in words
    mark: str | None = "."  # the decimal mark, if it is known
    asides: list[Aside] = field(default_factory=list)
    is_headed: bool = True  # if not, its columns are named by their numbers
    is_sheet: bool = False


def set_aside(asides: list[Aside], number: int, line: str) -> None:
    asides.append((number, line))
    if len(asides) > limits.RUNS:
        raise InputError(f"over {limits.RUNS:,} of its lines are not rows of its table")


def without_unseen(text: str) -> str:
    return _UNSEEN.sub("", text)


def lines_of(text: IO[str]) -> Iterator[str]:
    """All the lines of a text, from its start."""
    text.seek(0)
    while block := text.read(1 << 16):
        if len(rest := text.readline(limits.ROW_CHARACTERS)) == limits.ROW_CHARACTERS:
            raise InputError(f"it has a line of over {limits.ROW_CHARACTERS:,} characters")
        yield from io.StringIO(without_unseen(block + rest))
