"""A score in the continuous build-your-own-deck game."""

from dataclasses import dataclass
from fractions import Fraction

from warchain.points.result import PointsResult
from warchain.support.digits import cells
from warchain.support.quantity import Quantity, short_fraction
from warchain.support.report import Prose, Report, Table


@dataclass(frozen=True, kw_only=True, repr=False)
class ContinuousResult(PointsResult):
    """`score` is the share of the points that f takes from g, with ties halved.

    It is exact or within proved bounds. `formula` is text that sympy reads, if one is known. When
    g is a multiple of x, `ceiling` is a proved bound on the score of anything with f's integral.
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
        areas = [_fraction(integral) for integral in self.integrals]
        lines = [f"f: {self.f} (integral {areas[0]})", f"g: {self.g} (integral {areas[1]})"]
        if self.integrals[0] != self.integrals[1]:
            lines.append("The integrals are unequal")
        known = "proved bounds" if self.score.exact is None else "exactly"
        table = Table(["", "value", known], [["f's share of points", *cells(self.score)]], "<><")
        report: Report = ["\n".join(lines), table]
        if self.score.exact is None:
            report.append(f"Exactly: {self.formula}" if self.formula else "No closed form found.")
        if self.ceiling:
            report.append(
                Prose(
                    "Proved: against g, a card's chance of scoring is at most its value divided by "
                    f"g(1). So nothing with integral {areas[0]} scores over "
                    f"{_fraction(self.ceiling)}."
                )
            )
        return report


def _fraction(quantity: Quantity) -> str:
    return short_fraction(quantity.exact or Fraction(0))
