"""Caps, wars and the other figures of a game, against playing every round by the definition."""

import csv
import json
import math
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import islice

import drawn
import pytest
from brute_force import every_deal, every_round, only_shortcuts
from hypothesis import assume, given
from hypothesis import strategies as st

import warchain
from warchain import limits
from warchain.cli.main import run
from warchain.game.chance import Stream
from warchain.game.setup import set_up
from warchain.game.whole_game import play_out, rounds_of
from warchain.odds.census import backend

ENDED = ("p1", "p2", "draw")
LOOPING = "1 3 5 / 2 4", "--pickup winner"
caps = drawn.caps(st.integers(1, 8) | st.integers(95, 130))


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
@given(drawn.setups(random=True, cards=14), caps, drawn.seeds)
def test_a_sample_and_its_rows_are_the_games_of_the_definition(tmp_path_factory, setup, cap, seed):
    path, variant = tmp_path_factory.getbasetemp() / "capped.csv", setup.variant
    asked = cap | {"max_rounds": 500}
    found = warchain.simulate(
        **drawn.arguments(setup), **asked, wars=True, games=6, rng=seed, out=path, jobs=1
    )
    counts, wars, ended = Counter(), Counter(), []
    for row in csv.DictReader(path.read_text().splitlines()):
        deal, own_seed = f"{row['p1_hand']} / {row['p2_hand']}", int(row["seed"] or 0)
        start = set_up(None, variant.rules, deal).start
        outcome, lengths, its_wars = by_hand(start, variant, own_seed, **asked)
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
    assert "within 26 rounds" in str(found)
    assert "0% to 100%" not in str(found)
    assert (found.p1.high > 0.9) == (limit == "max_rounds")


def test_minutes_are_rounds_at_the_pace_given():
    found = warchain.simulate("3x4", games=100, rng=1, seconds_a_round="1.5")
    assert found.mean_minutes.high == pytest.approx(found.mean_rounds.high / 40)
    assert "1.5 s" in " ".join(str(found).split())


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


def figures(result):
    """Every quantity of an exact result, by name."""
    names = [*ENDED, "loop", "undecided"]
    found = {name: getattr(result, name) for name in [*names, "tie", "cut_off", "mean_wars"]}
    found |= {name: getattr(result, name) for name in ("mean_rounds", "variance_rounds")}
    found |= {("wars", ties): each for ties, each in (result.wars_by_depth or {}).items()}
    for odds in filter(None, result.by_top_cards):
        found |= {(name, odds.cards): getattr(odds, name) for name in names}
    if result.cap:
        found |= {("length", rounds): each for rounds, each in result.lengths.items()}
    return {name: each for name, each in found.items() if each is not None}


def check_bounds(proved, exact):
    truths = figures(exact)
    assert truths.keys() <= figures(proved).keys()
    for name, bounds in figures(proved).items():
        assert bounds.low <= (truths[name].exact if name in truths else 0) <= bounds.high, name
        assert bounds.high - bounds.low < 1e-7


def check_by_hand(result, games):
    """`games` has the chance of each outcome, number of rounds, and sorted depths of war."""
    ended = {game: chance for game, chance in games.items() if game[0] in ENDED}
    for outcome in [*ENDED, "loop", "undecided"]:
        chance = sum(chance for game, chance in games.items() if game[0] == outcome)
        assert getattr(result, outcome).exact == chance
    lengths, wars, total = Counter(), Counter(), sum(ended.values())
    for (_, rounds, depths), chance in ended.items():
        lengths[rounds] += chance
        wars.update({ties: chance * count / total for ties, count in Counter(depths).items()})
    assert {rounds: each.exact for rounds, each in result.lengths.items()} == lengths
    assert {ties: each.exact for ties, each in (result.wars_by_depth or {}).items()} == wars
    assert (result.mean_wars and result.mean_wars.exact) == (wars.total() if ended else None)
    assert result.details()


