"""Tournaments, races and replies: against the chain, published figures, and known odds."""

import csv
import json
import shlex
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from stored import FORMATS, ROOT, check_kept

import warchain
from warchain import limits
from warchain.cli.main import run
from warchain.game.weights import read_weights
from warchain.strategies import tournament as module
from warchain.strategies.race import race
from warchain.strategies.scores import Edge, standings
from warchain.strategies.search import _search

DATA = ROOT / "data"


def rows_of(name):
    with (DATA / name).open(newline="") as file:
        return list(csv.DictReader(file))


def within(quantity, truth, times=2):
    """Twice a 95% interval is about four standard errors."""
    return abs(quantity.value - truth) <= times * (quantity.high - quantity.low) / 2


@pytest.mark.parametrize(
    "field",
    [
        {"deck": "3x2", "strategies": "0,2,3,8,weights:2:-1:1@0.5"},
        {"deck": "3x2", "rules": "standard", "pickups": "high,loser,shuffled"},
    ],
)
def test_sampled_and_exact_agree(field):
    solved = warchain.tournament(**field, exact=True)
    sampled = warchain.tournament(**field, games=20_000, rng=1)
    for truth, found in zip(solved.pairs, sampled.pairs, strict=True):
        assert truth.strategies == found.strategies
        for name in ("p1", "p2", "draw", "loop", "mean_rounds"):
            assert within(getattr(found, name), getattr(truth, name).value)
    scores = {each.name: each.score.exact for each in solved.standings}
    assert sum(scores.values()) == Fraction(len(scores), 2)
    assert list(scores.values()) == sorted(scores.values(), reverse=True)
    assert all(each.score.low < scores[each.name] < each.score.high for each in sampled.standings)


def test_published_figures():
    result = warchain.tournament(strategies="2,3", games=30_000, rng=1)
    published = {
        warchain.Rules(strategy=[row["p1_strategy"], row["p2_strategy"]]).strategy: row
        for row in rows_of("published/shuffling.csv")
    }
    for pair in result.pairs:
        row = published[pair.strategies]
        assert within(pair.p1, int(row["p1_wins"]) / int(row["games"]))
        assert within(pair.mean_comparisons, int(row["comparisons"]) / int(row["games"]))
        assert within(pair.face_down_lost[0], float(row["p1_lost"]))
        assert within(pair.face_down_lost[1], float(row["p2_lost"]))


def test_the_study_s_data():
    rows = [row for row in rows_of("studies/shuffling.csv") if row["experiment"] == "pickups"]
    for row in rows[0], rows[-1]:
        found = warchain.simulate(rules=row["flags"], games=row["games"], rng=int(row["seed"]))
        assert found.counts == {name: int(row[name]) for name in found.counts}


def test_a_pairing_is_a_simulation_whatever_the_field_and_the_jobs():
    pair = warchain.tournament("4x4", strategies="3,2", games=5000, rng=7, jobs=2).pairs[1]
    assert pair.strategies == pair.rules.strategy == ("strong-mean", "never")
    alone = warchain.simulate("4x4", pair.rules, games=5000, rng=pair.seed).to_dict()
    assert alone.items() <= pair.to_dict().items()
    wider = warchain.tournament("4x4", strategies=[2, 5, 3], games=5000, rng=7, jobs=1)
    assert wider.pairs[6] == pair


def test_the_interval_of_value_lost_is_as_wide_as_the_spread_between_seeds():
    found = [
        warchain.tournament("5x4", strategies=[3], games=300, rng=seed).pairs[0].face_down_lost[0]
        for seed in range(100)
    ]
    half = np.mean([each.high - each.value for each in found])
    assert half / 1.96 == pytest.approx(np.std([each.value for each in found]), rel=0.2)


