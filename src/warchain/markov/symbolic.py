"""The solver for weights that are polynomials in an unknown chance, and the numbers that it uses.

Those are quotients of flint's polynomials, in lowest terms. python-flint has none of its own.
"""

from fractions import Fraction
from typing import Any

from flint import fmpz_poly

from warchain.markov.absorption import BudgetExceeded
from warchain.markov.elimination import Elimination, Row
from warchain.markov.rational import RationalSolver


class RationalFunction:
    """`top / bottom`. Arithmetic works with integers and fractions too.

    It has `may_be_zero` and `clipped` so that `absorb` can treat it as it does `Bounds`.
    """

    __slots__ = ("bottom", "top")

    def __init__(self, top: Any, bottom: Any = 1) -> None:
        """From polynomials, integers, or lists of coefficients with the constant first."""
        top, bottom = fmpz_poly(top), fmpz_poly(bottom)
        common = top.gcd(bottom)
        if bottom.leading_coefficient() < 0:
            common = -common
        self.top, self.bottom = top // common, bottom // common

    @classmethod
    def of(cls, value: Any) -> "RationalFunction":
        return value if isinstance(value, cls) else cls(value.numerator, value.denominator)

    @property
    def bits(self) -> int:
        return sum(len(part) * int(part.height_bits()) for part in (self.top, self.bottom))

    @property
    def may_be_zero(self) -> bool:
        return bool(self.top == 0)

    def clipped(self, *bounds: int) -> "RationalFunction":
        return self

    def __eq__(self, other: object) -> bool:
        same = self.of(other)
        return bool(self.top == same.top and self.bottom == same.bottom)

    def __add__(self, other: Any) -> "RationalFunction":
        other = self.of(other)
        if self.bottom == other.bottom:
            return RationalFunction(self.top + other.top, self.bottom)
        common = self.bottom.gcd(other.bottom)
        mine, theirs = self.bottom // common, other.bottom // common
        return RationalFunction(self.top * theirs + other.top * mine, mine * other.bottom)

    def __mul__(self, other: Any) -> "RationalFunction":
        other = self.of(other)
        return RationalFunction(self.top * other.top, self.bottom * other.bottom)

    def __sub__(self, other: Any) -> "RationalFunction":
        return self + self.of(other) * -1

    def __rsub__(self, other: int | Fraction) -> "RationalFunction":
        return self * -1 + other

    def __truediv__(self, other: Any) -> "RationalFunction":
        return self * (1 / self.of(other))

    def __rtruediv__(self, other: int | Fraction) -> "RationalFunction":
        if self.may_be_zero:
            raise ZeroDivisionError("the divisor is zero")
        return RationalFunction(self.bottom, self.top) * other

    __radd__, __rmul__ = __add__, __mul__


class SymbolicSolver(RationalSolver):
    """The exact solver, with rational functions in place of fractions."""

    constant = _number = staticmethod(RationalFunction.of)

    def _eliminate(self, rows: list[Row]) -> Elimination:
        return Elimination(rows, on_step=self._count_work)

    def _count_work(self, row: Row, column: Row) -> None:
        """A step multiplies each weight of its row by each of its column. Count their bits."""
        sizes = [sum(weight.bits for weight in line.values()) for line in (row, column)]
        self._work_allowed -= sizes[0] * len(column) + sizes[1] * len(row)
        if self._work_allowed < 0:
            raise BudgetExceeded("its formulas would run to too many terms")
