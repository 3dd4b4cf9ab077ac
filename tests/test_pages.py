"""What the pages hold. test_browser.py tests how they look and behave."""

import json
import shlex
from dataclasses import replace
from html.parser import HTMLParser
from itertools import chain, combinations

import pytest
from drawn import examples, seeds, setups
from hypothesis import given, settings

import warchain
from warchain import limits
from warchain.cli.main import run
from warchain.pictures.pages import excerpts
from warchain.pictures.pages.game import game_page
from warchain.pictures.pages.tiny_game import tiny_game
from warchain.pictures.ring import ring_of


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.games, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        tag, attributes = self.tags[-1] if self.tags else ("", {})
        if attributes.get("type") == "application/json" and data.strip():
            self.games.append(json.loads(data))
        elif tag not in ("script", "style"):
            self.text += data


def frames(game):
    """By round, the ranks in both hands and both piles, and the sentence, as the page has them."""
    (data,) = Page(game_page(game)).games
    found = {}
    for excerpt in data["excerpts"]:
        rows = excerpt["rows"]
        for number, (told, *_, changes) in enumerate(excerpt["rounds"], excerpt["before"] + 1):
            for row, (dropped, *added) in enumerate(changes):
                rows[row] = rows[row][dropped:] + added
            assert len(set(chain(*rows))) == sum(map(len, rows))
            ranks = [[data["faces"][face][0] for face in row] for row in rows]
            found[number] = ranks, data["sentences"][told]
    return found


def assert_shows_the_trace(game):
    shown = frames(game)
    for played in game.trace():
        if played.round in shown:
            rows, sentence = shown.pop(played.round)
            # The last round may leave a hand empty, which no `Deal` may have.
            sides = played.after.partition("lost")[0].split("/")
            hands, piles = zip(*(side.partition("|")[::2] for side in sides), strict=True)
            assert rows == [[c.rstrip("CDHS") for c in row.split()] for row in hands + piles]
            if played.winner in ("p1", "p2"):
                assert f"so {played.winner.upper()} takes" in sentence
    assert not shown


@examples(200)
@given(setups(random=True, cards=14, dealt=["deal"]), seeds)
def test_a_page_has_the_rounds_that_were_played(setup, seed):
    game = warchain.play(setup.deal, setup.variant.rules, rng=seed, max_rounds=200)
    assert len(frames(game)) == len(list(game.trace()))
    assert_shows_the_trace(game)


@pytest.mark.thorough
@settings(max_examples=500)
@given(setups(random=True, cards=20, dealt=["deal"]), seeds)
def test_skipping_in_a_kernel_reaches_the_same_rounds(setup, seed):
    game = warchain.play(setup.deal, setup.variant.rules, rng=seed, max_rounds=200)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "PAGE_ROUNDS", 4)
        patch.setattr(excerpts, "_PLAIN_ROUNDS", 0)
        assert_shows_the_trace(game)


@pytest.mark.parametrize(
    ("rounds", "sentence"),
    [
        (("T 2 / 3 4", ""), "P1's 10 beats P2's 3, so P1 takes both cards."),
        (("2 3 4 / 2 5 *", ""), "2 meets 2: war! P2's joker beats P1's 4, so P2 takes 6 cards."),
        (("K 3 / K 5", ""), "King meets king: war! There are too few cards to finish it."),
        (("2 3 / 2 5", "--on-tie discard"), "2 meets 2, and both leave the game."),
        (("2 3 / 2 5", "--on-tie return"), "2 meets 2, and both go back to their owners."),
        (("2 3 5 / 2 4 3", "--fault face-down-lost"), "so P1 takes 4 cards. 2 cards are lost."),
        (("5 / 2 3", "--discard reversed"), "takes both cards. P1's pile comes into play."),
    ],
)
def test_a_round_is_told_in_words(rounds, sentence):
    assert frames(warchain.play(*rounds))[1][1].endswith(sentence)


def test_typed_suits_are_kept_and_no_card_appears_twice():
    (data,) = Page(game_page(warchain.play("QH Q 3 / QS Q 3D"))).games
    faces = ["".join(face[:2]) for face in data["faces"]]
    assert (faces[0], faces[3], faces[5], len(set(faces))) == ("QH", "QS", "3D", 6)


@pytest.mark.parametrize(
    ("keywords", "kept", "left_out"),
    [
        ({"rng": 3}, [(1, 10), (321, 350)], "rounds 11 to 320 are left out"),
        ({"rng": 3, "max_rounds": 100}, [(1, 10), (71, 100)], "rounds 11 to 70 are left out"),
    ],
)
def test_a_long_game_shows_its_start_and_its_end(keywords, kept, left_out, monkeypatch):
    monkeypatch.setattr(limits, "PAGE_ROUNDS", 40)
    game = warchain.play(None, **keywords)
    assert list(frames(game)) == [n for first, last in kept for n in range(first, last + 1)]
    assert left_out in Page(game_page(game)).text
    assert_shows_the_trace(game)


def test_a_long_loop_shows_its_start_and_where_the_loop_begins(monkeypatch):
    monkeypatch.setattr(limits, "PAGE_ROUNDS", 40)
    game = next(g for seed in range(99) if (g := warchain.play(None, rng=seed)).entry)
    assert {1, game.entry - 1, game.entry + 28} <= set(frames(game))
    assert f"to {game.entry + game.period:,} are left out" in Page(game_page(game)).text
    assert_shows_the_trace(game)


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
    page.write_text("mine")
    assert run(["play", "<b> / 2", "--html", str(page)]) == 2
    assert run(["play", "1 / 2", "--html", str(tmp_path / "missing" / "page.html")]) == 2
    with pytest.raises(warchain.InputError, match="play or explain"):
        warchain.article(warchain.points.score("0,3,3", "1,1,4"), page)
    assert (page.read_text(), capsys.readouterr().out) == ("mine", "")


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
    game = tiny_game(warchain.Rules(rules), cards, outcome)
    assert (game.outcome, game.deck.cards % 2) == (outcome, cards % 2)


def test_the_page_of_a_deal_gives_the_cause_and_the_proof():
    text = Page(game_page(warchain.explain("1 3 5 / 2 4", "--pickup winner"))).text
    assert 0 < text.index("a pattern of 2 rounds") < text.index("5>3 5>2 5>1")


def test_the_lesson_has_the_answer_then_a_loop_then_the_cure_and_needs_no_other_file(tmp_path):
    warchain.article(warchain.explain(deck="6x1", games=400, rng=1), tmp_path / "lesson.html")
    page = Page((tmp_path / "lesson.html").read_text("utf-8"))
    steps = ["War is a card game", "never end", "main cause", "A tiny loop", "What would stop it"]
    steps += ["Won cards are stacked in random order.", "The evidence", "lock theorem"]
    rest = page.text
    for step in steps:
        assert step in rest
        rest = rest.partition(step)[2]
    assert page.games[0]["entry"] == 2
    links = [each[name] for _, each in page.tags for name in ("src", "href") if name in each]
    assert links
    assert all(link.startswith("data:") for link in links)