class Coins:
    """Stands for the games: P1 wins with a chance of 1/2 plus its edge."""

    def __init__(self, edges, seed):
        self.edges, self.rng, self.played = edges, np.random.default_rng(seed), {}

    def __call__(self, pairs, games):
        found = {}
        for p1, p2 in pairs:
            done, wins = self.played.get((p1, p2), (0, 0))
            chance = 0.5 + self.edges.get(p1 + p2, 0) - self.edges.get(p2 + p1, 0)
            wins += int(self.rng.binomial(games - done, chance))
            self.played[p1, p2] = games, wins
            edge = Fraction(wins, games) - Fraction(1, 2)
            found[p1, p2] = Edge(edge, edge, games)
        return found


def test_equal_entrants_are_seldom_told_apart():
    raced = [race("abcd", 2000, Coins({}, seed)) for seed in range(100)]
    assert sum(any(each.beaten_by or each.apart for each in run) for run in raced) <= 5
    pairs = list(product("abcd", repeat=2))
    ranked = [standings("abcd", Coins({}, seed)(pairs, 2000)) for seed in range(100)]
    assert sum(any(each.apart for each in run) for run in ranked) <= 5


def test_a_race_spends_its_budget_on_the_close_contest():
    coins = Coins({"ab": 0.01, "ac": 0.1, "bc": 0.1, "ad": 0.3, "bd": 0.3, "cd": 0.3}, 1)
    ranked = race("dcba", 10_000, coins)
    assert [(each.name, each.apart) for each in ranked] == [
        *((name, True) for name in "abc"),
        ("d", None),
    ]
    games = {pair: played for pair, (played, _) in coins.played.items()}
    assert games["a", "d"] == 625
    assert games["a", "b"] > 10_000
    assert sum(games.values()) <= 16 * 10_000


def test_a_ring_of_winners_drops_nobody():
    ranked = race("abc", 10_000, Coins({"ab": 0.3, "bc": 0.3, "ca": 0.3}, 1))
    assert [each.beaten_by for each in ranked] == [None] * 3


def test_a_race_s_rates_allow_for_its_looks():
    result = warchain.tournament("5x4", pickups="high,shuffled", games=4000, race=True, rng=1)
    pair = result.pairs[1]
    alone = warchain.simulate("5x4", pair.rules, games=pair.games, rng=pair.seed)
    assert pair.counts == alone.counts
    assert pair.p1.low < alone.p1.low < alone.p1.high < pair.p1.high


def test_endless_games_are_loops():
    field = {"deck": "4x1", "rules": "standard", "strategies": [3]}
    assert warchain.tournament(**field, exact=True).pairs[0].loop.exact == Fraction(1, 3)
    assert within(warchain.tournament(**field, games=2000, rng=1).pairs[0].loop, 1 / 3)


def test_games_that_drag_on_are_undecided_and_scores_allow_for_them():
    # Every round tosses for a shuffle that all but never comes, so no repeat proves a loop.
    field = {"deck": "5x1", "rules": "--shuffle-chance 1e-15", "pickups": "winner,p2"}
    sampled = warchain.tournament(**field, games=2000, rng=1)
    pair = sampled.pairs[0]
    assert (pair.max_rounds, pair.counts["loop"]) == (2000, 0)
    assert pair.counts["undecided"] / 2000 == pytest.approx(30 / 120, abs=0.04)
    undecided = sum(pair.counts["undecided"] for pair in sampled.pairs[1:3]) / 4000
    score = sampled.standings[0].score
    assert score.high - score.low > undecided > 0.1


def test_a_few_long_games_are_played_out(monkeypatch):
    asked = {"deck": "4x4", "strategies": [3], "games": 200, "rng": 1}
    whole = warchain.tournament(**asked).pairs[0]
    monkeypatch.setattr(limits, "FIRST_BUDGET", (whole.longest - 1, 0))
    assert warchain.tournament(**asked).pairs[0] == whole
    assert warchain.tournament(**asked, max_rounds=whole.longest - 1).pairs[0].counts["undecided"]


