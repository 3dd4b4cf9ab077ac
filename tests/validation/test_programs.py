"""Simulators that are run: programs, and functions by way of `warchain.testing`."""

import os
import random
import sys
import time
from functools import partial

import numpy as np
import psutil
import pytest
import simulators
from simulators import war

import warchain
from warchain import InputError, Rules, validate
from warchain.testing import assert_plays_war
from warchain.validation.programs.probes import play_deals, probes

PROGRAM = [sys.executable, simulators.__file__]


def script(source):
    return [sys.executable, "-c", f"import sys, time, subprocess\n{source}"]


@pytest.fixture
def fewer_deals(monkeypatch):
    monkeypatch.setattr("warchain.validation.programs.probes._DECKS", ("3x4", "5x1", "5x4"))
    monkeypatch.setattr("warchain.validation.programs.probes._EACH", 8)
    monkeypatch.setattr("warchain.validation.programs.probes._SEARCHED", 10)


@pytest.mark.usefixtures("fewer_deals")
def test_a_correct_program_passes():
    assert validate(command=PROGRAM, rng=1).verdict == "consistent"


@pytest.mark.thorough
def test_a_cap_shows_only_in_the_longest_games_of_the_full_deck():
    capped = partial(war, bug="cap-called-a-tie")
    found = validate(command=capped, deck="13x4", rng=1).disagreement
    assert (found.claimed, found.game.rounds > 5_000) == ("tie (draw or loop)", True)
    assert assert_plays_war(capped, cap=5_000).verdict == "consistent"


@pytest.mark.usefixtures("fewer_deals")
def test_a_wrong_program_gets_a_smallest_deal():
    found = validate(command=[*PROGRAM, "ranks-as-text"], rng=1).disagreement
    assert (str(found.deal), found.how_found) == ("2 / 14", "A smallest deal that differs")
    assert (found.claimed, found.game.outcome) == ("p1, rounds 1", "p2")


@pytest.mark.parametrize("bug", simulators.GAME_BUGS)
@pytest.mark.usefixtures("fewer_deals")
def test_planted_bugs_are_caught(bug):
    faulty = partial(war, bug=bug, cap=30)
    found = validate(command=faulty, unit="rounds", rng=1).disagreement
    hands = [list(map(int, hand)) for hand in (found.deal.p1, found.deal.p2)]
    assert war(*hands) == (found.game.outcome, found.game.rounds) != faulty(*hands)
    assert len(hands[0] + hands[1]) <= 14


@pytest.mark.usefixtures("fewer_deals")
def test_an_admitted_cap_passes():
    capped = partial(war, bug="cap-called-a-tie", cap=30)
    assert assert_plays_war(capped, cap=30).verdict == "consistent"


@pytest.mark.usefixtures("fewer_deals")
def test_what_would_explain_a_failure_is_named(monkeypatch):
    monkeypatch.setattr("warchain.limits.EXCUSE_SECONDS", 600)
    capped = validate(command=partial(war, bug="cap-called-a-tie", cap=200), deck="7x4", rng=1)
    assert "cap" in capped.excuses[0].settings
    with pytest.raises(AssertionError, match="both_short='p2'"):
        assert_plays_war(partial(war, bug="p1-tested-first"))


@pytest.mark.parametrize(
    "bug", [None, "never-stays-put", pytest.param("card-duplicated", marks=pytest.mark.thorough)]
)
def test_random_rules_are_tested_against_the_chain(bug):
    function = partial(war, bug=bug, pickup="shuffled", rng=random.Random(1))
    result = validate(
        rules="casual",
        deck="3x4",
        games=20_000 if bug == "card-duplicated" else 3_000,
        command=function,
        rng=1,
    )
    assert result.verdict == ("inconsistent" if bug else "consistent")
    assert result.checks[-1].method == "certified"


@pytest.mark.parametrize(
    "flags",
    [
        "--face-down 3 --short reuse --pickup winner --low-beats-high",
        "--face-down 0 --pickup high --ace-low",
        "--suits-ranked --pickup loser",
        "--rules maskset --strategy strong-mean,when-out",
    ],
)
@pytest.mark.usefixtures("fewer_deals")
def test_the_plain_definition_passes_under_any_rules(flags):
    rules, rng = Rules(flags), random.Random(1)

    def function(p1, p2):
        game = warchain.play(warchain.Deal(p1, p2), rules, rng=rng.getrandbits(32))
        return game.outcome, game.rounds

    sampled = {"games": 20, "reference_games": 2_000} if rules.random else {}
    assert all(c.passed for c in validate(rules=rules, command=function, rng=1, **sampled).checks)


