"""What the pages hold. test_browser.py tests how they look and behave."""

import re
import shlex
from dataclasses import replace
from itertools import chain, combinations

import pytest
from drawn import examples, seeds, setups
from explained import Page
from hypothesis import given, settings

import warchain
from warchain import limits
from warchain.cli.main import run
from warchain.cycles.explanations.deal_result import cause
from warchain.cycles.explanations.endings import VERDICTS, outcome_text
from warchain.cycles.explanations.examples import is_drawn, loops, tiny_game
from warchain.game.changes import rule_sentences
from warchain.pictures.pages import excerpts
from warchain.pictures.pages.game import game_page
from warchain.pictures.pages.player import player
from warchain.pictures.ring import ring_of


def data_of(game):
    """What the page's script is given."""
    (data,) = Page(player(excerpts.replay_of(game))).games
    return data


def frames(game):
    """By round, the ranks in both hands and both piles, and the sentence, as the page has them."""
    data = data_of(game)
    by_round = {}
    for excerpt in data["excerpts"]:
        rows = list(excerpt["rows"])
        for number, (sentence, *_, changes) in enumerate(excerpt["rounds"], excerpt["before"] + 1):
            for row, (dropped, *added) in enumerate(changes):
                rows[row] = rows[row][dropped:] + added
            assert len(set(chain(*rows))) == sum(map(len, rows))
            ranks = [[data["faces"][face][0] for face in row] for row in rows]
            by_round[number] = ranks, data["sentences"][sentence]
    return by_round


def last_note(game):
    return data_of(game)["notes"][str(game.rounds)]


def compare_with_trace(game):
    """Returns how many rounds the page has."""
    on_page = frames(game)
    rounds = len(on_page)
    for played in game.trace():
        if played.round in on_page:
            rows, sentence = on_page.pop(played.round)
            # The last round may leave a hand empty, which no `Deal` may have.
            sides = played.after.partition("lost")[0].split("/")
            hands, piles = zip(*(side.partition("|")[::2] for side in sides), strict=True)
            ranks = [[card.rstrip("CDHS") for card in row.split()] for row in hands + piles]
            assert rows == [["10" if rank == "T" else rank for rank in row] for row in ranks]
            if played.winner in ("p1", "p2"):
                assert f"{played.winner.upper()} takes" in sentence
    assert not on_page
    return rounds


@examples(200)
@given(setups(random=True, cards=14, dealt=["deal"]), seeds)
def test_a_page_has_the_rounds_that_were_played(setup, seed):
    game = warchain.play(setup.deal, setup.variant.rules, rng=seed, max_rounds=200)
    if game.outcome in ("p1", "p2", "draw"):
        assert VERDICTS[game.outcome] in last_note(game)
    assert compare_with_trace(game) == (game.rounds or game.entry + game.period)


@pytest.mark.thorough
@settings(max_examples=500)
@given(setups(random=True, cards=20, dealt=["deal"]), seeds)
def test_skipping_in_a_kernel_reaches_the_same_rounds(setup, seed):
    game = warchain.play(setup.deal, setup.variant.rules, rng=seed, max_rounds=200)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "PAGE_ROUNDS", 4)
        patch.setattr(excerpts, "_PLAIN_ROUNDS", 0)
        compare_with_trace(game)


def facts_in(text):
    """The players, numbers and events that some sentences name, however they are worded."""
    named = r"p[12]|\d+|king|joker|war|leave|owners|lost|shuffled|together|pile|last|under|top"
    return set(re.findall(rf"\b(?:{named})\b", text.lower()))


