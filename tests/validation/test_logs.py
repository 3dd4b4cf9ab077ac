"""Reading what a simulator prints: from a file and from standard input."""

import io
import json
import random
import shlex
import sys
from collections import Counter

import pytest
from evidence import evidence_in
from simulators import war

from warchain import validate
from warchain.cli.main import run
from warchain.validation.evidence.doubts import Unclear, as_flags
from warchain.validation.evidence.games import NO_LENGTH
from warchain.validation.evidence.labels import LABEL_NAMES
from warchain.validation.files.log import Log, Output
from warchain.validation.files.outcomes import labels_of
from warchain.validation.files.vocabulary import Names


def read(text, labels=None):
    """How many games have each outcome and length."""
    names = Names({"labels": labels or {}})
    played = Log([Output(text.splitlines())], names, None).reading(None).played
    tally, words = played.groups[0].tally, list(played.words)
    outcomes = labels_of(played.words, {words[at]: n for at, n in tally.labels.items()}, names, {})
    counts = {(word, NO_LENGTH): games for word, games in tally.labels.items()}
    if played.measures and played.measures[0].units[0] != "wars":
        counts = tally.lengths[0]
    found = Counter()
    for (word, length), games in counts.items():
        found[LABEL_NAMES[outcomes[words[word]]], None if length == NO_LENGTH else length] += games
    return found


