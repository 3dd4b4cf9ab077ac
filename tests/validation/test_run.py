"""Programs that deal for themselves, under --run."""

import os
import shlex
import signal
import sys

import psutil
import pytest

import warchain
from warchain import limits
from warchain.errors import InputError, Interrupted
from warchain.validation.evidence.labels import LABELS
from warchain.validation.files.vocabulary import Names
from warchain.validation.programs import rerun, starts
from warchain.validation.programs.program import Simulator


def program(tmp_path, source):
    (path := tmp_path / "war.py").write_text("import os, random, sys, time\n" + source)
    return [sys.executable, "-S", str(path)]


def ran(tmp_path, source, **options):
    options = {"deck": "3x2", "pickup": "shuffled", "rng": 1} | options
    pickup = options.pop("pickup")
    try:
        return warchain.validate(rules={"pickup": pickup}, run=program(tmp_path, source), **options)
    finally:
        every = psutil.process_iter(["cmdline"])
        assert not [p for p in every if str(tmp_path / "war.py") in (p.info["cmdline"] or ())]


ONE_GAME = "print(f'Player {random.choice([1, 2])} wins in {random.randrange(3, 9999)} rounds')\n"


def test_a_program_is_run_until_it_has_played_the_games(tmp_path):
    result = ran(tmp_path, ONE_GAME * 2, games=9)
    assert result.games == 9
    assert result.verdict == "inconsistent"  # six cards never last so long


def test_a_program_that_plays_for_ever_is_stopped(tmp_path):
    assert ran(tmp_path, f"while True: {ONE_GAME}", games=500).games == 500


def test_the_rounds_of_a_first_game_are_not_taken_for_games(tmp_path):
    source = "print('P1 wins!\\nP2 wins!\\n' * 20); time.sleep(0.1)\n"
    result = ran(tmp_path, source + ONE_GAME, games=2)
    assert result.games == 2
    assert "a result, but the game goes on" in result.notes[0]


def test_a_timing_does_not_hide_a_fixed_seed(tmp_path):
    source = "print('winner,rounds,time_ms')\nfor n in range(60):\n"
    source += "    print(f'p{1 + n % 3 % 2},{3 + n % 5},{random.random()}')"
    assert ran(tmp_path, source, tolerance="25%").games == 60


def test_games_on_standard_error_are_asked_about(tmp_path):
    source = ONE_GAME + "print('Infinite loop, giving up', file=sys.stderr)"
    with pytest.raises(InputError, match="'Infinite loop, giving up' on standard error"):
        ran(tmp_path, source, games=4)


def test_a_game_that_never_ends_is_stopped_at_the_cap(tmp_path):
    source = "last = 10**9 if random.random() < 0.4 else random.randrange(4, 40)\n"
    source += "for n in range(1, last): print('Round', n); time.sleep(0.0001)\nprint('P1 wins')"
    result = ran(tmp_path, source, games=20, cap=50, pickup="p1")
    assert result.games == 20
    assert "a game: unfinished" in result.notes[0]


def test_runs_that_go_silent_count_as_unfinished(tmp_path):
    source = "if random.random() < 0.3: time.sleep(60)\n" + ONE_GAME
    result = ran(tmp_path, source, games=20, cap=10_000, timeout=0.5, jobs=8, pickup="p1")
    assert result.games == 20
    assert 0 < result.ties.claimed < 1


def test_printed_totals_are_pooled(tmp_path):
    source = "n = random.randrange(450, 550); print(f'P1: {n}, P2: {999 - n}, Ties: 1')"
    assert ran(tmp_path, source, games=3_000).games >= 3_000


def test_ctrl_c_judges_the_games_that_there_are(tmp_path):
    source = ONE_GAME * 30 + f"time.sleep(0.3); os.kill({os.getpid()}, {signal.SIGINT:d})\n"
    with pytest.raises(Interrupted) as stopped:
        ran(tmp_path, source + "time.sleep(60)", jobs=1)
    assert stopped.value.partial.games == 30


