import re
import shlex

import drawn
import pytest
from hypothesis import given
from hypothesis import strategies as st

import warchain
from warchain.cli.main import COMMANDS, run
from warchain.game.cap import CAPPED_AS
from warchain.game.deal_text import READINGS
from warchain.game.options import OPTIONS, PRESETS
from warchain.odds.exact import METHODS
from warchain.odds.sweep_rows import COUNTS
from warchain.result import heading

WORDY = (
    "--ace-low --low-beats-high --face-down 2 --pickup winner,shuffled-packets --layout packets "
    "--newest-first --deciders-first --shuffle-chance 1/3 --short reuse --both-short p2 "
    "--strategy strong-faces,weights:1:2:3@0.25 --fault tied-cards-lost"
)
CARDS = " ".join("23456789TJQKA" * 4)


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
    assert lines[1].startswith(("P1 w", "P2 wins ="))
    labels = [line[:6] for line in lines]
    assert labels.index("Rules:") < labels.index("Flags:")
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
        ("simulate --deck 3x4 --games 50 --seed 1 --wars", "with 1 tie"),
    ],
)
def test_a_table_that_was_asked_for_is_printed_and_shortens_nothing(line, table, printed):
    text = " ".join(printed(line).split())
    assert table in text
    assert warchain.Rules().describe() in text


@given(drawn.setups(True, 6, ["deck"]), st.integers(5, 20))
def test_a_heading_fits_its_room_and_keeps_the_flags(setup, room):
    rules = setup.variant.rules
    lines = heading(setup.variant.deck, rules).within(room).splitlines()
    assert len(lines) <= room
    assert "".join("".join(lines).split()).endswith("Flags:" + str(rules).replace(" ", ""))


def test_a_full_deck_has_aces():
    assert "aces dealt to P1" in warchain.simulate(games=50, rng=1).details()


def test_a_contest_does_not_state_one_value_of_what_its_entrants_set(printed):
    text = " ".join(printed("tournament --deck 2x1 --strategies 1,2 --exact").split())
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
    play, exact = printed("play --help"), printed("exact --help")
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
    assert not re.search(r"top cards|least state|\block", printed(f"{name} --help"))
