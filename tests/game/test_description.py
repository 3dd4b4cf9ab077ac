"""The rules in plain English."""

import json

import drawn
import pytest
from hypothesis import given

from warchain import Rules
from warchain.cli.main import run
from warchain.game.options import OPTIONS


@pytest.mark.parametrize("name", OPTIONS)
def test_every_value_has_words_of_its_own(name):
    texts = {Rules("--face-down 2", **{name: value}).describe() for value in OPTIONS[name].values}
    assert len(texts) == len(OPTIONS[name].values)


@given(drawn.setups(True, 6, ["deck"]))
def test_any_rules_are_told_in_sentences(setup):
    sentences = setup.variant.rules.describe().removesuffix(".").split(". ")
    assert len(set(sentences)) == len(sentences) > 2
    assert all(sentence[0].isupper() for sentence in sentences)


@pytest.mark.parametrize(
    ("rules", "idle"),
    [
        ("--pickup shuffled", "--layout piles --deciders-first --shuffle-chance 1/3"),
        ("--on-tie p1", "--face-down 3 --short reuse --both-short p2 --fault face-down-lost"),
        ("--one-pass", "--pickup high --short draw --discard shuffled --deciders-first"),
        ("--discard shuffled", "--pickup low,winner --newest-first"),
        ("--short draw", "--both-short p1"),
    ],
)
def test_options_without_effect_are_left_out(rules, idle):
    assert Rules(f"{rules} {idle}").describe() == Rules(rules).describe()


@pytest.mark.parametrize(
    "command",
    [
        "play --deck 2x2",
        "exact --deck 2x2 --shuffle-chance p",
        "exact --deck 2..3x1",
        "loops --deck 5x1 --limit 1",
        "chain --deck 2x1",
    ],
)
def test_json_has_the_words(command, capsys):
    assert run([*command.split(), "--pickup", "winner", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["rules_text"] == Rules(printed["rules"]).describe()
    assert "with the winner's card first" in printed["rules_text"]
