"""Typed figures and claims files, and the statistics behind the verdicts."""

import json
import math
import shlex

import numpy as np
import pytest
from scipy import stats
from stored import FORMATS

import warchain
from warchain import InputError, validate
from warchain.cli.main import run
from warchain.validation.evidence.numbers import read_percentage
from warchain.validation.evidence.runs import Rate
from warchain.validation.judging import significance
from warchain.validation.judging.significance import Distribution, Share

CLAIMS = FORMATS / "claims-1.toml"
QUICK = {"rng": 1, "reference_games": 20_000}
CENSUS = {"deck": "3x4", "games": 34_650}  # P1 15,305, P2 16,021, 917 draws and 2,407 loops


@pytest.mark.parametrize(
    ("flags", "code", "verdict"),
    [
        ("--games 1M --ties 46.8% --loops 45%", 1, "inconsistent"),
        ("--games 1M --ties 46.8% --loops 45% --fault war-cards-lost", 0, "consistent"),
        ("--games 20 --p1-wins 7", 4, "inconclusive"),
    ],
)
def test_verdicts_and_exit_codes(flags, code, verdict, capsys):
    assert run(shlex.split(f"validate {flags} --seed 1 --reference-games 20k --json")) == code
    printed = json.loads(capsys.readouterr().out)
    assert printed["verdict"] == verdict
    for check in printed["checks"]:
        assert {"claimed", "expected", "p_value"} <= check.keys()
        assert (check["method"], check["reference_games"]) == ("sampled", 20_000)


