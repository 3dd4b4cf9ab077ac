"""One pass: the count of its games against playing them all, and the rule in each command."""

import re
import subprocess
import sys
from collections import Counter
from fractions import Fraction

import drawn
import pytest
from brute_force import every_deal
from hypothesis import assume, given

import warchain
from warchain import InputError, LimitError, Rules
from warchain.cli.main import run
from warchain.game.options import IDLE_IN_ONE_PASS, OPTIONS
from warchain.game.setup import set_up
from warchain.game.whole_game import cards_won

DEAL = "9 5 2 3 4 / 2 5 9 4 4"


def check_against_playing(deck, rules, **dealing):
    counted = warchain.exact(deck, rules, **dealing)
    played = warchain.exact(deck, rules, **dealing, method="census")
    own = dict.fromkeys(["method", "margins", "longest_deal"])
    assert counted.method == "one-pass"
    assert counted.to_dict() | own == played.to_dict() | own
    assert warchain.play(counted.longest_deal, rules).rounds == played.longest
    setup = set_up(deck, rules, **dealing)
    scores = [cards_won(deal, setup.variant, 99) for deal in every_deal(setup)]
    margins = Counter(p1 - p2 for p1, p2 in scores)
    assert {lead: each.exact * len(scores) for lead, each in counted.margins.items()} == margins


@drawn.examples(100)
@given(drawn.setups(True, 8, ["deck", "holding"]))
def test_counting_equals_playing_every_deal(setup):
    assume(setup.deals <= 1000)
    rules = Rules(setup.variant.rules, one_pass=True)
    assume(rules.fault != "stops-at-one-card")  # its games are played, not counted
    check_against_playing(setup.variant.deck, rules, **setup.question.dealing)


@pytest.mark.parametrize(
    ("deck", "flags", "dealing"),
    [
        ("1x4", "", {}),
        ("6,1,1", "--face-down 0", {}),
        ("2x4", "--fault tied-cards-lost", {}),
        ("3,2,3", "--low-beats-high --face-down 0", {}),
        ("2,1,2+2", "--low-beats-high --on-tie p1", {"hand_size": 3}),
        ("3,1,3", "--low-beats-high", {"holding": "1 3", "hand_size": 4}),
        ("2,1,3", "--low-beats-high --suits-ranked", {"holding": "1D 3D", "hand_size": 3}),
    ],
)
def test_counting_equals_playing_where_the_top_rank_is_special(deck, flags, dealing):
    check_against_playing(deck, f"{flags} --one-pass", **dealing)


def test_norvigs_chance_of_winning_every_card():
    """From war.ipynb, in P. Norvig's pytudes."""
    margins = warchain.exact("13x4", "--one-pass --on-tie discard").margins
    assert margins[52].exact == Fraction(93686147409122073121, 29908397871631390876014250000)


def test_the_count_needs_no_compiler():
    code = (
        "import sys, warchain; warchain.exact('3x4', '--one-pass'); print('numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


@pytest.mark.parametrize("name", IDLE_IN_ONE_PASS)
def test_an_idle_option_changes_no_state(name):
    plain = list(warchain.play(DEAL, "--one-pass").trace())
    for value in OPTIONS[name].values:
        game = warchain.play(DEAL, Rules("--one-pass", **{name: value}))
        assert (list(game.trace()), game.rules.random) == (plain, False)


def test_a_state_holds_the_cards_won():
    game = warchain.explain(DEAL, "--one-pass")
    states = [each.after for each in game.trace()]
    assert states[1] == "4 | 9 2 / 4 | 5 5 2 9 3 4"
    assert re.search(r"P1\D+2\D+P2\D+6", str(game))
    assert (game.course.most_cards, game.course.last_level) == ((2, 6), 1)
    for state in (DEAL, *states[:2]):
        assert list(warchain.exact(rules="--one-pass", deal=state).margins) == [-4]


def test_chains_give_the_same_odds():
    counted = warchain.exact("2,2,1", "--one-pass --pickup shuffled")
    for solved in (
        warchain.chain(counted.deck, counted.rules),
        warchain.exact(counted.deck, counted.rules, method="rational"),
    ):
        assert (solved.p1, solved.mean_rounds) == (counted.p1, counted.mean_rounds)


def test_validate_judges_a_full_deck_exactly():
    right, wrong = (
        warchain.validate(rules="--one-pass", games=100_000, draws=draws)
        for draws in ("12.6%", "11%")
    )
    assert {check.method for check in right.checks} == {"one-pass"}
    assert (right.verdict, wrong.verdict) == ("consistent", "inconsistent")


@pytest.mark.parametrize(
    "command",
    ["tournament", "reply always", "loops --construct", "loops", "exact --shuffle-chance p"],
)
def test_commands_with_nothing_to_find_refuse_it_by_name(command, capsys):
    assert run([*command.split(), "--one-pass"]) == 2
    assert "--one-pass" in capsys.readouterr().err


def test_the_method_has_limits():
    with pytest.raises(LimitError, match="at most 104 cards"):
        warchain.exact("13x8+1", "--one-pass")
    with pytest.raises(InputError, match="needs the rule --one-pass"):
        warchain.exact("3x2", method="one-pass")
