"""The solver for weights that are polynomials in an unknown chance."""

from warchain.markov.absorption import BudgetExceeded
from warchain.markov.elimination import Elimination, Row
from warchain.markov.rational import RationalSolver
from warchain.markov.rational_function import RationalFunction


class SymbolicSolver(RationalSolver):
    """The exact solver, with rational functions in place of fractions."""

    constant = _number = staticmethod(RationalFunction.of)

    def _eliminate(self, rows: list[Row]) -> Elimination:
        return Elimination(rows, on_step=self._count_work)

    def _count_work(self, row: Row, column: Row) -> None:
        """A step multiplies each weight of its row by each of its column. Count their bits."""
        sizes = [sum(weight.bits for weight in line.values()) for line in (row, column)]
        self._work_allowed -= sizes[0] * len(column) + sizes[1] * len(row)
        if self._work_allowed < 0:
            raise BudgetExceeded("its formulas would run to too many terms")
