"""Patterns, plain and compiled, against playing loops out."""

import drawn
import pytest
from drawn import examples
from hypothesis import given

import warchain
from warchain import limits
from warchain.game.pattern import find_pattern
from warchain.game.whole_game import play_out
from warchain.playing.play import play_compiled

LONG = "--face-down 3 --layout piles --newest-first"


@examples(400)
@given(drawn.setups(False, 14, ["deal"]))
def test_a_pattern_holds_from_the_entry_and_gives_the_played_cycle(setup):
    ending = play_out(setup.start, setup.variant, 0, 20_000)
    from_the_deal = find_pattern(setup.start, setup.variant, ending.period or 200)
    assert bool(from_the_deal) == (ending.entry == 0)
    if ending.least:
        pattern = find_pattern(ending.least, setup.variant, ending.period)
        assert (pattern.period, pattern.least_state()) == (ending.period, ending.least)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "FIRST_PROOF", 1)
        assert play_compiled(setup, 0, 20_000) == ending or ending.outcome == "undecided"


@pytest.mark.parametrize(
    ("deck", "rules"),
    [
        ("13x4", LONG),
        ("7x4", "--layout piles --face-down 2 --short reuse"),
        ("21x1", "--pickup high"),
        ("6x3", "--pickup high,low --low-beats-high"),
        ("5x4", "--pickup low,high --discard reversed --fault face-down-lost"),
    ],
)
def test_proofs_change_nothing_in_a_sample(deck, rules, monkeypatch):
    found = []
    for first_proof in (1, 10**9):
        monkeypatch.setattr(limits, "FIRST_PROOF", first_proof)
        sampled = warchain.simulate(deck, rules, games=1000, rng=1)
        found.append((sampled, list(warchain.loops(deck, rules, games=150, rng=1))))
    assert found[0] == found[1]
    assert found[0][1]


def test_a_long_period_is_not_played_out():
    result = warchain.simulate(rules=LONG, games=2000, max_rounds=100_000, rng=1)
    assert result.counts["undecided"] == 0
    assert result.periods[1_784_640] > 0
