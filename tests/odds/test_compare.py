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
    answer = json.loads(printed(f"{line} --face-down 2 --json", capsys))
    assert (answer["results"], answer["seed"]) == (expected, 7)
    assert answer["labels"] == ["standard --face-down 2"] * 2 + ["casual --face-down 2"] * 2
    rows = list(csv.DictReader(printed(f"{line} --face-down 2 --csv", capsys).splitlines()))
    assert [float(row["p1"]) for row in rows] == [each["p1"]["value"] for each in expected]
    assert [row["method"] for row in rows] == ["census", "sampled", "rational", "sampled"]


def test_a_row_s_own_flags_win_over_shared_ones(capsys):
    line = "--deck 3x2 --face-down 3 --short last-card --rules standard --json"
    answer = json.loads(printed(f"{line} --rules '--face-down 0' --rules '--short lose'", capsys))
    assert [each["flags"] for each in answer["results"]] == [
        "--face-down 3 --short last-card",
        "--face-down 0 --short last-card",
        "--face-down 3",
    ]
    assert answer["labels"][1] == "--face-down 0 --short last-card"
    listed = [{"face_down": 1}, "bataille --face-down 2", "bataille"]
    assert [row.rules.face_down for row in warchain.compare("2x2", listed, face_down=3)] == [
        1,
        2,
        3,
    ]


def test_a_file_s_keys_are_its_own_and_its_preset_gives_way(tmp_path):
    file = tmp_path / "one.toml"
    file.write_text('rules = "casual"\nface-down = 1')
    rows = warchain.compare("2x2", ["standard", file, str(file)], face_down=3, pickup="high")
    assert [row.rules.flags for row in rows] == ["--face-down 3 --pickup high", "--pickup high"]


def test_a_keyword_changes_rules_as_it_does_their_presets():
    names = ["casual", "bataille"]
    rows = warchain.compare("2x2", map(warchain.Rules, names), pickup="high")
    assert [row.rules for row in rows] == [warchain.Rules(name, pickup="high") for name in names]


def test_shared_options_are_merged_before_a_row_is_checked():
    rules = "--rules maskset --discard shuffled"
    (row,) = warchain.compare("2x2", [rules], strategy="none")
    assert row.rules == warchain.Rules(rules, strategy="none")


@pytest.mark.parametrize(
    ("rules", "shared", "message"),
    [
        (
            ["standard", "casual"],
            {"pickup": "winner"},
            "--pickup would undo.*'standard' and 'casual'",
        ),
        (["standard", warchain.Rules(face_down=1)], {"face_down": 3}, "--face-down would undo"),
        (["standard", warchain.Rules(face_down=2)], {"face_down": 3}, "--face-down would undo"),
        (["standard", "--face-down 3"], {"face_down": 3}, "--face-down would undo"),
        (
            ["--face-down 2", {"face_down": 1}],
            {"face_down": 3},
            "--face-down 3 would change nothing",
        ),
    ],
)
def test_a_shared_option_may_not_erase_a_difference_or_be_ignored(rules, shared, message):
    with pytest.raises(warchain.InputError, match=message):
        warchain.compare("2x2", rules, **shared)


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


def test_undecided_games_are_counted_in_the_table():
    table = warchain.compare(games=20, max_rounds=1)
    assert next(csv.DictReader(table.csv().splitlines()))["undecided"] == "20"
    assert "20 undecided" in str(table)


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

    monkeypatch.setattr(import_module("warchain.odds.compare"), "sample_odds", stop)
    answer = json.loads(printed("--deck 2x2 13x4 --json", capsys, code=130))
    assert (answer["partial"], len(answer["results"])) == (True, 1)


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
