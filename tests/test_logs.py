"""Reading what a simulator prints: from a file, from standard input, and under --run."""

import io
import json
import random
import sys
import time

import psutil
import pytest

import warchain
from warchain import limits
from warchain.cli.main import run
from warchain.errors import InputError
from warchain.validation.evidence.labels import LABEL_NAMES, LABELS
from warchain.validation.files.log import Log
from warchain.validation.files.log_games import LogGames
from warchain.validation.gather import gathered
from warchain.validation.programs import rerun
from warchain.validation.programs.program import Simulator


def read(text, labels=None):
    log = Log(labels)
    log.add(text.splitlines())
    games = LogGames(log)
    games.check()
    pairs = zip(games.labels, games.lengths.tolist(), strict=True)
    return [(LABEL_NAMES[label], None if length < 0 else length) for label, length in pairs]


ENDINGS = {
    "Player 1 wins after 212 rounds": ("p1", 212),
    "Player B wins after 1,212 rounds": ("p2", 1212),
    "Player 2 wins! (88 rounds)": ("p2", 88),
    "PLAYER TWO WINS!!!": ("p2", None),
    "\x1b[32mPlayer1 has won the game in 97 turns.\x1b[0m": ("p1", 97),
    "Game #12: P2 won in 301 rounds with 17 wars": ("p2", 301),
    "Game 3: winner=2, rounds=45": ("p2", 45),
    "Game 7 winner: Player 1 (301 rounds)": ("p1", 301),
    "The winner is Player 2 after 40 battles": ("p2", 40),
    "After 61 rounds, Player 1 is the winner": ("p1", 61),
    '{"game": 4, "winner": "Player A", "battles": 212}': ("p1", 212),
    "2024-05-01 12:00:03 INFO player_2 wins, turns: 99": ("p2", 99),
    "Player 1 beats Player 2 in 33 rounds": ("p1", 33),
    "Player 2 loses after 33 rounds": ("p1", 33),
    "Player 1 is out of cards! Player 2 wins!": ("p2", None),
    "Player 1 has run out of cards. Game over.": ("p2", None),
    "Player 2 cannot finish the war. Player 1 wins the game.": ("p1", None),
    "Player 1 wins the war after 212 rounds": ("p1", 212),
    "Player 1 wins the game with 52 cards": ("p1", None),
    "Player 1 wins with all 52 cards in 140 rounds": ("p1", 140),
    "Player 2 wins on round 77": ("p2", 77),
    "Game won by Player 2 in 12 moves": ("p2", 12),
    "Round limit reached: Player 2 wins with more cards": ("p2", None),
    "Congratulations, the second player wins": ("p2", None),
    "It's a tie!": ("tie", None),
    "Game 5: tie after 5000 rounds": ("tie", 5000),
    "Nobody wins.": ("tie", None),
    "The game is a draw": ("draw", None),
    "Both players ran out of cards during a war": ("draw", None),
    "Infinite loop detected": ("loop", None),
    "Maximum number of rounds reached": ("undecided", None),
    "Player 2 was defeated after 40 rounds": ("p1", 40),
    "Player 1 was beaten by Player 2 in 7 rounds": ("p2", 7),
    "Player 1 wins! Final score: 52 to 0": ("p1", None),
    "Player 1 wins when Player 2 runs out of cards": ("p1", None),
    "Player 1 wins in 40 rounds (5 wins so far, 50%)": ("p1", 40),
    "Game 2 of 9: tie after 50 rounds": ("tie", 50),
    "Game 3 goes to Player 2 (212 rounds)": ("p2", 212),
    "Stopped after 5000 rounds": ("undecided", 5000),
    "p2 14": ("p2", 14),
}
CHATTER = [
    "Player 1 wins the round",
    "Player 2 wins the war!",
    "Player 2 wins this hand",
    "Player 1 wins round 12",
    "Round 12: Player 1 wins",
    "Game 3, round 12: Player 1 wins",
    "Round 4 winner: Player 2",
    "Winner of this round: Player 2",
    "Player 1 wins the war and takes all 10 cards!",
    "Player 1 wins 2 cards",
    "Player 2 wins with King of Hearts",
    "K\u2660 vs 4\u2665: Player 1 wins",
    "Player 1 Wins Rnd 4: Six-of-Hearts loses to Ace-of-Clubs",
    "Player 1 draws 5 of Clubs",
    "Players draw their cards",
    "It's a tie! WAR!",
    "Tie! Going to war",
    "Player 1 is out of cards, and shuffles the discard pile",
    "Player 1 has 26 cards",
    "Player 1: 26",
    "Welcome to War! The player with all the cards wins the game.",
    "If the cards tie, there is a war",
    "Player 1 wins: 503",
    "Player 2 won 497 games",
    "Player 1 won 14 rounds",
    "Player 1 wins 50.3% of the time",
    "Ties: 12",
    "12 loops",
    "Player 1 wins in 231.5 rounds on average",
    "Infinite games: 12",
    "Average rounds: 231.5",
    "Longest game: Player 1 won after 2200 rounds",
    "Max rounds: 5000",
    "Games over 5000 rounds are a draw. The loser gets nothing.",
    "Player 1 leads after 50 rounds",
    "Player 1: 4 wins, Player 2: 3 wins, 0 draws",
]


