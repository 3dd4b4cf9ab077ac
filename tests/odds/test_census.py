"""The merged census and the listing of loops, against playing every deal."""

import statistics
from collections import Counter
from contextlib import nullcontext
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import islice, permutations

import drawn
import numpy as np
import pytest
from brute_force import every_ending, uncompiled
from drawn import examples
from hypothesis import assume, given
from hypothesis import strategies as st

import warchain
from warchain import limits
from warchain.engine import shortcuts
from warchain.engine.layout import KEY
from warchain.game.setup import set_up
from warchain.game.state import cycle_id
from warchain.jobs.compiling.modes import COMPILED
from warchain.odds.census import backend, cycle_memo, simd_backend
from warchain.odds.census.kernels.simd_buffers import GAMES
from warchain.odds.census.run import Census
from warchain.odds.census.state_table import StateTable


def check_census(setup, endings):
    result = warchain.exact(**drawn.arguments(setup), method="census")
    assert result.deals == len(endings)
    assert +Counter(result.counts) == Counter(ending.outcome for _, ending in endings)
    assert result.cycles == len({ending.least for _, ending in endings} - {None})
    lengths = [Fraction(ending.rounds) for _, ending in endings if ending.rounds]
    assert result.longest == max(lengths, default=None)
    if lengths:
        assert result.mean_rounds.exact == statistics.mean(lengths)
        assert result.variance_rounds.exact == statistics.pvariance(lengths)
        assert warchain.play(result.longest_deal, result.rules).rounds == result.longest
    else:
        assert result.mean_rounds is result.variance_rounds is result.longest_deal is None
    for tops, odds in enumerate(result.by_top_cards):
        seen = Counter(e.outcome for deal, e in endings if setup.top_cards(deal) == tops)
        assert bool(odds) == bool(seen)
        for outcome in ("p1", "p2", "draw", "loop") if odds else ():
            assert getattr(odds, outcome).exact == Fraction(seen[outcome], seen.total())


def check_listing(setup, endings):
    looping = {deal: ending for deal, ending in endings if ending.outcome == "loop"}
    rows = warchain.loops(**drawn.arguments(setup))
    assert Counter((row.deal, row.entry, row.period, row.cycle) for row in rows) == Counter(
        (setup.variant.deal(deal), ending.entry, ending.period, cycle_id(ending.least))
        for deal, ending in looping.items()
    )
    cycles = list(warchain.loops(**drawn.arguments(setup), cycles=True))
    basins = Counter(cycle_id(ending.least) for _, ending in endings if ending.outcome == "loop")
    assert sorted((row.cycle, row.deals) for row in cycles) == sorted(basins.items())
    for row in cycles:
        replay = warchain.play(f"{row.p1_hand} / {row.p2_hand}", row.rules)
        assert (replay.entry, replay.period) == (0, row.period)


@pytest.mark.parametrize("mode", [nullcontext, uncompiled], ids=["compiled", "uncompiled"])
@examples(150)
@given(drawn.setups(False, 8))
def test_census_and_listing_equal_brute_force(mode, setup):
    assume(setup.deals <= 1260)
    endings = every_ending(setup)
    with mode(), pytest.MonkeyPatch.context() as patch:
        patch.setattr(backend, "_DEALS_A_PREFIX", 12)  # so that small decks are cut up too
        check_census(setup, endings)
        if setup.deal is None:
            check_listing(setup, endings)


@pytest.mark.parametrize(
    ("deck", "rules"),
    [
        ("4x2", "--pickup high,low --discard reversed --low-beats-high --fault war-cards-lost"),
        ("3,3,2", "--pickup p1,p2 --face-down 0"),
        ("4x2", "--face-down 2 --pickup p2 --layout piles --newest-first --short reuse"),
        ("3x2", "--pickup winner --low-beats-high --suits-ranked"),
        ("2,2,4", "bataille"),
    ],
)
def test_decks_with_many_loops(deck, rules, monkeypatch):
    # So that the kernels stop and resume, and the memo forgets.
    monkeypatch.setattr(backend, "_LISTED_CARDS", 200)
    monkeypatch.setattr(simd_backend, "_HANDED_BACK", GAMES + 8)
    monkeypatch.setattr(cycle_memo, "_MOST_CARDS", 100)
    monkeypatch.setattr("warchain.cycles.listing._ROWS", 7)
    setup = set_up(deck, rules)
    endings = every_ending(setup)
    assert any(ending.outcome == "loop" for _, ending in endings)
    check_census(setup, endings)
    check_listing(setup, endings)


def test_a_long_lopsided_deck():
    result = warchain.exact("30,1,1", "--face-down 0 --short reuse")
    decks = [
        [1 + (place == two) + 2 * (place == three) for place in range(32)]
        for two, three in permutations(range(32), 2)
    ]
    games = [warchain.play(warchain.Deal(deck[:16], deck[16:]), result.rules) for deck in decks]
    assert +Counter(result.counts) == Counter(game.outcome for game in games)


