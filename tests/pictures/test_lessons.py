"""What the lesson says, under every preset and every single change of the standard rules."""

import re
from dataclasses import replace
from fractions import Fraction
from functools import cache

import pytest
from explained import TESTS_OF_CAUSES, Page, few_neighbours

import warchain
from warchain.cycles.explanations import cost
from warchain.cycles.explanations.cards import order_of_ranks
from warchain.cycles.explanations.endings import VERDICTS
from warchain.cycles.explanations.examples import example
from warchain.cycles.explanations.lesson import changes_in_words, cures, opening, title
from warchain.cycles.explanations.rate_text import Hint, answer
from warchain.cycles.explanations.rules_result import LOCKS, evidence, own_rate, reasons, setup_of
from warchain.engine import stalemate
from warchain.game.changes import changes_by_flag, rule_sentences
from warchain.game.options import OPTIONS, PRESETS
from warchain.game.setup import set_up
from warchain.pictures.pages.commands import lesson_command
from warchain.pictures.pages.lesson import lesson_page
from warchain.reports.quantity import exactly

SINGLE_CHANGES = [
    f"--{name}" if value is True else f"--{name} {value}"
    for name, option in OPTIONS.items()
    for value in option.values
    if str(value) != str(option.default)
]
DECK, GAMES, ROUNDS = "6x4", 1000, 3000


@cache
def taught(rules, deck=DECK, games=GAMES, tried=TESTS_OF_CAUSES):
    with few_neighbours(*tried):
        result = warchain.explain(deck=deck, rules=rules, games=games, max_rounds=ROUNDS, rng=1)
    return result, Page(page_of(result))


def page_of(result):
    """The lesson without its chart, which is slow to draw."""
    return lesson_page(replace(result, passes=()))


@cache
def rate(rules, outcome):
    """From other deals than the explanation's."""
    counts = warchain.simulate(DECK, rules, games=GAMES, max_rounds=ROUNDS, rng=2).counts
    return counts["draw"] if outcome == "draw" else counts["loop"] + counts["undecided"]


@pytest.mark.thorough
@pytest.mark.parametrize("flags", [*PRESETS, *SINGLE_CHANGES])
def test_a_lesson_fits_its_rules_and_its_causes_hold(flags):
    result, page = taught(flags)
    rules = result.rules
    for cause in result.causes:
        changed = warchain.Rules(f"{rules.flags} {cause.change}")
        before, after = (rate(each, cause.explains) for each in (rules, changed))
        assert after > before if cause.explains == "end" else after < before
    if result.loop.value > 0.05:
        assert result.causes[0].explains == "loop"

    for_pupils = page.text.partition("warchain explain")[0]
    assert not re.search(r"--\w|\bT\b|\bc[0-9a-f]{16}\b", for_pupils)
    introduction = opening(setup_of(result))
    assert introduction in page.text
    standard = set(warchain.Rules().describe().split(". "))
    for sentence in set(rules.describe().split(". ")) - standard:
        assert sentence.rstrip(".") in introduction or rules.ace_low or rules.low_beats_high
    if rules.suits_ranked or rules.on_tie != "war":
        own_rules = re.sub(
            r"“.*?”|What would stop it.*The rules in full", "", for_pupils, flags=re.S
        )
        assert not re.search(r"\bwars?\b", own_rules)


def opening_of(deck, rules):
    return opening(set_up(deck, rules))


def sentence(option, rules=""):
    return rule_sentences(warchain.Rules(rules))[option]


def test_the_opening_says_which_card_wins():
    assert sentence("suits-ranked", "--suits-ranked") in opening_of(DECK, "--suits-ranked")
    assert not re.search(r"\bwar\b", opening_of(DECK, "--suits-ranked"))
    upset = order_of_ranks(set_up(DECK, "--low-beats-high").variant)
    assert upset in opening_of(DECK, "--low-beats-high")
    assert re.findall(r"\d", upset) == [*"123456", "1", "6"]
    ranks = re.findall(r"\b(ace|10|king|joker)\b", opening_of("13x1+1", "--ace-low"))
    assert ranks == ["ace", "10", "king", "joker"]


@pytest.mark.parametrize(
    "rules", ["--fault won-on-top", "--fault stops-at-one-card", "--both-short p1"]
)
def test_the_opening_has_the_rule_in_force_and_not_the_one_it_replaces(rules):
    standard, own = (set(rule_sentences(warchain.Rules(each)).values()) for each in ("", rules))
    text = opening_of("13x4", rules)
    assert own - standard
    assert all(new in text for new in own - standard)
    assert not any(old in text for old in standard - own)


@pytest.mark.parametrize(
    ("rules", "flag", "brings", "drops"),
    [
        ("--fault won-on-top", "--fault face-down-lost", True, True),
        ("standard", "--both-short p1", True, False),
        ("--strategy always", "--strategy none", False, True),
    ],
)
def test_a_change_quotes_the_rules_that_it_brings_and_drops(rules, flag, brings, drops):
    change = changes_by_flag(set_up("13x4", rules))[flag]
    assert bool(change.new_words) == brings
    assert change.new_words in change.words
    assert (f"“{change.old_words}”" in change.words) == drops


