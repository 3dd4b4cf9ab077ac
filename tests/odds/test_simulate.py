import csv
import json
import statistics
from collections import Counter

import drawn
import numpy as np
import pytest
from drawn import examples
from hypothesis import given
from scipy import stats

import warchain
from warchain.cli.main import run
from warchain.odds.sampling import simulate
from warchain.reports import intervals


def read_rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


@examples(60)
@given(drawn.setups(True, 12), drawn.seeds)
def test_summary_equals_its_rows_and_each_row_replays(tmp_path_factory, setup, seed):
    path = tmp_path_factory.mktemp("rows") / "games.csv"
    shared = {"games": 25, "max_rounds": 40, "rng": seed}
    result = warchain.simulate(**drawn.arguments(setup), **shared, out=path)
    assert result == warchain.simulate(**drawn.arguments(setup), **shared)
    games = []
    for row in read_rows(path):
        deal = f"{row['p1_hand']} / {row['p2_hand']}"
        game = warchain.play(deal, result.rules, max_rounds=40, rng=int(row["seed"] or 0))
        for key in ("outcome", "rounds", "comparisons", "flips", "entry", "period"):
            assert row[key] == str(getattr(game, key)).replace("None", "")
        assert game.deck == result.deck
        games.append(game)

    assert +Counter(result.counts) == Counter(game.outcome for game in games)
    assert result.periods == Counter(game.period for game in games if game.period)
    ended = [game for game in games if game.outcome in ("p1", "p2", "draw")]
    assert result.lengths == Counter(game.rounds for game in ended)
    for unit in ("rounds", "comparisons", "flips") if ended else ():
        mean = statistics.mean(getattr(game, unit) for game in ended)
        assert getattr(result, f"mean_{unit}").value == pytest.approx(mean)
    top = result.deck.ranks - 1
    for rates, ranks in (
        (result.p1_by_top_cards, [top]),
        (result.p1_by_bottom_cards, [0]),
        (result.p1_by_top_three_ranks, [top, top - 1, top - 2]),
    ):
        wins = [[] for _ in rates]
        for game in games:
            dealt = sum(
                setup.variant.ranks[card] in ranks for card in setup.variant.read(game.deal.p1)
            )
            wins[dealt].append(game.outcome == "p1")
        assert [rate and rate.value for rate in rates] == [
            sum(won) / len(won) if won else None for won in wins
        ]


@pytest.mark.parametrize("rules", ["standard", "maskset"])
def test_one_seed_gives_one_result_on_any_number_of_cores(rules):
    one, three = (warchain.simulate(rules=rules, games=60_000, rng=9, jobs=n) for n in (1, 3))
    assert one == three
    assert one.lengths != warchain.simulate(rules=rules, games=60_000, rng=10).lengths


def test_every_deal_is_equally_likely(tmp_path):
    warchain.simulate("2,2,1", games=30_000, rng=1, out=tmp_path / "games.csv")
    deals = Counter((row["p1_hand"], row["p2_hand"]) for row in read_rows(tmp_path / "games.csv"))
    assert len(deals) == 30
    assert stats.chisquare(list(deals.values())).pvalue > 0.001


@pytest.mark.parametrize(
    ("deck", "rules"),
    [
        ("3x4", "standard"),
        ("4x2", "maskset"),
        ("3x3", "--discard shuffled --shuffle-chance 1/3"),
        ("4x1", "--strategy strong-mean"),
    ],
)
def test_samples_agree_with_exact_odds(deck, rules):
    exact, sampled = (
        warchain.exact(deck, rules),
        warchain.simulate(deck, rules, games="200k", rng=1),
    )
    for name in ("p1", "p2", "draw", "loop", "mean_rounds", "variance_rounds"):
        estimate = getattr(sampled, name)
        assert abs(estimate.value - getattr(exact, name).value) <= estimate.high - estimate.low


def test_rng_is_taken_as_scipy_takes_it_and_the_seed_reproduces():
    first, again = (warchain.simulate("3x4", games=50, rng=np.random.default_rng(3)) for _ in "12")
    assert first == again == warchain.simulate("3x4", games=50, rng=first.seed)
    fresh = {warchain.simulate("3x4", games=1).seed for _ in range(3)}
    assert len(fresh) == 3
    assert max(fresh) < 2**53
    with pytest.raises(warchain.InputError, match="rng"):
        warchain.simulate("3x4", rng=-1)


def test_undecided_games_widen_the_upper_bounds():
    result = warchain.simulate(games=1000, max_rounds=10, rng=1)
    assert result.counts["undecided"] == 1000
    assert (result.tie.value, result.tie.low, result.tie.high) == (0, 0, 1)
    assert result.mean_rounds is result.longest is result.quantiles is None
    assert "--max-rounds" in str(result)


