import csv
import io
import json
import sys

import pytest

import warchain
from warchain.cli.main import run


def printed(line, capsys, code=0):
    assert run(["exact", *line.split()]) == code
    return capsys.readouterr()


def test_a_b_file_of_a_published_sequence(capsys):
    lines = printed("--deck 4..8x1 --pickup winner --b-file loop", capsys).out.splitlines()
    assert lines[0].startswith("#")
    assert lines[1:] == ["4 0", "5 30", "6 0", "7 2304", "8 0"]  # OEIS A400411


def test_a_b_file_by_cards_of_each_rank(capsys):
    assert printed("--deck 2x1..3 --b-file deals", capsys).out.endswith("1 2\n2 6\n3 20\n")
    assert printed("--deck 3..3x2 --b-file deals", capsys).out.endswith("\n3 90\n")


@pytest.mark.parametrize(
    ("decks", "rows"),
    [
        ("2,1..3", ["1 3", "2 6", "3 10"]),
        ("1..3,2", ["1 3", "2 6", "3 10"]),
        ("1,1..2,1", ["1 6", "2 12"]),
        ("2x1+0..2", ["0 2", "1 6", "2 12"]),
        ("2..3x1+1", ["2 6", "3 24"]),
    ],
)
def test_a_b_file_is_indexed_by_the_number_that_varies(decks, rows, capsys):
    assert printed(f"--deck {decks} --b-file deals", capsys).out.splitlines()[1:] == rows


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_b_file_is_ascii_with_line_feeds(encoding, monkeypatch):
    written = io.BytesIO()
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written, encoding, newline="\r\n"))
    assert run(["exact", "--deck", "2..3\n\N{MULTIPLICATION SIGN}1", "--b-file", "deals"]) == 0
    comment, *rows = written.getvalue().decode("ascii").split("\n")
    assert comment.startswith("# deals of warchain exact --deck 2..3x1 --")
    assert rows == ["2 2", "3 6", ""]


@pytest.mark.parametrize("rules", ["standard", "casual"])
def test_csv_and_json_hold_each_result(rules, capsys):
    results = [warchain.exact(deck, rules) for deck in ("2x2", "3x2")]
    line = f"--deck 2..3x2 --rules {rules}"
    whole = json.loads(printed(f"{line} --json", capsys).out)
    assert whole["results"] == [result.to_dict() for result in results]
    rows = list(csv.DictReader(printed(f"{line} --csv", capsys).out.splitlines()))
    assert [row["tie_exact"] for row in rows] == [f"'{result.tie.exact}" for result in results]
    assert "3x2" in printed(line, capsys).out


def test_each_deck_has_its_checkpoint(tmp_path):
    list(warchain.sweep("2..3x2", checkpoint=tmp_path / "run.ckpt"))
    assert sorted(file.name for file in tmp_path.glob("run*")) == ["run-2x2.ckpt", "run-3x2.ckpt"]


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("--deck 5..2x1", 2),
        ("--deck 2..3x1..2", 2),
        ("--deck 2..5", 2),
        ("--deck 2..3x2 --method bogus", 2),
        ("--deck 2..3x2 --checkpoint .", 2),
        ("--deck 2x2 --checkpoint a.png --plot a.png", 2),
        ("--deck 2..3x2 --b-file mean", 2),
        ("--deck 2..3x2 --b-file loop --rules casual", 2),
        ("--deck 2..3x2 --holding 3", 2),
        ("--deck 2..30x1", 3),
        ("--deck 2..999999x1", 3),
    ],
)
def test_refusals_come_before_any_row(line, code, capsys):
    assert printed(line, capsys, code).out == ""
