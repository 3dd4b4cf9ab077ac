import copy
import json
import re

import drawn
import pytest
from drawn import examples
from explained import few_neighbours, words
from hypothesis import given
from stored import FORMATS

import warchain
from warchain import InputError, limits
from warchain.cycles.explanations.rate_text import percent
from warchain.cycles.explanations.rules_result import ALTERNATION, evidence
from warchain.game.setup import set_up
from warchain.game.whole_game import play_out

LONG = "--face-down 3 --layout piles --newest-first --short last-card"
LONGEST = (
    "3 7 6 J K 7 3 K 6 9 3 A T 2 Q 2 5 J 8 8 Q J 3 5 7 8 / "
    "K 7 6 8 T 2 T 4 6 5 9 4 9 Q A 9 4 J T A 5 2 A 4 K Q"
)
SAMPLE = FORMATS / "certificate-1.json"
VARIED = [
    ("4x4", "standard"),
    ("3x4", "--face-down 0"),
    ("5x4", "--face-down 2 --layout piles --short reuse"),
    ("4x4", "--fault war-cards-lost"),
    ("5x4", "--fault tied-cards-lost --newest-first"),
    ("11x1", "--pickup high"),
    ("4x3", "--pickup high,low --low-beats-high"),
    ("5x4", "--pickup low,high --discard reversed --fault face-down-lost"),
    ("3x4", "--suits-ranked --pickup p2"),
    ("6x4", "--layout blocks --short shrink"),
]


@pytest.mark.parametrize(("deck", "rules"), VARIED)
@pytest.mark.parametrize("count", [40, pytest.param(1000, marks=pytest.mark.slow)])
def test_a_certificate_gives_the_played_period(deck, rules, count):
    found = list(warchain.loops(deck, rules, games="1M", limit=count, rng=1))
    assert len(found) == count
    for loop in found:
        setup = set_up(None, rules, loop.deal)
        played = play_out(setup.start, setup.variant, 0, 10**6)
        certificate = warchain.explain(loop.deal, rules).certificate
        assert (certificate["entry"], certificate["period"]) == (played.entry, played.period)
        assert warchain.check(json.loads(json.dumps(certificate))).valid


@examples(150)
@given(drawn.setups(True, 10, ["deal"]))
def test_any_game_is_explained(setup):
    arguments = {"rules": setup.variant.rules, "max_rounds": 2000, "rng": 1}
    explained, played = (
        warchain.explain(setup.deal, **arguments),
        warchain.play(setup.deal, **arguments),
    )
    assert explained.to_dict().items() >= played.to_dict().items()
    assert bool(explained.certificate) == (played.outcome == "loop" and not played.rules.random)
    if explained.course:
        winners = [this.winner for this in played.trace()]
        assert explained.course.rounds_won == (winners.count("p1"), winners.count("p2"))
        assert explained.course.last_round.split()[0] in str(explained)