def test_the_games_needed_are_enough():
    def verdict(games):
        return validate(deck="3x4", games=games, p1_wins=round(games * 15_305 / 34_650))

    needed = verdict(100).games_needed
    assert verdict(needed).verdict == "consistent"
    assert verdict(needed * 9 // 10).verdict == "inconclusive"


def test_a_small_deck_has_an_exact_reference():
    (check,) = validate(**CENSUS, loops=2_500).checks
    assert (check.method, check.expected.exact * 34_650) == ("census", 2_407)
    assert check.p_value == pytest.approx(2 * stats.binom.sf(2_499, 34_650, 2_407 / 34_650))
    assert validate(rules="casual", deck="3x2", games="1M", draws="14.5%").checks[0].method == (
        "certified"
    )


def test_a_percentage_stands_for_its_rounding_interval():
    assert Rate.rounded(1, read_percentage("46,8 %"), 10**6)[1:3] == (467_500, 468_500)
    assert validate(deck="3x4", games="10B", loops="7%").verdict == "consistent"
    assert validate(deck="3x4", games="10B", loops="7.0%").verdict == "inconsistent"


def test_several_figures_are_corrected_for():
    alone = validate(**CENSUS, loops=2_535)
    assert alone.verdict == "inconsistent"
    among = validate(**CENSUS, loops=2_535, p1_wins=15_240, p2_wins=15_958, draws=917)
    assert among.verdict == "consistent"
    assert among.p_value == pytest.approx(4 * alone.p_value)


def test_the_impossible_fails_at_once():
    assert validate(rules="casual", deck="3x2", games=10, loops=1).p_value == 0
    longest = warchain.exact("3x4").longest
    assert validate(**CENSUS, longest=longest).verdict == "consistent"
    assert validate(**CENSUS, longest=longest + 1).p_value == 0


@pytest.mark.parametrize("unit", ["rounds", "comparisons", "flips"])
def test_mean_length_in_each_unit(unit):
    played = warchain.simulate("4x4", "casual", games=20_000, rng=2)
    for given in ("rounds", "comparisons", "flips"):
        mean = {f"mean_{given}": f"{getattr(played, f'mean_{unit}').value:.2f}"}
        result = validate(rules="casual", deck="4x4", games=20_000, **mean, **QUICK)
        assert result.verdict == ("consistent" if given == unit else "inconsistent")


@pytest.mark.parametrize(("longest", "verdict"), [(500, "in"), (4_000, ""), (100_000, "in")])
def test_longest_against_a_sample(longest, verdict):
    result = validate(rules="casual", games="100k", longest=longest, **QUICK)
    assert result.verdict == f"{verdict}consistent"


def test_a_cap_is_not_a_loop():
    counts = warchain.simulate("5x4", games=20_000, max_rounds=100, rng=2).counts
    cut = counts["loop"] + counts["undecided"]
    base = {"deck": "5x4", "games": 20_000, **QUICK}
    assert validate(**base, loops=cut).verdict == "inconsistent"
    assert validate(**base, loops=cut, cap=100).verdict == "consistent"
    assert validate(**base, p2_wins=counts["p2"] + cut, cap=100).verdict == "inconsistent"
    for capped_as, figures in {
        "p2": {"p2_wins": counts["p2"] + cut, "p1_wins": counts["p1"]},
        "draw": {"draws": counts["draw"] + cut},
        "undecided": {"loops": counts["loop"], "undecided": counts["undecided"]},
        "dropped": {"p1_wins": counts["p1"], "games": 20_000 - cut},
    }.items():
        assert validate(**base | figures, cap=100, capped_as=capped_as).verdict == "consistent"
    blurred = validate(**base, p1_wins=counts["p1"] + cut // 2, cap=100, capped_as="leader")
    assert blurred.verdict == "inconclusive"


@pytest.mark.parametrize(
    ("capped_as", "right", "wrong"),
    [
        ("tie", ("44.2%", "46.2%", "4.6%", "5.0%"), ("44.2%", "46.2%", 0, "9.6%")),
        ("p2", ("44.2%", "48.2%", "2.6%", "5.0%"), ("44.2%", "33.2%", "2.6%", "20.0%")),
    ],
)
def test_a_cap_excuses_only_the_games_that_reach_it(capped_as, right, wrong):
    def passes(rates):
        figures = dict(zip(("p1_wins", "p2_wins", "draws", "loops"), rates, strict=True))
        result = validate(**CENSUS, **figures, cap=1_000, capped_as=capped_as)
        return all(check.passed for check in result.checks)

    assert (passes(right), passes(wrong)) == (True, False)


def test_games_that_go_to_the_leader_are_tested():
    case = {"deck": "3x4", "games": 20_000, "cap": 30, "capped_as": "leader"}
    counts = warchain.simulate(**case, rng=2).counts
    for moved, verdict in ((0, "consistent"), (600, "inconsistent")):
        wins = {"p1_wins": counts["p1"] + moved, "p2_wins": counts["p2"] - moved}
        assert validate(**case, **wins, reference_games=80_000, rng=1).verdict == verdict


def test_capped_games_in_the_mean():
    played = warchain.simulate("5x4", games=20_000, max_rounds=100, rng=2)
    total = sum(min(rounds, 100) * games for rounds, games in played.lengths.items())
    mean = (total + 100 * (20_000 - sum(played.lengths.values()))) / 20_000
    base = {"deck": "5x4", "games": 20_000, "cap": 100, "mean_rounds": f"{mean:.2f}", **QUICK}
    assert validate(**base).verdict == "inconsistent"
    assert validate(**base, capped_in_mean=True).verdict == "consistent"


def test_an_undecided_reference_settles_nothing():
    result = validate(games="1M", loops="45%", max_rounds=1_000, **QUICK)
    assert result.verdict == "inconclusive"
    assert "undecided" in result.reasons[0]


def test_claims_file():
    result = validate(CLAIMS, "--fault war-cards-lost", **QUICK)
    assert (result.verdict, len(result.checks), result.games) == ("consistent", 5, 2_000_000)
    assert not any(check.passed for check in validate(CLAIMS, **QUICK).checks)


def test_flags_override_what_runs_share_but_not_what_sets_one_apart(tmp_path):
    path = tmp_path / "claims.toml"
    path.write_text(
        'deck = "3x4"\ngames = 34650\nshort = "draw"\n[[run]]\nloops = 2407\ndraws = 917\n'
        '[[run]]\npickup = "shuffled"\nloops = 0\n'
    )
    assert validate(path).verdict == "inconsistent"
    assert validate(path, "--short lose --pickup p1").verdict == "consistent"


def test_a_runs_preset_takes_the_place_of_the_one_above(tmp_path):
    path = tmp_path / "claims.toml"
    path.write_text(
        'deck = "3x2"\ngames = 780\nrules = "codingame"\n[[run]]\nloops = 0\n'
        '[[run]]\nrules = "casual"\ndraws = 113\n'
    )
    assert validate(path).checks[1].expected.value == pytest.approx(113 / 780)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version = 2", "version '2' is unknown"),
        ("games = 10\nties = 46.8%", "line 2, .* is not TOML"),
        ("games = 10\n[[run]]\nties = 1\n[[run]]\nloops = 1\nties = 11", "line 6: ties 11 is more"),
        ("games = 10\n[[run]]\ntise = 1", "line 3: unknown key 'tise'; did you mean 'ties'"),
        ("games = 10\nties = 0.468", "line 2: ties must be a count, or a percentage"),
        ('games = 10\np1-by-top-cards = { 5 = "1%" }', "cannot be dealt 5 top cards"),
    ],
)
def test_bad_claims(text, message, tmp_path):
    (tmp_path / "claims.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        validate(tmp_path / "claims.toml")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "nothing to check"),
        ("--ties 5", "need --games"),
        ("--games 100.000 --ties 9%", "a decimal mark or a thousands mark"),
        ("--games 10 --ties 11", "more than the 10 games"),
        ("--games 10 --p1-wins 6 --p2-wins 60%", "come to more than"),
        ("--games 100 --ties 2 --loops 45", "which they include"),
        ("--games 10 --ties 101%", "not a percentage"),
        ("--games 10 --ties 1 --capped-as p1", "needs a cap"),
        ("--games 10 --ties 1 --level 5", "level must be"),
        ("--games 10 --ties 1 --command war", "does not go with"),
        ("missing.csv", "no such file"),
        ("missing.csv --label Ann", "takes TEXT=MEANING"),
    ],
)
def test_bad_flags(flags, message, capsys):
    assert run(["validate", *flags.split()]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    "table", [(3, 10, 40, 100), (0, 5, 2, 9), (7, 7, 0, 3), (4_330, 10_000, 16_800, 40_000)]
)
def test_fisher_tail_is_scipys(table):
    hits, games, other_hits, other_games = table
    expected = stats.hypergeom.sf(hits - 1, games + other_games, hits + other_hits, games)
    assert significance.fisher_tail(*table) == pytest.approx(expected, rel=1e-9)


def test_the_references_own_error_is_in_the_test():
    sampled = Share(4_210, 4_210, 10_000, None)
    assert significance.rate_test(425 * 10**12, 425 * 10**12, 10**15, sampled) > 0.3
    assert significance.rate_test(425_000, 425_000, 10**6, Share(0.421, 0.421, None, None)) < 1e-9


def test_false_alarms_on_skewed_lengths_keep_to_the_level():
    rng, alarms = np.random.default_rng(1), np.zeros(3)
    for _ in range(1_000):
        claimed, reference = (rng.geometric(0.01, size) for size in (30, 1_000))
        mean, weights = warchain.Quantity(reference.mean(), None, None), np.ones(1_000)
        moments = reference.var(), np.mean((reference - reference.mean()) ** 3)
        spread = Distribution(np.sort(reference), weights, True, mean, *moments)
        p_values = (
            significance.mean_test(claimed.mean(), claimed.mean(), 30, spread),
            significance.longest_test(claimed.max(), 30, spread),
            significance.distribution_test(np.sort(claimed), np.ones(30), spread)[0],
        )
        alarms += np.array(p_values) <= 0.05
    assert 0 < alarms.min() <= alarms.max() < 50 + 3 * math.sqrt(50)