@drawn.examples(120)
@given(drawn.setups(random=False, cards=8), caps)
def test_a_census_is_the_games_of_the_definition_and_every_method_agrees(setup, cap):
    assume(setup.deals <= 420)
    games, asked = Counter(), drawn.arguments(setup) | cap | {"wars": True, "jobs": 1}
    for deal in every_deal(setup):
        outcome, lengths, wars = by_hand(deal, setup.variant, 0, **cap)
        games[outcome, lengths and lengths[0], (*sorted(wars.elements()),)] += 1
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(backend, "_DEALS_A_PREFIX", 12)  # so that small decks are cut up too
        census = warchain.exact(**asked, method="census")
    check_by_hand(census, {game: Fraction(deals, setup.deals) for game, deals in games.items()})
    assert +Counter(census.counts) == Counter(game[0] for game in games.elements())
    if census.longest:
        assert warchain.play(census.longest_deal, census.rules, **cap).rounds == census.longest
    if not cap["cap"]:
        assert census.cycles == warchain.exact(**drawn.arguments(setup), method="census").cycles
    assert figures(warchain.exact(**asked, method="rational")) == figures(census)
    check_bounds(warchain.exact(**asked, method="certified"), census)


@drawn.examples(150)
@given(drawn.setups(random=False, cards=11, dealt=["deck", "holding"]), caps)
def test_one_pass_is_counted_as_a_census_plays_it(setup, cap):
    assume(setup.variant.rules.fault != "stops-at-one-card")  # its games are played, not counted
    assume(setup.deals <= 20_000)
    asked = drawn.arguments(setup) | cap | {"wars": True, "jobs": 1}
    asked["rules"] = warchain.Rules(setup.variant.rules, one_pass=True)
    counted, played = (warchain.exact(**asked, method=name) for name in ("one-pass", "census"))
    assert (figures(counted), counted.counts) == (figures(played), played.counts)
    if counted.longest_deal:
        assert warchain.play(counted.longest_deal, counted.rules, **cap).rounds == played.longest
    assert counted.details()


@drawn.examples(100)
@given(drawn.setups(random=True, cards=6), drawn.caps(st.integers(1, 6)))
def test_a_capped_chain_is_every_way_to_play(setup, cap):
    assume(cap["cap"] and setup.deals <= 120)
    ways = cache(lambda state: list(every_round(state, setup.variant)))
    going, games = Counter(), Counter()
    for deal in every_deal(setup):
        going[deal, ()] += Fraction(1, setup.deals)
    for rounds in range(1, cap["cap"] + 1):
        earlier, going = going, Counter()
        for (state, before), chance in earlier.items():
            for played, probability in ways(state):
                depths = (*sorted(filter(None, [*before, depth(played)])),)
                if played.outcome:
                    games[played.outcome, rounds, depths] += chance * probability
                else:
                    going[played.after, depths] += chance * probability
    for (state, depths), chance in going.items():
        games[stopped(state, setup.variant.rules, cap["capped_as"]), rounds, depths] += chance
    asked = drawn.arguments(setup) | cap | {"wars": True, "jobs": 1}
    found = warchain.exact(**asked, method="rational")
    check_by_hand(found, games)
    assert found.cut_off.exact == going.total()
    check_bounds(warchain.exact(**asked, method="certified"), found)


@pytest.mark.parametrize("rules", ["casual", "--pickup p1,shuffled --on-tie return"])
def test_wars_agree_between_solvers_and_a_sample(rules):
    exact = warchain.exact("3x2", rules, wars=True, jobs=1)
    check_bounds(warchain.exact("3x2", rules, wars=True, method="certified", jobs=1), exact)
    sampled = warchain.simulate("3x2", rules, wars=True, games=50_000, rng=1, jobs=1)
    assert sampled.wars_by_depth.keys() == exact.wars_by_depth.keys()
    for ties, each in sampled.wars_by_depth.items():
        assert abs(each.value - exact.wars_by_depth[ties].value) <= each.high - each.low
    plain = figures(warchain.exact("3x2", rules, jobs=1))
    assert plain.items() < figures(exact).items()


@pytest.mark.parametrize("capped_as", ["leader", "undecided"])
def test_a_huge_cap_on_games_that_all_end_is_as_good_as_none(capped_as):
    far = warchain.exact("3x2", "casual", cap=10**15, capped_as=capped_as, wars=True, jobs=1)
    bounds = figures(far)
    for name, truth in figures(warchain.exact("3x2", "casual", wars=True, jobs=1)).items():
        assert bounds[name].low <= truth.exact <= bounds[name].high < bounds[name].low + 1e-8
    assert far.method == "certified"