@pytest.mark.parametrize(
    ("deal", "rules", "facts"),
    [
        ("T 2 / 3 4", "", "p1 10 p2 3"),
        ("2 3 4 / 2 5 *", "", "2 war p2 joker p1 4 6"),
        ("K 3 / K 5", "", "king war"),
        ("2 3 / 2 5", "--on-tie discard", "2 leave"),
        ("2 3 / 2 5", "--on-tie return", "2 owners"),
        ("7 3 5 / 7 4 3", "--fault face-down-lost", "7 war p1 5 p2 3 4 2 lost"),
        ("5 / 2 3", "--discard reversed", "p1 5 p2 2 pile last"),
        ("5 / 2 3", "--discard shuffled", "p1 5 p2 2 pile shuffled"),
        ("5 / 2 3", "--pickup shuffled", "p1 5 p2 2 shuffled"),
        ("5 / 2 3", "--shuffle-chance 1", "p1 5 p2 2 shuffled"),
        ("5 / 2 3", "--shuffle-chance 1e-12", "p1 5 p2 2"),
        ("5 / 2 3 4", "--strategy never", "p1 5 p2 2 pile under"),
        ("5 / 2 3 4", "--strategy always", "p1 5 p2 2 pile shuffled together"),
        ("5 / 2 3", "--fault won-on-top", "p1 5 p2 2 top"),
    ],
)
def test_a_round_is_told_in_words(deal, rules, facts):
    _, sentence = frames(warchain.play(deal, rules, rng=1, max_rounds=1))[1]
    assert facts_in(sentence) == set(facts.split())


@pytest.mark.parametrize(
    ("deal", "rules", "facts", "options"),
    [
        ("5 / 2", "", "p2", ["one-pass"]),
        ("K 3 / K 5 6", "", "war 2 p1 1", ["short"]),
        ("K 3 / K 5 6", "--short draw", "war 2 p1 1", ["short"]),
        ("K / K 5", "--short last-card", "war 1 p1", ["short"]),
        ("K 3 / K", "--both-short p2", "war 2 p1 1 p2", ["both-short"]),
        ("K / K", "--fault draw-to-p2", "war 2 p1 p2", ["both-short", "fault"]),
        ("5 4 / 2 3", "--fault stops-at-one-card", "p2 1", ["one-pass"]),
        ("5 4 / 2 3", "--one-pass", "p1 4 p2 0", ["one-pass"]),
    ],
)
def test_an_ending_says_who_ran_short_and_which_rule_decided(deal, rules, facts, options):
    game = warchain.play(deal, rules)
    before, quoted, _ = re.split("[“”]", last_note(game))
    assert facts_in(before) == set(facts.split())
    assert quoted == " ".join(rule_sentences(game.rules)[option] for option in options)


def test_a_stopped_game_is_called_undecided():
    game = warchain.play(None, rng=48, max_rounds=200)
    assert last_note(game).startswith(VERDICTS["undecided"])
    assert outcome_text(game) in Page(game_page(game)).text


def test_cards_that_were_typed_without_suits_are_black_and_red_in_turn():
    faces = data_of(warchain.play("1 2 / 3 4"))["faces"]
    assert [suit for _, suit, _ in faces] == ["S", "H", "C", "D"]


def test_typed_suits_are_kept_and_no_card_appears_twice():
    (data,) = Page(game_page(warchain.play("QH Q 3 / QS Q 3D"))).games
    faces = ["".join(face[:2]) for face in data["faces"]]
    assert (faces[0], faces[3], faces[5], len(set(faces))) == ("QH", "QS", "3D", 6)


@pytest.mark.parametrize(
    ("keywords", "kept", "left_out"),
    [
        ({"rng": 3}, [(1, 10), (321, 350)], "11 to 320"),
        ({"rng": 3, "max_rounds": 100}, [(1, 10), (71, 100)], "11 to 70"),
    ],
)
def test_a_long_game_shows_its_start_and_its_end(keywords, kept, left_out, monkeypatch):
    monkeypatch.setattr(limits, "PAGE_ROUNDS", 40)
    game = warchain.play(None, **keywords)
    assert list(frames(game)) == [n for first, last in kept for n in range(first, last + 1)]
    assert left_out in Page(game_page(game)).text
    compare_with_trace(game)


def test_a_long_loop_shows_its_start_and_where_the_loop_begins(monkeypatch):
    monkeypatch.setattr(limits, "PAGE_ROUNDS", 40)
    game = next(g for seed in range(99) if (g := warchain.play(None, rng=seed)).entry)
    assert {1, game.entry - 1, game.entry + 28} <= set(frames(game))
    assert f"to {game.entry + game.period:,}" in Page(game_page(game)).text
    compare_with_trace(game)


