"""The exact solver. Each solution is checked by putting it back into its equations."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from flint import fmpq, fmpz

from warchain.markov.absorption import BudgetExceeded, Number
from warchain.markov.bounds import Bounds
from warchain.markov.chain import Chain
from warchain.markov.elimination import Elimination, Row


class Scaled(NamedTuple):
    """The vector `values / denominator`. Keeping a huge denominator apart makes sums quick."""

    values: list[Any]
    denominator: Any


class RationalSolver:
    """A `Solver` in flint's fractions, whose answers are `Bounds` of no width."""

    def __init__(self, chain: Chain, most_work: int) -> None:
        self._chain, self._work_allowed = chain, most_work
        self._systems: dict[bool, tuple[list[Row], Elimination]] = {}  # by `odd`

    def constant(self, value: Any) -> Number:
        return Bounds.around(Fraction(int(value.numerator), int(value.denominator)))

    def ones(self) -> Scaled:
        return Scaled([self._number(1)] * self._chain.size, fmpz(1))

    def at_exit(self, values: Sequence[int | Fraction], odd: bool) -> Scaled:
        b = [
            *map(self._number, values),
            *[self._number(0)] * (self._chain.size - self._chain.exits),
        ]
        return self._solve(Scaled(b, fmpz(1)), odd)

    def summed(self, vector: Scaled) -> Scaled:
        b = [self._number(0)] * self._chain.exits + vector.values[self._chain.exits :]
        return self._solve(Scaled(b, vector.denominator), odd=False)

    def stepped(self, vector: Scaled, label: int) -> Scaled:
        weights = list(map(self._number, self._chain.signed_weights(odd=False)))
        values = [
            sum((weight * vector.values[at] for at, weight in row.items()), self._number(0))
            for row in self._chain.only(label).table(weights)
        ]
        return Scaled(values, vector.denominator)

    def mean(self, vector: Scaled, terms: Sequence[tuple[int, int]]) -> Number:
        total = sum((vector.values[state] * weight for state, weight in terms), self._number(0))
        return self.constant(total / (vector.denominator * sum(abs(weight) for _, weight in terms)))

    def _solve(self, b: Scaled, odd: bool) -> Scaled:
        if odd not in self._systems:
            rows = self._chain.table(list(map(self._number, self._chain.signed_weights(odd))))
            self._systems[odd] = rows, self._eliminate(rows)
        rows, elimination = self._systems[odd]
        y, denominator = elimination.solve(b.values)
        for state, row in enumerate(rows):
            terms = (weight * y[target] for target, weight in row.items())
            if y[state] != sum(terms, b.values[state] * denominator):
                raise ArithmeticError(f"the exact solution fails its check at state {state}")
        return Scaled(y, denominator * b.denominator)

    def _number(self, value: Any) -> Any:
        """A whole number or a weight of the chain, in the type that this solver computes with."""
        return fmpq(value.numerator, value.denominator)

    def _eliminate(self, rows: list[Row]) -> Elimination:
        elimination = Elimination(rows)
        if elimination.work > self._work_allowed:
            raise BudgetExceeded("its fractions would run to too many digits")
        return elimination