def test_cores_change_nothing():
    assert warchain.exact("5x2", jobs=1) == warchain.exact("5x2", jobs=3)
    assert warchain.exact("4x4", "bataille", jobs=1) == warchain.exact("4x4", "bataille", jobs=3)
    one, three = (list(warchain.loops("4x4", "bataille", jobs=jobs)) for jobs in (1, 3))
    assert len(one) == 17_090
    assert one == three


@pytest.mark.parametrize("rules", ["standard", "--pickup winner --face-down 0"])
def test_each_cycle_is_told_once_though_the_memo_outlives_a_census(rules):
    setup = set_up("5x2", rules)
    expected = len(list(warchain.loops("5x2", rules, cycles=True)))
    assert expected
    for _ in range(2):
        parts = Census(setup, 2, "cycles").parts()
        told = [tuple(key) for part, _ in parts for key in part.news.keys.tolist()]
        assert len(told) == len(set(told)) == expected


@pytest.mark.parametrize("cards", [255, 256])
def test_states_are_kept_whole_on_either_side_of_a_byte(cards):
    variant = set_up(f"{cards}x1", "standard").variant
    keys = np.array([[0, 0, cards - lone, lone, *range(cards)] for lone in (0, 1)], KEY)
    table = StateTable(variant, COMPILED)
    assert table.take(table.number(keys)).tolist() == keys.tolist()


def test_too_many_cycles_are_not_counted_wrongly(monkeypatch):
    monkeypatch.setattr(limits, "CYCLES", 13)
    result = warchain.exact("3x4")
    assert (result.cycles, result.counts["loop"]) == (None, 2407)
    with pytest.raises(warchain.LimitError, match="13 cycles"):
        list(warchain.loops("3x4", cycles=True))


def test_a_game_past_the_budget_is_never_counted(monkeypatch):
    monkeypatch.setattr(limits, "DEFAULT_MAX_ROUNDS", 10)
    monkeypatch.setattr(shortcuts, "switched_off", {shortcuts.SIMD_CENSUS.name})
    with pytest.raises(warchain.LimitError, match="outlasted"):
        warchain.exact("3x4", "--on-tie p1")


def test_sampled_loops_are_the_simulation_s_and_replay():
    rows = list(warchain.loops(games=300, rng=5))
    assert Counter(row.period for row in rows) == warchain.simulate(games=300, rng=5).periods
    cycles = warchain.loops(games=300, rng=5, cycles=True)
    assert {row.cycle: row.deals for row in cycles} == Counter(row.cycle for row in rows)
    assert list(warchain.loops(limit=5, rng=5)) == rows[:5]
    for row in rows[:5]:
        replay = warchain.play(row.deal)
        assert (replay.entry, replay.period, replay.cycle) == (row.entry, row.period, row.cycle)


def test_undecided_games_are_mentioned_and_not_listed(caplog):
    assert not list(warchain.loops(games=50, max_rounds=20, rng=1))
    assert "50 games were undecided" in caplog.text


def check_simd_census(deck, rules, **dealing):
    """Against playing one deal of each class in full."""

    def answers():
        cycles = warchain.loops(deck, rules, **dealing, cycles=True)
        return warchain.exact(deck, rules, **dealing), list(cycles)

    found = answers()
    assert warchain.exact(deck, rules, **dealing, cycles=False) == replace(found[0], cycles=None)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shortcuts, "switched_off", {shortcuts.SIMD_CENSUS.name})
        assert found == answers()


@examples(50)
@given(drawn.setups(False, 14, ["deck", "deck", "holding"]))
def test_the_simd_census_changes_nothing(setup):
    assume(setup.deals <= 60_000)
    rules = warchain.Rules(setup.variant.rules, one_pass=False)
    check_simd_census(setup.variant.deck, rules, **setup.question.dealing)


@pytest.mark.parametrize(
    ("deck", "rules", "holding"),
    [
        ("3,3,3,2", "--discard reversed --pickup winner", None),
        ("3x4", "--discard reversed --pickup winner --face-down 2 --short shrink", None),
        ("4,2,4", "--discard reversed --low-beats-high --pickup high", None),
        ("8x1", "--low-beats-high --pickup high", None),
        *(("3x4", f"--on-tie {each}", None) for each in ("return", "discard", "p1", "p2")),
        ("3x4", "--on-tie return --pickup high,low --discard reversed", None),
        ("4x2", "--on-tie discard --fault draw-to-p2 --pickup low", None),
        ("30,2", "--on-tie discard", None),  # whose states are mostly padding
        ("3x5", "bataille", "1 1 1 1 1 3 3 3"),  # with periods that outlast the kernel's sweeps
        ("4x3", "", "1 1 2 2 3 3 3 4 4"),
    ],
)
def test_the_simd_census_with_piles_upsets_and_holdings(deck, rules, holding):
    check_simd_census(deck, rules, holding=holding)


def check_simd_with_cap_and_wars(**asked):
    found = warchain.exact(**asked)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shortcuts, "switched_off", {shortcuts.SIMD_CENSUS.name})
        assert found == warchain.exact(**asked)


