"""The exact solver. Fractions cross between Python's type and flint's only here."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from flint import fmpq, fmpz

from warchain.markov.absorption import BudgetExceeded
from warchain.markov.bounds import Bounds
from warchain.markov.chain import EXITS, Chain
from warchain.markov.elimination import Elimination, Row


class Scaled(NamedTuple):
    """The vector values / denominator."""

    values: list[Any]
    denominator: Any


class RationalSolver:
    constant = staticmethod(Bounds.around)

    def __init__(self, chain: Chain, most_work: int) -> None:
        self._chain = chain
        self._most_work = most_work
        self._systems: dict[bool, tuple[list[Row], Elimination]] = {}

    def ones(self) -> Scaled:
        return Scaled([fmpq(1)] * self._chain.size, fmpz(1))

    def at_exit(self, values: Sequence[int], odd: bool) -> Scaled:
        b = [*map(fmpq, values), *[fmpq(0)] * (self._chain.size - EXITS)]
        return self._solve(Scaled(b, fmpz(1)), odd)

    def summed(self, vector: Scaled) -> Scaled:
        return self._solve(Scaled([fmpq(0)] * EXITS + vector.values[EXITS:], vector[1]), odd=False)

    def mean(self, vector: Scaled, terms: Sequence[tuple[int, int]]) -> Bounds:
        total = sum((vector.values[state] * weight for state, weight in terms), fmpq(0))
        total /= vector.denominator * sum(abs(weight) for _, weight in terms)
        return Bounds.around(Fraction(int(total.numerator), int(total.denominator)))

    def _solve(self, b: Scaled, odd: bool) -> Scaled:
        rows, elimination = self._system(odd)
        y, denominator = elimination.solve(b.values)
        for state, row in enumerate(rows):
            terms = (weight * y[target] for target, weight in row.items())
            if y[state] != sum(terms, b.values[state] * denominator):
                raise ArithmeticError(f"the exact solution fails its check at state {state}")
        return Scaled(y, denominator * b.denominator)

    def _system(self, odd: bool) -> tuple[list[Row], Elimination]:
        if odd not in self._systems:
            weights = self._chain.signed_weights(odd)
            rows = self._chain.table([fmpq(*weight.as_integer_ratio()) for weight in weights])
            elimination = Elimination(rows)
            if elimination.work > self._most_work:
                raise BudgetExceeded("its fractions would run to too many digits")
            self._systems[odd] = rows, elimination
        return self._systems[odd]