ENDINGS = {
    "Player 1 wins after 212 rounds": ("p1", 212),
    "Player B wins after 1,212 rounds": ("p2", 1212),
    "Player 2 wins! (88 rounds)": ("p2", 88),
    "PLAYER TWO WINS!!!": ("p2", None),
    "Player1 has won the game in 97 turns.": ("p1", 97),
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
    "Round limit reached: Player 2 wins with more cards": ("undecided", None),
    "Congratulations, the second player wins": ("p2", None),
    "It's a tie!": ("tie", None),
    "Game 5: tie after 5000 rounds": ("tie", None),
    "Nobody wins.": ("tie", None),
    "The game is a draw": ("tie", None),
    "Both players ran out of cards during a war": ("tie", None),
    "Neither player can declare war! Draw!": ("tie", None),
    "Player 2 wins after 31 rounds in 0.02s": ("p2", 31),
    "Infinite loop detected": ("loop", None),
    "Maximum number of rounds reached": ("undecided", None),
    "Player 2 was defeated after 40 rounds": ("p1", 40),
    "Player 1 was beaten by Player 2 in 7 rounds": ("p2", 7),
    "Player 1 wins! Final score: 52 to 0": ("p1", None),
    "Player 1 wins when Player 2 runs out of cards": ("p1", None),
    "Game 5: It's a tie after 12 rounds!": ("tie", None),
    "Stuck in a loop (50 rounds, 4 wars)": ("loop", None),
    "Player 1 has no cards left in round 14. Player 1 loses.": ("p2", 14),
    "[  7/3000] Player 2 wins after 8 round(s), 2 war(s)": ("p2", 8),
    "Game 2 of 9: tie after 50 rounds": ("tie", None),
    "Game 3 goes to Player 2 (212 rounds)": ("p2", 212),
    "Stopped after 5000 rounds": ("undecided", None),
    "p2 14": ("p2", 14),
    "INFO:root:p1 wins, 11 rounds": ("p1", 11),
    "[14:22:07 WRN] Game 2 was not won by anyone": ("tie", None),
    "#4: cycle (starts at turn 36, period 20)": ("loop", None),
    "After 22 rounds and 1 war, Player B is victorious.": ("p2", 22),
}
CHATTER = [
    "Player 1 wins the round",
    "No loop found",
    "p1 length: 26",
    "Double wars: 3",
    "infinite=False",
    "war in round 10, won by Player 1",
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
    assert read(line) == Counter([ENDINGS[line]])


@pytest.mark.parametrize("line", CHATTER)
def test_a_line_that_ends_no_game(line):
    games = [(1 + n % 3 // 2, 9 + n * 7 % 23) for n in range(30)]
    text = "".join(f"{line}\nPlayer {winner} wins! ({n} rounds)\n" for winner, n in games)
    assert read(text) == Counter((f"p{winner}", n) for winner, n in games)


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


@pytest.mark.parametrize("count", [1, 20, 60])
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
    assert read("\n".join(filter(None, lines))) == Counter(games)


def test_games_that_end_in_different_words_stay_apart():
    rng = random.Random(2)
    forms = ["Player {} wins!"] * 12 + ["Game over. Player {} won", "Endless loop"]
    lines = [rng.choice(forms).format(rng.choice([1, 2])) for _ in range(600)]
    assert read("\n".join(lines)) == sum(map(read, lines), Counter())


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
        "Player 1 vs Player 2: winner!",
        "Played out: P1, 212 rounds",
    ],
)
def test_a_line_that_could_be_either_outcome_is_asked_about(line):
    rng = random.Random(3)
    lines = [rng.choice([line, "P1 wins in {} rounds", "P2 wins in {} rounds"]) for _ in range(300)]
    with pytest.raises(Unclear):
        read("\n".join(each.format(rng.randrange(9, 99)) for each in lines))


def test_an_ending_with_no_outcome_is_not_dropped():
    rng = random.Random(3)
    lines = rng.choices(["P1 wins in 9 rounds", "P2 wins in 7 rounds", "Enough of it"], k=90)
    with pytest.raises(Unclear, match="'Enough of it', may end a game"):
        read("\n".join(lines))
    assert read("\n".join(lines), {"Enough": "loop"})["loop", None] == lines.count("Enough of it")


def test_labels_name_players_and_correct_lines():
    text = "Mr Li wins the round\nMr Li wins in 4 rounds\nBo wins in 6 rounds"
    assert read(text, {"Mr Li": "p2", "Bo": "p1"}) == {("p2", 4): 1, ("p1", 6): 1}
    text = "Speler 1 heeft gewonnen\n" * 3 + "Speler 2 heeft gewonnen\n" * 4
    labels = {"Speler 1 heeft gewonnen": "p1", "Speler 2 heeft gewonnen": "p2"}
    assert read(text, labels) == {("p1", None): 3, ("p2", None): 4}
    with pytest.raises(Unclear) as asked:
        read(text)
    assert asked.value.doubts[0].answers[0].given == {"labels": labels}
    text = "P1 wins the war\nn = 12\nP2 wins a prize\nP2 wins the war\nn = 99"
    labels = {"wins the war": "game", "n =": "rounds", "a prize": "ignore"}
    assert read(text, labels) == {("p1", 12): 1, ("p2", 99): 1}


@pytest.mark.parametrize("start", ["", "Results\n"])
def test_a_log_is_read_from_a_file_or_standard_input(start, tmp_path, monkeypatch, capsys):
    text = start + "Player B wins after 212 rounds\nIt's a tie!\nPlayer A wins after 88 rounds\n"
    (path := tmp_path / "log.txt").write_text(text, "utf-16")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    for name in (str(path), "-"):
        assert run(["validate", name, "--reference-games", "2000", "--seed", "1", "--json"]) == 4
        result = json.loads(capsys.readouterr().out)
        assert result["games"] == 3
        assert "1  'Player B wins after # rounds'  a game: p2" in result["notes"][0]


@pytest.mark.parametrize(
    "form",
    [
        "Game {0}, Player {1} wins, {0}0 rounds",
        "Game {0}\tPlayer {1} wins\t{0}0 rounds",
        "{{'winner': 'Player {1}', 'rounds': {0}0}}",
        "{{ winner: {1}, rounds: {0}0 }}",
        "Player 1 vs Player 2\nPlayer {1} wins the game!",
    ],
)
def test_a_log_that_looks_like_a_table_or_json(form, tmp_path):
    (path := tmp_path / "log").write_text(
        "\n".join(form.format(n, 1 + n % 2) for n in range(1, 31))
    )
    with evidence_in(path) as evidence:
        assert [(run.games, run.rates[0].low) for run in evidence.runs] == [(30, 15)]


def games_like(*forms):
    rng = random.Random(4)
    return [
        rng.choice(forms).format(p=rng.choice("12"), n=rng.randrange(3, 99)) for _ in range(400)
    ]


@pytest.mark.parametrize(
    ("lines", "question"),
    [
        (games_like(*["Player {p} wins"] * 4, "Game over"), "'Game over', may end a game"),
        (["Simulating 500 games", *games_like("Player {p} wins")], "100 have no result"),
        (games_like("Player {p} wins after {n} duels"), "P1 wins where it says"),
        (games_like("Player {p} wins ({n})"), "may be the length"),
    ],
)
def test_games_and_lengths_are_not_dropped(lines, question):
    with pytest.raises(Unclear, match=question):
        read("\n".join(lines))


@pytest.mark.parametrize("form", ["Player {p} wins", "1,Player {p}"])
def test_a_mean_under_the_games_is_tested(form, tmp_path):
    header = ["deal no.,winner"] * ("," in form)
    lines = [*header, *games_like(form), "Average rounds: 187.7"]
    (path := tmp_path / "log").write_text("\n".join(lines))
    with evidence_in(path, columns={"deal no.": "ignore"}) as evidence:
        assert float(evidence.runs[0].lengths[0].mean.value) == 187.7


def test_a_game_that_is_passed_over_is_mentioned(tmp_path):
    lines = [f"Game {at}: {line}" for at, line in enumerate(games_like("Player {p} wins"), 1)]
    (path := tmp_path / "log").write_text("\n".join(lines[:99] + lines[100:]))
    with evidence_in(path) as evidence:
        assert "It points to 1 more" in evidence.notes[0]


def test_totals_in_separate_files_are_not_running_totals(tmp_path):
    for name, games in (("a", 50), ("b", 900)):
        (tmp_path / name).write_text(f"Games: {games}, Player 1 wins: {games // 2}")
    with evidence_in([tmp_path / "a", tmp_path / "b"]) as evidence:
        assert sorted(run.games for run in evidence.runs) == [50, 900, 950]


def test_a_label_that_starts_with_a_dash_is_offered_as_one_word():
    flags = as_flags({"labels": {"-- the end": "game", "Bo": "p2"}})
    assert shlex.split(flags) == ["--label=-- the end=game", "--label", "Bo=p2"]


def test_a_simulator_may_have_left_out_its_endless_games(tmp_path):
    rng = random.Random(1)
    deals = (rng.sample([2, 3, 4] * 4, 12) for _ in range(3_000))
    games = [war(cards[:6], cards[6:]) for cards in deals]
    rows = [f"{outcome},{rounds}" for outcome, rounds in games if outcome != "loop"]
    (path := tmp_path / "games.csv").write_text("\n".join(["winner,rounds", *rows]))
    with pytest.raises(Unclear, match=r"leaves them out \(consistent\)"):
        validate(path, deck="3x4", reference_games=12_000, rng=1)
