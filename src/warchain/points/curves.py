"""A deck in the continuous game: a function on [0, 1] made of polynomial pieces."""

from fractions import Fraction
from typing import Any, NamedTuple

import sympy

X = sympy.Symbol("x")


class Piece(NamedTuple):
    start: Any
    stop: Any
    poly: Any

    @property
    def width(self) -> Any:
        return self.stop - self.start

    @property
    def low(self) -> Any:
        return self.poly.eval(self.start)

    @property
    def high(self) -> Any:
        return self.poly.eval(self.stop)


Curve = list[Piece]


def integral(curve: Curve) -> Fraction:
    primitives = ((piece, piece.poly.integrate()) for piece in curve)
    area: Any = sum(each.eval(piece.stop) - each.eval(piece.start) for piece, each in primitives)
    return Fraction(area.p, area.q)


def slope_from_origin(curve: Curve) -> Fraction | None:
    """The slope, if the curve is a multiple of x above 0."""
    line = curve[0].poly
    if line.degree() == 1 and line.is_monomial and all(piece.poly == line for piece in curve):
        return Fraction(line.LC().p, line.LC().q)
    return None
