import csv
import json
import re
import shlex
from importlib import import_module

import pytest

import warchain
from warchain import limits
from warchain.cli.main import run
from warchain.game.deck import read_deck_list

AWKWARD = "=_a|b$x^$&%#{<i>}[1]*--.toml"


def printed(line, capsys, code=0):
    assert run(["compare", *shlex.split(line)]) == code
    return capsys.readouterr().out


def test_each_row_is_what_exact_or_simulate_gives(capsys):
    line = "--deck 3x2 13x4 --rules standard --rules casual --hand-size 2 --games 50 --seed 7"
    asked = {"hand_size": 2}
    expected = [
        result.to_dict()
        for rules in (warchain.Rules(name, face_down=2) for name in ("standard", "casual"))
        for result in (
            warchain.exact("3x2", rules, **asked),
            warchain.simulate("13x4", rules, games=50, rng=7, **asked),
        )
    ]
    found = json.loads(printed(f"{line} --face-down 2 --json", capsys))
    assert (found["results"], found["seed"]) == (expected, 7)
    assert found["labels"] == ["standard --face-down 2"] * 2 + ["casual --face-down 2"] * 2
    rows = list(csv.DictReader(printed(f"{line} --face-down 2 --csv", capsys).splitlines()))
    assert [float(row["p1"]) for row in rows] == [each["p1"]["value"] for each in expected]
    assert [row["method"] for row in rows] == ["census", "sampled", "rational", "sampled"]


def test_the_printed_seed_repeats_the_table(capsys):
    first = printed("--games 20", capsys)
    seed = re.search(r"seed\s(\d+)", first)[1]
    assert printed(f"--games 20 --seed {seed}", capsys) == first


def test_a_chain_beyond_its_limit_is_sampled(monkeypatch):
    monkeypatch.setattr(limits, "CHAIN_STARTS", 1)
    assert [each.method for each in warchain.compare("3x2", "casual", games=20)] == ["sampled"]


def test_one_pass_is_exact_as_far_as_its_solver_goes():
    table = warchain.compare("6x4 105x1", "--one-pass", games=20)
    assert [each.method for each in table] == ["one-pass", "sampled"]


def test_undecided_games_are_said_to_be_so():
    assert "20 games, 20 undecided" in str(warchain.compare(games=20, max_rounds=1))


@pytest.mark.parametrize(
    "decks",
    ["2x2,3x2", "2..3x2", "2 x 2, 3 x 2", "2x2; 3x2 2x2", "2, 2 2,2,2", ["2x2", [2, 2, 2]]],
)
def test_lists_of_decks(decks):
    assert [str(deck) for deck in read_deck_list(decks)] == ["2x2", "3x2"]


def test_counts_are_one_deck():
    assert read_deck_list("4,4,3") == read_deck_list([4, 4, 3]) == [warchain.Deck("4,4,3")]


def test_quoted_flags_need_no_space(capsys):
    line = "--deck 3x2 --rules --low-beats-high --rules '--face-down=2 --ace-low' --json"
    flags = [each["flags"] for each in json.loads(printed(line, capsys))["results"]]
    assert flags == ["--low-beats-high", "--face-down 2 --ace-low"]


def test_a_label_stays_text_in_every_form(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / AWKWARD).write_text("face-down = 2")
    table = warchain.compare("2x2", [AWKWARD])
    (row,) = csv.DictReader(table.csv().splitlines())
    assert (row["rules"], row["flags"]) == (f"'{AWKWARD}", "'--face-down 2")
    assert r"| =\_a\|b\$x^\$\&%#{\<i\>}\[1\]\*--.toml | 2x2 |" in table.markdown()
    label = table.latex().splitlines()[3].partition(" & ")[0]
    plain = re.sub(r"\\texttt\{\\char\d+\}|\\%|-\{\}", "", label)
    assert plain == "=abxi1-.toml"
    assert "<i>" not in table._repr_html_()
    (entry,) = warchain.plot(table, "table.svg").legends[0].get_texts()
    assert (entry.get_text(), entry.get_parse_math()) == (AWKWARD, False)


def test_ctrl_c_prints_the_finished_rows(capsys, monkeypatch):
    def stop(*arguments, **keywords):
        raise KeyboardInterrupt

    monkeypatch.setattr(import_module("warchain.comparisons.compare"), "simulate", stop)
    found = json.loads(printed("--deck 2x2 13x4 --json", capsys, code=130))
    assert (found["partial"], len(found["results"])) == (True, 1)


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("--deck 2x2 --rules standard --rules nonsense", 2),
        ("--deck 13x4 2x2 --hand-size 10", 2),
        ("--deck 2x2,banana", 2),
        ("--deck ''", 2),
        ("--deck 2x2 --rules", 2),
        ("--deck 2x2 --csv --latex", 2),
        ("--deck 2x2 --games 0", 2),
        ("--deck 2x2 --shuffle-chance p", 2),
        ("--deck 2..101x1 " + " ".join(f"--rules --face-down={n}" for n in range(11)), 3),
    ],
)
def test_refusals_come_before_any_row(line, code, capsys):
    assert printed(line, capsys, code) == ""
