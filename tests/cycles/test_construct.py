"""Constructed loops and backward play, against the census and forward play."""

import shutil
import sys
from collections import defaultdict
from itertools import count, pairwise, permutations, product

import drawn
import pytest
from drawn import examples
from hypothesis import assume, given
from stored import FORMATS

import warchain
from warchain import InputError, Rules
from warchain.cli.main import run
from warchain.cycles.construction.backward_round import states_before
from warchain.cycles.construction.construct import Construction
from warchain.engine.shortcuts import BACKWARD_PLAY
from warchain.game.chance import Stream
from warchain.game.pattern import find_pattern
from warchain.game.round import play_round
from warchain.game.rules import has_piles
from warchain.game.setup import set_up
from warchain.game.state import State

pytest.importorskip("ortools")


@pytest.fixture
def no_sample(monkeypatch):
    monkeypatch.setattr(Construction, "_sampled", lambda self: iter(()))


def every_state(variant):
    """With any cards lost that the rules could lose."""
    cards = len(variant.cards)
    loses = variant.rules.fault.endswith("lost") or variant.rules.on_tie == "discard"
    for size in range(2 if loses else cards, cards + 1):
        cuts = product(range(size + 1), repeat=3)
        cuts = [(0, *cut, size) for cut in cuts if 0 < cut[0] <= cut[1] < cut[2]]
        for order, cut in product(set(permutations(variant.cards, size)), cuts):
            hand1, pile1, hand2, pile2 = (order[start:stop] for start, stop in pairwise(cut))
            if has_piles(variant.rules) or not pile1 + pile2:
                yield State((hand1, hand2), (pile1, pile2))


