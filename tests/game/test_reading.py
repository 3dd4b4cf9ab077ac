"""Decks, deals, rules and rules files, as people type and save them."""

import dataclasses
import json
import pickle
import re
from fractions import Fraction

import drawn
import pytest
from hypothesis import given

import warchain
from warchain import Deal, Deck, InputError, LimitError, Rules
from warchain.cli.main import run
from warchain.game.deal_text import read_as
from warchain.game.setup import set_up
from warchain.parsing import read_count
from warchain.reports import reading
from warchain.reports.reading import read_text_file

FILE = '# café rules\nrules = "casual"\nface-down = 3\nshuffle-chance = 0.1\nace-low = true\n'


@pytest.mark.parametrize(
    "text", ["3x4", " 3 X 4 ", "3\N{MULTIPLICATION SIGN}4", "4,4,4", "4, 4, 4"]
)
def test_decks(text):
    assert Deck(text) == Deck([4, 4, 4])


@pytest.mark.parametrize(
    "spec", ["50", 56, "4", "", "0x4", "3x0", "1x1", "4,0,4", "4,-1", "3x4x2", [1.5, 2]]
)
def test_bad_decks(spec):
    with pytest.raises(InputError, match="deck"):
        Deck(spec)


@pytest.mark.parametrize("spec", ["1001x1", "99999999999999999999x4", [600, 600]])
def test_huge_decks(spec):
    with pytest.raises(LimitError, match="1,000"):
        Deck(spec)


@pytest.mark.parametrize(
    "text",
    [
        "A 10 3 / 2 J 9",
        "a,t,3/2,j,9",
        "[14; 10; 3] / (2, 11, 09)",
        "AS 10h 3♦ / 2c J♥\ufe0f 9d",
        "\nA T 3\r\n\r\n2 J 9\n",
        "['A', 'T', '3'] / ['2', 'J', '9']",
    ],
)
def test_deals(text):
    assert set_up(None, "standard", text).start.hands == ((5, 3, 1), (0, 4, 2))


@pytest.mark.parametrize(
    "text",
    [
        "Player 1: 7 3 9\nPlayer 2: 4 8 2",
        "P2: 4 8 2 P1: 7 3 9",
        "A: 7 3 9 / B: 4 8 2",
        "Deal:\nA hand (3 cards): 7 3\n9\nAnother: 4 8\n2",
        "Player 1\n7\n3\n9\n\nPlayer 2\n4\n8\n2\n",
        "# a loop\nann = deque([7, 3, 9])\nbob = deque([4, 8, 2])  # second",
        '{"p1": [7, 3, 9], "p2": [4, 8, 2]}',
        '{\n "p1": [\n  7,\n  3,\n  9\n ],\n "p2": [\n  4,\n  8,\n  2\n ]\n}',
        "int[] a = {7, 3, 9};\nint[] b = {4, 8, 2};",
        "[[7, 3, 9], [4, 8, 2]]",
        "Ann 7 3 9\nBob 4 8 2",
        "Ann\n7\n3\n9\nBob\n4\n8\n2",
        "7 3 9 vs 4 8 2",
        "Player 1,Player 2\n7,4\n3,8\n9,2",
        '"Player 1","Player 2"\n"7","4"\n"3","8"\n"9","2"',
        "Player 1,Player 2,,\n7,4,,\n3,8,,\n9,2,,\n,,,",
        "Our deal;\nPlayer 2;Player 1\n4;7\n8;3\n2;9",
        "P1 P2\n7 4\n3 8\n9 2",
        ",Player 1,Player 2,Remarks\n0,7,4,checked twice\n1,3,8,\n2,9,2,",
        "#,P1,P2\n1,7,4\n2,3,8\n3,9,2",
        "#card\tP1\tP2\n1\t7\t4\n2\t3\t8\n3\t9\t2",
        "Card #,P1,P2\nCard #1,7,4\n#2,3,8\n#3,9,2",
        "# ours\nP1,P2 # top first\n7,4 # close, this\n3,8\n9,2\n\x1a",
        "P1 P2 # top first, as dealt\n7 4 # close, this\n3 8\n9 2",
        "#TODO check\n7 3 9 / 4 8 2",
        "#P1\n7,3,9 #first\n#P2\n4,8,2",
        "###\n# P1, P2\n#K,5,6\n#5,6\n7,3,9\n4,8,2",
        "# order, P1, P2\n7 3 9 / 4 8 2",
        "a <- c(7, 3, 9)\nb <- c(4, 8, 2)",
        "p1: list[int] = [7, 3, 9]\np2: list[int] = [4, 8, 2]",
        "7 3\n9\n\n4 8\n2",
        "3\n3\n7 3 9\n4 8 2",
        "3 3\n7 3 9\n4 8 2",
        "6\n3 7 3 9\n3 4 8 2",
        "3\n7 3 9\n4 8 2",
    ],
)
def test_deals_as_they_are_found(text):
    assert Deal(text) == Deal("7 3 9 / 4 8 2")


