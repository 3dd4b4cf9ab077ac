"""Quantities as text, with no more digits than are known."""

import math
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction

from warchain.reports.quantity import Quantity, short_fraction

_EXACT_PLACES = 6
_MOST_PLACES = 9


def value_text(quantity: Quantity, percent: bool) -> str:
    """The value, rounded to the places that its bounds make worth reading.

    >>> value_text(Quantity(0.421135, 0.420167, 0.422103), percent=True)
    '42.11%'
    >>> value_text(Quantity(-0.5, -0.5, -0.5, Fraction(-1, 2)), percent=False)
    '-0.500000'
    """
    number = Fraction(quantity.value) if quantity.exact is None else quantity.exact
    return _decimal(number, _places(quantity, percent), percent, round)


def known_text(quantity: Quantity, percent: bool) -> str:
    """The fraction, or else the bounds, rounded outward.

    >>> known_text(Quantity(0.421135, 0.420167, 0.422103), percent=True)
    '42.01% to 42.22%'
    """
    if quantity.exact is not None:
        return short_fraction(quantity.exact)
    if quantity.low is None or quantity.high is None:
        return "no interval"
    places = _places(quantity, percent)
    low = _decimal(Fraction(quantity.low), places, percent, math.floor)
    return f"{low} to {_decimal(Fraction(quantity.high), places, percent, math.ceil)}"


def margin_text(quantity: Quantity, percent: bool) -> str:
    """A sampled value and a margin that covers its interval, short enough for a matrix.

    >>> margin_text(Quantity(0.51834, 0.51524, 0.52144), percent=True)
    '51.8±0.4'
    """
    return "±".join(value_and_margin(quantity, percent))


def value_and_margin(quantity: Quantity, percent: bool) -> tuple[str, str]:
    """The two parts of `margin_text`."""
    scale = 100 if percent else 1
    value = Fraction(quantity.value) * scale
    if quantity.low is None or quantity.high is None:
        return _decimal(value, 1, False, round), "?"
    low, high = Fraction(quantity.low) * scale, Fraction(quantity.high) * scale
    places = max(0, -math.floor(math.log10((high - low) / 6))) if high > low else 1
    rounded = round(value, places)
    margin = _decimal(max(high - rounded, rounded - low), places, False, math.ceil)
    return _decimal(rounded, places, False, round), margin


def chance_text(quantity: Quantity, sampled: bool) -> str:
    """A chance in a few characters, with its margin if it was sampled.

    >>> chance_text(Quantity(0.51834, 0.51524, 0.52144), sampled=True)
    '51.8±0.4%'
    """
    return f"{margin_text(quantity, True)}%" if sampled else value_text(quantity, True)


def cells(quantity: Quantity | None, percent: bool = False) -> list[str]:
    """The value and how it is known, for two columns of a table."""
    if quantity is None:
        return ["", "too few games"]
    return [value_text(quantity, percent), known_text(quantity, percent)]


def size_text(count: int) -> str:
    """A count in full, or roughly once it is too long to take in."""
    return f"{count:,}" if count < 10**16 else f"about {Decimal(count):.1e}".replace("+", "")


def _places(quantity: Quantity, percent: bool) -> int:
    scale = 100 if percent else 1
    if quantity.exact is not None:
        # Show enough places that a value near 0% or 100% is not rounded to it.
        size = abs(quantity.exact)
        margin = min(size, 1 - size) if percent else size
        zeros = -math.floor(math.log10(float(margin) * scale)) if float(margin) > 0 else 0
        return max(_EXACT_PLACES, min(zeros + 1, 30))
    if quantity.low is None or quantity.high is None:
        return 1
    width = (quantity.high - quantity.low) * scale
    places = 1 - math.floor(math.log10(width)) if width else 1
    return max(0, min(places, _MOST_PLACES))


def _decimal(
    number: Fraction, places: int, percent: bool, rounded: Callable[[Fraction], int]
) -> str:
    scaled = rounded(number * 10**places * (100 if percent else 1))
    whole, part = divmod(abs(scaled), 10**places)
    text = f"{whole:,}" + (f".{part:0{places}}" if places else "") + ("%" if percent else "")
    return f"-{text}" if scaled < 0 else text
