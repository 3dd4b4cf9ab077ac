"""Reading the small things people type: names from a list, counts and chances."""

import difflib
import numbers
import os
import re
from collections.abc import Collection, Iterable
from fractions import Fraction
from pathlib import Path
from typing import Any

from warchain import limits
from warchain.errors import InputError, KeywordError, LimitError

_DECIMAL = r"(?:\d{1,40}\.?\d{0,40}|\.\d{1,40})(?:e[+-]?\d{1,3})?"
_COUNT = re.compile(rf"({_DECIMAL})([kmbg]?)", re.ASCII)
_GROUPED = re.compile(r"\d{1,3}([,_ ])\d{3}(\1\d{3})*", re.ASCII)
_POINT_GROUPED = re.compile(r"[1-9]\d{0,2}(\.\d{3})+", re.ASCII)
_CHANCE = re.compile(rf"({_DECIMAL})\s*(%?)|(\d{{1,40}})\s*/\s*(\d{{1,40}})", re.ASCII)
_TIME = re.compile(rf"({_DECIMAL})\s*(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|)", re.ASCII)
_LONG_KEY = re.compile(r"""(\.[ \t]*([\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*){30}""")
_SCALES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9, "g": 10**9}


def quote(value: object) -> str:
    """A user's value, fit for a one-line message."""
    text = str(value)
    return repr(text if len(text) <= 60 else text[:57] + "...")


def suggest(word: str, known: Collection[str]) -> str:
    """What to offer in place of an unknown word."""
    close = difflib.get_close_matches(word, known, n=1)
    return f"did you mean '{close[0]}'?" if close else f"choose from {', '.join(known)}"


def refuse_keywords(function: str, keywords: Iterable[str], known: Collection[str]) -> None:
    """Refuse any keyword that the function of this name does not know."""
    for name in keywords:
        if name not in known:
            raise KeywordError(f"{function}() has no keyword {name!r}; {suggest(name, known)}")


def keyword_of(name: str) -> str:
    """A flag's name as Python spells it."""
    return name.replace("-", "_")


def read_name(value: object, known: Collection[str], what: str) -> str:
    """One of the known names, in any letter case."""
    word = str(value).strip().lower().replace("_", "-")
    if word not in known:
        raise InputError(f"unknown {what} {quote(value)}; {suggest(word, known)}")
    return word


def read_count(value: object, what: str, least: int = 1) -> int:
    """A whole number, however it is usually typed.

    >>> {read_count(text, "games") for text in ["1000000", "1_000_000", "1,000,000", "1e6", "1M"]}
    {1000000}
    """
    text = str(value).strip().lower()
    if _POINT_GROUPED.fullmatch(text):
        raise InputError(
            f"{what} {quote(value)} could have a decimal mark or a thousands mark; "
            "write it without the point"
        )
    if grouped := _GROUPED.fullmatch(text):
        text = text.replace(grouped[1], "")
    match = _COUNT.fullmatch(text.replace("_", ""))
    count = Fraction(match[1]) * _SCALES[match[2]] if match else None
    if count is None or count.denominator != 1 or count < least:
        raise InputError(f"{what} must be a whole number from {least} up, not {quote(value)}")
    if count > limits.COUNT:
        raise LimitError(f"{what} {quote(value)} is beyond the limit of {limits.COUNT:.0e}")
    return int(count)


def read_seconds(value: object, what: str) -> float:
    """A time, in seconds unless it says otherwise.

    >>> {read_seconds(text, "time") for text in [5400, "90 min", "1.5h"]}
    {5400.0}
    """
    return float(read_time(value, what))


def read_time(value: object, what: str) -> Fraction:
    """The same, held exactly."""
    match = _TIME.fullmatch(str(value).strip().lower())
    if not match or not 0 < float(match[1]) < limits.COUNT:
        raise InputError(f"{what} must be a time such as 30, 10min or 1h, not {quote(value)}")
    return Fraction(match[1]) * {"m": 60, "h": 3600}.get(match[2][:1], 1)


def read_jobs(jobs: object) -> int | None:
    """How many threads to use. None stands for one on every core."""
    most = limits.THREADS_PER_CORE * (os.cpu_count() or 1)
    return None if jobs is None else min(read_count(jobs, "jobs"), most)


def read_chance(value: object, what: str) -> Fraction:
    """A probability, held exactly. A float stands for the decimal it prints as.

    >>> {str(read_chance(value, "chance")) for value in [0.01, "1/100", "1%", "1e-2"]}
    {'1/100'}
    """
    chance = None
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        chance = Fraction(int(value.numerator), int(value.denominator))
    elif match := _CHANCE.fullmatch(str(value).strip().lower()):
        if match[1]:
            chance = Fraction(match[1]) / (100 if match[2] else 1)
        elif int(match[4]):
            chance = Fraction(int(match[3]), int(match[4]))
    if chance is None or not 0 <= chance <= 1:
        raise InputError(f"{what} must be from 0 to 1, such as 0.01 or 1/3, not {quote(value)}")
    if chance.denominator > limits.CHANCE_DENOMINATOR:
        raise LimitError(
            f"{what} {quote(value)} is too fine; "
            f"its denominator may be at most {limits.CHANCE_DENOMINATOR:.0e}"
        )
    return chance


def check_version(version: object, known: int) -> None:
    """Refuse a file in a version of its format that this release does not read."""
    if str(version) != str(known):
        raise InputError(f"version {quote(version)} is unknown; this release reads {known}")


def file_path(name: str | os.PathLike[str]) -> Path:
    """A path with `~` expanded, which no shell does for a Python caller or after `--flag=`."""
    if not isinstance(name, str | os.PathLike):
        raise InputError(f"{quote(name)} is not a file name")
    return Path(os.path.expanduser(name))  # noqa: PTH111 - Path's own raises for an unknown user


def parse_toml(text: str, example: str) -> dict[str, Any]:
    """Decimals stay text: a chance is then exact, and a figure shows how it was rounded."""
    import tomllib

    if key := _LONG_KEY.search(text):  # tomllib would need memory as the square of its length
        line = text.count("\n", 0, key.start()) + 1
        raise InputError(f"line {line} has a key of too many parts; write lines like {example}")
    try:
        table = tomllib.loads(text, parse_float=lambda number: number.replace("_", ""))
        repr(table)  # fails here, and not in some message, on a number too long to print
        return table
    except (ValueError, RecursionError) as error:
        lines = text.split("\n")
        place = re.search(r"at line (\d+)", str(error))
        number = int(place[1]) if place else len(lines)
        raise InputError(
            f"line {number}, {quote(lines[number - 1].strip())}, is not TOML "
            f"({str(error).partition(' (at ')[0].lower()}); write lines like {example}"
        ) from None
