"""The solvers on chains that have nothing to do with cards."""

from fractions import Fraction
from functools import partial

import networkx as nx
import numpy as np
import pytest
from flint import fmpq, fmpq_mat, fmpz, fmpz_mat
from hypothesis import assume, given
from hypothesis import strategies as st

from warchain.markov import certified, dixon, elimination
from warchain.markov.absorption import BudgetExceeded, Start, absorb
from warchain.markov.bounds import Bounds
from warchain.markov.chain import EXITS, Chain
from warchain.markov.kernels import residual
from warchain.markov.rational import RationalSolver

RATIONAL = partial(RationalSolver, most_work=10**12)
CERTIFIED = partial(certified.CertifiedSolver, goal=1e-11)


def chain_of(rows, exits=EXITS):
    """From a list of {target: weight} for the states after the exits."""
    weights = [weight for row in rows for weight in row.values()]
    return Chain(
        np.cumsum([0] * (exits + 1) + [len(row) for row in rows]),
        np.array([target for row in rows for target in row], np.int32),
        2 * np.arange(len(weights), dtype=np.int32),
        tuple(weights),
        exits,
    )


@st.composite
def chains(draw):
    size = draw(st.integers(1, 25))
    row = st.dictionaries(
        st.integers(0, size + EXITS - 1), st.integers(1, 9), min_size=1, max_size=6
    )
    rows = draw(st.lists(row, min_size=size, max_size=size))
    return [{to: Fraction(n, sum(row.values())) for to, n in row.items()} for row in rows]


def ruin(goal):
    """A fair walk on 0..goal; position n is state n + 2."""
    state = {0: 1, goal: 0} | {n: n + 2 for n in range(1, goal)}
    half = Fraction(1, 2)
    return chain_of([{state[n - 1]: half, state[n + 1]: half} for n in range(1, goal)])


@pytest.mark.parametrize("solver", [RATIONAL, CERTIFIED])
def test_gambler_s_ruin(solver):
    solved = absorb(ruin(40), [[Start(10 + 2, False, 1)]], solver)
    variance = Fraction(10 * 30 * (10**2 + 30**2 - 2), 3)
    truths = Fraction(1, 4), 10 * 30, variance
    for bounds, truth in zip(
        (solved.overall.exits[0], solved.mean, solved.variance), truths, strict=True
    ):
        assert bounds.low <= truth <= bounds.high
        assert bounds.width < 1e-5


@pytest.mark.parametrize("solver", [RATIONAL, CERTIFIED])
@pytest.mark.parametrize("exits", [2, 3, 6])
def test_any_number_of_exits(solver, exits):
    # The start goes to each exit n in proportion to n + 1, or to itself, or to a trap.
    start, trap, total = exits, exits + 1, exits * (exits + 1) // 2 + 1
    ways = {n: n + 1 for n in range(exits)} | {trap: 1, start: total}
    rows = [{to: Fraction(n, 2 * total) for to, n in ways.items()}, {trap: Fraction(1)}]
    solved = absorb(chain_of(rows, exits), [[Start(start, False, 1)]], solver)
    found = [*solved.overall.exits, solved.overall.never, solved.mean]
    truths = [*(Fraction(n + 1, total) for n in range(exits)), Fraction(1, total), 2]
    for bounds, truth in zip(found, truths, strict=True):
        assert bounds.low <= truth <= bounds.high < bounds.low + 1e-9


@given(chains())
def test_trapped_states_are_those_networkx_finds(rows):
    graph = nx.DiGraph((EXITS + at, to) for at, row in enumerate(rows) for to in row)
    graph.add_nodes_from(range(EXITS))
    free = set(range(EXITS)).union(*(nx.ancestors(graph, end) for end in range(EXITS)))
    assert set(np.flatnonzero(~chain_of(rows).trapped())) == free


@given(chains())
def test_elimination_equals_a_dense_solve(rows):
    assume(not chain_of(rows).trapped().any())
    rows = [{}] * EXITS + [{to: fmpq(*w.as_integer_ratio()) for to, w in r.items()} for r in rows]
    size = len(rows)
    dense = fmpq_mat(
        [[(i == j) - rows[i].get(j, fmpq(0)) for j in range(size)] for i in range(size)]
    )
    b = [fmpq(i % 5 - 2, 3) for i in range(size)]
    y, denominator = elimination.Elimination(rows).solve(b)
    assert [value / denominator for value in y] == dense.solve(fmpq_mat(size, 1, b)).entries()