def test_an_interrupted_run_is_a_shorter_run_and_spares_the_file(tmp_path, monkeypatch):
    def interrupted(*arguments, **keywords):
        batches = sample(*arguments, **keywords)
        yield from (next(batches) for _ in range(3))
        raise KeyboardInterrupt

    sample, path = simulate.sample, tmp_path / "games.csv"
    warchain.simulate("2x2", games=1, out=path)
    earlier = path.read_text()
    with monkeypatch.context() as patch:
        patch.setattr(simulate, "sample", interrupted)
        with pytest.raises(warchain.Interrupted) as stop:
            warchain.simulate(games="1M", rng=4, out=path)
    partial = stop.value.partial
    shorter = warchain.simulate(games=partial.games, rng=4)
    assert partial.to_dict() == shorter.to_dict() | {"partial": True}
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, earlier)]


def test_the_three_kinds_of_file_hold_the_same_rows(tmp_path):
    for name in ("a.csv", "a.TSV", "a.jsonl"):
        warchain.simulate("3x4", games=40, rng=1, out=tmp_path / name)
    assert (tmp_path / "a.TSV").read_text() == (tmp_path / "a.csv").read_text().replace(",", "\t")
    rows = map(json.loads, (tmp_path / "a.jsonl").read_text().splitlines())
    as_text = [
        {key: "" if cell is None else str(cell) for key, cell in row.items()} for row in rows
    ]
    assert [row | {"schema": "2"} for row in as_text] == read_rows(tmp_path / "a.csv")


@pytest.mark.parametrize(("hits", "games"), [(0, 10), (3, 10), (10, 10), (421_135, 10**6)])
def test_rates_have_clopper_pearson_intervals(hits, games):
    rate, expected = intervals.rate(hits, games), stats.binomtest(hits, games).proportion_ci()
    assert (rate.low, rate.high) == pytest.approx((expected.low, expected.high))


def test_length_intervals_equal_scipy_s():
    values = np.random.default_rng(1).geometric(0.01, 500).tolist()
    mean = intervals.mean(500, sum(values), sum(value**2 for value in values))
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert (mean.low, mean.high) == pytest.approx(tuple(expected))
    assert intervals.variance(Counter(values)).value == pytest.approx(statistics.variance(values))
    for share, found in intervals.quantiles(Counter(values), (0.1, 0.5, 0.99)).items():
        assert found.value == np.quantile(values, share, method="inverted_cdf")
        expected = stats.quantile_test(values, p=share).confidence_interval()
        assert (found.low, found.high) == tuple(expected)


def test_a_sample_with_no_spread_has_no_interval():
    sample = warchain.simulate("5x4", games=2, rng=215, seconds_a_round=3)
    assert sample.lengths == {14: 2}
    for figure in (sample.mean_rounds, sample.variance_rounds, sample.mean_minutes):
        assert (figure.low, figure.high) == (None, None)
    assert "no interval" in str(sample)
    own = warchain.custom.simulate(lambda hands, chance: "over", "2x2", games=3)
    assert own.mean_rounds.low is None


def test_a_certain_length_keeps_its_interval():
    mean = warchain.simulate(deal="3 4 / 1 2", games=2).mean_rounds
    assert (mean.low, mean.high) == (2, 2)


@pytest.mark.parametrize(
    ("job", "games"),
    [
        (lambda **more: warchain.simulate(games=50, rng=1, cap=3, **more), "within 3 rounds"),
        (
            lambda **more: warchain.simulate(games=50, rng=1, max_rounds=4, **more),
            "within 4 rounds",
        ),
        (lambda **more: warchain.exact(cap=3, **more), "within 3 rounds"),
        (lambda **more: warchain.exact(cap=3, capped_as="leader", **more), "or reach the cap"),
    ],
)
def test_a_mean_says_in_its_own_sentence_which_games_it_is_over(job, games):
    text = " ".join(str(job(deck="3x2", seconds_a_round=3)).split())
    (sentence,) = (each for each in text.split(". ") if "on average" in each)
    assert games in sentence


def test_a_table_says_which_games_its_means_are_over(capsys):
    for line in ("compare --deck 3x2 --cap 3", "exact --deck 2..3x2 --cap 3"):
        assert run(line.split()) == 0
        assert "within 3 rounds" in " ".join(capsys.readouterr().out.split())


def test_a_game_cut_short_is_not_said_to_be_no_loop():
    assert warchain.play(rng=48).outcome == "loop"
    assert "within 200 rounds" in str(warchain.play(rng=48, max_rounds=200))
