"""The continuous game: a deck is a non-decreasing function on [0, 1], and its total an integral."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from warchain.jobs.notices import reported
from warchain.points.result import PointsResult
from warchain.reports.digits import cells, known_text
from warchain.reports.quantity import Quantity, between, exactly
from warchain.reports.report import Prose, Report, Table

_GAME = Prose(
    "Each function is an endless deck: its card is its value at a random x from 0 to 1, and its "
    "integral is its mean card. The higher card scores a point."
)
_STEPS, _CHECKING_STEPS = 2**17, 2**10


@dataclass(frozen=True, kw_only=True, repr=False)
class ContinuousResult(PointsResult):
    """The score of one function against another, as `continuous` returns it.

    The fields that all results share are listed under `Result`. Here `rules` is None, and so is
    `deck`.

    Attributes
    ----------
    f, g : str
        The two functions, as text that `continuous` reads.
    integrals : tuple of two Quantity
        Their exact integrals over [0, 1].
    score : Quantity
        The share of the points that f takes from g, with ties halved. It is exact or within proved
        bounds.
    formula, latex : str or None
        The score in closed form, if one is known: as text that sympy reads, and as LaTeX.
    ceiling : Quantity or None
        If g is a multiple of x, a proved upper bound on the score of any function with f's
        integral.
    """

    f: str
    g: str
    integrals: tuple[Quantity, Quantity]
    score: Quantity
    formula: str | None
    latex: str | None
    ceiling: Quantity | None

    _IN_REPR = ("score", "ceiling")

    def _report(self) -> Report:
        areas = [known_text(integral, percent=False) for integral in self.integrals]
        lines = [f"f: {self.f} (integral {areas[0]})", f"g: {self.g} (integral {areas[1]})"]
        if self.integrals[0] != self.integrals[1]:
            lines.append("The integrals are unequal")
        known = "proved bounds" if self.score.exact is None else "exactly"
        table = Table(["", "value", known], [["f's share of points", *cells(self.score)]], "<><")
        report: Report = ["\n".join(lines), table]
        if self.score.exact is None:
            report.append(
                f"Exactly: {self.formula}" if self.formula else "No formula for it was found."
            )
        report.append(_GAME)
        if self.ceiling:
            report.append(
                Prose(
                    "Proved: against g, a card's chance of scoring is at most its value divided by "
                    f"g(1). So nothing with integral {areas[0]} scores over "
                    f"{known_text(self.ceiling, percent=False)}."
                )
            )
        return report


@reported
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

    ours, f_text = curves.read_curve(f)
    theirs, g_text = curves.read_curve(g)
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