def test_a_huge_cap_on_a_census_s_loops():
    lap = math.lcm(*(row.period for row in warchain.loops("3x4", by_period=True)))
    laps = 10**15 // lap - 100
    near, later, far = (
        warchain.exact("3x4", cap=100 + more * lap, capped_as="draw", wars=True, jobs=1)
        for more in (0, 1, laps)
    )
    assert far.counts == near.counts
    assert far.lengths[far.cap].exact == far.cut_off.exact == Fraction(2407, 34650)
    wars_a_lap = later.mean_wars.exact - near.mean_wars.exact
    assert far.mean_wars.exact == near.mean_wars.exact + laps * wars_a_lap > 10**11


def test_wars_have_a_closed_form():
    formula = warchain.exact("2x3", "--shuffle-chance p", wars=True)
    solved = warchain.exact("2x3", "--shuffle-chance 1/3", wars=True)
    assert formula.mean_wars.at(Fraction(1, 3)) == solved.mean_wars.exact
    assert formula.at_zero.mean_wars == warchain.exact("2x3", wars=True).mean_wars
    assert "mean wars" in formula.details()


@pytest.mark.parametrize(
    ("rules", "options", "message"),
    [
        ("--shuffle-chance p", {"cap": 5}, "--cap needs a number"),
        ("--shuffle-chance p", {"seconds_a_round": 5}, "--seconds-a-round needs a number"),
        ("casual", {"capped_as": "draw"}, "add --cap"),
        ("casual", {"cap": 10**6, "method": "rational"}, "fractions allow only"),
        ("--pickup p1,shuffled --on-tie return", {"cap": 10**6}, "some games loop"),
        ("casual", {"cap": 10**6}, "outlast the 20 rounds"),
    ],
)
def test_exact_refuses_by_name(rules, options, message, monkeypatch):
    monkeypatch.setattr(limits, "FORCED_LENGTHS", 20)
    with pytest.raises((warchain.InputError, warchain.LimitError), match=message):
        warchain.exact("3x2", rules, **options)


@pytest.mark.parametrize(
    "other", [{"cap": 6}, {"cap": None, "capped_as": None}, {"capped_as": "p1"}, {"wars": False}]
)
def test_a_census_s_checkpoint_keeps_its_cap_and_wars(tmp_path, other):
    asked = {"cap": 5, "capped_as": "leader", "wars": True, "checkpoint": tmp_path / "run.ckpt"}
    first = warchain.exact("4x2", **asked)
    assert warchain.exact("4x2", **asked) == first
    with pytest.raises(warchain.InputError, match="another job"):
        warchain.exact("4x2", **asked | other)


@pytest.mark.parametrize("rules", ["standard", "casual", "--one-pass"])
def test_exact_says_within_how_many_rounds(rules):
    found = warchain.exact("4x2", rules, cap=3, seconds_a_round=6, jobs=1)
    assert "within 3 rounds" in str(found)
    assert found.mean_minutes.exact == found.mean_rounds.exact / 10
    assert " 6 s" in " ".join(str(found).split())


@pytest.mark.parametrize("line", ["exact --deck 3..4x2", "compare --games 50 --deck 3x2 13x4"])
def test_tables_take_caps_and_wars(line, capsys):
    def printed(form):
        assert run(f"{line} --cap 4 --wars --seconds-a-round 6 --jobs 1 {form}".split()) == 0
        return capsys.readouterr().out

    alone = warchain.exact("3x2", cap=4, wars=True, seconds_a_round=6)
    assert json.loads(printed("--json"))["results"][0] == alone.to_dict()
    row = next(csv.DictReader(printed("--csv").splitlines()))
    assert (row["cap"], row["undecided_deals"]) == ("4", str(alone.counts["undecided"]))
    assert Fraction(row["mean_wars_exact"].removeprefix("'")) == alone.mean_wars.exact
    assert all(title in printed("") for title in ("undecided", "mean wars", "mean minutes"))
