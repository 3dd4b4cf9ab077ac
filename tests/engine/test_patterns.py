"""Patterns, plain and compiled, against playing loops out."""

from unittest.mock import Mock

import drawn
import numpy as np
import pytest
from drawn import examples
from hypothesis import given

import warchain
from warchain import limits
from warchain.engine import deciding
from warchain.engine.batches import deal, sample
from warchain.engine.deciding import Decider
from warchain.engine.encode import decode_state
from warchain.engine.endings import COUNTS, CYCLES, ENTRIES
from warchain.engine.playing.play import play_compiled
from warchain.game.pattern import find_pattern
from warchain.game.round import OUTCOMES
from warchain.game.setup import set_up
from warchain.game.whole_game import Ending, play_out
from warchain.odds.sampling.game_rows import game_rows
from warchain.odds.sampling.simulate import result_of
from warchain.odds.sampling.tally import empty_tally, tally_batch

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


def decided(setup, games, max_rounds, seed=1):
    """What the kernels find for sampled deals, in the form of the plain definition's `Ending`."""
    halt = np.zeros(1, np.uint8)
    batch = Decider(setup.variant, max_rounds, CYCLES, halt).decide(
        *deal(setup, seed, range(games))
    )
    for key, ending, least in zip(batch.deals, batch.endings.tolist(), batch.cycles, strict=True):
        outcome, *lengths, entry, period, pattern = ending
        found = Ending(OUTCOMES[outcome], *lengths)
        if period:
            found = Ending("loop", entry=entry, period=period, least=decode_state(least))
        yield decode_state(key), found, pattern


@pytest.fixture
def proving_at_once(monkeypatch):
    monkeypatch.setattr(limits, "FIRST_PROOF", 1)
    monkeypatch.setattr(deciding, "_PATIENCE", 1)


@pytest.mark.parametrize(
    ("deck", "rules"),
    [
        ("5x4", "--face-down 0"),
        ("4,4,4,4,1", "bataille"),
        ("7x2", "--face-down 0 --discard reversed"),
        ("5x4", "--face-down 2 --layout blocks"),
        ("7x3", "--face-down 0 --pickup high"),
        ("7x2", "--pickup high,low --low-beats-high --face-down 0"),
        ("5x4", "--on-tie return"),
        ("5x4", "--on-tie p2"),
        ("15x1", "--pickup winner --discard reversed"),
        ("5x4", "--face-down 0 --strategy never"),
    ],
)
def test_patterns_give_the_entry_period_and_least_state_of_plain_play(deck, rules, proving_at_once):
    setup, proved = set_up(deck, rules), 0
    for start, found, pattern in decided(setup, 40, 10**6):
        if pattern and found.entry + found.period < 5_000 and proved < 5:
            assert found == play_out(start, setup.variant, 0, 5_000)
            assert len(find_pattern(found.least, setup.variant, found.period).rounds) == pattern
            proved += 1
    assert proved


@examples(150)
@given(drawn.setups(False, 26, ["deck"]), drawn.seeds)
def test_patterns_give_what_going_round_the_cycle_gives(setup, seed):
    found = []
    for first_proof in (10**9, 1):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(limits, "FIRST_PROOF", first_proof)
            found.append([ending for _, ending, _ in decided(setup, 10, 50_000, seed)])
    for played, proved in zip(*found, strict=True):
        late = proved.period and proved.entry + proved.period > 50_000
        assert played == proved or (late and played.outcome == "undecided")


@examples(150)
@given(drawn.setups(False, 20, ["deck"]), drawn.seeds)
def test_piles_that_are_never_shuffled_only_lengthen_a_pattern(setup, seed):
    rules = warchain.Rules(setup.variant.rules, discard="none", strategy="never")
    setup = set_up(setup.variant.deck, rules, **setup.question.dealing)
    played = [ending for _, ending, _ in decided(setup, 10, limits.FIRST_PROOF - 1, seed)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "FIRST_PROOF", 1)
        patch.setattr(deciding, "_PATIENCE", 1)
        proved = [ending for _, ending, _ in decided(setup, 10, 50_000, seed)]
        decider = Decider(setup.variant, 50_000, COUNTS, np.zeros(1, np.uint8))
        periods = decider.decide(*deal(setup, seed, range(10))).endings["period"]
    assert periods.tolist() == [ending.period or 0 for ending in proved]
    for plain, ending in zip(played, proved, strict=True):
        assert plain == ending or plain.outcome == "undecided"