@pytest.mark.parametrize("line", ENDINGS)
def test_a_line_that_ends_a_game(line):
    assert read(line) == [ENDINGS[line]]


@pytest.mark.parametrize("line", CHATTER)
def test_a_line_that_ends_no_game(line):
    assert read(f"{line}\nPlayer 2 wins! (9 rounds)\n{line}") == [("p2", 9)]
    assert read(line) == []


# What is printed in each round, in a war, and at the end; and whether that gives the length.
STYLES = {
    "rounds named": ("Player {r} wins the round", "WAR!", "Player {w} wins! ({n} rounds)", True),
    "bare rounds": ("Player {r} wins!", "", "Player {w} wins the game in {n} rounds", True),
    "bare rounds and ties": ("Player {r} wins!", "Tie!", "Player {w} wins the game", False),
    "a counter": ("Round {i}", "War", "Player {l} out of cards!\nPlayer {w} Wins!", True),
    "counter, bare rounds": ("Turn {i}\nPlayer {r} wins", "A tie", "Game over: P{w} wins", True),
    "cards": ("P1 plays 5 of Clubs\nP{r} takes both", "It's a tie!", "Winner: Player {w}", False),
    "length after": ("", "", "Player {w} wins!\nThe game took {n} rounds", True),
    "length before": ("", "", "Total rounds: {n}\n\nPlayer {w} wins!", True),
    "length in words": ("", "", "Number of rounds that it took: {n}\nP{w} wins", True),
    "told twice": ("", "", "Player {l} has no cards left\nPlayer {w} wins in {n} turns", True),
    "told thrice": ("", "", "P{l} loses\nP{w} wins!\nWinner: P{w}\nRounds played: {n}", True),
}


@pytest.mark.parametrize("count", [1, 3, 60])
@pytest.mark.parametrize("style", STYLES)
def test_games_are_found_among_their_rounds(style, count):
    each_round, war, end, has_length = STYLES[style]
    rng, lines, games = random.Random(1), ["Welcome to War"], []
    for _ in range(count):
        winner, rounds = rng.choice([1, 2]), rng.randrange(60, 120)
        for i in range(1, rounds + 1):
            lines += [war] * (i % 12 == 0)
            lines.append(each_round.format(i=i, r=winner if i == rounds else rng.choice([1, 2])))
        lines.append(end.format(w=winner, l=3 - winner, n=rounds))
        games.append((f"p{winner}", rounds if has_length else None))
    assert read("\n".join(filter(None, lines))) == games


def test_games_that_end_in_different_words_stay_apart():
    rng = random.Random(2)
    forms = ["Player {} wins!"] * 12 + ["Game over. Player {} won", "It's a tie!", "Endless loop"]
    lines = [rng.choice(forms).format(rng.choice([1, 2])) for _ in range(600)]
    assert read("\n".join(lines)) == [read(line)[0] for line in lines]


def test_lengths_that_some_wins_lack_are_not_used():
    assert read("P1 wins in 9 rounds\nP2 wins!") == [("p1", None), ("p2", None)]


@pytest.mark.parametrize(
    "line",
    [
        "Player One Wins! Player One Loses!",
        "Player 1 wins, Player 2 wins",
        "Player 1 or Player 2 wins",
        "Player 1 wins or it is a draw",
        "Player 1 did not win",
        "Alice wins after 20 rounds",
        "You win!",
        "Player 0 wins",
        "Player 12 wins",
        "Player 1 vs Player 2: winner!",
        "Played out: P1, 212 rounds",
    ],
)
def test_a_line_that_could_be_either_outcome_is_named(line):
    with pytest.raises(InputError, match=f"line 2, '{line[:10]}"):
        read(f"Player 2 wins in 5 rounds\n{line}")


def test_an_ending_with_no_outcome_is_not_dropped():
    text = "P1 wins in 9 rounds\nP2 wins in 7 rounds\nEnough, 500 rounds\n" * 9
    with pytest.raises(InputError, match="line 3, 'Enough, # rounds', may end a game"):
        read(text)
    assert read(text, {"Enough": "loop"}) == [("p1", 9), ("p2", 7), ("loop", 500)] * 9


def test_labels_name_players_and_correct_lines():
    text = "Mr Li wins the round\nMr Li wins in 4 rounds\nBo wins in 6 rounds"
    assert read(text, {"Mr Li": "p2", "Bo": "p1"}) == [("p2", 4), ("p1", 6)]
    assert read("Player 0 wins\nPlayer 1 wins", {"Player 0": "p1", "Player 1": "p2"}) == [
        ("p1", None),
        ("p2", None),
    ]
    text = "P1 wins the war\nn = 12\nP2 wins a prize\nEnough! 7\nn = 99"
    labels = {"wins the war": "game", "n =": "rounds", "a prize": "ignore", "Enough": "loop"}
    assert read(text, labels) == [("p1", 12), ("loop", 99)]


