"""Odds and lengths as functions of the shuffle chance."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from warchain.errors import InputError
from warchain.odds.closed_form import ClosedForm
from warchain.odds.result import ExactResult
from warchain.reports.digits import value_text
from warchain.reports.quantity import Quantity, exactly, short_fraction
from warchain.reports.report import WIDTH, Details, Prose, Report, Table
from warchain.result import DECIDED, OUTCOME_LABELS, counted

_CHANCES = (Fraction(1, 1000), Fraction(1, 100), Fraction(1, 10), Fraction(1, 2))
_LONGEST_PRINTED = 700  # characters of a formula
_LABELS = {name: OUTCOME_LABELS[name] for name in DECIDED}
_LABELS |= {"mean_rounds": "mean rounds", "mean_wars": "mean wars"}


@dataclass(frozen=True, kw_only=True, repr=False)
class SymbolicResult(ExactResult):
    """The odds and mean length as formulas in the shuffle chance p, for 0 < p < 1.

    It has the fields of `ExactResult` and `Result`. Each chance of an outcome, each mean and the
    variance is a `ClosedForm`.

    Attributes
    ----------
    at_zero : ExactResult
        The result for p = 0. It may differ from the formulas' limit, since a loop that any
        shuffle would break then goes on for ever.
    """

    at_zero: ExactResult

    def latex(self) -> str:
        """The formulas, as an `align*` environment."""
        lines = (rf"\text{{{_LABELS[name]}}} &= {form.latex}" for name, form in forms(self).items())
        return "\\begin{align*}\n" + " \\\\\n".join(lines) + "\n\\end{align*}"

    def at_pace(self, seconds_a_round: float | str | None) -> Self:
        """Formulas have no form in minutes, so any pace is refused."""
        if seconds_a_round is not None:
            raise InputError("minutes need a number for --shuffle-chance, such as 0.01, not p")
        return self

    def _report(self) -> Report:
        how = (
            f"Exact for 0 < p < 1: a Markov chain of {counted(self.states or 0, 'state')}, "
            "solved in formulas and checked"
        )
        rows = [
            [
                _LABELS[name],
                _cell(name, getattr(self.at_zero, name)),
                "unbounded" if form.limit is None else _cell(name, exactly(form.limit)),
                *(_cell(name, exactly(form.at(chance))) for chance in _CHANCES),
            ]
            for name, form in forms(self).items()
        ]
        header = ["", "p = 0", "p -> 0", *(f"p = {chance}" for chance in _CHANCES)]
        formulas = [_formula(_LABELS[name], form) for name, form in forms(self).items()]
        short = [text for text in formulas if len(text) <= WIDTH]
        if left := len(formulas) - len(short):
            short.append(f"--details adds {counted(left, 'formula')} too long for one line.")
        sentences = f"{self._loop_sentences()} {self._length_sentence()}".strip()
        return [
            Details(formulas, instead=["\n".join(short)]),
            Table(header, rows, "<" + ">" * (len(header) - 1)),
            Details([Prose(sentences)], instead=[Prose(self._loop_sentences())]),
            self._heading(how),
            Details(self._closed_classes()),
        ]

    def _loop_sentences(self) -> str:
        before, after = self.at_zero.loop, forms(self)["loop"]
        share = value_text(before, percent=True) if before.value else "none"
        text = f"With no shuffle chance, {share} of the games go on for ever."
        if after.numerator:
            left = value_text(exactly(after.limit or Fraction(0)), percent=True)
            return f"{text} Some do with any p, and as p goes to 0 their share tends to {left}."
        if before.value:
            text += " With any p above 0 they all end, since shuffles can lead out of each loop."
        return text

    def _length_sentence(self) -> str:
        if (mean := forms(self).get("mean_rounds")) is None:
            return ""
        factor, power = mean.leading_term
        if power >= 0:
            return f"As p goes to 0 the mean number of rounds tends to {short_fraction(factor)}."
        divisor = "p" if power == -1 else f"p**{-power}"
        return (
            "The cost is the wait for those shuffles: as p goes to 0 the mean length grows like "
            f"({short_fraction(factor)}) / {divisor}."
        )


def forms(result: SymbolicResult) -> dict[str, ClosedForm]:
    """The main quantities, by name."""
    return {name: form for name in _LABELS if (form := getattr(result, name)) is not None}


def _cell(name: str, quantity: Quantity | None) -> str:
    return "" if quantity is None else value_text(quantity, percent=name in DECIDED)


def _formula(label: str, form: ClosedForm) -> str:
    degrees = len(form.numerator) - 1, len(form.denominator) - 1
    # Test the degrees first, since factoring a long formula is slow.
    if sum(degrees) < _LONGEST_PRINTED / 10 and len(form.formula) <= _LONGEST_PRINTED:
        return Prose(f"{label} = {form.formula}")
    return (
        f"{label} = a polynomial of degree {degrees[0]} over one of degree {degrees[1]}; "
        "--json and --latex give it whole"
    )
