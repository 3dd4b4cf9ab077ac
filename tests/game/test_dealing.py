"""Hands of a chosen size, and `play` dealing its own. The property tests draw hand sizes too."""

import csv
import json
from collections import Counter
from fractions import Fraction

import pytest
from brute_force import every_deal, only_shortcuts
from scipy import stats

import warchain
from warchain import InputError
from warchain.cli.main import run as command
from warchain.game.chance import Stream
from warchain.game.setup import set_up
from warchain.odds.census import chunk, run

DEALINGS = [{"hand_size": 1}, {"holding": "2", "hand_size": 3}, {"holding": "1 2", "hand_size": 2}]


@pytest.mark.parametrize("dealing", DEALINGS)
def test_both_dealers_give_each_deal_its_chance(dealing, tmp_path):
    setup = set_up("2,2,1", "standard", **dealing)
    expected = Counter(str(setup.variant.deal(deal)) for deal in every_deal(setup))
    games = 60 * expected.total()
    warchain.simulate("2,2,1", **dealing, games=games, rng=1, out=tmp_path / "games.csv")
    rows = csv.DictReader((tmp_path / "games.csv").read_text().splitlines())
    sampled = Counter(f"{row['p1_hand']} / {row['p2_hand']}" for row in rows)
    drawn = Counter(str(setup.variant.deal(setup.draw_deal(Stream(n)))) for n in range(games))
    for seen in (sampled, drawn):
        assert seen.keys() == expected.keys()
        counts = [seen[deal] for deal in expected], [60 * ways for ways in expected.values()]
        assert stats.chisquare(*counts).pvalue > 0.001


def test_a_held_card_is_not_a_condition_on_the_deal():
    """P1 holds one 2, and its second card is the other 2 with a chance of a third, not a fifth."""
    for rules in ("standard", "casual"):
        result = warchain.exact("2x2", rules, holding="2", hand_size=2)
        assert result.by_top_cards[2].share.exact == Fraction(1, 3)


@pytest.mark.parametrize("size", [1, 4, 7, 9])
def test_unequal_hands_keep_the_fast_census(size):
    def answer():
        return warchain.exact("4,3,3", hand_size=size).to_dict() | {"longest_deal": None}

    assert chunk.backend_for(set_up("4,3,3", "standard", hand_size=size)).__name__ == "SimdBackend"
    with only_shortcuts():
        plain = answer()
    assert answer() == plain


def test_a_census_goes_on_from_any_split():
    census = run.Census(set_up("3x2", "standard", holding="3", hand_size=3), 1, "nothing")
    places = [place for _, place in census.parts()]
    assert len(places) >= 5
    for census.start in places[:-1]:
        assert [place for _, place in census.parts()][-1] == places[-1]


@pytest.mark.parametrize("job", [warchain.exact, warchain.simulate])
def test_a_checkpoint_is_for_one_hand_size(job, tmp_path):
    keys = {"checkpoint": tmp_path / "job"} | ({"games": 50} if job is warchain.simulate else {})
    assert job("3x2", hand_size=2, **keys) == job("3x2", hand_size=2, **keys)
    for other in (None, 4):
        with pytest.raises(InputError, match="another job: it has hand-size"):
            job("3x2", hand_size=other, **keys)


def test_validate_judges_by_the_hand_size(tmp_path):
    games, totals = tmp_path / "games.csv", tmp_path / "totals.json"
    keys = {"deck": "3x2", "rules": "casual", "rng": 1}
    sample = warchain.simulate(**keys, hand_size=4, games=4000, out=games)
    totals.write_text(json.dumps(sample.to_dict()))
    assert warchain.validate(totals, rng=1).verdict == "consistent"
    assert warchain.validate(games, **keys, hand_size=4).verdict == "consistent"
    figures = {"games": 4000, "p1_wins": sample.counts["p1"]}
    assert warchain.validate(**keys, **figures, hand_size=4).verdict == "consistent"
    assert warchain.validate(**keys, **figures).verdict == "inconsistent"
    with pytest.raises(InputError, match="P1 has 4 cards, not 2"):
        warchain.validate(games, **keys, hand_size=2)


def test_sweeps_and_tournaments_deal_as_asked():
    dealing = {"holding": "2", "hand_size": 3}
    assert list(warchain.sweep("2..3x2", **dealing))[1] == warchain.exact("3x2", **dealing)
    (pair,) = warchain.tournament("2x2", "standard", pickups="high", exact=True, **dealing).pairs
    assert pair.counts == warchain.exact("2x2", "--pickup high", **dealing).counts


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("exact --deck 3x2 --hand-size 6", "from 1 to 5"),
        ("exact --deck 2..4x2 --hand-size 4", "from 1 to 3"),
        ("simulate --hand-size 0", "hand-size"),
        ("simulate --hand-size 1 --holding A,A", "from 2 to 51"),
        ("play 1/2 --hand-size 1", "a deal and --hand-size"),
        ("explain 1/2 --hand-size 1", "a deal and --hand-size"),
        ("loops --construct --hand-size 3", "leave out"),
    ],
)
def test_a_size_that_does_not_fit(words, advice, capsys):
    assert command(words.split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert advice in line


@pytest.mark.parametrize("rules", ["standard", "casual"])
def test_play_deals_for_itself(rules):
    keys = {"deck": "3x3+1", "holding": "*", "hand_size": 7}
    game = warchain.play(None, rules, **keys, rng=5)
    assert (game.seed, str(game.deck), len(game.deal.p1)) == (5, "3x3+1", 7)
    assert "*" in game.deal.p1
    assert game == warchain.play(None, rules, **keys, rng=5)
    assert game.deal != warchain.play(None, rules, **keys, rng=6).deal
    assert list(game.trace()) == list(warchain.play(game.deal, rules, rng=5).trace())
