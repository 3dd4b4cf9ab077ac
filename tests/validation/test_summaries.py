"""Nothing that a simulator prints beside its games is left untested in silence."""

import json
import random
from collections import Counter

import pytest
from simulators import war

from warchain import InputError, validate
from warchain.validation.evidence.doubts import Unclear

RNG = random.Random(1)
DEALS = [RNG.sample([2, 3, 4] * 4, 12) for _ in range(700)]
GAMES = [war(cards[:6], cards[6:]) for cards in DEALS]
ENDED = [rounds for outcome, rounds in GAMES if outcome != "loop"]
COUNTS = Counter(outcome for outcome, _ in GAMES)
WORDS = {"p1": "Player 1 wins", "p2": "Player 2 wins", "draw": "Draw", "loop": "Infinite loop"}
LOG = [WORDS[outcome] for outcome, _ in GAMES]
TABLE = ["game,winner", *(f"{at},{outcome}" for at, (outcome, _) in enumerate(GAMES))]


@pytest.fixture
def judged(tmp_path):
    def verdict(lines, **given):
        (path := tmp_path / "output.txt").write_text("\n".join(lines))
        return validate(path, deck="3x4", tolerance="12%", rng=1, **given).verdict

    return verdict


def with_lengths(header, loop="", times=1):
    return [header, *(f"{o},{loop if o == 'loop' else times * n}" for o, n in GAMES)]


@pytest.mark.parametrize("games", [LOG, TABLE], ids=["log", "table"])
@pytest.mark.parametrize("order", [1, -1], ids=["below", "above"])
def test_a_mean_beside_the_games_is_tested(games, order, judged):
    def printed(mean):
        return [line for part in (games, [f"Average rounds: {mean:.1f}"])[::order] for line in part]

    mean, told = sum(ENDED) / len(ENDED), {"average rounds": "mean-rounds"}
    assert judged(printed(mean)) == "consistent"
    with pytest.raises(Unclear, match="may take in unfinished games"):
        judged(printed(2 * mean))
    assert judged(printed(2 * mean), columns=told) == "inconsistent"


@pytest.mark.parametrize(("moved", "verdict"), [(0, "consistent"), (200, "inconsistent")])
def test_wins_beside_a_list_of_lengths_are_tested(moved, verdict, judged):
    wins = {"p1_wins": COUNTS["p1"] + moved, "p2_wins": COUNTS["p2"] - moved}
    ties = COUNTS["draw"] + COUNTS["loop"]
    assert judged([json.dumps(wins | {"ties": ties, "rounds": ENDED})]) == verdict


@pytest.mark.parametrize(
    ("lines", "question"),
    [
        (["Total games: 2000", *TABLE], "The totals are not those of the games read"),
        ([*map(str, ENDED), "Never ending: 49"], "do not say how many games"),
        ([*with_lengths("winner,rounds"), "", "Wars per game: 40.5"], "may take in unfinished"),
        (["winner,rounds", *(f",{n}" for n in ENDED)], "column of outcomes is empty"),
        ([*LOG, "Typical game: 18.8"], "may hold a figure to test"),
        (["# Average rounds: 18.8", *TABLE], "may take in unfinished games"),
        (
            ["outcome,games,mean rounds", "p1,310,18.1", "p2,323,19.0", "tie,67,", "Total,700,"],
            "may be a figure to test",
        ),
        ([*LOG, "Games lasted 18.8 rounds typically"], "may hold a figure to test"),
        (with_lengths("winner,rounds_elapsed", times=2), "may be the lengths"),
        (with_lengths("winner,cards_played", times=2), "may be the lengths"),
        (with_lengths("winner,duration", ">1000", times=2), "'>1000' is not a number"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_may_be_evidence_is_asked_about(lines, question, judged):
    with pytest.raises(InputError, match=question):
        judged(lines)


def test_an_unknown_status_may_say_that_a_winner_only_led(judged):
    rows = ["p1,1000,max_iter" if o == "loop" else f"{o},{n},won" for o, n in GAMES]
    with pytest.raises(Unclear, match=r"'max_iter' never end \(consistent\)"):
        judged(["winner,rounds,status", *rows])


def test_a_line_among_the_rows_may_be_a_game(judged):
    records = [{"msg": "no end"} if o == "loop" else {"winner": o, "rounds": n} for o, n in GAMES]
    with pytest.raises(Unclear, match="is no row, but may be a game"):
        judged(map(json.dumps, records))
    assert judged(map(json.dumps, records), labels={"msg: no end": "loop"}) == "consistent"


def test_unfinished_games_do_not_fail_before_the_cap_is_known(judged):
    rows = [f"{o},{n}" if o != "loop" and n < 15 else "unfinished," for o, n in GAMES]
    with pytest.raises(Unclear, match="no cap is stated"):
        judged(["winner,rounds", *rows])


def test_a_summary_of_wars_in_r_is_not_taken_for_one_of_rounds(judged):
    printed = ["> table(d$winner)", " p1  p2 tie", "310 323  67", "> summary(d$wars)"]
    with pytest.raises(Unclear, match=r"The lengths \('Mean wars"):
        judged([*printed, "Min. Mean", "1.00 9.90"])


def test_a_setting_with_an_unknown_value_is_asked_about(judged):
    rows = [f"{o},{'p1-first' if at < 350 else 'mine'}" for at, (o, _) in enumerate(GAMES)]
    with pytest.raises(Unclear, match="may say how a row was played"):
        judged(["winner,pickup", *rows, *["p1,mine"] * 300])


def test_a_last_row_that_was_cut_off_before_its_outcome_is_no_game(judged):
    rows = ["hand1,hand2,winner"]
    for cards, (outcome, _) in zip(DEALS, GAMES, strict=True):
        rows.append(f'"{cards[:6]}","{cards[6:]}",{outcome}')
    assert judged([*rows, '"[2, 3, 3, 4, 4, 2]","[2, 3']) == "consistent"


def test_a_word_among_lengths_is_a_game_with_no_end(judged):
    assert judged("loop" if o == "loop" else str(n) for o, n in GAMES) == "consistent"
