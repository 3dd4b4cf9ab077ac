"""Rows of CSV that a spreadsheet keeps as they are.

A spreadsheet takes 1/6 for a date, 4,4,100 for a number and --ace-low for a formula. It also rounds
long numbers. Such cells are written so that it sees text.
"""

import csv
import io
import math
import re
from collections.abc import Iterable

CSV_SCHEMA = 2  # the version of the tables that are written so

KEPT_BELOW = 10**15  # a spreadsheet rounds larger whole numbers
_SAVED_BELOW = 10**11  # and it shows and saves these as 1.23457E+11, which is no use for a seed
_MOST_CHARACTERS = 32_767  # in a cell of Excel's, which spills any more into the next row
_MISREAD = re.compile(r"[=+\-@]|\d[\d ]*[,/][\d ,/+]*$|\d{16,}$")


def csv_line(cells: Iterable[object]) -> str:
    """A row, with no line end.

    >>> csv_line(["3x4", "1/6", 0.5, None, 10**15])
    "3x4,'1/6,0.5,,1_000_000_000_000_000"
    """
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(map(_cell, cells))
    return line.getvalue().removesuffix("\n")


def count_cell(count: int) -> str:
    """Python's `int` and warchain's flags read a number with underscores."""
    return str(count) if count < KEPT_BELOW else f"{count:_}"


def seed_cell(seed: int | None) -> str | None:
    if seed is None:
        return None
    return str(seed) if seed < _SAVED_BELOW else f"{seed:_}"


def _cell(value: object) -> str:
    if isinstance(value, int):
        return count_cell(value)
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    text = str(value)
    if len(text) >= _MOST_CHARACTERS:
        return ""
    return f"'{text}" if not isinstance(value, float) and _MISREAD.match(text) else text