@given(st.integers(1, 8), st.sampled_from([2, 70, 400]), st.randoms(use_true_random=True))
def test_dixon_solves_one_system_after_another(size, bits, random):
    def numbers(count):
        return [fmpz(random.randint(-(2**bits), 2**bits)) for _ in range(count)]

    matrix = fmpz_mat(size, size, numbers(size * size))
    assume(matrix.det() != 0)
    solver = dixon.Dixon(matrix)
    for right in (numbers(size), [fmpz(0)] * size, numbers(size)):
        y, denominator = solver.solve(right)
        expected = matrix.solve(fmpz_mat(size, 1, right)).entries()
        assert [fmpq(value, denominator) for value in y] == expected


def test_dixon_passes_over_a_prime_that_divides_the_determinant():
    prime = next(dixon._primes())
    (y,), denominator = dixon.Dixon(fmpz_mat([[prime]])).solve([fmpz(3)])
    assert fmpq(y, denominator) == fmpq(3, prime)


@given(chains(), st.randoms(use_true_random=True))
def test_residuals_are_within_their_rounding_bound(rows, random):
    chain, halves = chain_of(rows), certified._double_double
    x = np.array([halves(Fraction(random.getrandbits(120), 3**70)) for _ in range(chain.size)])
    exact = [sum(map(Fraction, pair)) for pair in x]
    # This b leaves next to no residual, which is where rounding would show.
    wanted = [
        value - sum(weight * exact[to] for to, weight in row.items())
        for value, row in zip(exact, [{}] * EXITS + rows, strict=True)
    ]
    b, found = np.array(list(map(halves, wanted))), np.empty(chain.size)
    weights = np.array(list(map(halves, chain.signed_weights(odd=False))))
    residual(chain.rows, chain.targets, chain.entries, weights, b, x, found)
    for value, pair, want in zip(found, b, wanted, strict=True):
        assert abs(value - (sum(map(Fraction, pair)) - want)) <= certified._ROUNDING * max(exact)


def test_a_wrong_fraction_is_caught(monkeypatch):
    monkeypatch.setattr(elimination.Elimination, "solve", lambda self, b: (list(b), fmpz(1)))
    with pytest.raises(ArithmeticError, match="fails its check"):
        absorb(ruin(5), [[Start(4, False, 1)]], RATIONAL)


def test_a_float_solver_that_breaks_down_is_not_believed(monkeypatch):
    def broken(operator, b, **options):
        return np.full_like(b, np.nan), 0

    monkeypatch.setattr(certified, "bicgstab", broken)
    mean = absorb(ruin(6), [[Start(5, False, 1)]], CERTIFIED).mean
    assert mean.low <= 9 <= mean.high < 9 + 1e-9
    monkeypatch.setattr(certified, "lgmres", broken)
    with pytest.raises(BudgetExceeded):
        absorb(ruin(6), [[Start(5, False, 1)]], CERTIFIED)


@given(*[st.fractions(-5, 5)] * 2, *[st.fractions(0, 1)] * 2)
def test_bounds_hold_every_result_of_their_ends(a, b, a_error, b_error):
    x, y = Bounds.around(a, a_error), Bounds.around(b, b_error)
    for name in ["__add__", "__sub__", "__mul__"] + ["__truediv__"] * (abs(b) > b_error):
        ends = [getattr(p, name)(q) for p in (x.low, x.high) for q in (y.low, y.high)]
        assert getattr(x, name)(y) == Bounds(min(ends), max(ends))


@pytest.mark.parametrize("kinds", [3, 2**15 + 1])
def test_the_order_of_sweeping_keeps_each_states_edges(kinds):
    random, size = np.random.default_rng(kinds), 5_000
    rows = np.append(0, np.cumsum(random.integers(0, 6, size))).astype(np.int32)
    targets = random.integers(0, size, rows[-1], np.int32)
    entries = 2 * kinds - 1 - random.integers(0, 6, rows[-1], np.int32)
    chain = Chain(rows, targets, entries, (0,) * kinds)
    states, moved_rows, *moved = certified._in_sweeping_order(chain)
    assert sorted(states) == list(range(size))
    for row, state in enumerate(states):
        for old, new in zip((targets, entries), moved, strict=True):
            edges = new[moved_rows[row] : moved_rows[row + 1]]
            assert edges.tolist() == old[rows[state] : rows[state + 1]].tolist()