@pytest.mark.parametrize("start", ["", "Results\n", "Player A wins\nPlayer B wins\n"])
def test_a_log_is_read_from_a_file_or_standard_input(start, tmp_path, monkeypatch, capsys):
    text = start + "Player B wins after 212 rounds\nIt's a tie!\nPlayer A wins after 88 rounds\n"
    (path := tmp_path / "log.txt").write_text(text, "utf-16")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    for name in (str(path), "-"):
        assert run(["validate", name, "--reference-games", "2000", "--seed", "1", "--json"]) == 4
        result = json.loads(capsys.readouterr().out)
        assert result["games"] == 3 + start.count("wins")
        assert "1  'Player B wins after # rounds'  a game: p2" in result["notes"][0]


@pytest.mark.parametrize(
    "form",
    [
        "Game {0}, Player {1} wins, {0}0 rounds",
        "Game {0}\tPlayer {1} wins\t{0}0 rounds",
        "{{'winner': 'Player {1}', 'rounds': {0}0}}",
        "{{ winner: {1}, rounds: {0}0 }}",
        "Player 1 vs Player 2\nPlayer {1} wins!",
    ],
)
def test_a_log_that_looks_like_a_table_or_json(form, tmp_path):
    (path := tmp_path / "log").write_text(
        "\n".join(form.format(n, 1 + n % 2) for n in range(1, 31))
    )
    with gathered(path, {}, {}, 1, in_search=False) as evidence:
        assert [(run.games, run.rates[0].low) for run in evidence.runs] == [(30, 15)]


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
    assert result.notes[0].startswith("Ran the program 5 times, and read the first 9 games.")
    assert result.verdict == "inconsistent"  # six cards never last so long


def test_a_program_that_plays_for_ever_is_stopped(tmp_path):
    assert ran(tmp_path, f"while True: {ONE_GAME}", games=500).games == 500


def test_the_rounds_of_a_first_game_are_not_taken_for_games(tmp_path):
    source = "print('P1 wins!\\nP2 wins!\\n' * 20); time.sleep(0.1)\n"
    assert "Ran the program 2 times" in ran(tmp_path, source + ONE_GAME, games=2).notes[0]


def test_a_game_that_never_ends_is_stopped_at_the_cap(tmp_path):
    source = "for n in range(1, random.choice([4, 10**9])): print('Round', n)\nprint('P1 wins')"
    result = ran(tmp_path, source, games=20, cap=50, pickup="p1")
    assert result.games == 20
    assert "stopped at --cap" in result.notes[0]


def test_a_program_that_prints_a_table(tmp_path):
    result = ran(tmp_path, "print('game,winner,rounds\\n1,2,3\\n2,1,3')")
    assert result.games == 2


def test_asking_to_play_again_is_no_failure(tmp_path):
    assert ran(tmp_path, ONE_GAME + "input('Again?')", games=3).games == 3


@pytest.mark.parametrize(
    ("source", "report"),
    [
        ("input('Your name? ')", "(?s)waits for input.*'Your name\\?'"),
        ("print('Shuffling')", "(?s)printed no game's outcome.*'Shuffling'"),
        ("pass", "printed no game's outcome"),
        ("print('P1 wins', file=sys.stderr)", "2>&1"),
        ("print('P1 wins in 9 rounds\\n' * 10_001)", "not independent"),
        ("print('Player 1 wins: 503')", "(?s)a total over games.*--p1-wins"),
        ("while True: print('Player 1 wins the round')", "without ending a game"),
        ("while True: print('x' * 999, end='')", "without ending a game"),
        ("print('Dealing'); time.sleep(60)", "silent for 0.7 s"),
        ("print('P1 wins'); [].pop()", "(?s)exit code 1, after 1 game.*IndexError"),
        ("print('Alice wins')", "'alice', who could be either player"),
    ],
)
def test_a_program_that_cannot_be_read_gets_a_report(source, report, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "RUN_GAME_BYTES", 1_000_000)
    with pytest.raises(InputError, match=report):
        ran(tmp_path, source, timeout=0.7 if "sleep" in source else 20)


def test_a_fixed_seed_counts_once(tmp_path, monkeypatch):
    monkeypatch.setattr(rerun, "_TICK", 0.001)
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
    began = time.time()
    result = ran(tmp_path, "random.seed(int(time.time()))\n" + ONE_GAME * 50, games=200)
    assert result.games == 200
    assert any("once a second" in note for note in result.notes)
    assert time.time() - began > 3


def test_a_program_that_is_given_deals_may_answer_in_a_sentence():
    def ask(text):
        return Simulator(lambda *hands: text, 1, {"bo": 2})._answer(text, (["2"], ["3"]))

    assert ask("Bo wins! (12 rounds)") == (LABELS["p2"], 12)
    assert ask("It's a tie!") == (LABELS["tie"], -1)
    for unclear in ("Al wins in 3 rounds", "Player 1 wins the round"):
        with pytest.raises(InputError, match=unclear):
            ask(unclear)


def test_run_goes_with_no_other_source():
    with pytest.raises(InputError, match="--command does not go with --run"):
        warchain.validate(run="a", command="b")
