"""Solving x = Qx + b exactly, by sparse Gaussian elimination.

Eliminating a state puts its equation into those of its sources, the states with an edge to it. That
costs (sources) x (targets) products, so the cheapest state goes first. The states that are left
when none is cheap are the *core*. They form a dense system, which `Dixon` solves.
"""

import heapq
from collections.abc import Callable
from functools import cached_property, reduce
from typing import Any, NamedTuple

from flint import fmpq, fmpz, fmpz_mat

from warchain.markov.dixon import Dixon

Row = dict[int, Any]  # a weight for each state, as an fmpq or a rational function


class _Step(NamedTuple):
    """One eliminated state, whose equation was x[state] = scale * b[state] + row . x.

    `column` has the states that then had an edge to it, and the weights of those edges.
    """

    state: int
    scale: Any
    row: Row
    column: Row


class Elimination:
    def __init__(self, rows: list[Row], on_step: Callable[[Row, Row], None] | None = None) -> None:
        """Eliminate states of Q, which is given by its rows.

        `on_step` is called with each step's row and column. If it is given, every state is
        eliminated. No core is then left for `Dixon`, so the weights need not be fractions.
        """
        self._rows = dict(enumerate(map(dict, rows)))
        self._sources: list[set[int]] = [set() for _ in rows]
        for state, row in enumerate(rows):
            for target in row:
                self._sources[target].add(state)
        self._steps: list[_Step] = []

        queue = sorted((self._cost(state), state) for state in self._rows)
        while queue:
            cost, state = heapq.heappop(queue)
            if state not in self._rows or cost != self._cost(state):
                continue
            if cost > len(self._rows) and not on_step:  # what is left is dense: the core
                break
            step = self._eliminate(state)
            self._steps.append(step)
            if on_step:
                on_step(step.row, step.column)
            for neighbour in step.row.keys() | step.column.keys():
                heapq.heappush(queue, (self._cost(neighbour), neighbour))
        self._scales = [_common_denominator(row.values()) for row in self._rows.values()]

    @property
    def work(self) -> int:
        """An estimate of the cost of `solve`: a solution's bits, times the operations on each."""
        bits = sum(int(scale.bit_length()) for scale in self._scales)
        return bits * (len(self._rows) ** 2 + len(self._sources))

    def _cost(self, state: int) -> int:
        return len(self._sources[state]) * len(self._rows[state])

    def _eliminate(self, state: int) -> _Step:
        row = self._rows.pop(state)
        scale = 1
        if state in row:
            scale = 1 / (1 - row.pop(state))
            row = {target: weight * scale for target, weight in row.items()}
        sources = self._sources[state] - {state}
        for target in row:
            self._sources[target].discard(state)
            self._sources[target] |= sources
        column = {source: self._rows[source].pop(state) for source in sources}
        for source, factor in column.items():
            into = self._rows[source]
            for target, weight in row.items():
                into[target] = into[target] + factor * weight if target in into else factor * weight
        return _Step(state, scale, row, column)

    @cached_property
    def _core(self) -> Dixon:
        """I - Q on the core, with each row multiplied up to whole numbers."""
        place = {state: number for number, state in enumerate(self._rows)}
        matrix = fmpz_mat(len(place), len(place))
        for i, (row, scale) in enumerate(zip(self._rows.values(), self._scales, strict=True)):
            matrix[i, i] = scale
            for target, weight in row.items():
                matrix[i, place[target]] -= (weight * scale).numerator
        return Dixon(matrix)

    def solve(self, b: list[Any]) -> tuple[list[Any], Any]:
        """Fractions y and an integer d with x = y / d.

        The solution's huge denominator stays in d, since adding fractions over it is slow.
        """
        y = list(b)
        for state, scale, _, column in self._steps:
            if y[state] != 0:
                y[state] *= scale
                for source, factor in column.items():
                    y[source] += factor * y[state]
        denominator = fmpz(1)
        if self._rows:
            right = [
                y[state] * scale for state, scale in zip(self._rows, self._scales, strict=True)
            ]
            common = _common_denominator(right)
            core, denominator = self._core.solve([(value * common).numerator for value in right])
            denominator *= common
            for state, value in zip(self._rows, core, strict=True):
                y[state] = fmpq(value)
        for state, _, row, _ in reversed(self._steps):
            y[state] = sum((w * y[target] for target, w in row.items()), y[state] * denominator)
        return y, denominator


def _common_denominator(fractions: Any) -> Any:
    return reduce(fmpz.lcm, (fraction.denominator for fraction in fractions), fmpz(1))
