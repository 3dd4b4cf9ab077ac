"""However a simulator prints its games, the right one never fails and the wrong one never passes.

Each style is drawn from the parts below. A question is allowed in place of a verdict.
"""

import csv
import io
import json
import random
from collections import Counter
from functools import cache

import pytest
from simulators import war

from warchain import InputError, validate

GAMES, STYLES = 700, 40
PLAYERS = [
    ("Player 1", "Player 2"),
    ("P1", "P2"),
    ("player_one", "player_two"),
    ("Player A", "Player B"),
    ("Player One", "Player Two"),
    ("Alice", "Bob"),
]
PREFIXES = ["", "", "Game {i}: ", "[{i}/700] ", "INFO:game_loop:", "12:00:03 DEBUG main - "]
WINS = [
    "{winner} wins after {n} rounds",
    "{winner} won the game in {n} turns!",
    "{loser} is out of cards. {winner} wins! ({n} rounds)",
    "{loser} loses after {n} rounds",
    "Winner: {winner}\nRounds played: {n}",
    "Total rounds: {n}\n{winner} is the winner",
    "winner={winner} rounds={n} infinite=False",
    "{winner} wins!",
]
LOOPS = ["Infinite loop detected", "Cycle found, no winner", "It's a tie!", "Round and round we go"]
DRAWS = ["Draw", "Both players ran out of cards", "Nobody wins"]
NARRATION = [
    "",
    "",
    "No loop found",
    "Not an infinite game",
    "Checking for a tie...",
    "Shuffling and dealing the cards",
    "Player 2 wins the round",
    "It's a tie! WAR!",
    "Player 1 has 6 cards",
]
FOOTERS = ["", "Done.", "Player 1 wins: {p1}\nPlayer 2 wins: {p2}", "Played {games} games in 3.2 s"]
OUTCOME_TITLES = ["winner", "Result", "who won", "Sieger", "outcome"]
LENGTH_TITLES = ["rounds", "Num Turns", "iterations", "game_length", "dauer"]
NO_WINNER = [("draw", "loop"), ("tie", "tie"), ("Draw", "infinite"), ("none", "none")]


@cache
def games_of(bug):
    rng, games = random.Random(1), []
    for _ in range(GAMES):
        cards = rng.sample([2, 3, 4] * 4, 12)
        games.append(war(cards[:6], cards[6:], bug))
    return games


def as_log(games, rng):
    players, prefix = rng.choice(PLAYERS), rng.choice(PREFIXES)
    endings = {"loop": rng.choice(LOOPS), "draw": rng.choice(DRAWS)}
    win, narration, lines = rng.choice(WINS), rng.choice(NARRATION), []
    for number, (outcome, rounds) in enumerate(games, 1):
        winner, loser = players if outcome == "p1" else players[::-1]
        ending = endings.get(outcome) or win.format(winner=winner, loser=loser, n=rounds)
        said = [narration] * bool(narration) + ending.splitlines()
        lines += [prefix.format(i=number) + line for line in said]
    counts = Counter(outcome for outcome, _ in games)
    return "\n".join([*lines, rng.choice(FOOTERS).format(games=len(games), **counts)])


def as_table(games, rng):
    players = rng.choice([*PLAYERS, ("1", "2")])
    words = dict(zip(("p1", "p2", "draw", "loop"), players + rng.choice(NO_WINNER), strict=True))
    header = ["game", rng.choice(OUTCOME_TITLES), rng.choice(LENGTH_TITLES)]
    rows = [[at, words[outcome], rounds] for at, (outcome, rounds) in enumerate(games, 1)]
    form = rng.choice([",", ";", "\t", "|", "json"])
    if form == "json":
        return "\n".join(json.dumps(dict(zip(header, row, strict=True))) for row in rows)
    footer = rng.choice([[], [["Total", "", sum(rounds or 0 for _, rounds in games)]]])
    text = io.StringIO()
    csv.writer(text, delimiter=form).writerows([header, *rows, *footer])
    return text.getvalue()


def as_totals(games, rng):
    counts = Counter(outcome for outcome, _ in games)
    counts["tie"] = counts["draw"] + counts["loop"]
    names = {"p1": "Player 1 wins", "p2": "Player 2 wins"}
    names |= rng.choice([{"tie": "Ties"}, {"draw": "Draws", "loop": "Infinite games"}])
    form = rng.choice(["{name}: {n}", "{name} = {n} ({share:.1%})", "{name}: {share:.2%}"])
    lines = [form.format(name=names[o], n=counts[o], share=counts[o] / GAMES) for o in names]
    return rng.choice(["\n", ", "]).join([f"Games played: {GAMES}", *lines])


def written(bug, seed):
    rng = random.Random(seed)
    write = rng.choice([as_log, as_log, as_log, as_table, as_table, as_totals])
    text = write(games_of(bug), rng)
    is_cut_off = write is not as_totals and rng.random() < 0.3
    return text[: len(text) - rng.randrange(100, 200)] if is_cut_off else text


def verdict(text, folder):
    (path := folder / "output.txt").write_text(text, "utf-8")
    try:
        return validate(path, deck="3x4", tolerance="12%", rng=1).verdict
    except InputError:
        return "asked"


@pytest.mark.parametrize(
    ("bug", "right"), [(None, "consistent"), ("war-cards-lost", "inconsistent")]
)
def test_no_style_gets_the_wrong_verdict(bug, right, tmp_path):
    found = {seed: verdict(written(bug, seed), tmp_path) for seed in range(STYLES)}
    assert {seed: each for seed, each in found.items() if each not in (right, "asked")} == {}
    assert Counter(found.values())[right] >= STYLES * 2 / 3
