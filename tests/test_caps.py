"""Caps, wars and the other figures of a game, against playing every round by the definition."""

import csv
from collections import Counter
from itertools import islice

import drawn
import pytest
from brute_force import only_shortcuts
from hypothesis import given
from hypothesis import strategies as st

import warchain
from warchain.engine.replays import replay_games
from warchain.game.cap import CAPPED_AS
from warchain.game.chance import Stream
from warchain.game.setup import set_up
from warchain.game.whole_game import play_out, rounds_of
from warchain.support import uncompiled

ENDED = ("p1", "p2", "draw")
LOOPING = "1 3 5 / 2 4", "--pickup winner"
caps = st.tuples(st.integers(1, 8) | st.integers(95, 130), st.sampled_from(CAPPED_AS))
caps_or_none = st.just((None, None)) | caps


def depth(played):
    """Of a round's war. A player who laid nothing fights with the card from before."""
    up, ties = [None, None], 0
    for stage in played.stages:
        up = [laid.up or old for laid, old in zip(stage, up, strict=True)]
        ties += up[0] == up[1]
    return ties


def stopped(state, rules, capped_as):
    p1, p2 = (len(hand + pile) for hand, pile in zip(*state, strict=True))
    leader = "draw" if p1 == p2 else "p1" if p1 > p2 else "p2"
    outcome = leader if capped_as == "leader" else capped_as
    return "p2" if (outcome, rules.fault) == ("draw", "draw-to-p2") else outcome


def by_hand(start, variant, seed, cap, capped_as, max_rounds=10**6):
    """A game's outcome, its three lengths, and its wars by depth."""
    if cap is None and (outcome := play_out(start, variant, seed, max_rounds).outcome) not in ENDED:
        return outcome, None, Counter()
    rounds = list(islice(rounds_of(start, variant, Stream(seed)), cap))
    outcome = rounds[-1].outcome or stopped(rounds[-1].after, variant.rules, capped_as)
    lengths = len(rounds), sum(len(r.stages) for r in rounds), sum(r.flips for r in rounds)
    return outcome, lengths, Counter(filter(None, map(depth, rounds)) if outcome in ENDED else [])


def values(by_depth):
    return {ties: each.value for ties, each in (by_depth or {}).items()}


@drawn.examples(150)
@given(drawn.setups(random=True, cards=14), caps_or_none, drawn.seeds)
def test_a_sample_and_its_rows_are_the_games_of_the_definition(tmp_path_factory, setup, cap, seed):
    path, variant = tmp_path_factory.getbasetemp() / "capped.csv", setup.variant
    asked = {"cap": cap[0], "capped_as": cap[1], "max_rounds": 500}
    found = warchain.simulate(
        **drawn.arguments(setup), **asked, wars=True, games=6, rng=seed, out=path, jobs=1
    )
    counts, wars, ended = Counter(), Counter(), []
    for row in csv.DictReader(path.read_text().splitlines()):
        deal, own_seed = f"{row['p1_hand']} / {row['p2_hand']}", int(row["seed"] or 0)
        start = set_up(None, variant.rules, deal).start
        outcome, lengths, its_wars = by_hand(start, variant, own_seed, *cap, max_rounds=500)
        played = warchain.play(deal, variant.rules, **asked, rng=own_seed)
        assert row["outcome"] == played.outcome == outcome
        if lengths:
            assert tuple(int(row[unit]) for unit in ("rounds", "comparisons", "flips")) == lengths
            assert (played.rounds, played.comparisons, played.flips) == lengths
        counts[outcome] += 1
        wars += its_wars
        ended += [(lengths[0], warchain.Deal(deal))] if outcome in ENDED else []
    assert Counter(found.counts) == counts
    assert values(found.wars_by_depth) == {ties: n / len(ended) for ties, n in wars.items()}
    if ended:
        assert found.mean_wars.value == wars.total() / len(ended)
        assert found.shortest == min(rounds for rounds, _ in ended)
        assert (found.longest, found.longest_deal) == max(ended, key=lambda game: game[0])
    assert str(found)


