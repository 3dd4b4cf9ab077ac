"""Files that users keep. The samples in formats/ are never rewritten: a new version adds one."""

import csv
import json
import shlex
import shutil
import zipfile

import pytest
from stored import FORMATS, check_kept

from warchain import Rules
from warchain.cli.main import run

PRINTED = {
    "play-1.json": "play '1 3 5 / 2 4' --pickup winner --trace --json",
    "census-1.json": "exact --deck 2x4 --json",
    "chain-1.json": "exact --deck 3x2 --rules casual --json",
    "symbolic-1.json": "exact --deck 2x2 --shuffle-chance p --json",
    "explain-1.json": "explain '1 3 5 / 2 4' --pickup winner --json",
    "simulate-1.json": "simulate --deck 2x4 --games 200 --seed 1 --json",
    "compare-1.json": "compare --deck 2x2 5x4 --rules casual --games 5 --seed 1 --json",
    "players-1.json": "exact --deck 3x2 --players 3 --cap 15s --json",
    "players-sample-1.json": "simulate --deck 8 --players 3 --games 9 --seed 1 --json",
    "players-play-1.json": "play --deck 3x2 --rules family --players 3 --seed 1 --trace --json",
    "changes-1.json": "compare --deck 3x1 --players 3 --face-down 0 --changes --json",
    "compare-2.csv": "compare --deck 2x2 5x4 --rules casual --games 5 --seed 1 --csv",
    "exact-2.csv": "exact --deck 2..3x1 --csv",
    "loops-1.jsonl": "loops --deck 2x4 --cycles --json",
    "loops-3.csv": "loops --deck 5x1 --pickup winner --cycles --csv",
    "loops-2.csv": "loops --deck 5x1 --pickup winner --by-period --csv",
}


def cases(name, key):
    listed = map(json.loads, (FORMATS / name).read_text("utf-8").splitlines())
    return pytest.mark.parametrize("case", list(listed), ids=lambda case: case[key])


def printed_json(command, capsys, *more):
    assert run([*shlex.split(command), *map(str, more), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def rows(text, name):
    return [line if name.endswith(".csv") else json.loads(line) for line in text.splitlines()]


@pytest.mark.parametrize("name", PRINTED)
def test_printed_formats(name, capsys):
    assert run(shlex.split(PRINTED[name])) == 0
    check_kept(rows((FORMATS / name).read_text(), name), rows(capsys.readouterr().out, name))


@pytest.mark.parametrize("name", ["games-2.csv", "games-1.jsonl"])
def test_game_rows(name, tmp_path):
    line = "simulate --deck 4x1 --strategy strong-mean --games 8 --seed 1 --out"
    assert run([*line.split(), str(tmp_path / name)]) == 0
    check_kept(*(rows((folder / name).read_text(), name) for folder in (FORMATS, tmp_path)))


def test_deal_rows(tmp_path):
    name = "deals-1.csv"
    assert run(["exact", "--deck", "2x2", "--shuffle-hands", "--out", str(tmp_path / name)]) == 0
    check_kept(*(rows((folder / name).read_text(), name) for folder in (FORMATS, tmp_path)))


def test_rules_file():
    assert Rules(FORMATS / "rules-1.toml").flags == (
        "--face-down 2 --pickup winner,shuffled --layout blocks --shuffle-chance 1/100 "
        "--short reuse --strategy strong-mean,never --fault face-down-lost --low-beats-high "
        "--ace-low"
    )


@pytest.mark.parametrize("kind", ["exact", "compare"])
def test_a_table_keeps_the_cells_of_its_first_version(kind):
    old, new = (
        csv.DictReader((FORMATS / f"{kind}-{version}.csv").read_text().splitlines())
        for version in (1, 2)
    )
    for old_row, new_row in zip(old, new, strict=True):
        for name in old_row.keys() - {"schema"}:
            assert new_row[name].removeprefix("'") == old_row[name].removeprefix("'")


@cases("seeds.jsonl", "command")
def test_a_saved_seed_gives_the_same_games(case, capsys):
    check_kept(case["result"], printed_json(case["command"], capsys))


@cases("checkpoints.jsonl", "file")
def test_a_half_finished_job_ends_right(case, capsys, tmp_path):
    file = shutil.copy(FORMATS / case["file"], tmp_path)
    check_kept(case["result"], printed_json(case["command"], capsys, "--checkpoint", file))


@cases("checkpoints.jsonl", "file")
def test_a_half_finished_job_keeps_its_work(case, capsys, tmp_path):
    """Starting anew would end right too, so one saved win changes sides, and that must show."""
    file, whole = tmp_path / "job.ckpt", case["result"]["counts"]
    with zipfile.ZipFile(FORMATS / case["file"]) as old, zipfile.ZipFile(file, "w") as new:
        head = json.loads(old.read("checkpoint.json"))
        tables = head["state"].get("dealt") or [head["state"]["counts"]]
        assert 0 < sum(map(sum, tables[0])) < sum(whole.values())
        for table in tables:
            row = next(row for row in table if row[1])
            row[0] += 1
            row[1] -= 1
        for name in old.namelist():
            new.writestr(name, json.dumps(head) if name == "checkpoint.json" else old.read(name))
    counts = printed_json(case["command"], capsys, "--checkpoint", file)["counts"]
    assert counts == whole | {"p1": whole["p1"] + 1, "p2": whole["p2"] - 1}