def check_predecessors(variant):
    before = defaultdict(set)
    states = list(every_state(variant))
    for state in states:
        if not (played := play_round(state, variant, Stream(0))).outcome:
            before[played.after].add(state)
    for state in states[:: len(states) // 150 + 1] + list(before)[:: len(before) // 150 + 1]:
        assert states_before(state, variant) == before.get(state, set())


@examples(60)
@given(drawn.setups(False, 7, ["deck"]))
def test_predecessors_are_exact(setup):
    assume(setup.deals <= 210 and BACKWARD_PLAY.plays(setup.variant.rules))
    check_predecessors(setup.variant)


@pytest.mark.parametrize(
    "rules",
    [
        "--short reuse --pickup high --fault tied-cards-lost",
        "--short last-card --face-down 2 --discard reversed --layout blocks",
        "--short shrink --face-down 3 --pickup low,loser --fault face-down-lost",
        "--face-down 0 --short reuse --discard reversed --newest-first",
        "--on-tie return --discard reversed",
        "--on-tie discard",
        "--on-tie p2 --pickup high",
    ],
)
def test_predecessors_through_short_wars_and_ties(rules):
    check_predecessors(set_up("4,2,1", rules).variant)


def test_a_sorted_pot_of_a_full_deck_is_put_back_or_refused():
    rules, deal = "--face-down 0 --pickup high", next(warchain.loops(limit=1, rng=1)).deal
    after = next(warchain.play(deal, rules, max_rounds=1).trace()).after
    assert deal in warchain.predecessors(after, rules)
    with pytest.raises(warchain.LimitError, match="too many ways"):
        warchain.predecessors(
            f"{' '.join(map(str, sorted([*range(1, 14)] * 4)))} / 14", "--pickup low"
        )


def test_single_wars_are_searched_further(monkeypatch, no_sample):
    steps = count()
    monkeypatch.setattr(Construction, "_is_late", lambda self: next(steps) > 300)
    search = warchain.loops("6x4", "--face-down 0 --pickup high", construct=True, limit=100, jobs=1)
    list(search)
    assert search.searched_flips < search.search.searched_single
    assert str(search.search.searched_single) in search.search.extent()


def test_the_last_row_comes_with_the_checkpoint_saved(tmp_path):
    path = tmp_path / "search.ckpt"
    search = warchain.loops("3x4", construct=True, checkpoint=path, rng=1)
    row = next(search)
    assert str(row.deal).encode() in path.read_bytes()


def test_a_basin_has_the_census_s_deals():
    rows = list(warchain.loops("2x4"))
    for cycle in warchain.loops("2x4", cycles=True):
        deals = sorted(str(row.deal) for row in rows if row.cycle == cycle.cycle)
        assert sorted(map(str, warchain.basin(cycle.deal))) == deals


def check_against_census(deck, rules, flips):
    within, every = set(), set()
    for row in warchain.loops(deck, rules, cycles=True):
        setup = set_up(None, rules, row.deal)
        pattern = find_pattern(setup.start, setup.variant, row.period)
        every.add(row.cycle)
        if sum(played.flips for played in pattern.rounds) <= flips:
            within.add(row.cycle)
    options = {"max_flips": flips, "limit": 10**6, "time_limit": "1h"}
    built = [row.cycle for row in warchain.loops(deck, rules, construct=True, **options)]
    assert len(set(built)) == len(built)
    assert within <= set(built) <= every
    return len(within)


@pytest.mark.parametrize(
    ("deck", "rules", "flips"),
    [
        ("3x4", "standard", 8),
        ("2x4", "--face-down 0 --newest-first", 16),
        ("7x1", "--pickup winner", 8),
        ("3,3,2", "--face-down 0 --pickup high,low", 10),
        ("4x2", "--pickup low,high --layout piles", 8),
        pytest.param("4x2", "--discard reversed", 6, marks=pytest.mark.slow),
        ("3x2", "--discard reversed", 6),
    ],
)
def test_every_cycle_within_the_length_is_found(deck, rules, flips, no_sample):
    assert check_against_census(deck, rules, flips) > 0


@examples(30)
@given(drawn.setups(False, 8, ["deck"]))
def test_any_rules_agree_with_the_census(setup):
    assume(setup.deals <= 2520 and not setup.variant.rules.one_pass)
    rules = Rules(
        setup.variant.rules, short="lose", fault="none", low_beats_high=False, on_tie="war"
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Construction, "_sampled", lambda self: iter(()))
        check_against_census(setup.variant.deck, rules, 8)


def test_ties_without_a_war_are_searched_or_refused(no_sample):
    rules = "--on-tie discard --pickup winner"
    built = warchain.loops("1,1,1,2,2", rules, construct=True, max_flips=8, limit=100)
    cycles = warchain.loops("1,1,1,2,2", rules, cycles=True)
    whole = {row.cycle for row in cycles if not row.deal.lost}
    assert {row.cycle for row in built} == whole != set()
    with pytest.raises(warchain.InputError, match="cannot play --on-tie return"):
        warchain.loops("3x2", "--on-tie return", construct=True)


@pytest.mark.parametrize("deck", ["8x1", "12x1"])
def test_none_found_says_how_far_it_looked(deck, capsys):
    assert run(f"loops --construct --deck {deck} --pickup winner --max-flips 16".split()) == 1
    assert "16 flips" in capsys.readouterr().out


def test_a_deal_that_cannot_be_replayed_leaves_its_length_open():
    search = warchain.loops("7x1", "--pickup winner", construct=True, max_flips=8, max_rounds=3)
    assert list(search) == []
    assert search.searched_flips < 2


def test_fifty_two_different_cards():
    (row,) = warchain.loops("52x1", "--pickup winner", construct=True)
    assert len(row.deal.p1) == len(row.deal.p2) == 26
    assert warchain.explain(row.deal, row.rules).period == row.period


def test_a_search_goes_on_from_its_checkpoint(tmp_path, no_sample):
    def cycles(flips, **more):
        options = {"construct": True, "limit": 1000, "max_flips": flips}
        return sorted(row.cycle for row in warchain.loops("3x4", **options, **more))

    file = tmp_path / "search.ckpt"
    assert set() < set(cycles(2, checkpoint=file)) <= set(cycles(4))
    assert cycles(4, checkpoint=file) == cycles(4)
    stored = shutil.copy(FORMATS / "construct-1.ckpt", tmp_path)
    assert cycles(4, checkpoint=stored) == cycles(4)


def test_bad_input(monkeypatch):
    with pytest.raises(InputError, match="fixed rules"):
        warchain.loops(rules="casual", construct=True)
    with pytest.raises(InputError, match="fixed rules"):
        warchain.predecessors("1 / 2", "casual")
    with pytest.raises(InputError, match="does not loop"):
        warchain.basin("1 / 2")
    with pytest.raises(InputError, match="need --construct"):
        warchain.loops("3x4", time_limit=5)
    monkeypatch.setitem(sys.modules, "ortools.sat.python", None)
    with pytest.raises(InputError, match=r'pip install ".\[construct\]"'):
        list(warchain.loops(rules="bataille", construct=True))
