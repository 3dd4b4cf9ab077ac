"""The solver for weights that are polynomials in an unknown chance."""

from collections.abc import Sequence

from warchain.markov.absorption import BudgetExceeded
from warchain.markov.chain import EXITS, Chain
from warchain.markov.elimination import Elimination, Row
from warchain.markov.rational_function import RationalFunction

Vector = list[RationalFunction]

_ZERO, _ONE = RationalFunction(0), RationalFunction(1)


class SymbolicSolver:
    constant = staticmethod(RationalFunction.of)

    def __init__(self, chain: Chain, most_work: int) -> None:
        self._chain, self._work_left = chain, most_work
        self._systems: dict[bool, tuple[list[Row], Elimination]] = {}

    def ones(self) -> Vector:
        return [_ONE] * self._chain.size

    def at_exit(self, values: Sequence[int], odd: bool) -> Vector:
        b = [*map(RationalFunction, values), *[_ZERO] * (self._chain.size - EXITS)]
        return self._solve(b, odd)

    def summed(self, vector: Vector) -> Vector:
        return self._solve([_ZERO] * EXITS + vector[EXITS:], odd=False)

    def mean(self, vector: Vector, terms: Sequence[tuple[int, int]]) -> RationalFunction:
        total = sum((vector[state] * weight for state, weight in terms), _ZERO)
        return total / sum(abs(weight) for _, weight in terms)

    def _solve(self, b: Vector, odd: bool) -> Vector:
        if odd not in self._systems:
            rows = self._chain.table(self._chain.signed_weights(odd))
            self._systems[odd] = rows, Elimination(rows, watch=self._charge)
        rows, elimination = self._systems[odd]
        x, _ = elimination.solve(b)
        for state, row in enumerate(rows):
            if x[state] != sum((weight * x[target] for target, weight in row.items()), b[state]):
                raise ArithmeticError(f"the closed form fails its check at state {state}")
        return x

    def _charge(self, row: Row, column: Row) -> None:
        sizes = [sum(weight.bits for weight in line.values()) for line in (row, column)]
        self._work_left -= sizes[0] * len(column) + sizes[1] * len(row)
        if self._work_left < 0:
            raise BudgetExceeded("its formulas would run to too many terms")