@examples(150)
@given(
    drawn.setups(False, 12, ["deck", "deck", "holding"]),
    drawn.caps(st.integers(1, 30) | st.integers(31, 5000) | st.just(10**15)),
    st.booleans(),
)
def test_the_simd_census_stops_at_a_cap_and_counts_wars(setup, cap, wars):
    assume(setup.deals <= 10_000)
    check_simd_with_cap_and_wars(**drawn.arguments(setup) | cap, wars=wars)


@pytest.mark.parametrize("rules", ["", "--discard reversed --pickup winner", "--on-tie p1"])
@pytest.mark.parametrize(
    ("cap", "wars"), [(None, True), (7, True), (10**9 + 1, False), (999, True)]
)
def test_the_simd_census_finds_the_leaders_and_wars_of_many_loops(rules, cap, wars):
    capped = {"cap": cap, "capped_as": cap and "leader"}
    check_simd_with_cap_and_wars(deck="3x4", rules=rules, wars=wars, **capped)


@pytest.mark.parametrize(
    ("prefix", "asked"),
    [
        *((prefix, {"discard": "reversed"}) for prefix in (2, 6, 10)),
        # The release gave these to the general back end, and so stored its prefixes.
        *((6, {"on_tie": each}) for each in ("return", "discard", "p1")),
        (6, {"cap": 2, "capped_as": "leader"}),
        (8, {"cap": 20, "wars": True}),
    ],
)
def test_a_checkpoint_keeps_its_own_prefix(prefix, asked, tmp_path, monkeypatch):
    job = partial(warchain.exact, "3x4", **asked)
    whole, parts = job(), Census.parts

    def stopped(census):
        yield from islice(parts(census), 2)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(shortcuts, "switched_off", {shortcuts.SIMD_CENSUS.name})
        patch.setattr(backend.Backend, "prefix_length", staticmethod(lambda setup: prefix))
        patch.setattr(Census, "parts", stopped)
        with pytest.raises(KeyboardInterrupt):
            job(checkpoint=tmp_path / "job.ckpt")
    assert job(checkpoint=tmp_path / "job.ckpt") == whole


def test_skipping_the_cycles(tmp_path):
    assert warchain.exact("3x2", "--one-pass", cycles=False).cycles is None
    assert warchain.exact(deal="1 3 5 / 2 4", cycles=False).cycles is None
    assert [result.cycles for result in warchain.sweep("2..3x2", cycles=False)] == [None, None]
    whole = warchain.exact("3x4", checkpoint=tmp_path / "job.ckpt")
    with pytest.raises(warchain.InputError, match="not 'exact --no-cycles'"):
        warchain.exact("3x4", checkpoint=tmp_path / "job.ckpt", cycles=False)
    assert warchain.exact("3x4", checkpoint=tmp_path / "job.ckpt") == whole


@pytest.mark.parametrize("deck", ["16x1", "33,33"])
def test_a_checkpoint_lifts_the_limit_on_deals(deck, tmp_path, monkeypatch):
    with pytest.raises(warchain.LimitError, match="--checkpoint FILE"):
        warchain.exact(deck)
    parts, counted = Census.parts, []

    def stopped(census):
        for part, place in islice(parts(census), 1):
            counted.append(place.deals)
            yield part, place
        raise KeyboardInterrupt

    monkeypatch.setattr(Census, "parts", stopped)
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            warchain.exact(deck, "bataille", checkpoint=tmp_path / "job.ckpt", cycles=False)
    assert 0 < counted[0] < counted[1]


def test_no_census_has_more_deals_than_its_counters_hold(tmp_path):
    with pytest.raises(warchain.LimitError, match="can count at most"):
        warchain.exact("34,33", checkpoint=tmp_path / "job.ckpt")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("deck", ["30,2", "1,29,1", "2x7"])
@pytest.mark.parametrize(
    "rules", ["", "--face-down 0 --pickup high,low", "--face-down 3", "--discard reversed"]
)
def test_the_simd_census_on_long_hands(deck, rules):
    check_simd_census(deck, rules)


def test_the_simd_census_with_every_card_a_top_card():
    assert warchain.exact("1x32").counts["draw"] == 1


@pytest.mark.parametrize("sample", [{}, {"games": 500, "rng": 1}])
def test_loops_by_period(sample):
    def listed(**options):
        return list(warchain.loops("4x2", "--face-down 0", **sample, **options))

    deals, cycles, periods = listed(), listed(cycles=True), listed(by_period=True)
    assert [row.period for row in periods] == sorted({row.period for row in deals})
    assert len(periods) > 1
    for row in periods:
        own = [each for each in deals if each.period == row.period]
        assert listed(period=row.period) == own
        assert listed(period=row.period, cycles=True) == [
            c for c in cycles if c.period == row.period
        ]
        assert (row.deals, row.cycles) == (len(own), len({each.cycle for each in own}))
    assert listed(period=999) == listed(period=999, by_period=True) == []