@pytest.mark.parametrize(
    ("deck", "rules"),
    [
        ("13x4", "--face-down 0"),
        ("4,4,4,4,4,4,4,4,4,4,4,4,4,1", "bataille"),
        ("13x4", "--face-down 2 --layout blocks --discard reversed"),
        ("13x4", "--face-down 0 --strategy never"),
    ],
)
def test_long_patterns_are_proved_early(deck, rules):
    result = warchain.simulate(deck, rules, games=30, max_rounds=2_000_000, rng=1)
    assert result.counts["undecided"] == 0
    assert max(result.periods) > 2_000_000


def test_a_long_pattern_is_explained_and_certified():
    setup = set_up("9x4", "--face-down 0")
    start, found, pattern = min(
        (each for each in decided(setup, 20, 10**6) if each[2] > 2_000), key=lambda each: each[2]
    )
    explained = warchain.explain(setup.variant.deal(start), "--face-down 0")
    assert (explained.pattern_rounds, explained.entry) == (pattern, found.entry)
    assert warchain.check(explained.certificate).valid
    assert find_pattern(found.least, setup.variant, pattern).least_state() == found.least


def test_explain_refuses_a_pattern_that_is_too_long_without_replaying_it(monkeypatch):
    setup = set_up("13x4", "--face-down 0")
    start, found, pattern = next(each for each in decided(setup, 20, 10**6) if each[2] > 10_000)
    monkeypatch.setattr(limits, "EXPLAINED_ROUNDS", 10_000)
    with pytest.raises(warchain.LimitError, match=f"ends in round {found.entry + pattern:,}"):
        warchain.explain(setup.variant.deal(start), "--face-down 0")


def test_results_do_not_depend_on_whether_the_proof_is_compiled(monkeypatch):
    setup, found = set_up("9x4", "--face-down 0"), []
    for ready in (False, True):
        monkeypatch.setattr(deciding.prove_loops, "is_ready", lambda ready=ready: ready)
        decider = Decider(setup.variant, 30_000, CYCLES, np.zeros(1, np.uint8))
        batch = decider.decide(*deal(setup, 1, range(60)))
        columns = batch.endings[["outcome", "rounds", "entry", "period", "pattern"]]
        found.append((columns.tolist(), batch.cycles[batch.endings["period"] > 0].tolist()))
    assert found[0] == found[1]


def test_an_ordinary_sample_needs_no_other_kernel(monkeypatch):
    unwanted = Mock(is_ready=lambda: False, side_effect=AssertionError)
    monkeypatch.setattr(deciding, "prove_loops", unwanted)
    monkeypatch.setattr(deciding, "trace_cycles", unwanted)
    assert warchain.simulate(games=20_000, rng=1).longest > 11_000


@pytest.mark.parametrize("dealt", ["1 3 5 / 2 4", "5 3 1 / 2 4", "1 2 / 1 2"])
def test_one_deal_under_fixed_rules_is_played_once(dealt, tmp_path):
    asked = {"rules": "--pickup winner", "deal": dealt, "rng": 1}
    game = warchain.play(dealt, "--pickup winner")
    many = warchain.simulate(**asked, games=10**15)
    assert many.counts[game.outcome] == many.games == 10**15
    assert many.lengths | many.periods == {game.rounds or game.period: 10**15}

    setup = set_up(None, "--pickup winner", dealt)
    path, expected = tmp_path / "rows.csv", tmp_path / "played.csv"
    copied, total = warchain.simulate(**asked, games=7, out=path), empty_tally(setup.variant)
    with game_rows(expected, setup) as write:
        for batch in sample(setup, 7, 1, copied.max_rounds, ENTRIES, 1, lambda batch: batch):
            write(batch)
            total.add(tally_batch(batch, setup.variant))
    assert copied == result_of(setup, total, 1, copied.max_rounds, partial=False)
    assert path.read_text() == expected.read_text()
