"""The causes that `explain` names, and the work that it takes on to find them."""

from fractions import Fraction

import pytest
from explained import TESTS_OF_CAUSES, few_neighbours

import warchain
from warchain.cycles.explanations import cost, neighbours
from warchain.cycles.explanations.cause_text import is_main
from warchain.cycles.explanations.rules_result import own_rate, reasons, setup_of
from warchain.engine import stalemate
from warchain.game.setup import set_up

RETURN = "--on-tie return"


def explained(deck, rules, **keywords):
    with few_neighbours(*TESTS_OF_CAUSES):
        return warchain.explain(deck=deck, rules=rules, **{"games": 500, "rng": 1} | keywords)


def main_causes(result):
    rates = {rate.label: rate for rate in result.changes}
    setup, own = setup_of(result), own_rate(result)
    return [
        cause.name for cause in result.causes if is_main(cause, setup, own, rates[cause.change])
    ]


def test_the_order_is_not_blamed_where_it_changes_nothing():
    assert "opposite-orders" not in main_causes(explained("6x4", RETURN))
    result = explained("3x4", RETURN)
    assert [cause.name for cause in result.causes] == main_causes(result) == ["stalemate"]
    assert result.stalemate == result.solved.loop == warchain.exact("3x4", RETURN).loop


def test_uncapturable_aces_are_the_main_cause_with_the_usual_deck():
    result = explained("13x4", RETURN)
    assert main_causes(result) == ["stalemate"]
    assert result.stalemate.exact == Fraction(741, 833)
    assert {"aces", "741/833"} <= set(reasons(result)[0].split())


@pytest.mark.parametrize(
    ("deck", "rules", "dealing"),
    [
        ("3,4", "", {}),
        ("2,2,3", "--pickup shuffled", {}),
        ("2,1,2", "--discard shuffled", {"hand_size": 2}),
        ("2,2,3", "--pickup shuffled", {"holding": "3 1"}),
        ("2,2,3", "--pickup shuffled", {"holding": "3", "hand_size": 4}),
        ("2,5", "--pickup shuffled --fault stops-at-one-card", {}),
        ("2,2,2", "--pickup shuffled --low-beats-high", {}),
    ],
)
def test_the_share_of_stalemates_is_exact(deck, rules, dealing):
    """Each deal that is counted never ends, and here hardly any other can fail to."""
    rules = f"{RETURN} {rules}"
    setup, solved = set_up(deck, rules, **dealing), warchain.exact(deck, rules, **dealing)
    needed, tops = stalemate.cards_needed(setup.variant), setup.variant.deck.counts[-1]
    rows = [row for row in solved.by_top_cards if row and needed]
    stuck = [row for row in rows if needed <= row.cards <= tops - needed]
    assert all(row.loop == 1 for row in stuck)
    assert all(row.loop < 1 for row in rows if row not in stuck)
    assert stalemate.share(setup) == sum(row.share.exact for row in stuck)
    assert bool(stuck) == ("low-beats-high" not in rules)


@pytest.mark.parametrize("fault", ["none", "stops-at-one-card"])
def test_stalemates_count_as_loops_even_if_no_state_comes_back(fault):
    rules = f"{RETURN} --pickup shuffled --fault {fault}"
    result = explained("5x4", rules, max_rounds=3000)
    played = warchain.simulate("5x4", rules, games=500, max_rounds=3000, rng=1).counts
    assert result.counts == played | {"loop": played["loop"] + played["undecided"], "undecided": 0}
    assert result.loop.low == result.loop.value == result.stalemate.value < result.loop.high
    assert result.p1.value + result.p2.value + result.loop.value == pytest.approx(1)


def test_opposite_orders_are_blamed_only_if_equal_orders_help():
    """A shuffle breaks any loop, so it shows only that the order was fixed."""
    (cause,) = explained("13x4", "standard", games=200).causes
    assert (cause.name, cause.change) == ("opposite-orders", "--pickup winner")
    with few_neighbours("--pickup shuffled"):
        (cause,) = warchain.explain(games=200, rng=1).causes
    assert (cause.name, cause.change) == ("fixed-order", "--pickup shuffled")


def test_a_change_with_no_effect_has_the_rate_of_the_rules_themselves():
    with few_neighbours("--layout packets"):
        result = warchain.explain(deck="6x4", games=200, rng=1)
    assert [change.tie for change in result.changes] == [result.tie]


def test_no_cause_is_named_if_no_change_clearly_moves_the_rate():
    result = explained("13x4", "standard", games=5)
    assert result.counts["loop"]
    assert result.causes == ()
    assert len(reasons(result)) == 1  # which says so


def test_a_late_cap_needs_no_second_flag():
    assert explained("3x2", "standard", cap="20M").max_rounds == 20_000_000
    with pytest.raises(warchain.InputError, match="--max-rounds 100"):
        explained("3x2", "standard", cap=200, max_rounds=100)


def test_no_census_is_begun_that_is_slow_under_the_rules(monkeypatch):
    solved = []

    def note(question, **_):
        solved.append(str(question.deck))
        raise warchain.LimitError("only noted")

    monkeypatch.setattr(neighbours, "solve_exactly", note)
    for rules, decks in {"standard": ["2x4", "3x4", "4x4"], RETURN: ["2x4", "3x4"]}.items():
        solved.clear()
        assert not list(neighbours.smaller_decks(set_up("13x4", rules), jobs=1))
        assert solved == decks


@pytest.mark.parametrize(
    ("deck", "holding", "solvable"), [("6x2", "1 1 3 3 6 6", False), ("3x2", "1 1 3", True)]
)
def test_a_chain_is_sized_by_its_whole_deck(deck, holding, solvable):
    setup = set_up(deck, "--pickup shuffled", holding=holding)
    assert setup.deals <= cost.SECONDS["chain"]
    assert cost.can_solve(setup, cost.SECONDS) == solvable
