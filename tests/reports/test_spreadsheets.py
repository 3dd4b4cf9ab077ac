"""No cell of our tables looks to a spreadsheet like a date, or has more digits than it keeps."""

import csv
import json
import re
import shlex
from fractions import Fraction

import pytest
from stored import FORMATS

import warchain
from warchain.cli.main import run

SPOILED = re.compile(r"\d+ ?/ ?\d+|[\d,]*,[\d,]*|\d{16,}|[-=+@].*")


def rows(line, capsys):
    assert run([*shlex.split(line), "--csv"]) == 0
    return list(csv.DictReader(capsys.readouterr().out.splitlines()))


@pytest.mark.parametrize(
    "line",
    [
        "exact --deck 2..3x1",
        "exact --deck 1,2",
        "exact --deck 9x4 --one-pass",
        "compare --deck 3x1 9x2 --rules --ace-low --games 5 --seed 1234567890123456",
    ],
)
def test_no_cell_is_spoiled(line, capsys):
    cells = [cell for row in rows(line, capsys) for cell in row.values()]
    assert [cell for cell in cells if SPOILED.fullmatch(cell)] == []


def test_guarded_cells_read_back(capsys):
    (row,) = rows("exact --deck 9x4 --one-pass", capsys)
    truth = warchain.exact("9x4", "--one-pass")
    assert (int(row["deals"]), row["schema"]) == (truth.deals, "2")
    assert Fraction(row["p1_exact"].removeprefix("'")) == truth.p1.exact


def test_the_seeds_of_games_are_text_that_play_takes(tmp_path):
    warchain.simulate("3x2", "casual", games=30, rng=1, out=tmp_path / "games.csv")
    games = list(csv.DictReader((tmp_path / "games.csv").read_text().splitlines()))
    assert not any(game["seed"].isdigit() for game in games)
    for game in games:
        again = warchain.play(
            f"{game['p1_hand']} / {game['p2_hand']}", "casual", rng=int(game["seed"])
        )
        assert again.rounds == int(game["rounds"])


@pytest.mark.parametrize("name", ["games-1.csv", "games-2.csv"])
def test_stored_games_are_replayed_and_validated(name, capsys):
    rules = ["--strategy", "strong-mean", "--json"]
    game = list(csv.DictReader((FORMATS / name).read_text().splitlines()))[6]
    assert run(["play", game["p1_hand"], "/", game["p2_hand"], "--seed", game["seed"], *rules]) == 0
    played = json.loads(capsys.readouterr().out)
    assert (played["seed"], played["rounds"]) == (4521911509395129, 4)
    assert warchain.validate(FORMATS / name, strategy="strong-mean").verdict != "inconsistent"
