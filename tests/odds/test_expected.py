"""Results that other programs found. expected/README.md says how."""

import json
import math
import re

import pytest
from stored import TESTS

import warchain
from warchain.engine.playing.play import play_compiled
from warchain.game.setup import set_up

GAMES = 20_000


def cases(name, slow=lambda case: False):
    lines = (TESTS / "expected" / f"{name}.jsonl").read_text().splitlines()
    return [
        pytest.param(
            case,
            id=f"{case.get('deck', number)} {case['flags']}",
            marks=[pytest.mark.slow] if slow(case) else [],
        )
        for number, case in enumerate(map(json.loads, lines))
    ]


def exact(case, **options):
    """The flags may end in a hand size or a cap, which are not rules."""
    rules, *others = re.split(r" ?--(hand-size|cap|capped-as) ", case["flags"])
    names = (name.replace("-", "_") for name in others[::2])
    options |= dict(zip(names, others[1::2], strict=True))
    return warchain.exact(case["deck"], rules, **options).to_dict()


def results(case):
    keys = case.keys() - {"deck", "deal", "flags", "source"}
    return {key: case[key] for key in keys if case[key] is not None}


@pytest.mark.parametrize("case", cases("deals"))
def test_deal(case):
    played = warchain.play(case["deal"], case["flags"])
    compiled = play_compiled(set_up(None, case["flags"], case["deal"]), 0, 10**7)
    for key, expected in results(case).items():
        assert getattr(played, key) == getattr(compiled, key) == expected


@pytest.mark.parametrize("case", cases("census", lambda c: c["deck"] in ("12x1", "14x1", "5x4")))
def test_census(case):
    found = exact(case)
    assert found["method"] == "census"
    found["counts"] = {outcome: found["counts"][outcome] for outcome in case["counts"]}
    found["mean_rounds"] = found["mean_rounds"]["exact"]
    assert {key: found[key] for key in results(case)} == results(case)
    longest = warchain.play(found["longest_deal"], found["flags"], cap=found["cap"])
    assert longest.rounds == found["longest"]


@pytest.mark.parametrize("case", cases("chain", lambda case: case["deck"] == "4x4"))
def test_chain(case):
    in_floats = isinstance(case.get("draw"), float)
    method = "certified" if in_floats else None
    found = exact(case, method=method)
    for key, expected in results(case).items():
        if in_floats:
            assert found[key]["value"] == pytest.approx(expected, abs=1e-8)
            assert found[key]["high"] - found[key]["low"] < 1e-9
        else:
            assert found[key]["exact"] == expected


@pytest.mark.parametrize("case", cases("shuffled_hands", lambda c: c["deck"] in ("7x4", "8x4")))
def test_shuffled_hands(case):
    found = exact(case)
    if "floats" not in case:
        assert {key: found[key]["exact"] for key in results(case)} == results(case)
        return
    for key, expected in case["floats"].items():
        width = 1e-6 if key == "mean_rounds" else 1e-9
        assert found[key]["value"] == pytest.approx(expected, abs=width)
        assert found[key]["high"] - found[key]["low"] < width
    wins = [each["value"] for each in found["p1_by_top_cards"]]
    assert wins == pytest.approx(case["p1_by_top_cards"], abs=1e-9)


@pytest.mark.parametrize("case", cases("one_pass"))
def test_one_pass(case):
    found = warchain.exact(case["deck"], case["flags"]).to_dict()
    assert {key: found[key]["exact"] for key in results(case)} == results(case)


@pytest.mark.parametrize("games", [GAMES, pytest.param(1_000_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("case", cases("sampled"))
def test_sample(case, games):
    found = warchain.simulate(case["deck"], case["flags"], games=games, rng=1)

    def close(value, expected, deviation, share=1, rounding=0):
        """Within four standard errors of the difference between the two samples."""
        error = deviation * math.sqrt((1 / games + 1 / case["games"]) / share)
        return abs(value - expected) <= 4 * error + rounding

    def same_rate(rate, expected, share=1, rounding=0):
        pooled = (rate * games + expected * case["games"]) / (games + case["games"])
        return close(rate, expected, math.sqrt(pooled * (1 - pooled)), share, rounding)

    for outcome, count in case["counts"].items():
        assert same_rate(found.counts[outcome] / games, count / case["games"]), outcome
    assert same_rate(found.periods.get(52, 0) / games, case["loops_of_period_52"] / case["games"])
    ending = 1 - case["counts"]["loop"] / case["games"]
    for key in ("mean_rounds", "mean_comparisons", "mean_flips"):
        deviation = case["sd_rounds"] * case[key] / case["mean_rounds"]
        assert close(getattr(found, key).value, case[key], deviation, ending), key
    for tops, expected in enumerate(case["p1_by_top_cards"]):
        share = math.comb(4, tops) * math.comb(48, 26 - tops) / math.comb(52, 26)
        assert same_rate(found.p1_by_top_cards[tops].value, expected, share, 5e-5), tops


@pytest.mark.parametrize(("face_down", "published"), [(1, 0.809), (2, 0.717), (3, 0.655)])
def test_four_aces_against_the_rest(face_down, published):
    """Figures from hectorpefo.github.io/2017-09-13-Card-Wars."""
    rules = warchain.Rules("casual", face_down=face_down)
    wins = warchain.simulate(rules=rules, holding="A A A A", games=100_000, rng=1).p1
    assert wins.value == pytest.approx(published, abs=0.007)
