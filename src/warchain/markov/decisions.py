"""Markov decision processes: the most that can be won by choosing well.

In each state the chooser takes one of its *actions*, and chance then picks one of that action's
edges. Each exit pays a fixed amount. A *policy* is an action for each state, and a state's *value*
is the greatest mean payoff that any policy gets from it.

An *end component* is a set of states in which the chooser can stay for ever. Each is collapsed into
one state, which has all the ways out and one more action that settles for endless play. Every
policy then ends, so the values are the only solution of x = Tx, where T gives each state the mean
of x over its best action. It follows that any x <= Tx is a lower bound, and any x >= Tx an upper.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq
from scipy import sparse
from scipy.sparse import csgraph

from warchain import limits
from warchain.jobs.arrays import Array
from warchain.jobs.compiling.modes import Mode
from warchain.jobs.progress import progress
from warchain.markov.absorption import BudgetExceeded
from warchain.markov.bounds import Bounds
from warchain.markov.chain import Chain
from warchain.markov.kernels import sweep_best
from warchain.markov.proof import rounding_error
from warchain.markov.rational import RationalSolver, Scaled

_LEAST_MARGIN = 1e-13


@dataclass(frozen=True)
class Process:
    """The first states are the exits, which have no actions. Every other state has some.

    Action a belongs to state `owners[a]`. Edge e belongs to action `actions[e]`, and goes to state
    `targets[e]` with the chance `weights[entries[e]]`. Neither need come in any order.
    """

    owners: Array
    actions: Array
    targets: Array
    entries: Array
    weights: tuple[Fraction, ...]
    payoffs: tuple[Fraction, ...]  # by exit, each from 0 to 1
    endless: int  # the exit that pays the same as endless play

    @property
    def size(self) -> int:
        return int(self.owners.max()) + 1


@dataclass(frozen=True)
class Values:
    """The value of each state of a process."""

    bounds: Array  # a row for each state: a proved lower bound, and an upper one
    fractions: Scaled | None  # the values themselves, if they were affordable

    def mean(self, weights: Mapping[int, int]) -> Bounds:
        """The mean value of these states, each with its weight."""
        count = sum(weights.values())
        if self.fractions:
            values, denominator = self.fractions
            total = sum(values[state] * weight for state, weight in weights.items())
            return Bounds.around(_fraction(total / denominator) / count)
        low, high = (
            sum(Fraction(column[state]) * weight for state, weight in weights.items())
            for column in self.bounds.T
        )
        return Bounds(Fraction(low, count), Fraction(high, count)).clipped(0, 1)


def best_values(process: Process, mode: Mode) -> Values:
    """Bound the values in floats. If the process is small, go on to find them as fractions.

    The bounds widen with the longest action and the length of play, so the caller judges them.
    """
    collapsed, places = _collapse(process)
    table = _Table(collapsed)
    bounds, policy = table.bound(mode)
    fractions = None
    if len(collapsed.targets) <= limits.DECISION_RATIONAL_EDGES:
        with suppress(BudgetExceeded):  # the bounds will do
            values, denominator = table.improve(policy)
            fractions = Scaled([values[place] for place in places], denominator)
    return Values(bounds[places], fractions)


def _collapse(process: Process) -> tuple[Process, Array]:
    """The process with each end component as one state, and each old state's new number.

    As far as cycles allow, a state is numbered after those that it leads to. That only saves time.
    """
    size, exits = process.size, len(process.payoffs)
    sources = process.owners[process.actions]
    components = _strong_components(size, sources, process.targets)
    inner, homes = _end_components(process, components)

    # The first state of each end component stands for them all.
    members = np.unique(process.owners[inner])
    _, firsts, which = np.unique(homes[members], return_index=True, return_inverse=True)
    heads = members[firsts]
    stands_for = np.arange(size)
    stands_for[members] = heads[which]

    kept = np.flatnonzero(stands_for == np.arange(size))[exits:][::-1]
    kept = kept[np.argsort(components[kept], kind="stable")]
    places = np.arange(size, dtype=np.int32)
    places[kept] = exits + np.arange(len(kept))
    places = places[stands_for]

    leaving = ~inner[process.actions]
    numbers = np.cumsum(~inner, dtype=np.int32) - 1  # of the actions that are left
    settling = np.arange(len(heads), dtype=np.int32) + np.count_nonzero(~inner)
    collapsed = replace(
        process,
        owners=places[np.append(process.owners[~inner], heads)],
        actions=np.append(numbers[process.actions[leaving]], settling),
        targets=np.append(
            places[process.targets[leaving]], np.full_like(settling, process.endless)
        ),
        entries=np.append(process.entries[leaving], np.full_like(settling, len(process.weights))),
        weights=(*process.weights, Fraction(1)),
    )
    return collapsed, places


def _end_components(process: Process, components: Array) -> tuple[Array, Array]:
    """Which actions stay within a largest end component, and a label for each state's own.

    An action that can leave its strongly connected component is dropped. That may split the
    component, so this is repeated until none can.
    """
    inner = np.ones(len(process.owners), bool)
    actions, targets = process.actions, process.targets
    sources = process.owners[actions]
    while (leaving := components[sources] != components[targets]).any():
        inner[actions[leaving]] = False
        kept = inner[actions]
        actions, sources, targets = actions[kept], sources[kept], targets[kept]
        components = _strong_components(len(components), sources, targets)
    return inner, components


def _strong_components(size: int, sources: Array, targets: Array) -> Array:
    graph = sparse.csr_array((np.ones(len(sources)), (sources, targets)), (size, size))
    labels: Array = csgraph.connected_components(graph, connection="strong")[1]
    return labels


class _Table:
    """A process with no end components, in compressed rows: see `sweep_best`."""

    def __init__(self, process: Process) -> None:
        self._process = process
        self._firsts = _run_starts(process.owners)
        numbers = np.empty_like(process.owners)
        numbers[np.argsort(process.owners, kind="stable")] = np.arange(len(numbers))
        actions = numbers[process.actions]
        self._rows = _run_starts(actions)
        order = np.argsort(actions, kind="stable")
        self._targets, self._entries = process.targets[order], process.entries[order]

    def bound(self, mode: Mode) -> tuple[Array, Array]:
        """Proved bounds on the values, and a policy that is best as far as floats can tell.

        This is value iteration, with a small margin taken from every step for the lower bound and
        added for the upper. Once no value moves by half the margin, and rounding is within the
        other half, the two satisfy x <= Tx and x >= Tx.
        """
        process = self._process
        exits, size = len(process.payoffs), process.size
        # Values stay below 2. A term is rounded as a weight, in a product, and in each addition.
        rounding = 2 * rounding_error(int(np.diff(self._rows).max()) + 4)
        margin = max(_LEAST_MARGIN, 3 * float(rounding))
        bounds = np.full((size, 2), float(process.payoffs[process.endless]))
        bounds[:exits] = [[float(pay) - margin, float(pay) + margin] for pay in process.payoffs]
        policy = np.zeros(size, np.int32)
        arrays = self._firsts, self._rows, self._targets, self._entries
        weights = np.array(process.weights, float)
        most = min(limits.DECISION_SWEEPS, limits.DECISION_WORK // len(self._targets))
        with progress("sweeps", None) as task:
            for _ in task.through(range(most)):
                sweep = mode.runner(sweep_best)
                if sweep(*arrays, weights, exits, margin, bounds, policy) <= margin / 2:
                    return bounds, policy
        raise BudgetExceeded(f"its values had not settled after {most:,} passes")

    def improve(self, policy: Array) -> Scaled:
        """Policy iteration in fractions: solve a policy's chain, until no action does better."""
        process = self._process
        owners = np.sort(process.owners).tolist()
        exits = len(process.payoffs)
        # This has a row for each action, where a policy's chain has one for each state.
        every = Chain(self._rows, self._targets, 2 * self._entries, process.weights, exits)
        weights = [fmpq(*weight.as_integer_ratio()) for weight in every.signed_weights(odd=False)]
        rows = every.table(weights)
        degrees = np.diff(self._rows)
        while True:
            chosen = np.zeros(len(owners), bool)
            chosen[policy[exits:]] = True
            edges = chosen.repeat(degrees)
            chain = replace(
                every,
                rows=np.append(np.zeros(exits + 1, int), np.cumsum(degrees[chosen])),
                targets=every.targets[edges],
                entries=every.entries[edges],
            )
            solved = RationalSolver(chain, limits.RATIONAL_WORK).at_exit(process.payoffs, odd=False)
            best = list(solved.values)
            for action, (state, row) in enumerate(zip(owners, rows, strict=True)):
                mean = sum(weight * solved.values[target] for target, weight in row.items())
                if mean > best[state]:
                    best[state], policy[state] = mean, action
            if best == solved.values:
                return solved


def _run_starts(numbers: Array) -> Array:
    """Where each number's run would start if they were sorted, and where the last would end."""
    return np.append(0, np.cumsum(np.bincount(numbers))).astype(np.int32)


def _fraction(number: Any) -> Fraction:
    return Fraction(int(number.numerator), int(number.denominator))
