"""The distribution of length and the closed classes, against the chain on ordered states."""

from collections import Counter
from fractions import Fraction
from functools import cache

import drawn
import networkx as nx
import pytest
from brute_force import every_deal, successors
from drawn import examples
from hypothesis import example, given

import warchain
from warchain.game.setup import set_up
from warchain.game.state import State

ROUNDS = 7


@examples(50)
@given(drawn.setups(True, 6))
@example(set_up("2x2", "standard", holding="1 2", hand_size=3))
def test_lengths(setup):
    following = cache(lambda state: successors(state, setup.variant))
    mass = {deal: Fraction(n, setup.deals) for deal, n in Counter(every_deal(setup)).items()}
    expected = Counter()
    for rounds in range(1, ROUNDS + 1):
        before, mass = mass, Counter()
        for state, share in before.items():
            for after, chance in following(state).items():
                into, key = (mass, after) if isinstance(after, State) else (expected, rounds)
                into[key] += share * chance

    result = warchain.exact(**drawn.arguments(setup), lengths=ROUNDS)
    assert {rounds: chance.exact for rounds, chance in result.lengths.items()} == expected
    assert result.left_over.exact == sum(mass.values()) - result.loop.exact
    bounded = warchain.exact(**drawn.arguments(setup), lengths=ROUNDS, method="certified")
    for rounds, chance in bounded.lengths.items():
        assert chance.low <= expected[rounds] <= chance.high < chance.low + 1e-12
    ended = 1 - result.loop.exact
    for share, rounds in result.quantiles.items():
        if rounds.high <= ROUNDS:
            by = [sum(expected[n] for n in range(last + 1)) for last in range(ROUNDS + 1)]
            assert by[int(rounds.high) - 1] < Fraction(str(share)) * ended <= by[int(rounds.high)]


def check_closed_classes(setup):
    graph, pending = nx.DiGraph(), list(every_deal(setup))
    while pending:
        state = pending.pop()
        for after in successors(state, setup.variant):
            if after not in graph and isinstance(after, State):
                pending.append(after)
            graph.add_edge(state, after)
    closed = [each for each in nx.attracting_components(graph) if each - {"p1", "p2", "draw"}]
    result = warchain.exact(**drawn.arguments(setup), method="certified")
    assert result.closed_class_count == len(closed)
    deals, met = set(every_deal(setup)), set()
    for each in result.closed_classes:
        witness, state = (
            set_up(None, setup.variant.rules, d).start for d in (each.witness, each.state)
        )
        assert witness in deals
        assert nx.has_path(graph, witness, state)
        met |= {number for number, members in enumerate(closed) if state in members}
    assert len(met) == len(result.closed_classes)
    return len(closed)


@examples(50)
@given(drawn.setups(True, 6))
def test_closed_classes(setup):
    check_closed_classes(setup)


@pytest.mark.parametrize(
    ("deck", "rules"),
    [
        ("2x4", "--strategy never"),
        ("5x1", "--pickup winner"),
    ],
)
def test_rules_that_have_closed_classes(deck, rules):
    assert check_closed_classes(set_up(deck, rules)) > 0
