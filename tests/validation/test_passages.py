"""Logs in words that are not known, whose games are found by how their lines recur."""

import json
import random
from functools import cache

import pytest
from simulators import war

from warchain import InputError, validate
from warchain.validation.evidence.doubts import Unclear
from warchain.validation.files.series import counts_up, restarts, vary_as_lengths

ENDINGS = {"p1": "Ann hat gewonnen", "p2": "Bo hat gewonnen", "draw": "Patt", "loop": "Patt"}


@cache
def games_of(bug):
    rng = random.Random(2)
    deals = (rng.sample([2, 3, 4] * 4, 12) for _ in range(700))
    games = (war(cards[:6], cards[6:], bug) for cards in deals)
    return [(outcome, rounds or 30) for outcome, rounds in games]


def one_line_each(games):
    for number, (outcome, rounds) in enumerate(games, 1):
        yield f"Partie {number}: {ENDINGS[outcome]} nach {rounds} Runden"


def narrated(games):
    """Only the counter shows a game's length."""
    rng = random.Random(3)
    for number, (outcome, rounds) in enumerate(games, 1):
        yield f"Partie {number}"
        for at in range(1, rounds + 1):
            yield f"Runde {at}: {rng.choice('JQK')} sticht, {rng.choice(['Ann', 'Bo'])} nimmt"
        yield ENDINGS[outcome]


def as_events(games):
    rng = random.Random(3)
    for number, (outcome, rounds) in enumerate(games, 1):
        yield json.dumps({"event": "start", "game": number})
        for at in range(1, rounds + 1):
            yield json.dumps({"event": "round", "n": at, "winner": rng.choice(["p1", "p2"])})
        yield json.dumps({"event": "end", "game": number, "winner": outcome})


def judged(lines, folder, **given):
    (path := folder / "log").write_text("\n".join(lines), "utf-8")
    return validate(path, deck="3x4", tolerance="12%", rng=1, **given)


@pytest.mark.parametrize("style", [one_line_each, narrated, as_events])
def test_a_right_simulator_passes_on_its_games_and_their_lengths(style, tmp_path):
    result = judged(style(games_of(None)), tmp_path)
    assert (result.verdict, result.games) == ("consistent", 700)
    assert any("length" in check.name or "rounds" in check.name for check in result.checks)


@pytest.mark.parametrize("style", [one_line_each, narrated])
def test_a_bug_that_shows_only_in_the_lengths_does_not_pass(style, tmp_path):
    halved = [(outcome, rounds // 2 + 2) for outcome, rounds in games_of(None)]
    with pytest.raises(Unclear, match="may be the lengths"):
        judged(style(halved), tmp_path)


def test_a_bug_in_the_outcomes_fails_whoever_is_first(tmp_path):
    rng = random.Random(6)
    games = [(rng.choice(["p1", outcome]), rounds) for outcome, rounds in games_of(None)]
    lines = [line.replace("Patt", "Tie") for line in one_line_each(games)]
    assert judged(lines, tmp_path).verdict == "inconsistent"


def test_rounds_alone_are_not_taken_for_games(tmp_path):
    rng = random.Random(5)
    ranks = ["Ace", "King", "Three", "Ten"]
    lines = [
        f"{rng.choice(ranks)} VS {rng.choice(ranks)} Player {rng.choice('12')} wins"
        for _ in range(3_000)
    ]
    with pytest.raises(InputError, match="play within a game"):
        judged(lines, tmp_path)


def test_the_players_are_not_other_things_that_come_in_pairs(tmp_path):
    seats = {"p1": "left", "p2": "right", "draw": "draw", "loop": "draw"}
    lines = [
        f"- game: {number}\n  winner: {seats[outcome]}\n  rounds: {rounds}\n  seed: {rounds * 7}"
        for number, (outcome, rounds) in enumerate(games_of(None), 1)
    ]
    assert judged(lines, tmp_path).games == 700


def test_a_title_with_both_names_is_no_result(tmp_path):
    endings = {"p1": "Ann wins", "p2": "Bo wins", "draw": "Tie", "loop": "Tie"}
    lines = [
        f"Match {number}: Ann vs Bo\n{endings[outcome]} after {rounds} rounds"
        for number, (outcome, rounds) in enumerate(games_of(None), 1)
    ]
    result = judged(lines, tmp_path, labels={"Ann": "p1", "Bo": "p2"})
    assert (result.verdict, result.games) == ("consistent", 700)


def test_what_a_column_of_numbers_may_be():
    lengths = [str(rounds) for _, rounds in games_of(None)]
    numbers = [str(number) for number in range(1, 701)]
    assert (vary_as_lengths(lengths), counts_up(lengths)) == (True, False)
    assert (vary_as_lengths(numbers), counts_up(numbers)) == (False, True)
    counter = [str(at) for last in (4, 9, 1, 30, 3) for at in range(1, last + 1)]
    assert restarts(counter) == [0, 4, 13, 14, 44]
    assert restarts(numbers[:50] * 9) == []  # batches of one size
