import re
import shlex
from importlib import import_module

import drawn
import pytest
from hypothesis import given

import warchain
from warchain.cli.main import COMMANDS, run
from warchain.game.cap import CAPPED_AS
from warchain.game.deal_text import READINGS
from warchain.game.description import summarise
from warchain.game.options import MAIN_OPTIONS, OPTIONS, PRESETS
from warchain.game.rules import values_of
from warchain.odds.exact import METHODS
from warchain.odds.table import COUNTS
from warchain.result import heading_text

WORDY = (
    "--ace-low --low-beats-high --face-down 2 --pickup winner,shuffled-packets --layout packets "
    "--newest-first --deciders-first --shuffle-chance 1/3 --short reuse --both-short p2 "
    "--strategy strong-faces,weights:1:2:3@0.25 --fault tied-cards-lost"
)
CARDS = " ".join("23456789TJQKA" * 4)


def rules_lines(text):
    return re.search(r"(?m)^Rules: .*(\n {7}\S.*)*", text)[0].splitlines()


@pytest.fixture
def printed(capsys):
    def text(line):
        assert run(shlex.split(line)) == 0
        return capsys.readouterr().out

    return text


@pytest.mark.parametrize(
    "line",
    [
        "exact --deck 3x2",
        "exact --deck 3x2 --rules maskset --hand-size 2",
        "exact --deck 5x1 --pickup winner --shuffle-chance p --holding '1 5'",
        "exact --deck 3x2 --pickup shuffled --method certified",
        "exact --deck 6x4 --one-pass",
        "exact --deck 3x2 --pickup shuffled --hand-size 2 --cap 9 --seconds-a-round 2",
        "exact --deck 3x2 --hand-size 2 --cap 3 --capped-as leader --seconds-a-round 2",
        f"exact --deck 2,1,1 {WORDY}",
        f"exact --deal '{CARDS} / {CARDS}'",
        "simulate --deck 3x4 --games 50 --seed 1",
        "simulate --deck 3x4 --games 1 --seed 1 --max-rounds 1",
        f"simulate --deck 3x4 --games 50 --seed 1 {WORDY} --holding '3 3' --hand-size 5 "
        "--cap 5 --capped-as leader --seconds-a-round 2",
        f"simulate --deck 3x4 --games 50 --seed 1 {WORDY} --hand-size 5 --max-rounds 3 --cap 9 "
        "--seconds-a-round 2",
    ],
    ids=lambda line: line[:60],
)
def test_the_answer_comes_first_and_fits_a_screen(line, printed):
    lines = printed(line).splitlines()
    assert len(lines) <= 25
    assert max(map(len, lines)) <= 100
    first_row = 3 if "--cap" in line else 1  # the share that finished comes before the table
    assert lines[first_row].startswith(("P1 w", "P2 wins ="))
    assert 1 <= len(rules_lines("\n".join(lines))) <= 2
    assert "--details" in lines[-1]


def test_details_has_every_table_and_the_rules_in_full(printed):
    line = f"simulate --deck 3x4 --games 200 --seed 1 {WORDY}"
    result = warchain.simulate("3x4", WORDY, games=200, rng=1)
    summary, details = printed(line), printed(f"{line} --details")
    assert (summary, details) == (f"{result}\n", f"{result.details()}\n")
    for text in ("variance of rounds", "dealt to P1", result.rules.describe()):
        assert text in " ".join(details.split())
        assert text not in " ".join(summary.split())
    assert printed(f"{line} --json") == printed(f"{line} --json --details")


@pytest.mark.parametrize(
    ("line", "table"),
    [
        ("exact --deck 3x2 --lengths 11", "ends in round"),
        ("simulate --deck 3x4 --games 50 --seed 1 --wars", "with 1 equal pair"),
    ],
)
def test_a_table_that_was_asked_for_is_printed(line, table, printed):
    text = " ".join(printed(line).split())
    assert table in text


@pytest.mark.parametrize(
    "line",
    [
        "play '1 3 / 2 2'",
        "play '1 3 / 2 2' --trace",
        "exact --deck 2..3x1",
        "compare --deck 3x1",
        "loops --deck 3x2",
        "explain '1 3 / 2 2'",
        "validate --deck 3x2 --games 90 --ties 6",
        "chain --deck 3x1",
    ],
)
def test_every_answer_has_its_rules_in_brief_and_details_has_them_in_full(line, capsys):
    run(shlex.split(line))
    assert len(rules_lines(capsys.readouterr().out)) == 1
    run([*shlex.split(line), "--details"])
    assert warchain.Rules().describe() in " ".join(capsys.readouterr().out.split())


@given(drawn.setups(True, 6, ["deck"]))
def test_any_rules_are_stated_in_a_line_or_two(setup):
    assert len(rules_lines(heading_text(setup.question))) <= 2


@pytest.mark.parametrize("name", OPTIONS)
def test_the_brief_rules_tell_the_values_of_an_option_apart(name):
    values = OPTIONS[name].values
    brief = {summarise(values_of(warchain.Rules(face_down=2, **{name: v}))) for v in values}
    assert len(brief) == len(values)


def test_a_full_deck_has_aces():
    assert "aces dealt to P1" in warchain.simulate(games=50, rng=1).details()


def test_a_contest_does_not_state_one_value_of_what_its_entrants_set(printed):
    text = " ".join(printed("tournament --deck 2x1 --strategies 1,2 --exact --details").split())
    assert "each player's strategy says" in text
    assert "--strategy" not in text


def test_chain_and_exact_say_why_their_counts_differ(printed):
    flags = "--deck 2x2 --pickup shuffled"
    assert "`chain` counts differently" in printed(f"exact {flags}")
    assert "counts states differently" in " ".join(printed(f"chain {flags}").split())


def explained(text, flag):
    """The values that have a line of their own in a flag's help."""
    entry = re.search(rf"(?ms)^  {flag} .*?(?=^  -|^$)", text)[0]
    return set(", ".join(re.findall(r"(?m)^ {26}(\S.*?): \S", entry)).split(", "))


def test_help_says_what_each_value_means(printed):
    play, exact = printed("play --help-all"), printed("exact --help-all")
    for name, option in OPTIONS.items():
        if option.placeholder not in (None, "N", "P"):
            assert explained(play, f"--{name}") >= set(option.values)
    assert explained(play, "--rules") == set(PRESETS)
    assert explained(play, "--read-as") == set(READINGS)
    assert explained(play, "--capped-as") == set(CAPPED_AS)
    assert explained(exact, "--method") == set(METHODS)
    assert explained(exact, "--b-file") == set(COUNTS)


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_no_shorthand(name, printed):
    assert not re.search(r"top cards|least state|\block", printed(f"{name} --help-all"))


def listed_flags(text):
    return set(re.findall(r"(?m)^  --([\w-]+)", text))


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_the_common_flags_and_help_all_has_the_rest(name, printed):
    brief, whole = printed(f"{name} --help"), printed(f"{name} --help-all")
    assert len(listed_flags(brief)) <= 15
    assert listed_flags(brief) <= listed_flags(whole)
    if common := getattr(import_module(f"warchain.cli.{name}"), "COMMON", None):
        assert listed_flags(brief) == {*common, "rules", *MAIN_OPTIONS, "help-all"}
        assert listed_flags(whole) >= set(OPTIONS)