@pytest.mark.parametrize(
    ("text", "how", "said"),
    [
        ("7,4,3,8,9,2", "in-turn", "dealt in turn or cut"),
        ("7\n3\n9\n4\n8\n2", "cut", "dealt in turn or cut"),
        ("3 7 3 9\n3 4 8 2", "counted", "'7 3 9 / 4 8 2'.*'3 7 3 9 / 3 4 8 2'"),
        ("3\n7\n3\n9\n3\n4\n8\n2", "counted", "'7 3 9 / 4 8 2'.*one deck"),
        ("739 / 482", "unspaced", "'739 / 482'.*'7 3 9 / 4 8 2'"),
    ],
)
def test_a_deal_with_two_likely_readings_is_asked_about(text, how, said, capsys):
    assert run(["play", text]) == 2
    assert re.search(f"{said}.*--read-as {how}", capsys.readouterr().err)
    assert run(["play", text, "--read-as", how, "--json"]) == 0
    printed = capsys.readouterr()
    assert (json.loads(printed.out)["deal"], printed.err) == ("7 3 9 / 4 8 2", "")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("text", ["Q♦\n" * 20, "7♥/4♣", "winner\n玩家 €", "≥400", ""])
def test_text_that_is_unlike_prose(text, encoding, tmp_path):
    (tmp_path / "a").write_bytes(text.encode(encoding))
    assert read_text_file(tmp_path / "a", 1_000) == text


def test_a_long_file_may_be_sampled_in_mid_character(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "_SAMPLE", 10)
    (tmp_path / "a").write_text("7♥" * 9, "utf-8")
    assert read_text_file(tmp_path / "a", 1_000) == "7♥" * 9


def test_readings_of_cards():
    assert Deal("AK10 / 259") == Deal("A K 10 / 2 5 9")
    with pytest.raises(InputError, match="--read-as zero-is-ten"):
        read_as("2\n0H 1C\n2S 3S", ["counted"])
    assert Deal(read_as("0H 0 / 10H 2", ["zero-is-ten"])) == Deal("TH 0 / 10H 2")
    for text in ("0H 1 / 9H 2", "739 / 482"):
        assert Deal(read_as(text, ["as-written"])) == Deal(*text.split("/"))
    assert Deal(read_as("2\n5\n6\n\n2\n7\n8", ["uncounted"])) == Deal("2 5 6 / 2 7 8")