@pytest.mark.parametrize(
    ("rules", "name"),
    [
        ("--pickup shuffled", "shuffling"),
        ("--pickup winner", "same-order"),
        ("--fault won-on-top", "rule"),
    ],
)
def test_the_lesson_says_why_games_end(rules, name):
    result, page = taught(rules)
    (cause,) = result.causes
    assert (cause.explains, cause.name) == ("end", name)
    assert reasons(result)[0] in page.text
    tiny = example(result, "end", cause)
    assert tiny.text in page.text
    assert tiny.game.outcome in ("p1", "p2")
    assert warchain.play(tiny.game.deal, f"{rules} {cause.change}").outcome == "loop"


def test_both_loops_and_draws_are_explained_and_shown():
    result, page = taught("codingame", "13x4", 300)
    assert [cause.explains for cause in result.causes] == ["loop", "draw"]
    assert all(part in page.text for part in reasons(result) if not isinstance(part, Hint))
    assert page.games[0]["entry"] is not None
    assert VERDICTS["draw"] in list(page.games[1]["notes"].values())[-1]


def test_a_small_deck_is_solved_and_not_sampled():
    result, page = taught("standard", "3x4", 100)
    assert result.solved.tie.exact == Fraction(554, 5775)
    assert {"9.59%", "554/5775."} <= set(answer(result.solved).split())
    assert answer(result.solved) in page.text


def test_a_stalemate_is_shown_even_if_it_never_repeats():
    result, page = taught("--on-tie return --pickup shuffled")
    tiny = example(result, "loop", result.causes[0])
    assert (tiny.game.outcome, tiny.game.period) == ("loop", None)
    assert stalemate.reason(set_up(None, result.rules, tiny.game.deal)) in tiny.text
    assert tiny.text in page.text
    assert any(played.stages == ((("K",), ("K",)),) for played in tiny.game.trace())


def test_undecided_games_are_not_drawn_as_won_nor_offered_as_a_cure():
    result, _ = taught("standard")
    cure = next(each for each in result.changes if each.label == "--pickup shuffled")
    stopped = replace(cure, undecided=160, loop=replace(cure.loop, high=0.86))
    others = [each for each in result.changes if each is not cure]
    doubtful = replace(result, changes=(stopped, *others), causes=())
    assert cure in cures(own_rate(result), result.changes)
    assert stopped not in cures(own_rate(doubtful), doubtful.changes)
    assert list(changes_in_words(doubtful))[-1] == stopped
    tags = Page(page_of(doubtful)).tags
    assert ("i", {"class": "undecided", "style": "width: 80.00%"}) in tags
    assert ("li", {"class": "undecided"}) in tags


def test_a_change_that_makes_stalemates_is_not_left_undecided():
    result, _ = taught("casual", DECK, 200, tried=("--on-tie return",))
    change = next(each for each in result.changes if each.label == "--on-tie return")
    assert change.undecided == 0
    assert change.loop.value > 0.75


def test_the_parts_come_in_order_and_need_no_other_file(tmp_path):
    with few_neighbours(*TESTS_OF_CAUSES):
        result = warchain.explain(deck="6x1", games=400, rng=1)
    warchain.article(result, tmp_path / "lesson.html")
    page = Page((tmp_path / "lesson.html").read_text("utf-8"))
    own, changes = own_rate(result), changes_in_words(result)
    steps = [
        opening(setup_of(result)),
        answer(own),
        reasons(result)[0],
        example(result, "loop", result.causes[0]).text,
        changes[cures(own, changes)[0]],
        evidence(result)[LOCKS][0],
    ]
    rest = page.text
    for step in steps:
        assert step in rest
        rest = rest.partition(step)[2]
    assert page.games[0]["entry"] == 2
    links = [each[name] for _, each in page.tags for name in ("src", "href") if name in each]
    assert links
    assert all(link.startswith("data:") for link in links)


def test_the_command_on_a_lesson_gives_a_number_of_games_only_if_one_was_asked_for(monkeypatch):
    """A sample that was cut short leaves the changes of rule their own sizes."""
    monkeypatch.setattr(cost, "affordable", lambda sample, _: sample._replace(games=100))
    with few_neighbours():
        unasked = warchain.explain(deck=DECK, rng=1)
    assert lesson_command(unasked)[2:] == ["--deck 6x4", "--seed 1"]
    assert "--games 1000" in lesson_command(taught("standard")[0])


def test_a_sample_is_not_said_to_show_that_all_games_loop():
    with few_neighbours():
        result = warchain.explain(rules="--on-tie discard", games=20, rng=1)
    assert result.counts["loop"] == 20
    assert "100%" not in title(own_rate(result))
    assert not answer(own_rate(result)).startswith("About")
    assert "100%" in title(replace(own_rate(result), loop=exactly(Fraction(1))))
