"""Where a chain ends and how long it takes, by any solver.

Every question is x = Qx + b. Exits are states without edges, so there x is just b.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple, Protocol, TypeVar

from warchain.markov.chain import Chain
from warchain.support.waiting import in_background

Vector = TypeVar("Vector")
Number = Any  # `Bounds`, or a `RationalFunction`


class BudgetExceeded(Exception):
    """A solver cannot give this chain's answer within its budget. The message says why."""


class Solver(Protocol[Vector]):
    """Solves a chain from which the trapped states are cut off."""

    def constant(self, value: Fraction, /) -> Number: ...

    def ones(self) -> Vector: ...

    def at_exit(self, values: Sequence[int], odd: bool) -> Vector:
        """From each state, the expected value of the exit reached. `odd` as in `Chain`."""

    def summed(self, vector: Vector) -> Vector:
        """From each state, the expected sum of the vector over the states visited, exits aside."""

    def mean(self, vector: Vector, terms: Sequence[tuple[int, int]]) -> Number:
        """The sum of weight * vector[state] over the terms, divided by that of |weight|."""


class Start(NamedTuple):
    state: int
    swapped: bool  # it is the state's image that the chain starts from
    weight: int


@dataclass(frozen=True)
class Odds:
    exits: tuple[Number, Number, Number]
    never: Number


@dataclass(frozen=True)
class Absorption:
    traps: bool  # whether some state can reach no exit
    overall: Odds
    groups: list[Odds | None]
    mean: Number | None  # of the steps taken, given that an exit is reached
    variance: Number | None


def absorb(
    chain: Chain,
    groups: Sequence[Sequence[Start]],
    make_solver: Callable[[Chain], Solver[Vector]],
    two_threads: bool = False,
) -> Absorption:
    """The odds from each group of weighted starts and from all together, and the time taken."""
    trapped = chain.trapped()
    traps = bool(trapped.any())
    solver = make_solver(chain.without(trapped) if traps else chain)
    zero, half, one, two = (solver.constant(Fraction(halves, 2)) for halves in (0, 1, 2, 4))

    def exits() -> tuple[Vector | None, Vector]:
        thirds = solver.at_exit((0, 0, 1), odd=False) if (chain.targets == 2).any() else None
        return thirds, solver.at_exit((1, -1, 0), odd=chain.folded)

    def times() -> tuple[Vector, Vector, Vector]:
        # With T the steps taken, counted as 0 if no exit is reached: E[T] is the sum of `ends`
        # along the way, and E[T(T + 1) / 2] is the sum of E[T].
        ends = solver.at_exit((1, 1, 1), odd=False) if traps else solver.ones()
        steps = solver.summed(ends)
        return ends, steps, solver.summed(steps)

    pending = in_background(exits) if two_threads else exits
    ends, steps, triangles = times()
    thirds, leads = pending()

    def mean(vector: Vector, starts: Sequence[Start], odd: bool = False) -> Number:
        terms = [(at, -weight if odd and swapped else weight) for at, swapped, weight in starts]
        return solver.mean(vector, terms)

    def odds(starts: Sequence[Start]) -> Odds:
        if all(trapped[start.state] for start in starts):
            return Odds((zero, zero, zero), one)
        ended, lead = mean(ends, starts), mean(leads, starts, odd=True)
        third = zero if thirds is None else mean(thirds, starts)
        first, second = (ended - third + lead) * half, (ended - third - lead) * half
        exits = first.clipped(0, 1), second.clipped(0, 1), third.clipped(0, 1)
        return Odds(exits, (one - ended).clipped(0, 1))

    everyone = [start for group in groups for start in group]
    overall, by_group = odds(everyone), [odds(group) if group else None for group in groups]
    if overall.never == one:
        return Absorption(traps, overall, by_group, None, None)

    ended = mean(ends, everyone)
    if ended.may_be_zero:
        raise BudgetExceeded("the chance of ending is too small to bound")
    average = mean(steps, everyone) / ended
    square = two * mean(triangles, everyone) / ended - average
    return Absorption(traps, overall, by_group, average, (square - average * average).clipped(0))
