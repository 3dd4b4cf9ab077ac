"""The lock theorem, against playing every state with the plain definition."""

import json
import math
from collections import Counter
from itertools import islice

import drawn
import pytest
from drawn import examples
from explained import few_neighbours, words
from hypothesis import given
from hypothesis import strategies as st
from sympy.utilities.iterables import multiset_permutations

import warchain
from warchain import Deck, Rules, limits
from warchain.cycles.explanations.locks import can_lock, find_locks, locked_states, unmet_condition
from warchain.cycles.explanations.rules_result import KINDS, LOCKS, evidence
from warchain.engine.shortcuts import LOCK_THEOREM
from warchain.game.chance import Stream
from warchain.game.options import OPTIONS
from warchain.game.state import State
from warchain.game.variant import Variant
from warchain.game.whole_game import rounds_of
from warchain.reports.report import Table

SEAT_FIRST = ["p1", "p2", "winner,loser", "loser,winner", "high,low", "low,high", "p1,low"]


@pytest.fixture
def no_neighbours():
    """Other rules and decks have no part in an explanation's locks."""
    with few_neighbours():
        yield


def locks_of(deck, rules="standard"):
    return find_locks(Variant.of_deck(Deck(deck), Rules(rules)), {})


@st.composite
def decks(draw, sizes, most):
    size, counts = draw(st.sampled_from(sizes)), []
    while sum(counts) < size:
        counts.append(draw(st.integers(1, min(most, size - sum(counts)))))
    return Deck(counts)


@st.composite
def covered_rules(draw):
    """Any rules that the theorem claims to cover."""
    chosen = draw(drawn.rules(False)).to_dict()
    kept = {
        name: chosen[name] for name in OPTIONS if LOCK_THEOREM.plays(Rules({name: chosen[name]}))
    }
    return Rules(kept, pickup=draw(st.sampled_from(SEAT_FIRST)))


def period_in_turn(start, variant):
    """The period, if the players win in turn for ever with no war, P1 first."""
    for number, played in enumerate(islice(rounds_of(start, variant, Stream(0)), 1000)):
        if played.outcome or played.war_stages or played.winner != number % 2:
            return None
        if played.after == start:
            return number + 1
    raise AssertionError("neither back at the start nor out of turn")


def check_against_every_state(variant):
    locks, found = {lock.hands: lock for lock in find_locks(variant, {})}, Counter()
    for order in map(tuple, multiset_permutations(variant.cards)):
        for cut in range(1, len(order)):
            if period := period_in_turn(State((order[:cut], order[cut:])), variant):
                found[cut, len(order) - cut] += 1
                assert locks[cut, len(order) - cut].period % period == 0
    assert found == {hands: lock.states for hands, lock in locks.items()}


@examples(60)
@given(decks([6, 4, 2], 4), covered_rules())
def test_counts_equal_brute_force(deck, rules):
    check_against_every_state(Variant.of_deck(deck, rules))


@pytest.mark.parametrize(
    ("deck", "rules"),
    [
        ("3,2,3", "--pickup p2"),
        ("1,4,2+1", "--on-tie return"),
        ("2x4", "--face-down 0"),
        pytest.param("3x4", "", marks=pytest.mark.thorough),
    ],
)
def test_counts_with_several_groups_equal_brute_force(deck, rules):
    check_against_every_state(Variant.of_deck(Deck(deck), Rules(rules)))