@pytest.mark.parametrize("cap", range(10**15 - 6, 10**15))
def test_a_huge_cap_on_a_loop_is_not_played_out(cap):
    far, near = (
        warchain.play(*LOOPING, cap=rounds, capped_as="leader") for rounds in (cap, 6 + cap % 6)
    )
    assert (far.outcome, far.rounds, far.flips, far.capped) == (near.outcome, cap, cap, True)


def test_a_loop_proved_by_its_pattern_is_capped_as_if_played_out():
    asked = {"rules": "--pickup winner", "deck": "51x1", "games": 40, "rng": 1, "jobs": 1}
    asked |= {"cap": 300_001, "capped_as": "leader", "wars": True}
    far = warchain.simulate(**asked | {"cap": 10**15})
    with only_shortcuts():
        plain = warchain.simulate(**asked)
    assert warchain.simulate(**asked) == plain
    assert far.capped == plain.capped > 0


def test_a_cap_needs_no_compiling(monkeypatch):
    compiled = warchain.play(*LOOPING, cap=1001, capped_as="leader")
    monkeypatch.setattr(replay_games, "is_ready", lambda: False)
    monkeypatch.setattr(uncompiled, "allowance", 5.0)
    assert warchain.play(*LOOPING, cap=1001, capped_as="leader") == compiled


def test_a_game_that_ends_in_the_last_round_is_not_capped():
    results = [warchain.play("A K Q / 2 5 9", cap=cap, capped_as="p2") for cap in (2, 3)]
    assert [(each.outcome, each.capped) for each in results] == [("p2", True), ("p1", False)]


def test_the_longest_game_can_be_played_again_whatever_the_jobs():
    one, two = (warchain.simulate("4x4", "casual", games=30_000, rng=1, jobs=n) for n in (1, 2))
    assert one == two
    assert warchain.play(one.longest_deal, "casual", rng=one.longest_seed).rounds == one.longest


@pytest.mark.parametrize("limit", ["cap", "max_rounds"])
def test_a_rate_among_undecided_games_says_within_how_many_rounds(limit):
    found = warchain.simulate(games=2000, rng=1, **{limit: 26})
    assert "P1 won within 26 rounds" in str(found)
    assert "0% to 100%" not in str(found)
    assert (found.p1.high > 0.9) == (limit == "max_rounds")


def test_minutes_are_rounds_at_the_pace_given():
    found = warchain.simulate("3x4", games=100, rng=1, seconds_a_round="1.5")
    assert found.mean_minutes.high == pytest.approx(found.mean_rounds.high / 40)
    assert "mean minutes, at 1.5 s a round" in str(found)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cap": 0}, "cap"),
        ({"cap": 10**16}, "beyond the limit"),
        ({"capped_as": "leader"}, "add --cap"),
        ({"cap": 5, "capped_as": "loop"}, "capped-as"),
        ({"seconds_a_round": "nan"}, "must be a number"),
        ({"seconds_a_round": "slow"}, "must be a number"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises((warchain.InputError, warchain.LimitError), match=message):
        warchain.simulate("3x2", **options)


@pytest.mark.parametrize("other", [{"cap": 6}, {"capped_as": "draw"}, {"wars": False}])
def test_a_checkpoint_keeps_its_cap_and_wars(tmp_path, other):
    asked = {"cap": 5, "capped_as": "leader", "wars": True, "checkpoint": tmp_path / "run.ckpt"}
    first = warchain.simulate("3x4", games=500, rng=1, **asked)
    assert warchain.simulate("3x4", games=500, rng=1, **asked) == first
    with pytest.raises(warchain.InputError, match="another job"):
        warchain.simulate("3x4", games=500, rng=1, **asked | other)
