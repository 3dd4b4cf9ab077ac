"""A number that says how well it is known."""

import math
import numbers
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any, SupportsFloat

QUANTILES = (0.1, 0.25, 0.5, 0.75, 0.9, 0.99)  # the shares at which lengths are reported

_FIXED_POINT = re.compile(
    r"[^_#]*\.(\d+)([fF%])"
)  # the formats that Decimal lays out as float does


@dataclass(frozen=True, repr=False)
class Quantity:
    """A probability, mean or the like, with how well it is known.

    `float()` gives its value, and it formats and compares as a number does. Comparisons use `exact`
    if that is set. Otherwise they use `value`, and prove nothing: see `low` and `high` for that.
    Two quantities are equal only if all four attributes are.

    Attributes
    ----------
    value : float
        The number, or the best estimate of it.
    low, high : float or None
        If `exact` is set, the nearest floats around it. Otherwise proved bounds or a 95% interval,
        as the result's `method` says, and None where a sample is too small or has no spread.
    exact : Fraction or None
        The number itself, if it is known exactly.

    Examples
    --------
    >>> third = exactly(Fraction(1, 3))
    >>> f"{third:.2%}", third < 0.5, third == Fraction(1, 3), third == 0.3333333333333333
    ('33.33%', True, True, False)
    """

    value: float
    low: float | None
    high: float | None
    exact: Fraction | None = None

    def __float__(self) -> float:
        return self.value

    def __format__(self, spec: str) -> str:
        if not spec:
            return str(self)
        fixed = _FIXED_POINT.fullmatch(spec)
        if self.exact is None or not fixed:
            return format(float(self), spec)
        # The fraction is rounded, not its float, so that every digit asked for is right.
        places = int(fixed[1]) + 2 * (fixed[2] == "%")
        digits = Decimal(abs(round(self.exact * 10**places))).as_tuple().digits
        return format(Decimal((self.exact < 0, digits, -places)), spec)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Quantity):
            return self._compare(operator.eq, other)
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(self._number)

    def __lt__(self, other: SupportsFloat) -> bool:
        return self._compare(operator.lt, other)

    def __le__(self, other: SupportsFloat) -> bool:
        return self._compare(operator.le, other)

    def __gt__(self, other: SupportsFloat) -> bool:
        return self._compare(operator.gt, other)

    def __ge__(self, other: SupportsFloat) -> bool:
        return self._compare(operator.ge, other)

    @property
    def _number(self) -> Fraction | float:
        return float(self) if self.exact is None else self.exact

    def _compare(self, relation: Callable[[Any, Any], bool], other: object) -> bool:
        if isinstance(other, Quantity):
            other = other._number
        elif isinstance(other, numbers.Rational):  # numpy's integers would overflow in a Fraction
            other = Fraction(int(other.numerator), int(other.denominator))
        elif isinstance(other, numbers.Real):
            other = float(other)
        elif not isinstance(other, Decimal):
            return NotImplemented  # type: ignore[no-any-return]
        return relation(self._number, other)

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
