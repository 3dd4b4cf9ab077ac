"""The area of the unit square on which f(x) > g(y), with ties halved."""

from bisect import bisect_left, bisect_right
from fractions import Fraction
from itertools import product
from typing import Any

import sympy
from flint import arb, ctx, fmpq, fmpq_poly

from warchain.points.curves import Curve, Piece, X

_BITS = 2_048  # ample for what cancels among powers of the largest coefficients allowed


def closed_form(f: Curve, g: Curve) -> Any:
    """A sympy number, or None: two curved pieces lead in general to an abelian integral."""
    areas = [_area(ours, theirs) for ours, theirs in product(f, g)]
    return None if None in areas else sympy.expand(sympy.Add(*areas))


def _area(p: Piece, q: Piece) -> Any:
    """The area on which piece p is above piece q, with ties halved; None if it has no formula."""
    whole = p.width * q.width
    if p == q or p.low == p.high == q.low == q.high:
        return whole / 2
    if p.low >= q.high or p.high <= q.low:
        return whole if p.low >= q.high else sympy.S.Zero
    if q.poly.degree() <= 0:
        return q.width * (p.stop - _crossing(p, q.low))
    if q.poly.degree() == 1:
        share = ((p.poly - q.low) * (1 / q.poly.LC())).integrate()
        below, above = (_at_level(share, p, level) for level in (q.low, q.high))
        return above - below + q.width * (p.stop - _crossing(p, q.high))
    if p.poly.degree() <= 1:
        return whole - _area(q, p)
    if p.low == q.low and (p.poly - p.low).is_monomial and (q.poly - q.low).is_monomial:
        if p.high > q.high:
            return whole - _area(q, p)
        j, k = p.poly.degree(), q.poly.degree()  # a curved piece spans all of [0, 1]
        return sympy.root(p.poly.LC() / q.poly.LC(), k) * sympy.Rational(k, j + k)
    return None


def _crossing(piece: Piece, level: Any) -> Any:
    """The x at which the piece passes a level, or its nearer end if it never does."""
    if level <= piece.low or level >= piece.high:
        return piece.start if level <= piece.low else piece.stop
    crossing = (piece.poly - level).sqf_part()
    return sympy.rootof(crossing, crossing.count_roots(None, piece.start))


def _at_level(poly: Any, piece: Piece, level: Any) -> Any:
    """The value of `poly` at the x where the piece passes a level.

    If that x is irrational, `poly` is first reduced by the equation that x satisfies.
    """
    place = _crossing(piece, level)
    reduced = poly if place.is_Rational else poly.rem(piece.poly - level)
    return reduced.as_expr().subs(X, place)


def enclosure(number: Any) -> tuple[Fraction, Fraction]:
    """Proved bounds on a closed form, by ball arithmetic."""
    if number.is_Rational:
        return (Fraction(number.p, number.q),) * 2
    with ctx.workprec(_BITS):
        ball = _ball(number)
        ends = [end.man_exp() for end in (ball.lower(), ball.upper())]
    low, high = (int(digits) * Fraction(2) ** int(power) for digits, power in ends)
    return low, high


def _ball(number: Any) -> Any:
    """A sympy number as an Arb ball: a midpoint and a radius that are proved to enclose it."""
    if number.is_Rational:
        return arb(fmpq(number.p, number.q))
    if isinstance(number, sympy.CRootOf):  # real roots come first, in rising order
        roots = _flint(number.poly).complex_roots()
        real = sorted((root.real for root, _ in roots if root.imag.is_zero()), key=arb.mid)
        return real[number.index]
    first, *rest = map(_ball, number.args)
    if number.is_Pow:
        return first ** (int(number.exp) if number.exp.is_Integer else rest[0])
    for ball in rest:
        first = first + ball if number.is_Add else first * ball
    return first


def staircase(f: Curve, g: Curve, steps: int) -> tuple[Fraction, Fraction]:
    """Proved bounds, from the cells of a grid that are surely won or surely lost."""
    ours, theirs = _heights(f, steps), _heights(g, steps)
    floors, ceilings = theirs[:-1], theirs[1:]
    won = sum(bisect_left(ceilings, floor) for floor in ours[:-1])
    not_lost = sum(bisect_right(floors, ceiling) for ceiling in ours[1:])
    return Fraction(won, steps**2), Fraction(not_lost, steps**2)


def _heights(curve: Curve, steps: int) -> list[Any]:
    heights: list[Any] = []
    for piece in curve:
        poly, last = _flint(piece.poly), int(piece.stop * steps)
        heights += [poly(fmpq(step, steps)) for step in range(len(heights), last + 1)]
    return heights


def _flint(poly: Any) -> Any:
    return fmpq_poly([fmpq(c.p, c.q) for c in reversed(poly.all_coeffs())])