@pytest.mark.parametrize(
    ("crash", "then", "said"),
    [("[].pop()", "; true", "IndexError"), ("sys.exit('war.rb:12: nil is odd')", "", "nil is odd")],
)
def test_a_crash_behind_a_shell_is_reported(crash, then, said, tmp_path):
    command = shlex.join(program(tmp_path, ONE_GAME + crash))
    with pytest.raises(InputError, match=said):
        warchain.validate(run=["sh", "-c", f"{command} 2>&1{then}"])


def test_a_program_that_prints_a_table(tmp_path):
    result = ran(tmp_path, "print('game,winner,rounds\\n1,2,3\\n2,1,3')", games=2)
    assert result.games == 2


def test_asking_to_play_again_is_no_failure(tmp_path):
    assert ran(tmp_path, ONE_GAME + "input('Again?')", games=3).games == 3


@pytest.mark.parametrize(
    ("source", "report"),
    [
        ("input('Your name? ')", "(?s)no line is known.*'Your name\\?'"),
        ("print('Shuffling')", "(?s)no line is known.*'Shuffling'"),
        ("pass", "printed nothing"),
        ("print('P1 wins in 9 rounds\\n' * 10_001)", "not independent"),
        ("print('Player 1 wins: 503')", "how many games"),
        ("while True: print('Player 1 wins the round')", "ended no game"),
        ("print('Dealing'); time.sleep(60)", "ended no game in 0.3 s"),
        ("print('P1 wins'); [].pop()", "exit code 1.*IndexError"),
    ],
)
def test_a_program_that_cannot_be_read_gets_a_report(source, report, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "RUN_GAME_BYTES", 100_000)
    with pytest.raises(InputError, match=report):
        ran(tmp_path, source, timeout=0.3 if "sleep" in source else 20)


def test_a_fixed_seed_counts_once(tmp_path, monkeypatch):
    monkeypatch.setattr(starts, "_TICK", 0.001)
    monkeypatch.setattr(rerun, "_ALIKE", 10)
    result = ran(tmp_path, "random.seed(1)\n" + ONE_GAME * 30, games=50)
    assert result.games == 30
    assert any("fixed seed" in note for note in result.notes)
    with pytest.raises(InputError, match="same game on every run"):
        ran(tmp_path, "random.seed(1)\n" + ONE_GAME, games=5)


@pytest.mark.thorough
def test_a_few_games_from_one_second_are_not_counted(tmp_path):
    result = ran(tmp_path, "random.seed(int(time.time()))\n" + ONE_GAME * 2, games=6)
    assert any("once a second" in note for note in result.notes)


@pytest.mark.thorough
def test_a_seed_from_the_clock_is_waited_for(tmp_path):
    seeds = tmp_path / "seeds"
    seeding = "random.seed(seed := int(time.time()))\n"
    noting = f"print(seed, file=open({str(seeds)!r}, 'a'), flush=True)\n"
    result = ran(tmp_path, seeding + noting + ONE_GAME * 50, games=200)
    assert result.games == 200
    assert any("once a second" in note for note in result.notes)
    assert len(set(seeds.read_text().split())) >= 200 // 50


def test_a_program_that_is_given_deals_may_answer_in_a_sentence():
    def ask(text):
        return Simulator(lambda *hands: text, 1, Names({"labels": {"Bo": "p2"}}))._answer(
            text, (["2"], ["3"])
        )

    assert ask("Bo wins! (12 rounds)") == (LABELS["p2"], 12)
    assert ask("It's a tie!") == (LABELS["tie"], -1)
    for unclear in ("Al wins in 3 rounds", "Player 1 wins the round"):
        with pytest.raises(InputError, match=unclear):
            ask(unclear)


def test_run_goes_with_no_other_source():
    with pytest.raises(InputError, match="--command does not go with --run"):
        warchain.validate(run="a", command="b")
