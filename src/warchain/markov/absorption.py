"""Where a chain ends and how long it takes, by any solver.

Every question is a linear system x = Qx + b, where Q holds the chances of one step. Exits have no
edges, so there x is just b. With b = 1 at one exit and 0 elsewhere, x is the chance of reaching
that exit. With b = 0 at the exits and 1 elsewhere, x is the expected number of steps.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple, Protocol, TypeVar

from warchain.jobs.arrays import Array
from warchain.jobs.progress import Advance, progress
from warchain.jobs.waiting import in_background
from warchain.markov.chain import Chain

Vector = TypeVar("Vector")
Number = Any  # `Bounds`, or a `RationalFunction`


class BudgetExceeded(Exception):
    """A solver cannot give this chain's answer within its budget. The message says why."""


class Solver(Protocol[Vector]):
    """Solves x = Qx + b in its own kind of number. A `Vector` has a value for each state.

    Its chain has no edges into trapped states, so each system has exactly one solution.
    """

    def constant(self, value: Fraction, /) -> Number: ...

    def ones(self) -> Vector: ...

    def at_exit(self, values: Sequence[int], odd: bool) -> Vector:
        """From each state, the expected value of the exit reached, given a value for each exit.

        `odd` says that a state's mirror image has the opposite value, and not the same.
        """

    def summed(self, vector: Vector) -> Vector:
        """From each state, the expected sum of the vector over the states visited, exits aside."""

    def stepped(self, vector: Vector, label: int) -> Vector:
        """From each state, the expected next value, counted as 0 unless the edge has this label."""

    def mean(self, vector: Vector, terms: Sequence[tuple[int, int]]) -> Number:
        """The sum of weight * vector[state] over the terms, divided by that of |weight|."""


class Start(NamedTuple):
    """A state to start from. Its chance is its weight over the sum of all the starts' weights."""

    state: int
    swapped: bool  # in a folded chain: the start is really this state's mirror image
    weight: int


class Odds(NamedTuple):
    """The chance of reaching each exit, and of reaching none."""

    exits: tuple[Number, ...]
    never: Number


@dataclass(frozen=True)
class Absorption:
    """What `absorb` finds. `groups` has the odds from each group, or None for an empty one."""

    traps: bool  # whether some state can reach no exit
    overall: Odds
    groups: list[Odds | None]
    mean: Number | None  # of the steps taken, given that an exit is reached
    variance: Number | None
    labelled: dict[int, Number]  # the mean number of steps with each label, given the same
    any_label: Number  # their sum


def absorb(
    chain: Chain,
    groups: Sequence[Sequence[Start]],
    make_solver: Callable[[Chain], Solver[Vector]],
    two_threads: bool = False,
) -> Absorption:
    """The odds from each group of weighted starts and from all together, and the time taken."""
    trapped = chain.trapped()
    traps = bool(trapped.any())
    live = chain.without(trapped) if traps else chain
    labels = live.labels_used()
    # There is a system for all exits but one, two moments, the chance of ending, and each label.
    with progress("systems of equations", chain.exits + 1 + traps + len(labels)) as advance:
        return _absorb(chain, groups, make_solver(live), trapped, labels, two_threads, advance)


def _absorb(
    chain: Chain,
    groups: Sequence[Sequence[Start]],
    solver: Solver[Vector],
    trapped: Array,
    labels: Sequence[int],
    two_threads: bool,
    advance: Advance,
) -> Absorption:
    def counted(vector: Vector) -> Vector:
        advance(1)
        return vector

    traps = bool(trapped.any())
    zero, one, two = (solver.constant(Fraction(number)) for number in (0, 1, 2))
    half = solver.constant(Fraction(1, 2))

    def mean(vector: Vector, starts: Sequence[Start], odd: bool = False) -> Number:
        terms = [(at, -weight if odd and swapped else weight) for at, swapped, weight in starts]
        return solver.mean(vector, terms)

    all_starts = [start for group in groups for start in group]
    start_sets = [*groups, all_starts]

    def from_each_group(values: list[int], odd: bool = False) -> list[Number]:
        """The expected value of the exit reached. No vector is kept, as exits may be many."""
        if not any((chain.targets == at).any() for at, value in enumerate(values) if value):
            advance(1)
            return [zero] * len(start_sets)
        vector = counted(solver.at_exit(values, odd=odd and chain.folded))
        return [mean(vector, starts, odd) if starts else zero for starts in start_sets]

    def outcomes() -> list[list[Number]]:
        # Exits 0 and 1 are found from their sum and difference. A folded chain has no equation
        # for either alone, since its symmetry turns one into the other.
        exits = range(chain.exits)
        others = [from_each_group([int(at == each) for at in exits]) for each in exits[2:]]
        return [from_each_group([1, -1] + [0] * len(others), odd=True), *others]

    pending = in_background(outcomes) if two_threads else outcomes
    # Let T be the steps taken, counted as 0 if no exit is reached. Summing the chance of ending
    # over the states visited gives E[T], and summing E[T] in turn gives E[T(T + 1) / 2].
    ends = counted(solver.at_exit([1] * chain.exits, odd=False)) if traps else solver.ones()
    steps = counted(solver.summed(ends))
    second_moment_terms = counted(solver.summed(steps))

    def odds(starts: Sequence[Start], difference: Number, *others: Number) -> Odds:
        if all(trapped[start.state] for start in starts):
            return Odds(exits=(zero,) * chain.exits, never=one)
        ended = mean(ends, starts)
        both = ended - sum(others, zero)
        exits = (both + difference) * half, (both - difference) * half, *others
        return Odds(tuple(chance.clipped(0, 1) for chance in exits), (one - ended).clipped(0, 1))

    *of_groups, of_all = zip(start_sets, *pending(), strict=True)
    overall = odds(*of_all)
    by_group = [odds(starts, *means) if starts else None for starts, *means in of_groups]
    if overall.never == one:
        return Absorption(
            traps, overall, by_group, mean=None, variance=None, labelled={}, any_label=zero
        )

    ended = mean(ends, all_starts)
    if ended.may_be_zero:
        raise BudgetExceeded("the chance of ending is too small to bound")
    average = mean(steps, all_starts) / ended
    second_moment = two * mean(second_moment_terms, all_starts) / ended - average
    variance = (second_moment - average * average).clipped(0)
    labelled = {
        label: mean(counted(solver.summed(solver.stepped(ends, label))), all_starts) / ended
        for label in labels
    }
    labelled = {label: count.clipped(0) for label, count in labelled.items()}
    return Absorption(
        traps, overall, by_group, average, variance, labelled, sum(labelled.values(), zero)
    )
