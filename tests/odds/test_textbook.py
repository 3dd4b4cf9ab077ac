"""The textbook chain against `exact`, against the definitions of its matrices, and as printed."""

import json
import shlex
import shutil
import subprocess
from fractions import Fraction
from pathlib import Path

import drawn
import numpy as np
import pytest
from drawn import examples
from hypothesis import given, reject
from hypothesis import strategies as st
from stored import FORMATS, check_kept

import warchain
from warchain.cli.main import run

QUANTITIES = ("p1", "p2", "draw", "loop", "tie", "mean_rounds")
SAMPLED = "chain --deck 4x1 --holding '1 4' --strategy strong-mean"


@pytest.mark.parametrize("random", [False, True], ids=["fixed", "random"])
@examples(80)
@given(data=st.data())
def test_chain_equals_exact(random, data):
    arguments = drawn.arguments(data.draw(drawn.setups(random, 6)))
    try:
        result = warchain.chain(**arguments)
    except warchain.LimitError:
        reject()
    exact = warchain.exact(**arguments, method="rational")
    for name in QUANTITIES:
        assert getattr(result, name) == getattr(exact, name)


@pytest.mark.parametrize(
    ("deck", "rules"),
    [("2x2", "casual"), ("4x1", "--strategy strong-mean"), ("3x1", "--shuffle-chance 1/7")],
)
def test_matrices_meet_their_definitions(deck, rules):
    result = warchain.chain(deck, rules)
    q, r, n = (np.array(matrix, object) for matrix in (result.q, result.r, result.fundamental))
    identity = np.eye(len(q), dtype=int)
    assert (q.sum(axis=1) + r.sum(axis=1) == 1).all()
    assert (n @ (identity - q) == identity).all()
    assert (n @ r == np.array(result.absorption, object)).all()
    assert tuple(n.sum(axis=1)) == result.rounds


def test_a_state_is_a_deal_that_plays_as_its_row_says():
    result = warchain.chain("2x4")
    for state, row, rounds in zip(result.states, result.absorption, result.rounds, strict=True):
        game = warchain.play(state)
        assert row[result.absorbing.index(game.outcome)] == 1
        assert rounds == (game.entry if game.outcome == "loop" else game.rounds)
    for members in result.closed_classes:
        games = map(warchain.play, members)
        assert {(game.entry, game.period) for game in games} == {(0, len(members))}
    assert len(result.closed_classes) == warchain.exact("2x4").cycles


def test_deals_that_start_in_a_closed_class_count_as_loops():
    result = warchain.chain("4x1", "--strategy strong-mean")
    assert (sum(result.start), result.loop.exact) == (Fraction(5, 6), Fraction(1, 3))
    assert "probability 1/6" in " ".join(str(result).split())


def test_a_chain_with_no_transient_state():
    result = warchain.chain(deal="5 2 / 1 4 3", rules="--pickup winner")
    assert result.states == result.q == result.fundamental == ()
    assert (result.loop.exact, result.mean_rounds) == (1, None)
    for form in (str(result), result.latex(), result._repr_html_()):
        assert "2 5 1 / 4 3" in form


def test_text_fits_a_terminal():
    for deck in ("4x1", "3x2"):
        text = str(warchain.chain(deck, "casual"))
        assert max(map(len, text.splitlines())) <= 100
        assert ("--json" in text) == (deck == "3x2")


def test_json_sample(capsys):
    assert run([*shlex.split(SAMPLED), "--json"]) == 0
    sample = json.loads((FORMATS / "textbook-1.json").read_text())
    check_kept(sample, json.loads(capsys.readouterr().out))


def test_latex_sample(capsys):
    assert run([*shlex.split(SAMPLED), "--latex"]) == 0
    assert capsys.readouterr().out == (FORMATS / "textbook-1.tex").read_text()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
@pytest.mark.parametrize("rules", ["--strategy strong-mean", "--shuffle-chance 1/7"])
def test_latex_compiles_and_fits_its_pages(rules, tmp_path):
    (tmp_path / "chain.tex").write_text(warchain.chain("4x1", rules).latex())
    words = ["pdflatex", "-interaction=nonstopmode", "chain.tex"]
    done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0
    assert "Overfull" not in done.stdout


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("chain", 3, "9.2e49 deals"),
        ("chain --deck 3x2 --strategy always --pickup shuffled", 3, "more than 500 states"),
        ("chain --deck 3x2 --latex", 3, "too large for LaTeX"),
        ("chain --deck 3x2 --plot chain.png", 3, "states is too large to draw"),
        ("chain --deal '1 1 1 1 1 1 1 / 2 2 2 2 2 2' --plot chain.png", 3, "13 cards"),
        ("chain --deck 2x2 --latex --json", 2, "give one of them"),
        ("chain --deck 2x2 --plot chain.gif", 2, ".png"),
        ("chain --deck 2x2 --holding 7", 2, "no card '7'"),
    ],
)
def test_refusals(line, code, message, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run(shlex.split(line)) == code
    printed = capsys.readouterr()
    assert message in printed.err
    assert not printed.out
    assert not list(Path().iterdir())
