"""The figures that people publish: each passes when it is true, and fails when it is not."""

import csv
import functools
import json
import random
from collections import Counter

import numpy as np
import pytest

import warchain
from warchain import InputError, validate
from warchain.cli.main import run

GAMES = 4_000
QUICK = {"deck": "5x4", "rules": "casual", "reference_games": 16_000, "rng": 2, "jobs": 1}


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    @functools.cache
    def rows(deck, rules):
        path = tmp_path_factory.mktemp("games") / "games.csv"
        warchain.simulate(deck, rules, games=GAMES, out=path, rng=1, jobs=1)
        return list(csv.DictReader(path.read_text().splitlines()))

    return rows


def lengths_of(rows):
    return np.array([int(row["rounds"]) for row in rows if row["rounds"]])


def failed(*file, **inputs):
    return [check.name for check in validate(*file, **inputs).checks if not check.passed]


def saved(tmp_path, header, rows):
    lines = [header, *(",".join(map(str, row)) for row in rows)]
    (tmp_path / "a.csv").write_text("\n".join(lines))
    return tmp_path / "a.csv"


@pytest.mark.parametrize("case", [QUICK, {"deck": "3x4", "rules": "standard"}])
def test_quantiles(case, played):
    lengths = lengths_of(played(case["deck"], case["rules"]))
    median, high = np.quantile(lengths, [0.5, 0.9])
    right = {"median_rounds": median, "quantile": {"90%": high}, "shortest": lengths.min()}
    wrong = {"median_rounds": median * 1.3, "quantile": {0.9: high * 0.8}, "shortest": 30}
    assert failed(games=GAMES, **right, **case) == []
    assert sorted(failed(games=GAMES, **wrong, **case)) == [
        "90% quantile of rounds",
        "median rounds",
        "shortest, in rounds",
    ]


def test_the_p_value_of_a_shortest_game_is_its_exact_chance():
    ended = warchain.exact("3x4", "--pickup winner")
    (check,) = validate(deck="3x4", rules="--pickup winner", games=1_000, shortest=2).checks
    longer = 1 - float(ended.lengths[1]) / sum(map(float, ended.lengths.values()))
    assert check.p_value == pytest.approx(2 * longer ** round(1_000 * (1 - float(ended.loop))))


@pytest.mark.parametrize(
    ("figure", "right", "wrong"),
    [
        ("ties", "5-9.6%", "10.2% to 12%"),
        ("ties", "9,500\N{EN DASH}12k", "100-9000"),
        ("mean_rounds", (1, 50), "50..60"),
        ("median_rounds", "1-50", "50-60"),
        ("longest", "20-9000", "10-20"),
    ],
)
def test_any_figure_may_be_a_range(figure, right, wrong):
    assert not failed(deck="3x4", games="100k", **{figure: right})
    assert failed(deck="3x4", games="100k", **{figure: wrong})


def test_a_wide_range_settles_nothing():
    assert validate(deck="3x4", games="100k", ties="0-50%").verdict == "inconclusive"
    with pytest.raises(InputError, match="runs backward"):
        validate(games=10, mean_rounds="445-440")


def test_wins_of_the_stronger_hand(played):
    sides = Counter()
    for row in played("5x4", "casual"):
        p1, p2 = (sum(map(int, row[hand].split())) for hand in ("p1_hand", "p2_hand"))
        sides["equal" if p1 == p2 else row["outcome"] == ("p1" if p1 > p2 else "p2")] += 1
    for claim, among in (
        (sides[True], "all games"),
        (f"{sides[True] / (GAMES - sides['equal']):.1%}", "unequal hands"),
    ):
        (check,) = validate(games=GAMES, stronger_hand_wins=claim, **QUICK).checks
        assert (check.passed, check.name) == (True, f"stronger hand wins, of {among}")
    assert failed(games=GAMES, stronger_hand_wins="50.0%", **QUICK)


def test_wars(tmp_path):
    rng, games = random.Random(1), []
    for _ in range(1_500):
        cards = rng.sample([1, 2, 3] * 4, 12)
        game = warchain.play(warchain.Deal(cards[:6], cards[6:]), "--pickup winner")
        ties = [sum(p1[-1] == p2[-1] for p1, p2 in each.stages) for each in game.trace()]
        if game.outcome != "loop":
            games.append((game.outcome, sum(map(bool, ties)), sum(ties)))
    case = {**QUICK, "deck": "3x4", "rules": "--pickup winner"}
    _, wars, ties = zip(*games, strict=True)
    assert failed(games=1_500, mean_wars=f"{np.mean(wars):.2f}", **case) == []
    assert failed(games=1_500, mean_wars=f"{np.mean(ties):.2f}", **case) == []
    assert failed(games=1_500, mean_wars=f"{np.mean(ties) + 0.5:.2f}", **case) != []
    for counts, unit in ((wars, "wars"), (ties, "wars with each tie as one")):
        result = validate(saved(tmp_path, "wars", zip(counts)), **case)
        assert all(check.passed for check in result.checks)
        assert f"mean {unit}" in [check.name for check in result.checks]
    assert failed(saved(tmp_path, "wars", ([n + 2] for n in wars)), **case)


