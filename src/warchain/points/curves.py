"""A deck in the continuous game: a function on [0, 1] made of polynomial pieces.

It is read from text, from corners or from a sympy expression.
"""

import ast
import re
from collections.abc import Iterable
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

import sympy

from warchain import limits
from warchain.errors import InputError, LimitError
from warchain.parsing import quote
from warchain.points.decks import read_number

X = sympy.Symbol("x")
_FORMS = "write a polynomial such as 3*x**2/2, or corners x:y such as 0:0,1/2:0,1:2"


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


def read_curve(function: object) -> tuple[Curve, str]:
    """The pieces, and text that reads back as them."""
    if isinstance(function, sympy.Basic):
        function = _from_sympy(function)
    elif isinstance(function, Iterable) and not isinstance(function, str):
        pairs = (pair if isinstance(pair, Iterable) else [pair] for pair in function)
        function = ",".join(":".join(map(str, pair)) for pair in pairs)
    text = str(function).strip()
    if ":" in text:
        corners = _corners(text)
        curve = [_line(*one, *other) for one, other in pairwise(corners) if one[0] < other[0]]
        name = ",".join(f"{x}:{y}" for x, y in corners)
    else:
        curve = [Piece(sympy.S.Zero, sympy.S.One, _polynomial(text))]
        name = str(curve[0].poly.as_expr())
    if curve[0].low < 0:
        raise InputError(f"{quote(text)} is negative at 0; a card's value must be from 0 up")
    if any(a.high > b.low for a, b in pairwise(curve)) or not all(map(_rises, curve)):
        raise InputError(f"{quote(text)} falls somewhere on [0, 1]; it must be non-decreasing")
    return curve, name


def _rises(piece: Piece) -> bool:
    """The slope can change sign only at a root of odd order."""
    turns = (factor for factor, order in piece.poly.diff().sqf_list()[1] if order % 2)
    ends = piece.start, piece.stop
    inside = (turn.count_roots(*ends) - sum(turn.eval(end) == 0 for end in ends) for turn in turns)
    return bool(piece.low <= piece.high) and not any(inside)


def _line(start: Any, low: Any, stop: Any, high: Any) -> Piece:
    line = low + (high - low) * (X - start) / (stop - start)
    return Piece(start, stop, sympy.Poly(line, X, domain="QQ"))


def _corners(text: str) -> list[tuple[Any, Any]]:
    words = re.split(r"[\s,;]+", re.sub(r"\s*:\s*", ":", text))
    if len(words) > limits.POINTS_CORNERS:
        raise LimitError(f"{len(words):,} corners is beyond the limit of {limits.POINTS_CORNERS}")
    corners = []
    for word in words:
        x, _, y = word.partition(":")
        corners.append((_number(x, f"x in {quote(word)}"), _number(y, f"y in {quote(word)}")))
    xs = [x for x, _ in corners]
    if xs != sorted(xs) or (xs[0], xs[-1]) != (0, 1):
        raise InputError(f"the corners {quote(text)} must run from x = 0 up to x = 1")
    return corners


def _number(text: str, what: str) -> Any:
    return _sized(sympy.Poly(sympy.Rational(read_number(text, what)), X, domain="QQ")).as_expr()


def _polynomial(text: str) -> Any:
    """Read by walking the syntax, since sympy's own reader would run the text as Python."""
    if len(text) > (most := limits.POINTS_POLYNOMIAL_CHARACTERS):
        raise LimitError(
            f"a polynomial of {len(text):,} characters is beyond the limit of {most:,}"
        )
    source = re.sub(r"(?<=[\d)])\s*(?=[x(])", "*", text.replace("^", "**"))

    def build(node: ast.expr) -> Any:
        match node:
            case ast.Name(id="x"):
                return sympy.Poly(X, domain="QQ")
            case ast.Constant(value=int() | float()):
                digits = ast.get_source_segment(source, node) or ""
                return sympy.Poly(_number(digits, "a coefficient"), X, domain="QQ")
            case ast.UnaryOp(op=ast.USub() | ast.UAdd()):
                return build(node.operand) * (-1 if isinstance(node.op, ast.USub) else 1)
            case ast.BinOp():
                return _sized(_combine(node.op, build(node.left), build(node.right)))
        raise SyntaxError

    try:
        return build(ast.parse(source, mode="eval").body)
    except (SyntaxError, ValueError, RecursionError):
        raise InputError(f"cannot read {quote(text)}; {_FORMS}") from None


def _combine(operator: ast.operator, left: Any, right: Any) -> Any:
    number = right.as_expr()
    match operator:
        case ast.Add():
            return left + right
        case ast.Sub():
            return left - right
        case ast.Mult():
            return left * right
        case ast.Div() if right.degree() == 0:
            return left * (1 / number)
        case ast.Pow() if number.is_Integer and number >= 0:
            _check_degree(number)
            return left ** int(number)
    raise SyntaxError


def _check_degree(degree: Any) -> None:
    if degree > limits.POINTS_DEGREE:
        raise LimitError(f"a power of {degree} is beyond the limit of {limits.POINTS_DEGREE}")


def _sized(poly: Any) -> Any:
    _check_degree(poly.degree())
    if any(max(abs(c.p), c.q).bit_length() > limits.POINTS_CURVE_BITS for c in poly.coeffs()):
        raise LimitError(f"a number is beyond the limit of {limits.POINTS_CURVE_BITS} bits")
    return poly


def _from_sympy(expression: Any) -> str:
    """A polynomial's text, or the corners of a `Piecewise`, `Max`, `Min` or `Abs` of lines."""
    if len(expression.free_symbols) > 1:
        raise InputError(f"{quote(expression)} has more than one variable; {_FORMS}")
    x = sympy.Symbol("x", real=True)
    named = expression.subs(dict.fromkeys(expression.free_symbols, x))
    folded = sympy.piecewise_fold(sympy.nsimplify(named, rational=True).rewrite(sympy.Piecewise))
    if not isinstance(folded, sympy.Piecewise):
        return str(folded)
    sides = [test.lhs - test.rhs for test in folded.atoms(sympy.core.relational.Relational)]
    lines = [*sides, *(line for line, _ in folded.args)]
    if not all(line.is_polynomial(x) and sympy.degree(line, x) <= 1 for line in lines):
        raise InputError(f"{quote(expression)} has pieces that are not straight; {_FORMS}")
    cuts = {cut for side in sides for cut in sympy.solve(side, x) if 0 < cut < 1}
    corners = []
    for ends in pairwise(sorted({sympy.S.Zero, sympy.S.One} | cuts)):
        holding = (line for line, test in folded.args if test.subs(x, sum(ends) / 2))
        line = next(holding, sympy.nan)
        corners += [f"{end}:{line.subs(x, end)}" for end in ends]
    return ",".join(dict.fromkeys(corners))