@examples(100)
@given(decks(range(2, 26, 2), 14))
def test_a_lock_exists_just_if_states_are_counted(deck):
    for groups in range(1, deck.cards // 2):
        if deck.cards // 2 % groups == 0:
            assert can_lock(deck.counts, groups) == (locked_states(deck.counts, groups) > 0)


@pytest.mark.parametrize(("deck", "cycles"), [("10x1", 2_400), ("12x1", 603_744)])
def test_locks_give_every_cycle_of_the_census(deck, cycles):
    # P1 is about to win in every other state of a cycle.
    assert sum(lock.states // (lock.period // 2) for lock in locks_of(deck)) == cycles


def test_the_full_deck():
    locks = {lock.hands[0]: lock for lock in locks_of("13x4")}
    assert sorted(locks) == sorted([*range(4, 52, 4), 26])
    assert {lock.period for lock in locks.values()} == {52, 624, 1144, 1560, 1872, 2080, 2184}
    assert locks[26].states == 1_550_906_811_000_896_859_429_671_386_338_692_788_800


def test_sixty_distinct_cards():
    """With no equal cards, each group's higher half must just be in its winning places."""
    locks = locks_of("60x1")
    assert len(locks) == 29
    for lock in locks:
        side = 30 // lock.groups
        assert lock.states * math.comb(2 * side, side) ** lock.groups == math.factorial(60)


@pytest.mark.parametrize(
    ("deck", "rules"),
    [("13x4", ""), ("6x4", "--pickup p2"), ("4x4+2", "--pickup winner,loser --face-down 2")],
)
def test_every_sampled_loop_in_turn_is_listed(deck, rules, no_neighbours):
    result = warchain.explain(deck=deck, rules=rules, games=200, rng=1)
    locks, seen = {lock.hands: lock for lock in result.locks}, Counter()
    variant = Variant.of_deck(result.deck, result.rules)
    for loop in warchain.loops(deck, rules, games=200, rng=1):
        start = State((variant.read(loop.deal.p1), variant.read(loop.deal.p2)))
        played = rounds_of(start, variant, Stream(0))
        cycle = list(islice(played, loop.entry, loop.entry + loop.period))
        if all(r.winner != cycle[n - 1].winner and not r.war_stages for n, r in enumerate(cycle)):
            hands = tuple(map(len, next(r for r in cycle if r.winner == 1).after.hands))
            assert locks[hands].period % loop.period == 0
            seen[hands] += 1
    assert seen
    assert seen == Counter({hands: lock.loops for hands, lock in locks.items()})
    assert result.locked.value == seen.total() / result.counts["loop"]
    rest = result.counts["loop"] - seen.total()
    tables = [part for part in evidence(result).get(KINDS, []) if isinstance(part, Table)]
    assert sum(int(row[-1]) for table in tables for row in table.rows) == rest


def test_the_report_and_its_json(no_neighbours):
    result = warchain.explain(deck="3x4", games=500, rng=1)
    printed = json.loads(json.dumps(result.to_dict()))["locks"]
    assert [list(lock.values())[:4] for lock in printed] == [
        [[4, 8], 2, 24, "18"],
        [[6, 6], 3, 12, "30"],
        [[8, 4], 2, 24, "18"],
    ]
    assert list(printed[0]) == ["hands", "groups", "period", "states", "loops"]
    (table,) = (part for part in evidence(result)[LOCKS] if isinstance(part, Table))
    assert [row[4] for row in table.rows] == ["18", "30", "18"]
    assert result.rules.describe() in " ".join(result.details().split())


@pytest.mark.parametrize(
    ("deck", "rules", "reason"),
    [
        ("3x3", "", "even"),
        ("3x2", "--pickup winner", "same player"),
        ("3x2", "--pickup p1,p2", "same player"),
        ("3x2", "--pickup shuffled", "fixed"),
        ("3x2", "--shuffle-chance 1/2", "fixed"),
        ("3x2", "--discard reversed", "under"),
        ("3x2", "--strategy never", "under"),
        ("3x2", "--low-beats-high", "higher"),
        ("3x2", "--fault war-cards-lost", "every card"),
        ("3x2", "--fault won-on-top", "under"),
        ("3x2", "--fault stops-at-one-card", "both players"),
        ("3x2", "--on-tie p1", "equal"),
        ("3x2", "--one-pass", "again"),
    ],
)
def test_where_the_theorem_does_not_apply(deck, rules, reason):
    assert locks_of(deck, rules) == ()
    assert reason in unmet_condition(Variant.of_deck(Deck(deck), Rules(rules)))


def test_a_fault_with_no_effect_leaves_the_locks_alone():
    rules = "--on-tie return"
    assert locks_of("3x4", f"{rules} --fault war-cards-lost") == locks_of("3x4", rules) != ()


def test_the_report_says_why_it_lists_no_lock(no_neighbours):
    odd, equal = (warchain.explain(deck=deck, games=50, rng=1) for deck in ("5x1", "1x4"))
    assert (odd.to_dict()["locks"], odd.locked, equal.locks) == ([], None, ())
    assert odd.locks_need in words(odd)
    assert equal.locks_need is None
    assert not any(isinstance(part, Table) for part in evidence(equal)[LOCKS])


def test_past_the_limit_locks_are_listed_but_not_counted(monkeypatch, no_neighbours):
    assert [lock.states for lock in locks_of("250x4")] == [None] * 499
    monkeypatch.setattr(limits, "LOCK_CARDS", 2)
    result = warchain.explain(deck="4x1", games=50, rng=1)
    assert result.to_dict()["locks"][0]["states"] is None
    assert "2 cards" in evidence(result)[LOCKS][1]
