"""The packet chain against the chain on ordered states, and each solver against the other."""

from fractions import Fraction

import drawn
import numpy as np
import pytest
from brute_force import every_deal, ordered_chain
from drawn import examples
from hypothesis import assume, given

import warchain
from warchain import limits

QUANTITIES = ("p1", "p2", "draw", "loop", "tie", "mean_rounds", "variance_rounds")


def every_quantity(result):
    by_top = [odds for odds in result.by_top_cards if odds]
    return [getattr(result, name) for name in QUANTITIES] + [
        getattr(odds, name) for odds in by_top for name in ("share", *QUANTITIES[:4])
    ]


@examples(150)
@given(drawn.setups(True, 6))
def test_packet_chain_equals_ordered_chain(setup):
    assume(setup.variant.deck.cards < 6 or len(setup.variant.names) < 4)
    result = warchain.exact(**drawn.arguments(setup), method="rational")
    odds, mean, variance = ordered_chain(setup)

    def check(found, deals):
        expected = np.mean([odds[deal] for deal in deals], axis=0)
        values = [getattr(found, name).value for name in QUANTITIES[:4]]
        assert values == pytest.approx([*expected, 1 - expected.sum()], abs=1e-9)

    dealt = every_deal(setup)
    check(result, dealt)
    for tops, found in enumerate(result.by_top_cards):
        deals = [deal for deal in dealt if setup.top_cards(deal) == tops]
        assert (found.share.exact if found else 0) == Fraction(len(deals), len(dealt))
        if found:
            check(found, deals)
    if mean is None:
        assert result.mean_rounds is result.variance_rounds is None
    else:
        assert result.mean_rounds.value == pytest.approx(mean)
        assert result.variance_rounds.value == pytest.approx(variance, abs=1e-7, rel=1e-7)


@examples(60)
@given(drawn.setups(True, 6))
def test_certified_bounds_hold_the_fractions(setup):
    assume(len(setup.variant.names) < 6)
    exact, proved = (
        warchain.exact(**drawn.arguments(setup), method=method)
        for method in ("rational", "certified")
    )
    for truth, bounds in zip(every_quantity(exact), every_quantity(proved), strict=True):
        assert (truth is None) == (bounds is None)
        if truth:
            assert bounds.low <= truth.exact <= bounds.high
            assert bounds.high - bounds.low < 1e-9
            assert bounds.exact in (None, truth.exact)


@examples(60)
@given(drawn.setups(False, 8))
def test_chain_equals_census_under_fixed_rules(setup):
    assume(setup.deals <= 2520)
    census, chain = (
        warchain.exact(**drawn.arguments(setup), method=method) for method in ("census", "rational")
    )
    assert every_quantity(census) == every_quantity(chain)


@pytest.mark.parametrize("chance", ["1e-4", "1e-5"])
def test_bounds_hold_where_games_are_very_long(chance):
    rules = warchain.Rules(pickup="winner", shuffle_chance=chance)
    exact, proved = (warchain.exact("5x1", rules, method=m) for m in ("rational", "certified"))
    assert exact.mean_rounds.value > 100
    for truth, bounds in zip(every_quantity(exact), every_quantity(proved), strict=True):
        assert bounds.low <= truth.exact <= bounds.high
        assert bounds.high - bounds.low < max(1e-9, 3 * np.spacing(bounds.high))


def test_bounds_that_cannot_be_proved_are_not_given():
    with pytest.raises(warchain.LimitError, match="--method rational"):
        warchain.exact("5x1", "--pickup winner --shuffle-chance 1e-9", method="certified")


def test_a_large_deck_is_solved_only_if_its_chain_is_small(monkeypatch):
    monkeypatch.setattr(limits, "LARGE_DECK_WAYS", 1000)
    rout = warchain.Deal(range(27, 53), range(1, 27))
    assert warchain.exact(rules="casual", deal=rout).mean_rounds.exact == 26
    with pytest.raises(warchain.LimitError, match="1,000 ways"):
        warchain.exact(rules="casual", holding="A A A A")


@pytest.mark.parametrize(("deck", "states"), [("4x2", 1140), ("3x4", 5920), ("5x2", 33_891)])
def test_packets_and_mirrors_keep_the_chain_small(deck, states):
    assert warchain.exact(deck, "casual", method="certified").states == states


def test_distinct_cards_last_half_the_deck_squared():
    assert warchain.exact("6x1", "casual").mean_rounds.exact == 9
    assert warchain.exact("8x1", "casual", method="certified").mean_rounds.value == pytest.approx(
        16
    )


def test_a_state_with_more_edges_than_the_buffer(monkeypatch):
    expected = warchain.exact("3x2", "casual")
    monkeypatch.setattr("warchain.odds.chains.packet_chain._EDGES_A_CALL", 2)
    assert warchain.exact("3x2", "casual") == expected


@pytest.mark.parametrize("limit", ["RATIONAL_EDGES", "RATIONAL_WORK"])
def test_dear_fractions_give_way_to_bounds(limit, monkeypatch):
    monkeypatch.setattr(limits, limit, 10)
    assert warchain.exact("4x2", "casual").method == "certified"
    monkeypatch.setattr(limits, f"FORCED_{limit}", 10)
    with pytest.raises(warchain.LimitError, match="--method"):
        warchain.exact("4x2", "casual", method="rational")


@pytest.mark.parametrize(
    "limit", ["CHAIN_STATES", "CHAIN_EDGES", "CHAIN_WAYS", "CHAIN_STARTS", "CHAIN_CARDS"]
)
def test_a_chain_past_a_limit_is_refused(limit, monkeypatch):
    monkeypatch.setattr(limits, limit, 7)
    with pytest.raises(warchain.LimitError, match=r"2,520 deals(.|\n)*warchain simulate"):
        warchain.exact("4x2", "casual")


def test_a_start_may_be_a_mirror_image_though_no_edge_leads_to_one():
    found = warchain.exact("2x1", "--pickup winner", method="rational")
    assert [wins.exact for wins in found.p1_by_top_cards] == [0, 1]
