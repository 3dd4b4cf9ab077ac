"""Caps that are times, the share of games that finish, and lengths in minutes."""

from fractions import Fraction

import pytest

import warchain
from warchain import InputError, LimitError, Question


@pytest.mark.parametrize(
    ("cap", "pace", "rounds", "seconds"),
    [
        ("20min", None, 240, 5),
        ("20 Minutes", None, 240, 5),
        ("1h", 4, 900, 4),
        ("1.5 hours", None, 1080, 5),
        ("90s", 7, 12, 7),
        ("0.3s", 0.1, 3, 0.1),
        ("20", None, 20, None),
        ("20M", None, 20_000_000, None),
        ("1e3", 2, 1000, 2),
    ],
)
def test_a_cap_is_the_rounds_that_fit_in_its_time(cap, pace, rounds, seconds):
    question = Question(cap=cap, seconds_a_round=pace)
    assert (question.cap, question.seconds_a_round) == (rounds, seconds)
    assert question.changed(face_down=2).cap == rounds


@pytest.mark.parametrize(
    ("cap", "message"),
    [
        ("20m", "20min or 20M"),
        ("bedtime", "such as 90s"),
        ("1:30", "such as 90s"),
        ("0min", "such as 90s"),
        ("-5min", "such as 90s"),
        ("1e999h", "such as 90s"),
        ("4s", "shorter than one round"),
    ],
)
def test_a_time_that_cannot_be_read_is_refused(cap, message):
    with pytest.raises(InputError, match=message):
        Question(cap=cap)


def test_a_time_has_the_limit_of_any_cap():
    with pytest.raises(LimitError):
        Question(cap="1e15h")


@pytest.mark.parametrize("capped_as", ["undecided", "leader"])
@pytest.mark.parametrize("rules", ["standard", "casual", "--one-pass"])
def test_finished_is_the_chance_of_ending_in_time(rules, capped_as):
    lengths = warchain.exact("3x2", rules, lengths=2).lengths
    in_time = sum(chance.exact for chance in lengths.values())
    capped = warchain.exact("3x2", rules, cap="10s", capped_as=capped_as)
    assert capped.finished.exact == in_time
    assert f"{capped.finished:.6%}" in str(capped).splitlines()[0]


@pytest.mark.parametrize("capped_as", ["undecided", "leader"])
def test_a_sample_counts_the_games_that_finish(capped_as):
    lengths = warchain.simulate("3x4", games=500, rng=1).lengths
    capped = warchain.simulate("3x4", games=500, rng=1, cap=9, capped_as=capped_as)
    assert capped.finished.value == sum(n for rounds, n in lengths.items() if rounds <= 9) / 500
    cut_short = warchain.simulate("3x4", games=500, rng=1, cap=9, capped_as=capped_as, max_rounds=3)
    assert cut_short.finished.low < capped.finished.value < cut_short.finished.high


def test_quantiles_are_in_minutes_too():
    result = warchain.exact("3x2", seconds_a_round=6)
    assert result.median_minutes.exact == result.median_rounds.exact * Fraction(1, 10)
    assert result.quantile_minutes.keys() == result.quantiles.keys()
    assert warchain.exact("3x2").quantile_minutes is None


@pytest.mark.parametrize("capped_as", ["undecided", "leader"])
def test_the_picture_shows_the_share_finished_by_each_minute(capped_as):
    result = warchain.exact("3x2", cap="2min", capped_as=capped_as, seconds_a_round=30)
    minutes, shares = warchain.plot(result).axes[0].lines[0].get_data()
    assert (minutes[-1], shares[-1]) == pytest.approx((2, result.finished.value))


@pytest.mark.parametrize(
    "asked", [{"deck": "3x2", "rules": "casual"}, {"deal": "4 1 / 2 3", "cap": 5}, {"deck": "3x4"}]
)
def test_no_panel_is_empty(asked):
    panels = warchain.plot(warchain.simulate(games=50, rng=1, **asked)).axes
    assert panels
    assert all(axes.has_data() for axes in panels)
