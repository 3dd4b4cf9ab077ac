"""Reporting and diagnosing a simulator's deals, one kind of game at a time."""

import random
import re
import sys
from functools import partial

import drawn
import numpy as np
import pytest
from drawn import examples
from hypothesis import given
from simulators import war

import warchain
from studies.benchmarks.diagnosis import Program
from warchain import InputError, Rules, diagnose, validate
from warchain.engine.recording import BOTH_SHORT, DOUBLE_WAR, ONE_SHORT, WAR
from warchain.game.chance import Stream
from warchain.game.round import OUTCOMES
from warchain.game.setup import set_up
from warchain.game.whole_game import rounds_of
from warchain.validation.judging.following import Follower
from warchain.validation.programs import probes


@pytest.fixture(autouse=True)
def fewer_deals(monkeypatch):
    monkeypatch.setattr(probes, "_DECKS", ("3x4", "5x1", "5x4"))
    monkeypatch.setattr(probes, "_EACH", 8)
    monkeypatch.setattr(probes, "_SEARCHED", 10)
    monkeypatch.setattr(probes, "_MIXED_EACH", 3)
    monkeypatch.setattr("warchain.validation.programs.shrink._TRIED_IN_FULL", 4)


def differing(result):
    return {each.cause: each.example for each in result.causes if each.differ}


def text(result):
    return " ".join(str(result).split())


@pytest.mark.parametrize(
    ("deal", "events"),
    [
        ("5 4 / 2 3", 0),
        ("5 2 9 / 5 3 4", WAR),
        ("5 2 9 7 / 5 3 4 6 2", WAR),
        ("5 2 7 2 9 / 5 3 7 3 4", DOUBLE_WAR),
        ("5 2 9 7 / 5 3 4 7", WAR | ONE_SHORT),
        ("5 2 / 5", BOTH_SHORT),
    ],
)
def test_the_events_of_a_game(deal, events):
    hands = tuple(hand.split() for hand in deal.split("/"))
    assert probes.play_deals([hands], Rules(), 100)["events"].tolist() == [events]


@examples(30)
@given(drawn.rules(False))
def test_followed_games_are_those_of_the_definition(rules):
    setup = set_up("3x3", rules)
    deals = probes.random_deals(setup, 8, random.Random(1), spread=True)
    found = Follower().follow(probes.as_deals(deals, rules), rules, np.full(8, 1_000))
    for hands, ours in zip(deals, found, strict=True):
        deal = warchain.Deal(*hands)
        game, one = warchain.play(deal, rules), set_up(None, rules, deal)
        assert OUTCOMES[ours["outcome"]] == game.outcome
        if game.outcome != "loop":
            completed = sum(not r.unfinished for r in rounds_of(one.start, one.variant, Stream(0)))
            assert ours.tolist()[1:5] == (game.rounds, game.comparisons, game.flips, completed)


def test_a_corner_does_not_hide_the_main_difference():
    result = validate(command=Program.of("--deciders-first --both-short p2"), rng=1)
    examples = differing(result)
    assert {"one war", "both short"} <= examples.keys()
    assert not {"no war", "one short"} & examples.keys()
    assert str(examples["both short"].deal) == str(result.disagreement.deal) == "2 / 2"
    corner = warchain.play(examples["double war"].deal, both_short="p2")
    assert corner.outcome == examples["double war"].game.outcome != "draw"
    first = result.to_dict()["causes"][0]
    assert (first["cause"], first["differ"], first["example"]) == ("no war", 0, None)
    differ = sum(each.differ for each in result.causes)
    assert f"{differ} of {result.games} deals differ" in text(result)
    assert len(str(result).splitlines()) <= 25
    assert "goes like this" in result.details()


def test_a_double_war_is_blamed_alone():
    result = validate(command=partial(war, bug="second-war-forgets-the-first"), rng=1)
    assert [*differing(result)] == ["double war"]


def test_a_cap_is_not_blamed_on_the_wars_of_long_games(monkeypatch):
    monkeypatch.setattr("warchain.limits.EXCUSE_SECONDS", 600)
    result = validate(command=Program.of("--cap 120 --capped-as p2"), rng=1)
    assert [*differing(result)] == ["loops and caps"]
    assert result.excuses[0].settings == {"cap": 120, "capped-as": "p2"}


@pytest.mark.parametrize("unit", ["completed", "completed+1", "comparisons"])
def test_another_way_of_counting_is_consistent(unit):
    program = Program.of(f"--unit {unit}")
    result = validate(command=program, deck="3x4", rng=1)
    assert (result.verdict, f"(--unit {unit})" in text(result)) == ("consistent", True)
    assert validate(command=program, deck="3x4", unit="rounds", rng=1).verdict == "inconsistent"


