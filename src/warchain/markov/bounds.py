"""Interval arithmetic on fractions, so that combining proved bounds needs no rounding."""

from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Bounds:
    """A number known to lie from `low` to `high`. It is exact if they are equal."""

    low: Fraction
    high: Fraction

    @classmethod
    def around(cls, middle: Fraction | int, error: Fraction | int = 0) -> "Bounds":
        return cls(Fraction(middle - error), Fraction(middle + error))

    @property
    def width(self) -> Fraction:
        return self.high - self.low

    @property
    def may_be_zero(self) -> bool:
        return self.low <= 0 <= self.high

    def __add__(self, other: "Bounds") -> "Bounds":
        return Bounds(self.low + other.low, self.high + other.high)

    def __sub__(self, other: "Bounds") -> "Bounds":
        return Bounds(self.low - other.high, self.high - other.low)

    def __mul__(self, other: "Bounds") -> "Bounds":
        corners = [a * b for a in {self.low, self.high} for b in {other.low, other.high}]
        return Bounds(min(corners), max(corners))

    def __truediv__(self, other: "Bounds") -> "Bounds":
        if other.may_be_zero:
            raise ZeroDivisionError("the divisor may be zero")
        return self * Bounds(1 / other.high, 1 / other.low)

    def clipped(self, least: int, most: int | None = None) -> "Bounds":
        """These bounds, for a number that cannot lie outside that range."""
        high = self.high if most is None else min(self.high, Fraction(most))
        return Bounds(max(self.low, Fraction(least)), high)