@pytest.mark.parametrize("rules", ["", "--pickup high", "--pickup winner --discard reversed"])
@pytest.mark.parametrize("on_tie", ["return", "discard", "p1", "p2"])
def test_loops_through_ties_without_a_war_are_certified(rules, on_tie):
    rules = warchain.Rules(rules, on_tie=on_tie)
    rows = [row for deck in ("3,3,2", "2,2,2,1") for row in warchain.loops(deck, rules)]
    for row in rows[:: len(rows) // 25 + 1]:
        explained = warchain.explain(row.deal, rules)
        assert (explained.entry, explained.period) == (row.entry, row.period)
        assert warchain.check(explained.certificate).valid
        cycle = list(explained.trace())[row.entry :][: explained.pattern_rounds]
        assert [each.winner for each in explained.pattern] == [each.winner for each in cycle]


def test_the_longest_known_period():
    explained = warchain.explain(LONGEST, LONG)
    assert (explained.pattern_rounds, explained.period) == (208, 1_784_640)
    assert {"208", "8,580", "1,784,640"} <= set(str(explained).split())
    assert warchain.check(explained.to_dict()).valid


def tamperings(certificate):
    def changed(**fields):
        return copy.deepcopy(certificate) | fields

    pattern, places = certificate["pattern"], certificate["permutation"]
    yield changed(period=certificate["period"] * 2)
    yield changed(period=certificate["period"] // 2)
    yield changed(entry=certificate["entry"] + 1)
    yield changed(entry=certificate["entry"] - 1)
    yield changed(pattern=pattern[:-1])
    yield changed(pattern=[])
    yield changed(pattern=[None, *pattern[1:]])
    yield changed(pattern=pattern * 2, permutation=[places[place] for place in places])
    yield changed(permutation=places[::-1])
    yield changed(state=certificate["deal"])
    yield changed(rules=certificate["rules"] | {"pickup": "p2"})
    yield changed(rules=certificate["rules"] | {"shuffle-chance": "1/1000000"})


def test_tampered_certificates_are_rejected():
    for claim in tamperings(warchain.explain(LONGEST, LONG).certificate):
        checked = warchain.check(claim)
        assert not checked.valid
        assert checked.fault in str(checked)


def test_a_pattern_that_holds_only_once_is_rejected():
    claim = warchain.explain("1 3 5 / 2 4", "--pickup winner").certificate | {
        "deal": "3 1 / 2 4 5",
        "state": "3 1 / 2 4 5",
        "entry": 0,
        "permutation": [0, 2, 4, 3, 1],
    }
    assert "comparison" in warchain.check(claim).fault


def test_the_stored_certificate():
    assert warchain.check(SAMPLE).valid


@pytest.mark.parametrize(
    "fields", [{"version": 2}, {"format": "x"}, {"entry": -1}, {"period": "6"}, {"deal": "x"}]
)
def test_malformed_certificates(fields):
    with pytest.raises(InputError):
        warchain.check(json.loads(SAMPLE.read_text()) | fields)


def test_the_standard_rules():
    result = warchain.explain(games=1000, cap=500, rng=1)
    sampled = warchain.simulate(games=1000, rng=1)
    late = sum(games for rounds, games in sampled.lengths.items() if rounds > 500)
    assert (result.tie, result.cut_off.value) == (sampled.tie, late / 1000)
    assert result.capped_tie.value == pytest.approx(result.tie.value + result.cut_off.value)
    assert (result.kinds[0].alternating, result.kinds[0].period) == (True, 52)
    assert sum(kind.loops for kind in result.kinds) == sampled.counts["loop"]
    shares = [each.looping.value for each in result.passes[:3]]
    assert shares == pytest.approx([0.51, 0.71, 0.81], abs=0.02)
    assert {c.label: c.tie.value for c in result.changes}["--pickup winner"] == 0
    assert result.decks[1].tie == warchain.exact("3x4").tie


def test_rules_under_which_nothing_loops():
    with few_neighbours():
        result = warchain.explain(rules="--pickup winner", deck="16x1", games=300, rng=1)
    assert result.tie.value == 0 < result.tie.high
    assert result.stacking[0] == result.stacking[1]
    assert (result.kinds, result.example) == ((), None)


def test_a_game_too_long_to_replay(monkeypatch):
    monkeypatch.setattr(limits, "EXPLAINED_ROUNDS", 500)
    with pytest.raises(warchain.LimitError, match="614"):
        warchain.explain(LONGEST, LONG)


def explained_briefly(rules, **options):
    with few_neighbours():
        return warchain.explain(rules=rules, games=300, rng=1, **options)


def test_a_rate_with_undecided_games_is_given_as_a_lower_bound():
    result = explained_briefly("", deck="5x4", max_rounds=100)
    assert result.counts["undecided"]
    assert result.tie.high > result.tie.value + result.counts["undecided"] / 300
    assert words(result).lower().startswith("at least")


def test_games_that_a_cap_cuts_off_are_reported_apart_from_ties():
    result = explained_briefly("", deck="2x4", cap=1)
    assert result.cut_off.value > 0
    assert percent(result.cut_off) in words(result)
    assert percent(result.capped_tie) in words(result)


def test_a_trend_needs_passes_and_intervals():
    assert explained_briefly("", deck="1x4").passes == ()
    flat = explained_briefly("--strategy never", deck="4x1")
    assert flat.passes[-1].looping.low is None
    assert "clearly" not in " ".join(map(str, evidence(flat)[ALTERNATION]))


@pytest.mark.parametrize(
    ("deal", "rules", "flags"),
    [
        ("2 5 / 2 5 4 4", "--short shrink --face-down 3", ["--short shrink"]),
        ("K 3 / K", "--both-short p1 --pickup p2", ["--short lose"]),
        ("K 3 / K", "--both-short p2 --pickup p2", ["--short lose", "--both-short p2"]),
        ("K / K", "--fault draw-to-p2", ["--short lose", "--fault draw-to-p2"]),
    ],
)
def test_an_ending_names_just_the_flags_that_decided_it(deal, rules, flags):
    assert re.findall(r"--\S+ \S+", warchain.explain(deal, rules).course.last_round) == flags
