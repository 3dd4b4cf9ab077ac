"""Decision processes that have nothing to do with cards, against trying every policy."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from flint import fmpq, fmpq_mat
from hypothesis import given
from hypothesis import strategies as st

from warchain import limits
from warchain.jobs.compiling.modes import COMPILED
from warchain.markov.absorption import BudgetExceeded
from warchain.markov.decisions import Process, best_values

PAYOFFS = Fraction(1), Fraction(0), Fraction(1, 3)
WIN, LOSS, ENDLESS = range(3)
EXITS = len(PAYOFFS)


def process_of(states):
    """From a list of actions for each state after the exits. An action is {target: weight}."""
    actions = [(EXITS + at, action) for at, state in enumerate(states) for action in state]
    edges = [
        (number, target, Fraction(weight, sum(action.values())))
        for number, (_, action) in enumerate(actions)
        for target, weight in action.items()
    ]
    numbers, targets, weights = zip(*edges, strict=True)
    columns = [owner for owner, _ in actions], numbers, targets, range(len(edges))
    return Process(*(np.array(each, np.int32) for each in columns), weights, PAYOFFS, ENDLESS)


@st.composite
def processes(draw):
    size = draw(st.integers(1, 5))
    targets = st.integers(EXITS, EXITS + size - 1) | st.integers(0, EXITS + size - 1)
    action = st.dictionaries(targets, st.integers(1, 3), min_size=1, max_size=3)
    return [draw(st.lists(action, min_size=1, max_size=2)) for _ in range(size)]


def payoffs_of(policy):
    """By a dense solve, in which a state that reaches no exit pays as endless play does."""
    rows = [{}] * EXITS + list(policy)
    ending = set(range(EXITS))
    for _ in rows:
        ending |= {state for state, row in enumerate(rows) if ending & row.keys()}
    matrix, right = fmpq_mat(len(rows), len(rows)), fmpq_mat(len(rows), 1)
    for state, row in enumerate(rows):
        matrix[state, state] = 1
        if state < EXITS or state not in ending:
            right[state, 0] = fmpq(*PAYOFFS[min(state, ENDLESS)].as_integer_ratio())
            continue
        for target, weight in row.items():
            matrix[state, target] -= fmpq(weight, sum(row.values()))
    return [Fraction(str(value)) for value in matrix.solve(right).entries()]


@given(processes())
def test_values_are_those_of_the_best_policy(states):
    values = best_values(process_of(states), COMPILED)
    by_state = zip(*map(payoffs_of, product(*states)), strict=True)
    for state, payoffs in enumerate(by_state):
        assert values.mean({state: 2}).low == values.mean({state: 2}).high == max(payoffs)
        low, high = values.bounds[state]
        assert low <= max(payoffs) <= high < low + 1e-9


def test_a_way_out_of_an_end_component_serves_all_of_it():
    ring = [[{4: 1}, {LOSS: 1}], [{5: 1}], [{3: 1}, {WIN: 3, LOSS: 1}]]
    assert best_values(process_of(ring), COMPILED).mean({3: 1}).low == Fraction(3, 4)
    ring[2][1] = {WIN: 1, LOSS: 3}
    assert best_values(process_of(ring), COMPILED).mean({3: 1}).low == PAYOFFS[ENDLESS]


def test_fractions_settle_a_choice_that_floats_cannot():
    huge = 10**30
    close = [[{WIN: huge, LOSS: huge}, {WIN: huge + 1, LOSS: huge}]]
    best = best_values(process_of(close), COMPILED).mean({3: 1})
    assert best.low == best.high == Fraction(huge + 1, 2 * huge + 1)


def test_values_that_do_not_settle_are_not_believed(monkeypatch):
    monkeypatch.setattr(limits, "DECISION_SWEEPS", 100)
    with pytest.raises(BudgetExceeded):
        best_values(process_of([[{3: 1000, WIN: 1}]]), COMPILED)