@pytest.mark.thorough
@pytest.mark.parametrize("rules", ["standard", "--face-down 3 --short last-card"])
def test_the_deals_reach_every_rule(rules):
    endings = play_deals(probes(Rules(rules), None, random.Random(1)), Rules(rules), 50_000)
    assert all((endings["events"] & 1 << bit > 0).sum() >= 4 for bit in range(4))
    assert min(np.bincount(endings["outcome"])) >= 4


@pytest.mark.usefixtures("fewer_deals")
def test_the_assertion_shows_the_right_game():
    with pytest.raises(AssertionError, match=r'(?s)"2 / 14".*P2 takes 2 14'):
        assert_plays_war(partial(war, bug="ranks-as-text"))


@pytest.mark.usefixtures("fewer_deals")
def test_a_functions_own_error_names_the_deal():
    with pytest.raises(IndexError) as caught:
        assert_plays_war(lambda p1, p2: p1[99])
    assert "playing the deal" in caught.value.__notes__[0]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("no-such-simulator --fast", "cannot start"),
        ("", "cannot start"),
        (script("print('p1'); 1 / 0"), "(?s)exit code 1 after 1 of .* next deal .*ZeroDivision"),
        (script("pass"), "exit code 0 after 0 of"),
        (script("print('Welcome to War!')"), "answered 'Welcome to War!' to the deal"),
        (script("print('p1 soon')"), "answered 'p1 soon'"),
        (script("while True: print('p1')"), "more lines than there were deals"),
        (script("while True: print('x', end='')"), "answered 'xxx"),
        (script("for _ in sys.stdin: print('p1')\nsys.exit(3)"), "exit code 3"),
    ],
)
def test_a_program_that_fails_is_reported(command, message):
    with pytest.raises(InputError, match=message):
        validate(command=command, deck="2x2", rng=1)


@pytest.mark.parametrize("orphaned", [False, True])
@pytest.mark.parametrize("how", ["", "start_new_session=True", "env={}"])
def test_a_program_is_ended_with_its_children(tmp_path, how, orphaned):
    source = (
        f"child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)'], {how})\n"
        f"open({os.fspath(tmp_path / 'pid')!r}, 'w').write(str(child.pid))\n"
    )
    if not orphaned:
        source += "print('nonsense'); time.sleep(60)"
    with pytest.raises(InputError, match="exit code 0" if orphaned else "nonsense"):
        validate(command=script(source), deck="2x2")

    def alive():
        try:
            return psutil.Process(int((tmp_path / "pid").read_text())).status() != "zombie"
        except psutil.NoSuchProcess:
            return False

    assert any(not alive() or time.sleep(0.1) for _ in range(100))


def test_a_program_that_hangs_is_stopped():
    with pytest.raises(InputError, match="silent for 1 s"):
        validate(command=script("time.sleep(60)"), deck="2x2", timeout=1)


def test_a_strategy_with_weights_gets_whole_deals():
    rules, sizes = "--strategy weights:" + ":".join("0000000000012"), set()

    def always_p1(p1, p2):
        sizes.add(len(p1 + p2))
        return "p1"

    result = validate(rules=rules, command=always_p1, games=50, reference_games=200, rng=1)
    assert (result.verdict, sizes) == ("inconsistent", {52})


def test_a_late_double_war_is_blamed_in_a_game_that_should_not_end(tmp_path):
    deal = (  # its first double war is in round 2,152
        "13 3 9 7 6 7 11 2 14 9 14 13 3 3 13 11 4 6 5 6 4 2 10 3 7 10 / "
        "4 9 12 12 7 10 2 13 14 10 11 6 12 8 2 5 8 11 5 12 5 8 4 9 8 14"
    )
    (path := tmp_path / "games.csv").write_text("deal,outcome,rounds\n" + f"{deal},p2,2200\n" * 400)
    result = validate(path, "--face-down 3", cap=5000, capped_as="loop", chosen_deals=True)
    assert [each.cause for each in result.causes if each.differ] == ["double war"]
