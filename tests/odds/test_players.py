"""The odds of War for more than two players."""

import csv
import json
from collections import Counter
from fractions import Fraction

import pytest
from stored import TESTS

import warchain
from warchain import LimitError, Question, custom
from warchain.game.seating import cut
from warchain.odds.chains.ways import every_order
from warchain.odds.steps.solving import solve_steps
from warchain.odds.steps.war import WarOfMany

CASES = [json.loads(line) for line in (TESTS / "expected/players.jsonl").read_text().splitlines()]


def asked(case):
    _, players, *flags = case["flags"].split()
    return {"deck": case["deck"], "rules": " ".join(flags), "players": players}


def fractions(result):
    return {name: chance.exact for name, chance in result.outcomes.items() if chance.value}


@pytest.mark.parametrize("case", [case for case in CASES if "outcomes" in case], ids=str)
def test_expected_odds(case):
    result = warchain.exact(**asked(case))
    assert fractions(result) == {name: Fraction(text) for name, text in case["outcomes"].items()}
    assert result.mean_rounds.exact == Fraction(case["mean_rounds"])


@pytest.mark.parametrize("games", [200, pytest.param(10_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("case", [case for case in CASES if "outcomes" not in case], ids=str)
def test_expected_lengths(case, games):
    mean = warchain.simulate(**asked(case), games=games, rng=1).mean_rounds
    error = ((mean.high - mean.value) ** 2 / 4 + case["standard_error"] ** 2) ** 0.5
    assert mean.value == pytest.approx(case["sampled_mean_rounds"], abs=4 * error)


@pytest.mark.parametrize("cap", [{}, {"cap": 3}, {"cap": 3, "capped_as": "leader"}])
@pytest.mark.parametrize("rules", ["standard", "casual", "family", "--shuffle-hands"])
def test_two_players_get_the_odds_of_the_usual_methods(rules, cap):
    usual = warchain.exact("3x2", rules, **cap)
    general = solve_steps(WarOfMany(usual.question, merged=True))
    assert general.outcomes == {name: getattr(usual, name) for name in general.outcomes}
    for figure in ("mean_rounds", "finished", "median_rounds"):
        assert getattr(general, figure) == getattr(usual, figure)


@pytest.mark.parametrize("deck", ["2,2,1", "3,3"])
def test_merging_unseen_orders_changes_no_answer(deck):
    question = Question(deck, "family --face-down 1", players=3)
    merged, plain = (solve_steps(WarOfMany(question, merged)) for merged in (True, False))
    assert (merged.outcomes, merged.mean_rounds) == (plain.outcomes, plain.mean_rounds)
    assert merged.states < plain.states


@pytest.mark.parametrize("cap", [5, 10**12 + 1])
def test_a_census_counts_the_games_that_play_shows(cap):
    options = {"players": 3, "face_down": 0, "cap": cap, "capped_as": "leader"}
    deals = (" / ".join(map(" ".join, cut(cards, 3))) for cards in every_order("111222333"))
    games = [warchain.play(deal, **options) for deal in deals]
    result = warchain.exact("3x3", **options)
    assert +Counter(result.counts) == Counter(game.outcome for game in games)
    assert 0 < result.finished.exact == Fraction(sum(not g.capped for g in games), 1680) < 1


@pytest.mark.parametrize("cap", [{}, {"cap": 3}, {"cap": 4, "capped_as": "leader"}])
@pytest.mark.parametrize("rules", ["--face-down 0", "casual", "family", "--shuffle-hands"])
def test_a_sample_agrees_with_the_exact_odds(rules, cap):
    solved = warchain.exact("2,2,1", rules, players=3, **cap)
    sample = warchain.simulate("2,2,1", rules, players=3, games=1000, rng=1, **cap)
    pairs = [(sample.outcomes[name], chance) for name, chance in solved.outcomes.items()]
    pairs += [(sample.mean_rounds, solved.mean_rounds)]
    pairs += [(sample.finished, solved.finished)] if cap else []
    for estimate, truth in pairs:
        assert abs(estimate.value - truth.value) <= estimate.high - estimate.low


def test_a_budget_short_of_the_cap_leaves_games_open():
    result = warchain.simulate(players=3, games=20, cap=50, max_rounds=5, rng=1)
    assert (result.undecided, result.finished.value, result.finished.high) == (20, 0, 1)


def test_a_large_deck_is_refused_at_once():
    with pytest.raises(LimitError, match="simulate"):
        warchain.exact(players=3)
    with pytest.raises(LimitError, match="simulate"):
        warchain.sweep("2..9x2", players=3)


def test_a_table_has_a_column_for_each_player():
    compared = warchain.compare("3x2", players="2..3", cap="10s")
    two, three = csv.DictReader(compared.csv().splitlines())
    assert (two["players"], two["p3"]) == ("2", "")
    assert float(three["p3"]) == compared.results[1].outcomes["p3"].value
    assert float(three["finished"]) == compared.results[1].finished.value
    assert "P3 wins" in str(compared)


def test_more_players_and_own_games_get_minutes_and_a_picture():
    def step(hands, chance):
        return hands[1:] if len(hands) > 1 and chance.happens(0.5) else "$over$"

    for result in (
        warchain.exact("3x2", players=3, seconds_a_round=30),
        custom.exact(step, "3x1", players=3, seconds_a_round=30),
        custom.simulate(step, "3x1", players=3, seconds_a_round=30, games=9, rng=1),
    ):
        assert result.median_minutes.value == result.median_rounds.value / 2
        finished, *others = warchain.plot(result).axes
        assert finished.lines[0].get_ydata()[-1] == pytest.approx(1)
        assert all(axes.has_data() for axes in others)


@pytest.mark.parametrize("jobs", [None, 1, 2])
@pytest.mark.parametrize("job", ["exact", "simulate", "compare", "sweep"])
def test_threads_that_cannot_be_used_are_not_ignored_in_silence(job, jobs, caplog):
    options = {"games": 5} if job == "simulate" else {}
    result = getattr(warchain, job)("3x1", players=3, jobs=jobs, **options)
    if job == "sweep":
        list(result)
    assert caplog.text.count("one core") == (jobs == 2)