@pytest.mark.parametrize(
    ("text", "deal"),
    [
        ("12 / 13", "12 / 13"),
        ("0H 1 / 10H 2", "0H 1 / 10H 2"),
        ("2\n5C\n6D\n2\n7H\n8S", "5C 6D / 7H 8S"),
        ("4\n2 1 3\n2 4 2", "1 3 / 4 2"),
        ("Ann: 2 5 6\nBob: 2 7 8", "2 5 6 / 2 7 8"),
        ("#,P1,P2\n1,7,4\n2,3,8", "7 3 / 4 8"),
        ("2 1 3\n4 5", "2 1 3 / 4 5"),
        ("P1,P2\n7,4\n,8 #second", "7 / 4 8"),
    ],
)
def test_a_deal_with_one_likely_reading_is_played_with_no_notice(text, deal, capsys):
    assert run(["play", text, "--json"]) == 0
    printed = capsys.readouterr()
    assert (json.loads(printed.out)["deal"], printed.err) == (deal, "")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1\n0\n7", "hand is empty"),
        ("2\n0\n5 9\n\n", "P2's hand is empty"),
        ("0\n2\n5 9", "P1's hand is empty"),
        ("1 0\n7", "'7 /' with counts"),
        ("2\n5\n6\n\n2\n7\n8", "--read-as uncounted"),
        ("P1,P2\n7,4\n#N/A,2\n9,3", "'#N/A' where a card should be"),
        ("7,#REF!,9\n4,8,2", "'#REF!' where a card should be"),
        ("P1,P2\n7,4\n###,2", "line 3.*'###' where a card should be"),
        ("P1,P2\n7,4\n#n/a,2", "'#n/a' where a card should be"),
        ("P1,P2\n7,4\n3,#n/a", "'#n/a' where a card should be"),
        ("P1 P2\n7 4\n3 #NV", "'#NV' where a card should be"),
        ("P1,P2\n7 #best,4\n3,8", "line 2.*more than a card"),
        ("7,3,###\n4,8,2", "'###' where a card should be"),
        ("1,2\n#NV;3;9\n4;8;2", "'#NV' where a card should be"),
        ("7 #n/a 9\n4 8 2", "'#n/a' where a card should be"),
        ("# P1,P2\n7,4\n3,8", "a comment, or the heading"),
        ("# P1 P2\n1 7 4\n2 3 8", "a comment, or the heading"),
        ("# order, P1, P2\n7,3,9\n4,8,2", "a comment, or the heading"),
        ("P1,P2\n7,4\n,2\n9,3", "line 4.*under an empty cell"),
        ("7,,9\n4,8,2", "empty cell"),
        (",3,9\n4,8,2", "empty cell"),
        ("P1,P2,P3\n7,4,5\n3,8,6", "one slash"),
        ("P1,P2\n7,4,5", "line 2.*more than a card"),
        ("P1 P2\n7 4\n9", "line 3.*whose card"),
    ],
)
def test_no_card_of_a_deal_is_dropped_or_guessed(text, message):
    with pytest.raises(InputError, match=message):
        Deal(text)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Deal("1 2 3"), "one slash"),
        (lambda: Deal("1 / 2 / 3"), "one slash"),
        (lambda: Deal("a: 1\nb: 2\nc: 3"), "one slash"),
        (lambda: Deal("7 3 P1: 9\nP2: 4"), "one slash"),
        (lambda: Deal("3\n3\n7 3 9\n4 8"), "one slash"),
        (lambda: Deal("2\n2\n5\n2\n6\n7"), "could mean"),
        (lambda: Deal("Ace 3\nKing 4"), "'Ace'"),
        (lambda: Deal("1 2 /"), "P2's hand is empty"),
        (lambda: Deal("1 -2 / 3"), "'-2'"),
        (lambda: Deal("1 X / 3"), "'X'"),
        (lambda: Deal([1, 2.5], [3]), "'2.5'"),
        (lambda: warchain.play("1 2 / 3", deck="3x2"), "3x1, not 3x2"),
        (lambda: warchain.play("1 | 2 / 3"), "--discard"),
        (lambda: warchain.play("1 2 / 1 2", "--low-beats-high"), "three ranks"),
        (lambda: warchain.play("1C 2 / 3C", "--suits-ranked"), "'2' needs a suit"),
        (lambda: warchain.play("JC / 11c", "--suits-ranked"), "twice"),
        (lambda: warchain.exact("2x5", "--suits-ranked"), "at most four"),
        (lambda: warchain.exact("3x4", holding="A"), "no card 'A'"),
        (lambda: warchain.exact("3x2", holding="3 3 3"), "has 3 of card '3'"),
        (lambda: warchain.exact("2x1", holding="1 2"), "both players"),
        (lambda: warchain.exact("2x1", holding=""), "both players"),
        (lambda: warchain.exact(deal="1 / 2", holding="1"), "one of them"),
        (lambda: warchain.exact("3x2", "casual", method="census"), "fixed rules"),
        (lambda: warchain.loops("3x2", "casual"), "fixed rules"),
        (lambda: Rules("casaul"), "did you mean 'casual'"),
        (lambda: Rules(pickup="winer"), "did you mean 'winner'"),
        (lambda: Rules(facedown=2), "did you mean 'face-down'"),
        (lambda: Rules("--pikup high"), "did you mean '--pickup'"),
        (lambda: Rules("--pickup"), "needs a value"),
        (lambda: Rules(pickup="p1,p2,p1"), "one value, or two"),
        (lambda: Rules(face_down=-1), "from 0 up"),
        (lambda: Rules(face_down=True), "whole number"),
        (lambda: Rules(shuffle_chance=1.5), "from 0 to 1"),
        (lambda: Rules(shuffle_chance="1/0"), "from 0 to 1"),
        (lambda: Rules(shuffle_chance=float("nan")), "from 0 to 1"),
        (lambda: Rules(newest_first="maybe"), "true or false"),
        (lambda: Rules(strategy=9), "unknown strategy"),
        (lambda: Rules(strategy="none,always"), "only one player"),
        (lambda: Rules("maskset", discard="shuffled"), "excludes"),
        (lambda: read_count("1,5", "games"), "'1,5'"),
        (lambda: read_count("1.5", "games"), "whole number"),
    ],
)
def test_errors_name_the_cause_in_one_line(call, message):
    with pytest.raises(InputError, match=message) as error:
        call()
    assert "\n" not in str(error.value)


