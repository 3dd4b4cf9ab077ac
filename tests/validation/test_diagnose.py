"""Finding the rules that a simulator really plays."""

import json
from functools import partial

import drawn
import pytest
from drawn import examples
from hypothesis import given
from simulators import war

import warchain
from warchain import Rules, diagnose, limits
from warchain.cli.main import run
from warchain.game import options
from warchain.validation.diagnosis.candidates import in_effect


def figures(deck, rules, **settings):
    played = warchain.simulate(deck, rules, games=20_000, rng=5, **settings)
    counts = played.counts
    return played, {"deck": deck, "games": 20_000, "p1_wins": counts["p1"], "p2_wins": counts["p2"]}


def test_the_published_tie_rate_fits_lost_cards():
    found = diagnose(games="10k", ties="46.8%", loops="45%", mean_rounds=402, departures=1, rng=1)
    assert found.candidates[0].flags == "--fault war-cards-lost"
    assert "not proof" in " ".join(str(found).split())


@pytest.fixture
def deals(tmp_path):
    path = tmp_path / "games.csv"
    warchain.simulate(rules="--pickup loser --short draw", games=60, out=path, rng=1)
    return path


@pytest.mark.thorough
def test_deals_alone_give_two_departures(deals):
    (only,) = diagnose(deals, rng=1).candidates
    assert (only.flags, only.departures) == ("--pickup loser --short draw", 2)


def test_a_candidate_keeps_the_stated_flags(deals):
    stated = "--pickup loser --face-down 2 --short draw"
    (only,) = diagnose(deals, stated, departures=1, rng=1).candidates
    assert (only.flags, only.changes) == (
        "--face-down 1 --pickup loser --short draw",
        "--face-down 1",
    )


def test_a_cap_and_what_it_was_counted_as():
    played, typed = figures("13x4", "--face-down 3", max_rounds=1_000)
    typed["p2_wins"] += played.counts["loop"] + played.counts["undecided"]
    mean = f"{played.mean_rounds.value:.1f}"
    found = diagnose(rules="--face-down 3", **typed, mean_rounds=mean, departures=1, rng=1)
    assert found.candidates[0].changes == "--cap 1000 --capped-as p2"


def test_a_unit_of_length():
    played, typed = figures("5x4", "standard")
    found = diagnose(**typed, mean_rounds=f"{played.mean_flips.value:.1f}", departures=1, rng=1)
    assert "--unit flips" in [each.flags for each in found.candidates]


def test_rivals_are_grouped_with_what_would_tell_them_apart(monkeypatch):
    monkeypatch.setattr(limits, "SEARCH_FITS", 4)
    found = diagnose(rules="casual", deck="5x4", games=2_000, p1_wins="49.5%", departures=1, rng=1)
    first, *rivals = found.candidates
    assert (first.changes, first.departures, first.told_apart_by) == ("", 0, None)
    assert [each.p_value for each in rivals] == sorted((e.p_value for e in rivals), reverse=True)
    assert {each.group for each in found.candidates} == {1}
    assert any("mean rounds, over about" in each.told_apart_by for each in rivals)


def test_rules_that_replay_alike_are_told_apart_by_a_deal(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SEARCH_FITS", 3)
    path = tmp_path / "games.csv"
    path.write_text("deal,outcome,rounds\n2 3 3 / 1 2 1,p1,3\n3 3 / 1 2,p1,2\n")
    found = diagnose(path, departures=1, rng=1)
    assert not found.settled
    assert "--face-down" in found.open_options
    assert str(found).startswith("No best fit")
    assert not any(words in found.details() for words in ("The rules found", "games with"))
    rival = found.candidates[1]
    deal = rival.told_apart_by.split('"')[1]
    games = [warchain.play(deal, each.flags) for each in (found.candidates[0], rival)]
    assert len({(game.outcome, game.rounds) for game in games}) == 2


def test_a_program_is_diagnosed():
    program = partial(war, bug="rounds-off-by-one")
    found = diagnose(command=program, deck="3x4", departures=1, rng=1)
    assert [each.flags for each in found.candidates] == ["--unit rounds+1"]


def test_the_nearest_change_is_named_when_nothing_fits(deals):
    header, first, *rest = deals.read_text().splitlines()
    cells = first.split(",")
    cells[header.split(",").index("rounds")] = "99999"
    deals.write_text("\n".join([header, ",".join(cells), *rest]))
    found = diagnose(deals, "--short draw", departures=1, rng=1)
    assert not found.candidates
    assert found.nearest.changes == "--pickup loser"
    assert "1 of 60 deals differs" in " ".join(str(found).split())


def test_nothing_fits(capsys):
    line = "diagnose --deck 3x4 --games 1M --p1-wins 99% --mean-rounds 2 --seed 1"
    assert run([*line.split(), "--departures", "1", "--json"]) == 1
    assert json.loads(capsys.readouterr().out)["candidates"] == []
    assert run([*line.split(), "--departures", "0"]) == 1
    assert "Nothing fits" in capsys.readouterr().out


def test_only_a_best_fit_is_shown_as_the_answer(capsys):
    line = "diagnose --deck 3x2 --games 90000 --seed 1 --departures 0"
    counts = warchain.exact("3x2").counts
    ties, wins = (f"{1000 * count}" for count in (counts["draw"] + counts["loop"], counts["p1"]))
    assert run([*line.split(), "--ties", ties, "--p1-wins", wins]) == 0
    best = capsys.readouterr().out
    assert run([*line.split(), "--ties", ties]) == 4
    unsettled = capsys.readouterr().out
    assert best.startswith("Best fit: the rules as stated.")
    assert unsettled.startswith("No best fit")
    for words in ("claimed", "The rules found"):
        assert (words in best, words in unsettled) == (True, False)


def test_a_search_has_a_limit():
    with pytest.raises(warchain.LimitError, match="beyond the limit"):
        diagnose(games=10, ties=1, departures=9)


@examples(60)
@given(drawn.rules(False))
def test_options_taken_as_idle_change_no_game(rules):
    bare = Rules(dict(zip(options.OPTIONS, in_effect(rules), strict=True)))
    one, other = (warchain.simulate("4x4", each, games=300, rng=1) for each in (rules, bare))
    assert (one.counts, one.lengths, one.mean_flips) == (
        other.counts,
        other.lengths,
        other.mean_flips,
    )
