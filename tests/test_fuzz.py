"""Damaged input is read or refused: no other error comes out, and what is read can be written.

For a longer hunt, set WARCHAIN_FUZZ to the number of examples for each test.
"""

import json
import os
import random
import re
from pathlib import Path

import pytest
from evidence import evidence_in

import warchain
from warchain import Deal, Deck, InputError, LimitError, Rules
from warchain.game.deck import read_decks
from warchain.validation.evidence.doubts import Unclear

FORMATS = Path(__file__).parent / "formats"
EXAMPLES = int(os.environ.get("WARCHAIN_FUZZ", 150))
PIECES = [
    *"0123456789xX,;/|.-+eE_%#=:@\"'[]{}\\ \t\n\r\0AKQTHS♥²٣\ufeff\u2028",
    *["..", "1e999", "1e-99", "9" * 25, "9" * 5_000, "[" * 400, "]" * 400, "0x" + "f" * 4_000],
    *["true", "null", "nan", "inf", "-1", "0.0", "1.234", "1,234", "50%", "1/0", "[]", "{}", '""'],
    *["p1", "p2", "loop", "tie", "undecided", "Total", "lost", "weights:", "--", "p", "[[run]]\n"],
]
VALUES = [*PIECES[-24:], "0", "1", '"3x2"', '"1 2 / 2 1"', '["1 / 2"]', "[[1], [2]]", '{"a": 1}']


def damaged(samples):
    """Samples with a few spans cut, repeated, or replaced by something that readers look for."""
    rng = random.Random(1)
    for _ in range(EXAMPLES):
        text = rng.choice(samples)
        for _ in range(rng.choice([1, 1, 2, 4])):
            spans = [word.span() for word in re.finditer(r'"[^"]*"|[\w.%]+', text)]
            start = rng.randint(0, len(text))
            end = start + rng.choice([0, 0, 1, 3, 20])
            new = rng.choice([*PIECES, *[""] * 20, *[text[start:end] * 2] * 10])
            if spans and rng.random() < 0.6:
                (start, end), other = rng.choice(spans), slice(*rng.choice(spans))
                new = rng.choice([rng.choice(VALUES), text[other]])
            text = text[:start] + new + text[end:]
        yield text


def those_read(samples, read):
    """What comes of each text that is not refused. A refusal must be one line."""
    values = []
    for text in damaged(samples):
        try:
            values.append(read(text))
        except (InputError, LimitError) as error:
            # A question, and a log in which no game is found, show how each line was read.
            message = "" if isinstance(error, Unclear) else str(error)
            assert "no line is known" in message or "\n" not in message, text
        except Exception as error:
            error.add_note(f"It was reading {text[:2_000]!r}.")
            raise
    assert 0 < len(values) < EXAMPLES  # or the damage is too heavy or too light to test much
    return values


def sample(name):
    return (FORMATS / name).read_text("utf-8")


@pytest.fixture
def saved(tmp_path):
    def save(text, name):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    ("kind", "samples"),
    [
        (Deck, ["13x4", "4, 4,3,1"]),
        (Deal, ["A K 3 / 2 5 9", "[10h, q♥]\n[2c; 07]", "3 | 4 2 / 2 3 lost 1 1"]),
        (Rules, ["casual", "--face-down 3 --pickup winner,high --no-ace-low --shuffle-chance=1/3"]),
        (Rules, ["--strategy weights:0:0.5:2/3@-0.25,never --rules maskset"]),
    ],
)
def test_what_is_typed_reads_back(kind, samples):
    for value in those_read(samples, kind):
        assert kind(str(value)) == value


def test_ranges_of_decks():
    for decks in those_read(["2..12x1", "3x1..4", "3x2+0..2"], read_decks):
        assert all(Deck(str(deck)) == deck for deck in decks.values())


def test_rules_files(saved):
    samples = [sample("rules-1.toml"), sample("rules-weights-1.toml")]
    for rules in those_read(samples, lambda text: Rules(saved(text, "rules.toml"))):
        lines = [f"{key} = {json.dumps(value)}" for key, value in rules.to_dict().items()]
        assert Rules(saved("\n".join(lines), "again.toml")) == rules


def test_only_the_true_entry_and_period_are_certified(saved):
    def read(text):
        return warchain.check(saved(text, "proof.json"))

    for result in those_read([sample("certificate-1.json")], read):
        if result.valid:
            game = warchain.play(result.deal, result.rules)
            assert (game.entry, game.period) == (result.entry, result.period)


RESULTS = {
    "claims.toml": [
        sample("claims-1.toml"),
        'games = 90\ndeck = "3x2"\ncap = 50\ncapped-as = "tie"\nrules = "casual"\n'
        '[[run]]\nties = 9\nholding = "1 2"\nmean-rounds = 4.5\n'
        '[[run]]\ndeal = "1 2 3 / 3 2 1"\nloops = "1%"\n',
    ],
    "games.csv": [
        sample("games-1.csv"),
        'Run 1\n\nwinner;turns;infinite\nW;1.040;no\nL;12;no\nL;;yes\n"T";7;no\nTotal;1059;\n',
        "deal outcome rounds\n1,2/2,1 p1 3\n2,1/2,1 draw 1\n1,1/2,2 undecided 100\n",
    ],
    "totals.csv": [
        "games,p1,p2 %,tie_rate,loops,mean rounds,longest\n900,400,46.2,9.6,7%,12.5,88\n",
        "|S1|S2|P1|Tie|Hands|Games|deck|\n|-|-|\n|3|2|51|0|299581|100|3x4|\n|3|2|49|0|299211|100|3x4|",
    ],
    "games.json": [
        sample("games-1.jsonl"),
        '{"seed": 1, "games": [{"winner": 1, "deal": [[1, 2], [2, 1]]},\n'
        '{"winner": 2, "deal": [[1, 1], [2, 2]]}]}',
        '{"winner": ["p1", "p2"], "rounds": {"0": 3, "1": 4}}',
        '[["winner", "rounds"], ["p1", 3], ["loop", null]]',
        sample("simulate-1.json"),
    ],
}


@pytest.mark.parametrize("name", RESULTS)
def test_results_that_are_read_add_up(name, saved):
    def read(text):
        with evidence_in(saved(text, name)) as evidence:
            return evidence.runs

    for run in (run for runs in those_read(RESULTS[name], read) for run in runs):
        assert all(0 <= rate.low <= rate.high <= rate.games <= run.games for rate in run.rates)
        for seen in (each.seen for each in run.lengths if each.seen):
            assert sum(counts.total() for counts in seen.values()) <= run.games