@given(drawn.rules(random=True))
def test_rules_read_back_every_form_they_write(rules):
    assert rules == Rules(rules.flags) == Rules(str(rules)) == Rules(rules.to_dict())
    assert rules == pickle.loads(pickle.dumps(rules)) == dataclasses.replace(rules)
    assert hash(rules) == hash(Rules(rules))


def test_later_settings_override_earlier_ones():
    assert Rules("--no-newest-first --rules bataille", pickup="p1") == Rules(face_down=0)
    assert Rules(strategy="3, Never").strategy == ("strong-mean", "never")


def test_ranks_are_named_for_the_deck():
    assert set_up("13x1", "standard").variant.names == tuple("23456789TJQKA")
    assert set_up("13x1", "--ace-low").variant.names == tuple("A23456789TJQK")
    assert set_up("1,2", "--suits-ranked").variant.names == ("1C", "2C", "2D")


@pytest.mark.parametrize(
    "data",
    [
        FILE.encode(),
        FILE.encode("utf-8-sig"),
        FILE.encode("utf-16"),
        FILE.encode("cp1252"),
        FILE.replace("\n", "\r\n").encode(),
        FILE.replace("\n", "\r").encode(),
        FILE.replace('"casual"', "\u201cCasual\u201d").replace("face-down", "Face_Down").encode(),
    ],
)
def test_rules_files_however_saved(tmp_path, data):
    path = tmp_path / "house rules.toml"
    path.write_bytes(data)
    expected = Rules(pickup="shuffled", face_down=3, shuffle_chance=Fraction(1, 10), ace_low=True)
    assert Rules(path) == Rules(str(path)) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("face-down = 2\npickup = winner\n", "line 2, 'pickup = winner'"),
        ('pickpu = "high"', "did you mean 'pickup'"),
        ("[rules]\nface-down = 2", "section"),
        ("face-down = 2\nface_down = 3", "twice"),
        ("version = 2", "version '2'"),
        ('deck = "3y4"', "cannot read deck"),
        ("\0\1\2", "not plain text"),
        ("#" * 200_000, "bytes"),
        ("pickup = " + "[" * 5000, "not TOML"),
        ("face-down = 0x" + "f" * 5000, "not TOML"),
        ("a" + ".a" * 40_000 + " = 1", "too many parts"),
    ],
    ids=range(11),
)
def test_bad_rules_files(tmp_path, text, message):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(InputError, match=f"bad.toml.*{message}"):
        Rules(tmp_path / "bad.toml")


def test_an_empty_rules_file_is_refused(tmp_path):
    (tmp_path / "empty.toml").touch()
    with pytest.raises(InputError, match="it is empty"):
        Rules(tmp_path / "empty.toml")


def test_rules_files_that_cannot_be_opened(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        Rules(str(tmp_path / "missing.toml"))
    with pytest.raises(InputError, match="rules file"):
        Rules(tmp_path)


@pytest.mark.parametrize("chance", ["1e-40", "1e-100", Fraction(1, 10**160)])
def test_a_chance_too_fine_to_write_back(chance):
    with pytest.raises(LimitError, match="too fine"):
        Rules(shuffle_chance=chance)


def test_the_finest_chance_reads_back():
    rules = Rules(shuffle_chance="1e-36")
    assert Rules(rules.flags) == rules


def test_a_mapping_is_not_a_deck():
    with pytest.raises(InputError):
        Deck({3: 4, 2: 1})


@pytest.mark.parametrize(
    ("text", "message"),
    [("\n", "it is empty"), ("[]", "no certificate found"), ("{", "not JSON")],
)
def test_bad_certificates_are_named(tmp_path, text, message):
    (tmp_path / "proof.json").write_text(text)
    with pytest.raises(InputError, match=f"proof.json.*{message}"):
        warchain.check(tmp_path / "proof.json")
