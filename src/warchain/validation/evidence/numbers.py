"""Numbers as people report them. A rounded figure stands for all that would round to it."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from warchain import limits
from warchain.errors import InputError
from warchain.parsing import quote
from warchain.validation.evidence.doubts import Unclear

_SPACES = re.compile(r"(?<=\d)[\s_'\u2019](?=\d{3}(?!\d))")
_PLAIN = re.compile(r"\+?(\d{1,30}\.?\d{0,40}|\.\d{1,40})(e[+-]?\d{1,2})?", re.ASCII | re.I)
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}", re.ASCII)  # is 1.234 about 1, or over 1,000?
_TO = re.compile(r"(?<=[\d%kKmM])\s*(?:[-\u2013\u2014]|\.\.|to)\s*(?=[\d.])")
_GROUPS = {
    mark: re.compile(rf"[1-9]\d{{0,2}}([{other}]\d{{3}})+([{mark}]\d*)?", re.ASCII)
    for mark, other in (".,", ",.")
}


class Figure(NamedTuple):
    """A reported number. "46.8" has the value 46.8 and the margin 0.05."""

    value: Fraction
    margin: Fraction  # half a unit of the last digit given; for a range, half its width too
    text: str = ""  # as it was written, if it is a range

    @property
    def low(self) -> Fraction:
        return self.value - self.margin

    @property
    def high(self) -> Fraction:
        return self.value + self.margin

    def times(self, factor: Fraction | int) -> "Figure":
        return Figure(self.value * factor, self.margin * factor, self.text)


@contextmanager
def located(where: str) -> Iterator[None]:
    """Put `where`, such as "line 3", before the message of any `InputError` raised inside."""
    try:
        yield
    except Unclear:  # each question says where it is
        raise
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def read_range(value: object, read: Callable[[str], Figure]) -> Figure:
    """A figure, or a range of two. `read` reads one.

    >>> found = read_range("440-445", read_figure)
    >>> float(found.low), float(found.high)
    (439.5, 445.5)
    """
    ends = list(map(str, value)) if isinstance(value, list | tuple) else _TO.split(str(value))
    if len(ends) != 2:
        return read(str(value))
    first, last = map(read, ends)
    text = " to ".join(map(str.strip, ends))
    if first.value > last.value:
        raise InputError(f"the range {quote(text)} runs backward; put the lower end first")
    low, high = min(first.low, last.low), max(first.high, last.high)
    return Figure((low + high) / 2, (high - low) / 2, text)


def exactly(number: int) -> Figure:
    return Figure(Fraction(number), Fraction(0))


def read_figure(value: object, mark: str | None = ".") -> Figure:
    """A number from 0 up. `mark` is the decimal mark to assume where either would make sense.

    >>> [float(read_figure(text).value) for text in ("1,701", "441,3", "1.701,5", "1 701")]
    [1701.0, 441.3, 1701.5, 1701.0]
    >>> read_figure("46.80").margin
    Fraction(1, 200)
    """
    text = _SPACES.sub("", str(value).strip())
    mark = _shown_mark(text) or mark
    if mark is None and _AMBIGUOUS.fullmatch(text):
        raise InputError(
            f"{quote(value)} could have a decimal mark or a thousands mark; "
            "add --decimal point or --decimal comma"
        )
    if mark and _GROUPS[mark].fullmatch(text):
        text = text.replace("," if mark == "." else ".", "")
    if not _PLAIN.fullmatch(text := text.replace(",", ".")):
        raise InputError(f"{quote(value)} is not a number from 0 up")
    number = Decimal(text)
    if number > limits.COUNT:
        raise InputError(f"{quote(value)} is beyond the limit of {limits.COUNT:.0e}")
    return Figure(Fraction(number), Fraction(10) ** int(number.as_tuple().exponent) / 2)


def read_whole(value: object, mark: str | None = ".") -> int:
    number = read_figure(value, mark).value
    if number.denominator != 1:
        other = "comma" if "." in str(value) else "point"
        ambiguous = _AMBIGUOUS.fullmatch(str(value))
        hint = f"; if that mark groups thousands, add --decimal {other}" if ambiguous else ""
        raise InputError(f"{quote(value)} is not a whole number{hint}")
    return int(number)


def read_percentage(value: object) -> Figure:
    """As a share of 1. No percentage runs to thousands, so either mark is a decimal one."""
    text = str(value).strip().removesuffix("%").replace(",", ".")
    try:
        share = read_figure(text).times(Fraction(1, 100))
    except InputError:
        share = None
    if share is None or share.value > 1:
        raise InputError(f"{quote(value)} is not a percentage from 0% to 100%")
    return share


def decimal_mark(cells: Iterable[str], whole_cells: Iterable[str]) -> str | None:
    """The decimal mark that a file's cells show, if they show just one."""
    marks = {_shown_mark(cell.strip().removesuffix("%").strip()) for cell in cells}
    for cell in map(str.strip, whole_cells):
        if _AMBIGUOUS.fullmatch(cell) and not cell.endswith("000"):
            marks.add("," if "." in cell else ".")
    marks.discard(None)
    return marks.pop() if len(marks) == 1 else None


def _shown_mark(text: str) -> str | None:
    if _AMBIGUOUS.fullmatch(text):
        return None
    for mark in ".,":
        if _GROUPS[mark].fullmatch(text) or (
            mark in text and _PLAIN.fullmatch(text.replace(mark, "."))
        ):
            return mark
    return None
