"""A score in the continuous build-your-own-deck game."""

from dataclasses import dataclass

from warchain.points.result import PointsResult
from warchain.support.digits import cells, known_text
from warchain.support.quantity import Quantity
from warchain.support.report import Prose, Report, Table

_GAME = Prose(
    "Each function is an endless deck: its card is its value at a random x from 0 to 1, and its "
    "integral is its mean card. The higher card scores a point."
)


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
