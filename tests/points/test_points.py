"""The build-your-own-deck game, against brute force over every order and every deck."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, permutations
from math import factorial

import numpy as np
import pytest
from drawn import examples
from hypothesis import given
from hypothesis import strategies as st

from warchain import limits, points
from warchain.points import small_game, solving
from warchain.points.decks import deck_text
from warchain.points.exhaustive import edge_counts
from warchain.points.kernels.search import _moments
from warchain.points.knapsack import best_for_score
from warchain.points.lotto import best_mixture_for_score
from warchain.points.margins import pairings
from warchain.points.search import searching

ODD = sorted([*range(1, 20, 2)] * 10)


def sign(number):
    return (number > 0) - (number < 0)


@cache
def brute(ours, theirs):
    results = Counter(
        sum(sign(a - b) for a, b in zip(ours, order, strict=True)) for order in permutations(theirs)
    )
    return {margin: Fraction(count, results.total()) for margin, count in results.items()}


def gain(deck, mixture, objective):
    worth = sign if objective == "win" else int
    return sum(
        weight * chance * worth(margin)
        for theirs, weight in mixture.items()
        for margin, chance in brute(deck, theirs).items()
    )


def all_decks(cards, total):
    decks = combinations_with_replacement(range(total + 1), cards)
    return [deck for deck in decks if sum(deck) == total]


def weights_of(result):
    return {part.deck: part.weight.exact for part in result.strategy}


@st.composite
def decks(draw, most_cards, highest, count=2):
    cards = draw(st.integers(1, most_cards))
    deck = st.lists(st.integers(0, highest), min_size=cards, max_size=cards)
    return [tuple(sorted(draw(deck))) for _ in range(count)]


@given(decks(6, 5))
def test_scores_equal_brute_force(pair):
    result, chances = points.score(pair[0][::-1], pair[1]), brute(*pair)
    assert {margin: chance.exact for margin, chance in result.margins.items()} == chances
    for name, side in (("win", 1), ("draw", 0), ("lose", -1)):
        assert getattr(result, name).exact == sum(c for m, c in chances.items() if sign(m) == side)
    assert result.mean_margin.exact == gain(pair[0], {pair[1]: 1}, "score")
    assert result.edge.exact == gain(pair[0], {pair[1]: 1}, "win")


def test_winning_narrowly_pays():
    result = points.score("4:25,12:75", ODD)
    assert (f"{result.win.value:.3%}", f"{result.lose.value:.3%}") == ("40.999%", "40.409%")
    assert result.mean_margin.exact == 0
    assert sum(chance.exact for chance in result.margins.values()) == 1


def test_in_order_plays_the_lists_as_given():
    assert list(points.score("0,3,3", "4,1,1", in_order=True).margins) == [1]
    assert list(points.score("3,0,3", "4,1,1", in_order=True).margins) == [-1]


@given(decks(22, 9, count=3))
def test_counting_kernel_equals_the_polynomials(three):
    *ours, theirs = three
    plain = [sum(sign(m) * count for m, count in pairings(deck, theirs).items()) for deck in ours]
    assert edge_counts(np.array(ours), theirs).tolist() == plain


def test_counting_kernel_fits_its_word_at_the_limit():
    cards = limits.POINTS_WORD_CARDS
    counts = edge_counts(np.array([[2] * cards, [0] * cards]), (1,) * cards)
    assert counts.tolist() == [factorial(cards), -factorial(cards)]


@examples(60)
@given(decks(60, 8, count=3))
def test_float_edges_equal_the_fractions(three):
    ours, *others = three
    with searching(len(ours), sum(ours), 0, 1) as search:
        edges = search.edges(ours, others)
    assert edges == pytest.approx([points.score(ours, o).edge.value for o in others], abs=1e-6)


@given(decks(12, 6))
def test_moments_equal_those_of_the_distribution(pair):
    result = points.score(*pair)
    mean = result.mean_margin.exact
    central = [sum((m - mean) ** k * q.exact for m, q in result.margins.items()) for k in (2, 3)]
    groups, below = np.array(sorted(Counter(pair[0]).items())), np.searchsorted(pair[1], range(8))
    assert _moments(groups, below, len(pair[0])) == pytest.approx([mean, *central], abs=1e-9)


@pytest.mark.parametrize("objective", ["score", "win"])
@examples(50)
@given(decks(4, 6), st.integers(0, 12), st.sampled_from([0, 1, 3, 10**30]))
def test_replies_are_the_best_of_all_decks(objective, pair, total, weight):
    result = points.respond(pair, weights=[2, weight], objective=objective, total=total)
    mixture = Counter({pair[0]: Fraction(2, 2 + weight)})
    mixture[pair[1]] += Fraction(weight, 2 + weight)
    gains = {deck: gain(deck, mixture, objective) for deck in all_decks(len(pair[0]), total)}
    claimed = result.edge if objective == "win" else result.mean_margin
    assert gains[result.deck] == max(gains.values()) == claimed.exact
    assert (result.proved_best, result.seed) == (True, None)


@pytest.mark.parametrize("deck", [[*range(20)] * 5, ODD])
def test_even_spreads_cannot_be_beaten_on_score(deck):
    assert points.respond(deck).mean_margin.exact == 0
    assert points.respond(deck, total=sum(deck) + 1).mean_margin.exact > 0
    assert weights_of(points.solve(100, sum(deck))) == {tuple(sorted(deck)): 1}


def test_search_beats_the_known_edge(monkeypatch):
    monkeypatch.setattr("warchain.points.responding._BATCHES", 3)
    one, two = (points.respond(ODD, objective="win", rng=1, jobs=jobs) for jobs in (1, 2))
    assert one == two
    assert (one.proved_best, one.method, one.seed, sum(one.deck)) == (False, "search", 1, 1000)
    assert one.edge == points.score(one.deck, ODD).edge
    assert one.edge.exact > points.score("4:25,12:75", ODD).edge.exact


@pytest.mark.parametrize("deck", ["0,1,2,3,4,5,6,7,8,9", "2:4,5:3,9:2", "1,9,20,30", "7"])
def test_search_finds_what_trying_every_deck_does(deck, monkeypatch):
    best = points.respond(deck, objective="win")
    monkeypatch.setattr(limits, "POINTS_REPLY_DECKS", 0)
    monkeypatch.setattr("warchain.points.responding._BATCHES", 2)
    searched = points.respond(deck, objective="win", rng=1)
    assert (best.method, searched.method, searched.edge) == ("exhaustive", "search", best.edge)


@given(st.integers(1, 100), st.integers(0, 1000))
def test_every_size_is_solved_for_score(cards, total):
    result = points.solve(cards, total)
    assert result.proved_optimal
    assert sum(weights_of(result).values()) == 1
    assert {(len(deck), sum(deck)) for deck in weights_of(result)} == {(cards, total)}


def test_every_parity_is_constructed():
    for cards in range(1, 10):
        for total in range(50):
            mixture = best_mixture_for_score(cards, total)
            assert {(len(deck), sum(deck)) for deck in mixture} == {(cards, total)}
            assert best_for_score(mixture, total)[1] == 0


@pytest.mark.parametrize("objective", ["score", "win"])
@pytest.mark.parametrize(("cards", "total"), [(1, 4), (2, 7), (3, 0), (3, 11), (4, 10), (5, 12)])
def test_no_deck_beats_a_solution(cards, total, objective):
    result = points.solve(cards, total, objective=objective)
    mixture = weights_of(result)
    assert sum(mixture.values()) == 1
    assert min(mixture.values()) > 0
    assert max(gain(deck, mixture, objective) for deck in all_decks(cards, total)) == 0
    assert (result.exploitability.exact, result.proved_optimal) == (0, True)


@pytest.mark.parametrize(("cards", "total"), [(8, 24), (30, 9)])
def test_larger_games_are_solved_for_winning(cards, total):
    result = points.solve(cards, total, objective="win")
    reply = points.respond(result, objective="win")
    assert (result.proved_optimal, reply.proved_best, reply.edge.exact) == (True, True, 0)


def test_the_checks_catch_a_wrong_strategy(monkeypatch):
    monkeypatch.setattr(solving, "best_mixture_for_score", lambda *size: {(3,) * 5: Fraction(1)})
    monkeypatch.setattr(small_game, "optimal_weights", lambda payoffs: np.ones(len(payoffs)))
    for objective in ("score", "win"):
        result = points.solve(5, 15, objective=objective)
        most = max(gain(deck, weights_of(result), objective) for deck in all_decks(5, 15))
        assert result.exploitability.exact == most > 0
        assert not result.proved_optimal


def test_double_oracle_claims_only_the_attack_it_found(monkeypatch):
    monkeypatch.setattr(limits, "POINTS_SOLVED_DECKS", 0)
    monkeypatch.setattr("warchain.points.double_oracle._LAST_BATCHES", 2)
    monkeypatch.setattr("warchain.points.search._ANNEALING_STEPS", (500, 500))
    result = points.solve(6, 18, objective="win", iterations=25, rng=1)
    assert result == points.solve(6, 18, objective="win", iterations=25, rng=1, jobs=1)
    assert (result.proved_optimal, result.exploitability.exact) == (False, None)
    assert result.attack_gain.exact == gain(result.attack, weights_of(result), "win")
    assert deck_text(result.attack) in str(result)
    truth = points.respond(result, objective="win").edge.exact
    start = points.respond(points.solve(6, 18), objective="win").edge.exact
    assert result.exploitability.low <= truth < start / 4
