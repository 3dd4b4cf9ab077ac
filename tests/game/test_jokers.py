"""A deck with jokers plays as the same counts do, and what is written about it reads back."""

import json
import shlex

import pytest

import warchain
from warchain import Deal, Deck, InputError
from warchain.cli.main import run
from warchain.game.setup import set_up
from warchain.validation.programs.probes import card_names

AS_COUNTS = "4," * 13 + "2"


@pytest.mark.parametrize(
    ("typed", "written", "counts", "jokers"),
    [
        (" 13 X 4 + 2 ", "13x4+2", (4,) * 13 + (2,), 2),
        ("2x2+2", "2x2+2", (2, 2, 2), 2),
        ("3,1+1", "3,1+1", (3, 1, 1), 1),
        ("1x1+1", "1x1+1", (1, 1), 1),
        ("3x2+0", "3x2", (2, 2, 2), 0),
        (AS_COUNTS, AS_COUNTS, (4,) * 13 + (2,), 0),
    ],
)
def test_a_deck_keeps_its_form(typed, written, counts, jokers):
    deck = Deck(typed)
    assert (str(deck), deck.counts, deck.jokers) == (written, counts, jokers)
    assert deck == Deck(written) == Deck(deck) == set_up(deck, "standard").variant.deck


@pytest.mark.parametrize("deck", ["+2", "3x4+", "3x4+1+1", "3x4+-1", "0x4+2", "3x0+2", "4+2"])
def test_bad_decks(deck):
    with pytest.raises(InputError, match="deck"):
        Deck(deck)


@pytest.mark.parametrize(
    ("deck", "rules", "names"),
    [
        ("13x4+2", "", "2 3 4 5 6 7 8 9 T J Q K A *"),
        ("13x4+2", "--ace-low", "A 2 3 4 5 6 7 8 9 T J Q K *"),
        ("12x1+1", "", "1 2 3 4 5 6 7 8 9 10 11 12 *"),
        ("2x1+2", "--suits-ranked", "1C 2C *C *D"),
        (AS_COUNTS, "", "1 2 3 4 5 6 7 8 9 10 11 12 13 14"),
    ],
)
def test_names(deck, rules, names):
    assert set_up(deck, rules).variant.names == tuple(names.split())


def test_a_program_is_dealt_the_usual_numbers_and_one_more():
    assert card_names(Deck("13x1+2"), warchain.Rules()) == [*map(str, range(2, 16)), "15"]


def test_a_joker_beats_any_typed_card():
    assert Deal("Joker a / * jokerH") == Deal("* A / * *H")
    for other in ("A", "15", "9" * 18):
        assert warchain.play(f"{other} / joker").outcome == "p2"
    assert warchain.play("* / *").outcome == "draw"
    assert warchain.play("* 2 / 1 2").deck == Deck("1,2+1")


def test_a_deal_needs_only_the_counts_of_its_deck():
    assert warchain.play("3 1 / 2", deck="2x1+1").deck == Deck("2x1+1")
    assert warchain.play("* 1 / 2", deck="3x1").deck == Deck("3x1")
    with pytest.raises(InputError, match=r"make deck 2x1\+1, not 2x1\+2"):
        warchain.play("* 1 / 2", deck="2x1+2")


def test_a_holding_means_the_cards_that_it_names():
    setup = set_up("13x4+2", "standard", holding="joker A k")
    assert (setup.start.hands[0], setup.question.holding) == ((11, 12, 13), "K A *")
    assert set_up(AS_COUNTS, "standard", holding="14 13").start.hands[0] == (12, 13)
    assert set_up("12x4", "standard", holding="Q").question.holding == "12"


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        (f"--deck {AS_COUNTS} --holding 'A A'", "13x4+2"),
        (f"--deck {AS_COUNTS} --holding '3 K'", "13x4+2"),
        (f"--deck {AS_COUNTS} --holding '*'", "13x4+2"),
        ("--deck 14x4+1 --holding A --ace-low", "13x4+2"),
        ("--deck 14x4 --holding TC --suits-ranked", "13x4+2"),
        ("--holding joker", "13x4+2"),
        ("--deck 13x4+2 --holding 15", "from 2 to A, and then *"),
    ],
)
def test_a_card_that_the_deck_lacks(flags, advice, capsys):
    assert run(["simulate", *shlex.split(flags)]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "has no card" in line
    assert advice in line


@pytest.mark.parametrize("rules", ["standard", "casual", "--low-beats-high", "--suits-ranked"])
def test_odds_are_those_of_the_counts(rules):
    named, counted = (warchain.exact(deck, rules).to_dict() for deck in ("2x2+1", "2,2,1"))
    assert named.pop("deck") == "2x2+1"
    del counted["deck"]
    if counted["longest_deal"]:
        counted["longest_deal"] = counted["longest_deal"].replace("3", "*")
    assert named == counted


def test_loops_and_certificates_read_back():
    found = list(warchain.loops("4x1+1", "--pickup winner"))
    assert [loop.cycle for loop in found] == [
        loop.cycle for loop in warchain.loops("5x1", "--pickup winner")
    ]
    loop = found[0]
    assert "*" in loop.deal.p1 + loop.deal.p2
    assert warchain.play(str(loop.deal), "--pickup winner").cycle == loop.cycle
    certificate = warchain.explain(str(loop.deal), "--pickup winner").certificate
    checked = warchain.check(json.loads(json.dumps(certificate)))
    assert (checked.valid, checked.deck) == (True, Deck("4x1+1"))


def test_a_checkpoint_tells_jokers_from_counts(tmp_path):
    file = tmp_path / "job.ckpt"
    first, again = (warchain.exact("3x2+1", checkpoint=file).to_dict() for _ in range(2))
    assert first == again
    with pytest.raises(InputError, match="deck"):
        warchain.exact("2,2,2,1", checkpoint=file)


@pytest.mark.parametrize(("joker", "deck"), [("*", ""), ("joker", "13x4+2"), ("15", "13x4+2")])
def test_saved_games_are_validated(joker, deck, tmp_path, capsys):
    file = tmp_path / "games.csv"
    assert run([*shlex.split("simulate --deck 13x4+2 --games 50 --seed 1 --out"), str(file)]) == 0
    file.write_text(file.read_text().replace("*", joker))
    capsys.readouterr()
    assert run(["validate", str(file), "--json", *(["--deck", deck] if deck else [])]) == 0
    assert json.loads(capsys.readouterr().out)["deck"] == "13x4+2"
