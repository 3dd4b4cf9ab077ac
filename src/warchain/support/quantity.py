"""A number that says how well it is known."""

import math
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

QUANTILES = (0.1, 0.25, 0.5, 0.75, 0.9, 0.99)  # the shares at which lengths are reported


@dataclass(frozen=True, repr=False)
class Quantity:
    """A probability, mean or the like, with how well it is known. `float()` gives its value.

    Attributes
    ----------
    value : float
        The number, or the best estimate of it.
    low, high : float or None
        If `exact` is set, the nearest floats around it. Otherwise proved bounds or a 95% interval,
        as the result's `method` says, and None where a sample is too small to give one.
    exact : Fraction or None
        The number itself, if it is known exactly.
    """

    value: float
    low: float | None
    high: float | None
    exact: Fraction | None = None

    def __float__(self) -> float:
        return self.value

    def to_dict(self) -> dict[str, Any]:
        """The four attributes as JSON, with `exact` as text such as "1/3"."""
        exact = None if self.exact is None else fraction_text(self.exact)
        return {"value": self.value, "low": self.low, "high": self.high, "exact": exact}

    def __repr__(self) -> str:
        if self.exact is not None:
            return f"Quantity({self.value!r}, exact={short_fraction(self.exact)})"
        return f"Quantity({self.value!r}, low={self.low!r}, high={self.high!r})"


def exactly(number: Fraction) -> Quantity:
    return between(number, number)


def between(low: Fraction, high: Fraction) -> Quantity:
    """A number with proved bounds, which are rounded outward."""
    below, above = float(low), float(high)
    return Quantity(
        float((low + high) / 2),
        below if below <= low else math.nextafter(below, -math.inf),
        above if above >= high else math.nextafter(above, math.inf),
        low if low == high else None,
    )


def fraction_text(number: Fraction) -> str:
    # By way of Decimal, since str() refuses an integer of over 4,300 digits.
    numerator, denominator = (str(Decimal(part)) for part in number.as_integer_ratio())
    return numerator if denominator == "1" else f"{numerator}/{denominator}"


def short_fraction(number: Fraction) -> str:
    """A fraction for a person to read.

    >>> short_fraction(Fraction(1, 3**100))
    '1/51537...22001 (48 digits)'
    """
    if number < 0:
        return f"-{short_fraction(-number)}"
    parts = fraction_text(number).split("/")
    digits = max(map(len, parts))
    if digits <= 20:
        return "/".join(parts)
    cut = (part if len(part) <= 13 else f"{part[:5]}...{part[-5:]}" for part in parts)
    return f"{'/'.join(cut)} ({digits:,} digits)"