def test_an_interrupted_run_keeps_its_pairings(monkeypatch, capsys):
    def one_only(games, *rest, play=module.play_to):
        play(dict([*games.items()][:1]), *rest)
        raise KeyboardInterrupt

    monkeypatch.setattr(module, "play_to", one_only)
    assert run(["tournament", "--deck", "3x2", "--games", "10", "--json"]) == 130
    found = json.loads(capsys.readouterr().out)
    assert (found["partial"], found["ranking"], len(found["pairs"])) == (True, [], 1)


def test_own_strategies_in_the_rules_join_the_field():
    result = warchain.tournament(rules=FORMATS / "rules-weights-1.toml", strategies=2, games=5)
    assert result.entrants == ("never", "weights:0:0:0:0:0:0:0:0:0:1:1:2:4.5@0.1")


def test_a_reply_s_score_is_its_exact_one():
    found = warchain.reply("weak-mean", "3x2", games=4800, confirm=200_000, rng=1)
    solved = warchain.tournament("3x2", strategies=[found.strategy, 4], exact=True)
    truth = next(each.score.exact for each in solved.standings if each.name == found.strategy)
    assert found.score.low < truth < found.score.high
    assert found.better == (found.score.low > 0.5)
    check_kept(json.loads((FORMATS / "reply-1.json").read_text()), found.to_dict())


def test_the_search_climbs():
    def likeness(name):
        return np.corrcoef([float(each) for each in read_weights(name).by_rank], goal)[0, 1]

    goal = [3, 1, 0, 0, 1, 0]  # the search starts from rising weights
    assert likeness(_search(6, lambda names, generation: [*map(likeness, names)], 1)) > 0.9


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("tournament --strategies 2,strong-man", 2, "did you mean 'strong-mean'"),
        ("tournament --strategies 2,9", 2, "unknown strategy '9'"),
        ("tournament --strategies 2,never", 2, "more than once"),
        ("tournament --strategies none", 2, "'never'"),
        ("tournament --strategies weights:1:2:3", 2, "13, not 3"),
        ("tournament --strategy 3 --discard shuffled", 2, "excludes discard"),
        ("tournament --rules standard --discard shuffled", 2, "excludes discard"),
        ("tournament --strategy 3,5", 2, "--strategies"),
        ("tournament --strategies 2 --pickups", 2, "give one"),
        ("tournament --pickups high,hihg", 2, "did you mean 'high'"),
        ("tournament --race --strategies 3", 2, "two entrants"),
        ("tournament --race --exact --deck 2x2", 2, "--race is for sampling"),
        ("tournament --exact", 3, "too large"),
        ("reply --games 100", 2, "from 480 up"),
        ("reply --deck 1x4", 2, "one rank"),
    ],
)
def test_bad_input(line, code, message, capsys):
    assert run(shlex.split(line)) == code
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "flags"),
    [("tournament-1.json", "--games 50 --seed 1"), ("tournament-exact-1.json", "--exact")],
)
def test_formats(name, flags, capsys):
    assert run(f"tournament --deck 2x2 --strategies 2,3 --json {flags}".split()) == 0
    check_kept(json.loads((FORMATS / name).read_text()), json.loads(capsys.readouterr().out))


def test_the_heat_map_has_p1_by_row():
    result = warchain.tournament("5x1", "standard", pickups="winner,p1", exact=True)
    wins, loops = (axes for axes in warchain.plot(result).axes if axes.images)
    pairs = {pair.strategies: pair for pair in result.pairs}
    for axes, rate in (wins, "p1"), (loops, "loop"):
        for text in axes.texts:
            column, row = text.get_position()
            truth = getattr(pairs[result.ranking[row], result.ranking[column]], rate).value
            assert float(text.get_text()) == pytest.approx(100 * truth, rel=1e-3)
        assert len(axes.texts) == 4