def test_a_cap_after_countless_laps_is_shown():
    loop = warchain.play("1 3 5 / 2 4", "--pickup winner")
    capped = warchain.play(loop.deal, loop.rules, cap=10**12, capped_as="leader")
    assert frames(capped)[10**12] == frames(loop)[3 + (10**12 - 3) % 6]
    assert len(game_page(capped)) < 200_000


def test_text_stays_text(monkeypatch):
    """No input that passes the checks has markup, so some is put in past them."""
    markup = '</script><!--<b title="&amp;">'
    game = warchain.play("4 1 / 2 3")
    tags = [tag for tag, _ in Page(game_page(game)).tags]
    monkeypatch.setattr(warchain.Rules, "describe", lambda _: markup)
    monkeypatch.setattr("warchain.pictures.pages.player.narrate", lambda *_: markup)
    page = Page(game_page(replace(game, capped_as=markup)))
    assert page.games[0]["sentences"] == [markup]
    assert page.text.count(markup) == 2
    assert [tag for tag, _ in page.tags if tag != "span"] == [t for t in tags if t != "span"]


def test_the_command_on_a_page_writes_the_same_page(tmp_path):
    first, second = tmp_path / "first.html", tmp_path / "second.html"
    assert run(["play", "--deck", "3x2+1", "--rules", "casual", "--html", str(first)]) == 0
    text = Page(first.read_text("utf-8")).text
    command = text.partition("warchain play")[2].splitlines()[0]
    assert run(["play", *shlex.split(command), "--html", str(second)]) == 0
    assert first.read_bytes() == second.read_bytes()


def test_bad_input_leaves_an_earlier_page_alone(tmp_path, capsys):
    page = tmp_path / "page.html"
    warchain.article(warchain.play("1 / 2"), page)
    earlier = page.read_text("utf-8")
    assert run(["play", "<b> / 2", "--html", str(page)]) == 2
    assert run(["play", "1 / 2", "--html", str(tmp_path / "missing" / "page.html")]) == 2
    with pytest.raises(warchain.InputError, match="play or explain"):
        warchain.article(warchain.points.score("0,3,3", "1,1,4"), page)
    assert (page.read_text("utf-8"), capsys.readouterr().out) == (earlier, "")


@pytest.mark.parametrize(
    ("deal", "rules"),
    [("4 1 / 2 3", ""), ("1 3 5 / 2 4", "--pickup winner"), ("1 2 / 1 2", "--on-tie return")],
)
def test_a_ring_has_a_clear_box_for_every_round(deal, rules):
    game = warchain.play(deal, rules)
    ring = ring_of(game)
    runs = sorted(run for box in ring.boxes for run in box.rounds)
    assert runs == [(n, n) for n in range(game.entry + game.period + 1)]
    for a, b in combinations(ring.boxes, 2):
        apart = a.place - b.place
        assert abs(apart.real) > ring.size.real or abs(apart.imag) > ring.size.imag


@pytest.mark.parametrize(
    ("rules", "cards", "outcome"),
    [("--pickup winner", 51, "loop"), ("--suits-ranked", 52, "loop"), ("casual", 52, "draw")],
)
def test_a_tiny_game_goes_as_asked(rules, cards, outcome):
    game = tiny_game(warchain.Rules(rules), cards, loops if outcome == "loop" else is_drawn)
    assert (game.outcome, game.deck.cards % 2) == (outcome, cards % 2)


def test_the_page_of_a_deal_gives_the_cause_and_the_proof():
    game = warchain.explain("1 3 5 / 2 4", "--pickup winner")
    text = Page(game_page(game)).text
    assert 0 < text.index(cause(game)) < text.index("5>3 5>2 5>1")


@pytest.mark.parametrize("deal", ["1 3 T / 2 4", "T 3 / T 5 6"])
def test_the_page_of_a_deal_keeps_flags_and_shorthand_from_its_reader(deal):
    text = Page(game_page(warchain.explain(deal, "--pickup winner"))).text
    before, _, command = text.partition("warchain explain")
    assert not re.search(r"--\w|\bTs?\b|\bc[0-9a-f]{16}\b", before)
    assert "--pickup winner" in command
