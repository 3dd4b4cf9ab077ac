"""`warchain points`: its JSON, its pictures, and what it refuses."""

import csv
import json
import shlex
from pathlib import Path

import pytest
from stored import FORMATS, ROOT, check_kept

import warchain
from warchain import points
from warchain.cli import main
from warchain.points.double_oracle import DoubleOracle
from warchain.points.mixture_reading import read_mixture

DATA = ROOT / "data" / "studies"
PRINTED = {
    "points-score-1.json": "score 0,3,3 1,1,4",
    "points-respond-1.json": "respond 2:3 1,2,3 --weights 2,1 --objective win",
    "points-solve-1.json": "solve --cards 3 --total 7",
    "points-continuous-1.json": "continuous 3*x**2/2",
}
SEARCH = "solve --cards 30 --total 90 --objective win --seed 1"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs an action of `points` in an empty folder, checks its exit code and gives its output."""
    monkeypatch.chdir(tmp_path)

    def call(line, code=0):
        assert main.run(["points", *shlex.split(line)]) == code
        return capsys.readouterr()

    return call


@pytest.mark.parametrize("name", PRINTED)
def test_printed_formats(name, run):
    printed = json.loads(run(f"{PRINTED[name]} --json").out)
    check_kept(json.loads((FORMATS / name).read_text()), printed)
    assert printed.keys() >= {"schema", "version", "deck", "rules", "seed", "partial"}


def test_a_saved_strategy_can_be_answered(run):
    saved = FORMATS / "points-solve-1.json"
    reply = json.loads(run(f"respond --mixture {shlex.quote(str(saved))} --json").out)
    assert reply == points.respond(points.solve(3, 7)).to_dict()
    assert reply["against"] == json.loads(saved.read_text())["strategy"]


def test_a_strategy_may_be_written_by_hand(run):
    parts = '{"deck": "2:3", "weight": 0.1}, {"deck": [1, 2, 3], "weight": {"value": 0.2}}'
    Path("mine.json").write_text(f'{{"strategy": [{parts}]}}', "utf-16")
    assert run("respond --mixture mine.json") == run("respond 2:3 1,2,3 --weights 1,2")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('{"schema"', '// mine\n{"schema"', "line 1, column 1, near '// mine"),
        ("[0, 3, 4]", "[0, 3, 4,]", "is not JSON"),
        ("[0, 3, 4]", "[0, 3.5, 3.5]", "deck 2: a card's value must be a whole number"),
        ("[0, 3, 4]", '[0, 3, 4], "deck": [1, 1, 5]', "'deck' more than once"),
        ('"deck": [0, 3, 4]', '"cards": [0, 3, 4]', 'entry 2 of its strategy needs a "deck"'),
        ('"value": 0.3333333333333333', '"value": 0.5', """deck 1: its weight has "value" '0.5'"""),
        ('"1/3"', "NaN", "deck 1: a weight must be a number"),
    ],
)
def test_a_spoilt_strategy_is_refused_with_the_place(old, new, words, run):
    Path("mine.json").write_text((FORMATS / "points-solve-1.json").read_text().replace(old, new, 1))
    message = run("respond --mixture mine.json", 2).err
    assert message.startswith("warchain: cannot read 'mine.json': ")
    assert words in message


def test_negative_numbers_are_printed_with_their_sign(run):
    assert "-33.333333%  -1/3" in run("score 1,3,3 2,2,4").out


@pytest.mark.parametrize("line", ["score 1,2 2,2", "respond 2,2 --total 3"])
def test_unequal_totals_are_pointed_out(line, run):
    assert "unequal: 3 against 4" in run(line).out
    assert "unequal" not in run("score 1,3 2,2").out


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ("", 2, "needs an action"),
        ("scor 1 1", 2, "did you mean 'score'"),
        ("score -1,3 1,1", 2, "from 0 up, not '-1'"),
        ("score 1,1 1.5,0.5", 2, "whole number from 0 up, not '1.5'"),
        ("score 1:0 1", 2, "the count in '1:0'"),
        ("score 1,000 1,0", 2, "write 1000"),
        ("score , 1", 2, "no cards"),
        ("score 1,2 1,1,1", 2, "2 and 3 cards"),
        ("score 1:1e12 1", 3, "limit of 200"),
        ("score 1 1 --plot a.txt", 2, ".png"),
        ("respond", 2, "either decks or --mixture"),
        ("respond 1,2 3", 2, "2 and 1 cards"),
        ("respond 1 2 --weights 1", 2, "1 weight for 2 decks"),
        ("respond 1 2 --weights -1,2", 2, "not '-1'"),
        ("respond 1 2 --weights 0,0", 2, "every weight is 0"),
        ("respond 1 --objective wim", 2, "did you mean 'win'"),
        ("respond 1M", 3, "limit of 10,000"),
        ("respond " + "1:200 " * 251, 3, "limit of 250"),
        ("respond --mixture none.json", 2, "no such file"),
        (f"respond --mixture {shlex.quote(str(FORMATS / 'play-1.json'))}", 2, "holds no strategy"),
        ("solve --cards 0", 2, "cards must be"),
        ("solve --cards 201", 3, "limit of 200"),
        ("solve --total -5", 2, "total must be"),
        ("solve --seconds 0", 2, "seconds must be a time"),
        ("solve --card 3", 2, "did you mean '--cards'"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input(line, code, words, run):
    printed = run(line, code)
    assert words in printed.err
    assert (printed.out, printed.err.count("\n")) == ("", 1)


def test_an_interrupted_search_gives_its_strategy_so_far(run, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(DoubleOracle, "best", interrupt)
    result = json.loads(run(f"{SEARCH} --iterations 2 --json", 130).out)
    assert (result["partial"], result["exploitability"], result["iterations"]) == (True, None, 2)
    assert sum(part["weight"]["value"] for part in result["strategy"]) == pytest.approx(1)


def test_a_search_with_no_time_still_answers(run):
    result = json.loads(run(f"{SEARCH} --seconds 1e-9 --json").out)
    assert (result["iterations"], result["proved_optimal"]) == (1, False)
    assert result["exploitability"]["value"] == result["attack_gain"]["value"] > 0


def test_pictures(run):
    result = points.score("0,3,3", "1,1,4")
    bars = warchain.plot(result).axes[0].patches
    drawn = {round(bar.get_center()[0]): bar.get_height() for bar in bars}
    assert drawn == {margin: chance.value for margin, chance in result.margins.items()}
    for number, line in enumerate(["respond 2:3 1,2,3", "solve --cards 3 --total 7"]):
        run(f"{line} --plot {number}.svg")
        assert "<svg" in Path(f"{number}.svg").read_text("utf-8")


def test_the_study_scores_are_what_is_computed():
    with (DATA / "points_scores.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert rows
    for row in rows:
        result = points.score(row["a"], row["b"]).to_dict()
        assert all(result[key]["exact"] == row[key] for key in row.keys() - {"a", "b"})


def test_the_study_strategy_is_a_mixture_of_legal_decks():
    mixture = read_mixture(DATA / "points_strategy.json")
    assert {(len(deck), sum(deck)) for deck in mixture} == {(100, 1000)}
