"""Files that users keep. The samples in formats/ are never rewritten: a new version adds one."""

import json
import shlex
from pathlib import Path

import pytest
from stored import check_kept

from warchain import Rules
from warchain.cli.main import run

FORMATS = Path(__file__).parent / "formats"
PRINTED = {
    "play-1.json": "play '1 3 5 / 2 4' --pickup winner --trace --json",
    "census-1.json": "exact --deck 2x4 --json",
    "chain-1.json": "exact --deck 3x2 --rules casual --json",
    "symbolic-1.json": "exact --deck 2x2 --shuffle-chance p --json",
    "explain-1.json": "explain '1 3 5 / 2 4' --pickup winner --json",
    "simulate-1.json": "simulate --deck 2x4 --games 200 --seed 1 --json",
    "compare-1.json": "compare --deck 2x2 5x4 --rules casual --games 5 --seed 1 --json",
    "compare-1.csv": "compare --deck 2x2 5x4 --rules casual --games 5 --seed 1 --csv",
    "loops-1.jsonl": "loops --deck 2x4 --cycles --json",
    "loops-1.csv": "loops --deck 5x1 --pickup winner --cycles --csv",
}


def rows(text, name):
    return [line if name.endswith(".csv") else json.loads(line) for line in text.splitlines()]


@pytest.mark.parametrize("name", PRINTED)
def test_printed_formats(name, capsys):
    assert run(shlex.split(PRINTED[name])) == 0
    check_kept(rows((FORMATS / name).read_text(), name), rows(capsys.readouterr().out, name))


@pytest.mark.parametrize("name", ["games-1.csv", "games-1.jsonl"])
def test_game_rows(name, tmp_path):
    line = "simulate --deck 4x1 --strategy strong-mean --games 8 --seed 1 --out"
    assert run([*line.split(), str(tmp_path / name)]) == 0
    check_kept(*(rows((folder / name).read_text(), name) for folder in (FORMATS, tmp_path)))


def test_rules_file():
    assert Rules(FORMATS / "rules-1.toml").flags == (
        "--face-down 2 --pickup winner,shuffled --layout blocks --shuffle-chance 1/100 "
        "--short reuse --strategy strong-mean,never --fault face-down-lost --low-beats-high "
        "--ace-low"
    )