def test_a_last_war_that_lacks_cards_may_be_left_out():
    rng, fought = random.Random(8), []
    for _ in range(1_500):
        cards = rng.sample([2, 3, 4] * 4, 12)
        hands, pot, wars = (cards[:6], cards[6:]), [], 0
        while min(map(len, hands)) > bool(pot):
            wars += bool(pot)
            pot += [hand.pop(0) for _ in range(1 + bool(pot)) for hand in hands]
            if pot[-2] != pot[-1]:
                hands[pot[-2] < pot[-1]].extend(rng.sample(pot, len(pot)))
                pot = []
        fought.append(wars)
    case = {**QUICK, "deck": "3x4", "rules": "--pickup shuffled"}
    (check,) = validate(games=1_500, mean_wars=f"{np.mean(fought):.2f}", **case).checks
    assert check.passed
    assert check.name == "mean wars with each tie as one, less a last that is cut short"


@pytest.mark.parametrize("capped_as", ["undecided", "p1", "leader", "draw"])
def test_a_file_may_state_its_cap(capped_as, tmp_path):
    flags = {"games": 3_000, "cap": 15, "capped_as": capped_as, "wars": True, "rng": 1}
    (tmp_path / "a.json").write_text(json.dumps(warchain.simulate("3x4", **flags).to_dict()))
    result = validate(tmp_path / "a.json", reference_games=12_000, rng=2)
    assert [check.name for check in result.checks if not check.passed] == []
    assert ("mean wars" in [check.name for check in result.checks]) == (capped_as == "undecided")


def test_wins_by_cards_dealt(played, tmp_path):
    table = []
    for rank, cards in ((rank, cards) for rank in "15" for cards in range(5)):
        dealt = [r for r in played("5x4", "casual") if r["p1_hand"].count(rank) == cards]
        table.append([rank, cards, sum(row["outcome"] == "p1" for row in dealt), len(dealt)])
    result = validate(saved(tmp_path, "Rank,Count,Wins,Games", table), **QUICK)
    assert (result.verdict, result.games, len(result.checks)) == ("consistent", GAMES, 10)
    table[3][2] = table[8][2]
    assert failed(saved(tmp_path, "Rank,Count,Wins,Games", table), **QUICK) == [
        "P1 wins with 3 of rank 1"
    ]
    assert failed(games=GAMES, p1_by_cards={"1:3": "75%"}, **QUICK)


@pytest.mark.parametrize("case", [QUICK, {"deck": "3x4", "rules": "casual"}])
@pytest.mark.parametrize(
    "name",
    [
        lambda n: n,
        lambda n: min(n // 10 * 10, 40),
        lambda n: n // 10 * 10 + 5,
        lambda n: f"{n // 10 * 10}-{n // 10 * 10 + 9}" if n < 40 else "40+",
        lambda n: f'"({(n - 1) // 10 * 10}, {(n - 1) // 10 * 10 + 10}]"',
    ],
)
def test_histograms_and_frequencies(name, case, played, tmp_path):
    lengths = lengths_of(played(case["deck"], case["rules"]))
    for factor, verdict in ((1, "consistent"), (1.4, "inconsistent")):
        counts = Counter(name(int(n * factor)) for n in sorted(lengths))
        assert validate(saved(tmp_path, "rounds,count", counts.items()), **case).verdict == verdict


def test_lengths_without_winners_may_reach_a_cap(played, tmp_path):
    lengths = lengths_of(played("5x4", "casual"))
    assert failed(saved(tmp_path, "turns", lengths[:, None]), **QUICK) == []
    capped = saved(tmp_path, "rounds", lengths.clip(max=20)[:, None])
    assert failed(capped, **QUICK)
    assert validate(capped, cap=20, **QUICK).verdict == "consistent"


def test_a_table_of_outcomes(tmp_path):
    rows = [("Player 1", 15305), ("Player 2", 16021), ("tie", 3324), ("Total", 34650)]
    result = validate(saved(tmp_path, "outcome,count", rows), deck="3x4")
    assert (result.verdict, result.games) == ("consistent", 34650)


def test_flags_keys_and_columns_agree(tmp_path, capsys):
    flags = "--games 900 --median-rounds 9-12 --quantile 90%=30 --shortest 1"
    (tmp_path / "a.toml").write_text(
        'games = 900\nmedian-rounds = [9, 12]\nquantile = {"90%" = 30}\nshortest = 1'
    )
    table = saved(tmp_path, "games,median rounds,90th percentile,shortest", [[900, "9-12", 30, 1]])
    reports = []
    for words in (flags.split(), [str(tmp_path / "a.toml")], [str(table)]):
        run(["validate", "--deck", "3x4", *words])
        reports.append(capsys.readouterr().out.partition("Expected:")[2].split("\n\n")[1])
    assert reports[0] == reports[1] == reports[2]
    assert "9 to 12" in reports[0]
