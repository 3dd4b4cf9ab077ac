"""The continuous game: a deck is a non-decreasing function on [0, 1], and its total an integral."""

from fractions import Fraction
from typing import Any

from warchain.points.continuous_result import ContinuousResult
from warchain.support.quantity import between, exactly

_STEPS, _CHECKING_STEPS = 2**17, 2**10


def continuous(f: Any, g: Any = "x") -> ContinuousResult:
    """The share of the points that `f` takes from `g`, with ties halved.

    A deck is here a non-decreasing function on [0, 1], and its total is its integral. The score is
    the chance that f(x) > g(y), plus half the chance that they are equal, for independent uniform x
    and y.

    Parameters
    ----------
    f : str, iterable of (x, y), or sympy expression
        A polynomial in x, such as "3*x**2/2", or a piecewise-linear function. Give the latter by
        its corners, as in "0:0,1/2:0,1:2", or as a sympy `Piecewise`, `Max` or `Min` of lines.
    g : str, iterable of (x, y), or sympy expression, default "x"
        Its opponent, in the same forms.

    Returns
    -------
    ContinuousResult
        The score, exact or within proved bounds, and a formula if one is known.

    Examples
    --------
    >>> from warchain import points
    >>> points.continuous("3*x**2/2").formula
    '1 - 2*sqrt(6)/9'
    """
    import sympy

    from warchain.points import areas, curves
    from warchain.points.curve_reading import read_curve

    (ours, f_text), (theirs, g_text) = read_curve(f), read_curve(g)
    form = areas.closed_form(ours, theirs)
    if form is None:
        low, high = areas.staircase(ours, theirs, _STEPS)
    else:
        low, high = areas.enclosure(form)
        least, most = areas.staircase(ours, theirs, _CHECKING_STEPS)
        if high < least or low > most:
            raise ArithmeticError("a closed form is outside its bounds")
    integral = curves.integral(ours)
    slope = curves.slope_from_origin(theirs)
    return ContinuousResult(
        f=f_text,
        g=g_text,
        integrals=(exactly(integral), exactly(curves.integral(theirs))),
        score=between(low, high),
        formula=None if form is None else str(form),
        latex=None if form is None else sympy.latex(form),
        # Against slope * x, a card's chance of scoring is at most its value over the slope.
        ceiling=exactly(min(integral / slope, Fraction(1))) if slope else None,
    )
