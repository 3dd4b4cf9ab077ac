"""`exact --out`: each row is what `exact` says of that deal alone."""

import csv
import math

import drawn
import pytest
from drawn import examples
from hypothesis import assume, given
from hypothesis import strategies as st

import warchain
from warchain import InputError, LimitError, limits
from warchain.cli.main import run

CHANCES = ("p1", "p2", "draw", "loop")


def written(folder, **question):
    result = warchain.exact(**question, out=folder / "odds.csv")
    with (folder / "odds.csv").open(newline="") as file:
        return result, list(csv.DictReader(file))


def check_row(row, rules, **cap):
    alone = warchain.exact(None, rules, deal=f"{row['p1_hand']} / {row['p2_hand']}", **cap)
    for name in (*CHANCES, "undecided"):
        assert float(row.get(name, 0)) == pytest.approx(getattr(alone, name).value, abs=1e-12)
    if alone.mean_rounds is None:
        assert row["mean_rounds"] == ""
    else:
        assert float(row["mean_rounds"]) == pytest.approx(alone.mean_rounds.value, rel=1e-12)


@examples(80)
@given(
    drawn.setups(True, 5) | drawn.setups(False, 6),
    st.just({}) | drawn.caps(st.integers(1, 9)),
    st.randoms(),
)
def test_rows_match_their_deals_and_add_up(tmp_path_factory, setup, cap, rng):
    assume(setup.deals <= 200)
    result, rows = written(tmp_path_factory.mktemp("rows"), **drawn.arguments(setup), **cap)
    assert math.fsum(float(row["chance"]) for row in rows) == pytest.approx(1)
    for name in CHANCES:
        total = math.fsum(float(row["chance"]) * float(row[name]) for row in rows)
        assert total == pytest.approx(getattr(result, name).value, abs=1e-12)
    for row in rng.sample(rows, min(len(rows), 2)):
        check_row(row, setup.variant.rules, **cap)


@pytest.mark.parametrize(
    "rules", ["--pickup winner", "--pickup winner,shuffled", "--shuffle-hands --on-tie return"]
)
@pytest.mark.parametrize("cap", [{}, {"cap": 3}, {"cap": 3, "capped_as": "leader"}])
def test_every_row_where_games_may_not_end(tmp_path, rules, cap):
    for row in written(tmp_path, deck="1,2,2", rules=rules, **cap)[1]:
        check_row(row, rules, **cap)


def test_both_solvers_write_every_split_alike(tmp_path, monkeypatch):
    question = {"deck": "2,3,2", "rules": "--shuffle-hands", "holding": "3", "hand_size": 3}
    _, stored = written(tmp_path, **question)
    monkeypatch.setattr(limits, "SMALL_SPLIT_WAYS", 0)
    result, unstored = written(tmp_path, **question)
    assert (result.method, len(stored)) == ("certified", 3 * 4 * 3 - 2)
    assert {len(row["p1_hand"].split()) for row in stored if float(row["chance"])} == {3}
    for one, other in zip(stored, unstored, strict=True):
        assert [*one.values()][:3] == [*other.values()][:3]
        for name in (*CHANCES, "mean_rounds"):
            assert float(one[name]) == pytest.approx(float(other[name]), rel=5e-13, abs=5e-13)


def test_an_impossible_outcome_is_written_as_zero(tmp_path, monkeypatch):
    question = {"deck": "12", "rules": "--shuffle-hands"}
    _, stored = written(tmp_path, **question)
    monkeypatch.setattr(limits, "SMALL_SPLIT_WAYS", 0)
    _, unstored = written(tmp_path, **question)
    for name in CHANCES:
        zeros = [[float(row[name]) == 0 for row in rows] for rows in (stored, unstored)]
        assert any(zeros[0])
        assert zeros[0] == zeros[1]


def test_rows_from_the_solver_have_twelve_digits(tmp_path, monkeypatch):
    # The top card is never lost, and over all hands of a size the game is a gambler's ruin.
    monkeypatch.setattr(limits, "SMALL_SPLIT_WAYS", 0)
    _, rows = written(tmp_path, deck="12x1", rules="--shuffle-hands")
    for row in rows:
        wins = "12" in row["p1_hand"].split()
        assert float(row["p1"]) == (pytest.approx(1, abs=5e-13) if wins else 0)
    mean = math.fsum(float(row["chance"]) * float(row["mean_rounds"]) for row in rows)
    assert mean == pytest.approx(36, rel=5e-13)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--deck 4x4", "at most 2,000,000"),
        ("--deck 40 --shuffle-hands", "2,000,000.\nThe largest deck that works is --deck 36."),
        ("--deck 52 --shuffle-hands", "The largest deck that works is --deck 36."),
        ("--deck 2x2 --shuffle-chance p", "needs a number"),
        ("--deck 2..3x2", "for one deck"),
    ],
)
def test_refusals_write_nothing(tmp_path, capsys, flags, message):
    assert run(["exact", *flags.split(), "--out", str(tmp_path / "odds.csv")]) != 0
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_only_an_earlier_table_is_replaced(tmp_path, monkeypatch):
    written(tmp_path, deck="2x2", cap=2)
    assert len(written(tmp_path, deck="3x1")[1]) == 6
    kept = (tmp_path / "odds.csv").read_text()
    monkeypatch.setattr(limits, "DEAL_ROWS", 5)
    with pytest.raises(LimitError):
        written(tmp_path, deck="2x2")
    assert (tmp_path / "odds.csv").read_text() == kept
    (tmp_path / "odds.csv").write_text("p1_hand,p2_hand,my notes\n")
    with pytest.raises(InputError, match="it exists"):
        written(tmp_path, deck="2x1")