def test_a_mean_of_completed_rounds():
    """Of the six deals of 2x2, two loop, two take two rounds, and two end in the first war."""
    claim = partial(validate, deck="2x2", games="100k", unit="completed", reference_games="5k")
    assert claim(mean_rounds="1.000", rng=1).checks[0].passed
    assert not claim(mean_rounds="1.500", rng=1).checks[0].passed


def test_a_cap_in_comparisons(tmp_path):
    (path := tmp_path / "games.csv").write_text("hand1,hand2,winner\n5 2 9 8,5 3 4 6,draw\n")
    check = partial(validate, path, chosen_deals=True, cap=2, capped_as="draw")
    assert check(cap_unit="comparisons").verdict == "consistent"
    assert check(cap_unit="rounds", cap=3).verdict == "inconsistent"


def test_a_summary_of_many_runs_keeps_the_worst(tmp_path):
    rows = [f"1000,{400 if n == 17 else 96}" for n in range(30)]
    (path := tmp_path / "runs.csv").write_text("\n".join(["games,ties", *rows]))
    result = validate(path, deck="3x4")
    assert len(str(result).splitlines()) <= 25 < len(result.details().splitlines())
    assert any("line 19" in line and "FAILS" in line for line in str(result).splitlines())


@pytest.mark.parametrize(
    "flags",
    [
        "--face-down 3 --pickup winner --both-short p2 --deciders-first --unit completed+1",
        "--face-down 2 --cap 150 --capped-as draw --cap-unit flips --unit flips",
    ],
)
def test_several_departures_are_named_at_once(flags):
    found = diagnose(command=Program.of(flags), rng=1)
    assert (found.candidates[0].flags, found.settled) == (flags, True)
    assert Program.of(flags).rules.describe() in text(found)


def test_won_cards_on_top_are_named():
    found = diagnose(command=Program.of("--fault won-on-top"), departures=1, rng=1)
    assert (found.candidates[0].flags, found.settled) == ("--fault won-on-top", True)


@pytest.mark.parametrize("looks_first", [False, True])
def test_stopping_at_one_card_is_named(looks_first):
    """A program with `while len(hand) > 1` does not even start if a hand is dealt one card."""
    faulty = Program.of("--fault stops-at-one-card")

    def program(p1, p2):
        if looks_first and min(len(p1), len(p2)) == 1:
            return "p1" if len(p1) > len(p2) else "p2", 0
        return faulty(p1, p2)

    found = diagnose(command=program, departures=1, rng=1)
    assert (found.candidates[0].flags, found.settled) == ("--fault stops-at-one-card", True)
    assert ("just one card were left out" in text(found)) == looks_first


@pytest.mark.thorough
def test_a_cap_without_lengths_is_only_bounded():
    flags = "--cap 300 --capped-as draw"
    found = diagnose(command=Program.of(flags, gives_capped_length=False), rng=1)
    assert (found.candidates[0].flags, found.settled) == (flags, False)
    assert "--cap" in found.open_options


@pytest.mark.thorough
def test_the_rest_is_named_when_no_option_fits_one_kind():
    def program(p1, p2):
        return Program.of("--both-short p2")(p1, p2) if p1[0] != p2[0] else first_war(p1, p2)

    def first_war(p1, p2):
        is_one_short = min(len(p1), len(p2)) < 3 <= max(len(p1), len(p2))
        return ("draw", 1) if is_one_short else Program.of("--both-short p2")(p1, p2)

    found = diagnose(command=program, rng=1)
    assert (found.candidates, found.nearest.changes) == ((), "--both-short p2")
    assert [*differing(found)] == ["one short"]
    assert re.search("No option .* one player short", text(found))


def test_one_figure_names_no_best_fit():
    found = diagnose(deck="3x4", games=1_000, ties=96, departures=0, rng=1)
    assert (len(found.candidates), found.settled) == (1, False)
    assert "Best fit" not in text(found)
    assert "--mean-rounds" in text(found)


def test_the_time_limit_gives_what_there_is():
    found = diagnose(games="1M", mean_rounds=178, longest=1_900, time_limit=0.2, rng=1)
    assert (found.partial, found.settled) == (True, False)
    assert "time limit" in text(found)


def test_a_blank_answer_is_named_but_spacing_is_not():
    def printing(what):
        return [sys.executable, "-c", f"import sys\nfor line in sys.stdin: print({what})"]

    with pytest.raises(InputError, match='answered the deal "2 1 / 1 2" with a blank line'):
        validate(command=printing("'' if line.startswith('2 1 / 1') else 'p1'"), deck="2x2", rng=1)
    assert validate(command=printing(r"'p1\n'"), deck="2x2", rng=1).verdict == "inconsistent"
