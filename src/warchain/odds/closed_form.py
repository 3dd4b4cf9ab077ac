"""A quantity that is a rational function of the shuffle chance."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from warchain.errors import InputError
from warchain.game.options import SYMBOL
from warchain.parsing import read_chance
from warchain.reports.quantity import Quantity, fraction_text


@dataclass(frozen=True, kw_only=True, repr=False)
class ClosedForm(Quantity):
    """A `Quantity` that is a quotient of two polynomials in the shuffle chance p, for 0 < p < 1.

    Attributes
    ----------
    numerator, denominator : tuple of int
        The coefficients of each polynomial, starting with the constant.
    value, low, high, exact : None
        A formula has no one value. Use `at`.
    expression : sympy.Expr
        The quotient, factored.
    formula, latex : str
        The same as plain text, and as LaTeX.
    leading_term : (Fraction, int)
        The c and k for which it behaves like c * p**k as p goes to 0.
    limit : Fraction or None
        Its limit as p goes to 0, or None if it grows without bound.

    Examples
    --------
    >>> form = ClosedForm(numerator=(1, 1), denominator=(0, 2))
    >>> form.formula, form.at("1%"), form.leading_term
    ('(p + 1)/(2*p)', Fraction(101, 2), (Fraction(1, 2), -1))
    """

    value: None = None  # type: ignore[assignment]
    low: None = None
    high: None = None
    numerator: tuple[int, ...]
    denominator: tuple[int, ...]

    @cached_property
    def expression(self) -> Any:
        """The sympy expression, factored."""
        import sympy

        p = sympy.Symbol(SYMBOL)
        top, bottom = (sympy.Poly(part[::-1], p) for part in (self.numerator, self.denominator))
        return sympy.factor(top.as_expr() / bottom.as_expr())

    @property
    def formula(self) -> str:
        """The expression as plain text."""
        return str(self.expression)

    @property
    def latex(self) -> str:
        """The expression as LaTeX."""
        import sympy

        return str(sympy.latex(self.expression))

    @property
    def leading_term(self) -> tuple[Fraction, int]:
        """The c and k for which it behaves like c * p**k as p goes to 0."""
        if not self.numerator:
            return Fraction(0), 0
        (up, top), (down, bottom) = (
            next((power, factor) for power, factor in enumerate(part) if factor)
            for part in (self.numerator, self.denominator)
        )
        return Fraction(top, bottom), up - down

    @property
    def limit(self) -> Fraction | None:
        """As p goes to 0; None if it grows without bound."""
        factor, power = self.leading_term
        return None if power < 0 else Fraction(0) if power else factor

    def at(self, p: Fraction | float | str) -> Fraction:
        """The exact value at one shuffle chance.

        Parameters
        ----------
        p : Fraction, float or str
            A chance strictly between 0 and 1, such as 0.01, "1/100" or "1%".

        Returns
        -------
        Fraction
        """
        chance = read_chance(p, "p")
        if chance in (0, 1):
            raise InputError(f"a closed form holds for 0 < p < 1; solve --shuffle-chance {chance}")
        top, bottom = (
            sum((factor * chance**power for power, factor in enumerate(part)), Fraction(0))
            for part in (self.numerator, self.denominator)
        )
        return top / bottom

    def to_dict(self) -> dict[str, Any]:
        """The JSON of a `Quantity`, with the formula, its LaTeX, limit and leading term."""
        factor, power = self.leading_term
        return super().to_dict() | {
            "formula": self.formula,
            "latex": self.latex,
            "limit": None if self.limit is None else fraction_text(self.limit),
            "leading_term": {"factor": fraction_text(factor), "power": power},
        }

    def __float__(self) -> float:
        raise TypeError("a closed form has no one value; use at(p)")

    def __repr__(self) -> str:
        formula = self.formula
        return f"ClosedForm({formula if len(formula) < 70 else formula[:65] + '...'})"

    def _repr_latex_(self) -> str:
        return f"${self.latex}$"
