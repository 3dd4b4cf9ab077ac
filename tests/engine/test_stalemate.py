"""Stalemates are loops, whether or not a state is seen to recur."""

import csv
from itertools import islice

import drawn
import numpy as np
import pytest
from drawn import examples
from hypothesis import assume, given

import warchain
from warchain import limits
from warchain.cli.main import run
from warchain.engine import stalemate
from warchain.engine.batches import are_stalemates, sample
from warchain.engine.encode import encode_state
from warchain.engine.endings import COUNTS
from warchain.engine.playing.trace import trace_bytes, trace_lines
from warchain.game.chance import Stream
from warchain.game.setup import set_up
from warchain.game.whole_game import rounds_of
from warchain.jobs.progress import Watch, open_tasks, watched_by
from warchain.validation.programs import probes

SORTED, SHUFFLED = "--on-tie return --pickup high", "--on-tie return --pickup shuffled"
STUCK = "A 2 7 9 / 3 A 5 8"


@examples(200)
@given(drawn.setups(True, 10, ["deal"]) | drawn.setups(False, 10, ["deal"]), drawn.seeds)
def test_the_definition_never_ends_one_and_keeps_it_one(setup, seed):
    setup = set_up(None, warchain.Rules(setup.variant.rules, on_tie="return"), setup.deal)
    is_stuck = stalemate.is_stalemate(setup)
    played = list(islice(rounds_of(setup.start, setup.variant, Stream(seed)), 100))
    keys = np.array([encode_state(each.after, setup.variant) for each in played])
    assert not (is_stuck and played[-1].outcome)
    assert set(are_stalemates(keys, setup.variant)) == {is_stuck}


@examples(60)
@given(drawn.setups(True, 5, ["deal"]))
def test_a_chain_finds_one_certain_to_loop(setup):
    setup = set_up(None, warchain.Rules(setup.variant.rules, on_tie="return"), setup.deal)
    assume(stalemate.cards_needed(setup.variant))
    if stalemate.is_stalemate(setup):
        assert warchain.exact(deal=setup.deal, rules=setup.variant.rules).loop.exact == 1


@pytest.mark.parametrize("rules", [SORTED, SHUFFLED, "--on-tie return --discard shuffled"])
def test_a_sample_counts_them_as_loops(rules, tmp_path):
    result = warchain.simulate(rules=rules, games=200, rng=1, out=tmp_path / "games.csv")
    assert result.counts["undecided"] == 0
    assert result.loop.low < 741 / 833 < result.loop.high
    assert 0 not in result.periods
    rows = list(csv.DictReader((tmp_path / "games.csv").read_text().splitlines()))
    bare = [row for row in rows if row["outcome"] == "loop" and not row["period"]]
    assert len(bare) == result.counts["loop"] - sum(result.periods.values()) > 100
    for row in bare:
        assert "A" in row["p1_hand"]
        assert "A" in row["p2_hand"]
        assert row["entry"] == row["rounds"] == ""


def test_a_sample_still_finds_their_periods(monkeypatch):
    found = warchain.simulate("4x4", "--on-tie return", games=500, rng=1)
    assert sum(found.periods.values()) == found.counts["loop"]
    monkeypatch.setattr(limits, "STALEMATE_ROUNDS", 1)
    assert warchain.simulate("4x4", "--on-tie return", games=500, rng=1).counts == found.counts


@pytest.mark.parametrize(("rules", "max_rounds"), [(SHUFFLED, 10**7), (SORTED, 3)])
def test_one_game(rules, max_rounds):
    game = warchain.play(STUCK, rules, max_rounds=max_rounds, rng=1)
    assert (game.outcome, game.rounds, game.entry, game.period) == ("loop", None, None, None)
    assert len(list(game.trace())) == min(max_rounds, limits.TRACED_STALEMATE)
    explained = warchain.explain(STUCK, rules, max_rounds=max_rounds, rng=1)
    assert explained.outcome == "loop"
    reason = stalemate.reason(set_up(None, rules, STUCK))
    assert all(reason in " ".join(str(each).split()) for each in (game, explained))


def test_they_are_not_blamed_on_max_rounds():
    batches = sample(set_up(None, SORTED), 20, 1, 10**7, COUNTS, 1, lambda batch: batch)
    with watched_by(Watch(trial_after=5)):
        assert {open_tasks()[-1].quicker for _ in batches} == {None}


def test_validate_takes_them_for_loops(tmp_path):
    path = tmp_path / "games.csv"
    warchain.simulate(rules=SORTED, games=10, max_rounds=5000, rng=1, out=path)
    assert warchain.validate(path, rules=SORTED, max_rounds=5000, rng=1).verdict == "consistent"
    path.write_text(path.read_text().replace(",loop,", ",p1,", 1))
    assert warchain.validate(path, rules=SORTED, max_rounds=5000, rng=1).verdict == "inconsistent"


def test_a_program_is_not_asked_for_one_that_shows_no_repeat(monkeypatch):
    monkeypatch.setattr(limits, "PROBE_ROUNDS", 500)
    long = warchain.play(rules=SORTED, max_rounds=500, rng=1)
    assert (long.outcome, long.period) == ("loop", None)
    short = ("A",), ("A",)
    assert probes.decided([(long.deal.p1, long.deal.p2), short], long.rules) == [short]


def test_what_needs_a_period_says_that_there_is_none(tmp_path, capsys, monkeypatch):
    asked = ["explain", STUCK, *SORTED.split(), "--max-rounds", "3"]
    assert run([*asked, "--certificate", str(tmp_path / "proof.json")]) == 2
    assert "period is known" in capsys.readouterr().err
    monkeypatch.setattr(limits, "DEFAULT_MAX_ROUNDS", 1)
    with pytest.raises(warchain.LimitError, match="is a stalemate"):
        warchain.basin(STUCK, SORTED)
    with pytest.raises(warchain.LimitError, match="no period"):
        list(warchain.loops("3x2", SORTED, holding="1 2 3"))


def test_the_size_of_a_trace_is_foreseen():
    game = warchain.play(STUCK, SHUFFLED, rng=1)
    size = sum(map(len, trace_lines(game)))
    assert trace_bytes(game, trace_lines) == pytest.approx(size, rel=0.2)


def test_a_cap_stops_one():
    game = warchain.play(STUCK, SHUFFLED, cap=500, rng=1)
    assert (game.outcome, game.capped, game.rounds) == ("undecided", True, 500)


@pytest.mark.parametrize("change", ["--low-beats-high", "--on-tie discard", "--on-tie p1"])
def test_no_other_game_is_taken_for_one(change):
    game = warchain.play(STUCK, f"{SHUFFLED} {change}", max_rounds=1, rng=1)
    assert game.outcome == "undecided"
