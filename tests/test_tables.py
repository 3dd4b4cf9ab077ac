"""Results as pandas DataFrames."""

import math
import subprocess
import sys
from fractions import Fraction
from functools import cache

import numpy as np
import pandas as pd
import pytest

import warchain
from warchain import InputError, custom, points, to_pandas
from warchain.tables import table_names

RATES = ["p1", "p2", "draw", "loop", "tie"]


def top_cards(hands, chance):
    return "deck" if hands[0][0] > hands[1][0] else "p1"


ODDS = {
    "census": lambda: warchain.exact("3x2"),
    "chain": lambda: warchain.exact("3x2", "casual"),
    "one pass": lambda: warchain.exact("3x2", one_pass=True),
    "nothing ends": lambda: warchain.exact(deal="2 / 1 3", pickup="loser"),
    "sample": lambda: warchain.simulate("3x2", games=200, seed=2**64 - 1),
    "textbook": lambda: warchain.chain("3x1", pickup="loser"),
    "explained rules": lambda: warchain.explain(deck="3x2", games=100, seed=1),
}
OTHERS = {
    "formula": lambda: warchain.exact("2x2", shuffle_chance="p"),
    "game": lambda: warchain.play("1 3 5 / 2 4", pickup="winner"),
    "explained deal": lambda: warchain.explain("1 3 5 / 2 4", pickup="winner"),
    "check": lambda: warchain.check(result("explained deal").certificate),
    "export": lambda: warchain.export(deck="2x2", pickup="shuffled"),
    "validate": lambda: warchain.validate(deck="3x2", games=900, draws=60, seed=1),
    "tournament": lambda: warchain.tournament("2x2", "standard", pickups="p1,high", exact=True),
    "custom": lambda: custom.exact(top_cards, "2x2"),
    "score": lambda: points.score([1, 2, 3], [2, 2, 2]),
    "respond": lambda: points.respond([1, 2, 3]),
    "solve": lambda: points.solve(3, 6),
}


@cache
def result(name):
    return (ODDS | OTHERS)[name]()


def is_flat(frame):
    return all(map(pd.api.types.is_scalar, frame.to_numpy().flat)) and frame.columns.is_unique


@pytest.mark.parametrize("name", ODDS | OTHERS)
def test_a_result_is_one_flat_row_and_its_tables_are_flat(name):
    frame = to_pandas(result(name))
    assert len(frame) == 1
    assert is_flat(frame)
    for table in table_names(result(name)):
        assert is_flat(to_pandas(result(name), table)), table
    assert len(repr(result(name))) < 220


@pytest.mark.parametrize("name", ODDS)
def test_chances_are_floats_with_how_they_are_known(name):
    frame = to_pandas(result(name))
    assert set(frame[RATES].dtypes) == {np.dtype(float)}
    for rate in RATES:
        shown = [frame.loc[0, rate + part] for part in ("", "_low", "_high", "_exact")]
        assert shown == list(getattr(result(name), rate).to_dict().values())


def test_what_is_not_a_number_is_missing():
    assert math.isnan(to_pandas(result("nothing ends")).mean_rounds[0])
    row = to_pandas(result("formula")).iloc[0]
    assert math.isnan(row.draw)
    assert row.draw_formula == result("formula").draw.formula


def test_whole_numbers_keep_every_digit():
    sample = warchain.simulate("3x2", games=1, seed=2**62 + 1)
    assert to_pandas([result("census"), sample]).seed[1].item() == 2**62 + 1
    assert to_pandas([result("census"), result("sample")]).seed[1] == 2**64 - 1


def test_a_row_for_each_deck_rule_set_or_loop():
    frame = to_pandas(warchain.sweep("4..5x1", pickup="winner"))
    assert frame[["deck", "cards", "rules", "loop_count"]].to_numpy().tolist() == [
        ["4x1", 4, "--pickup winner", 0],
        ["5x1", 5, "--pickup winner", 30],
    ]
    frame = to_pandas(warchain.compare("3x2", ["standard", "casual"]))
    assert dict(zip(frame.label, frame.draw_exact, strict=True)) == {
        "standard": "1/15",
        "casual": "113/780",
    }
    frame = to_pandas(warchain.loops("5x1", pickup="winner"))
    assert (len(frame), set(frame.period)) == (30, {6})
    assert "1 3 5 / 2 4" in set(frame.deal)
    assert to_pandas([]).empty
    assert to_pandas([], "lengths").empty


def test_rounds_of_a_game_and_loops_of_your_own():
    frame = to_pandas(warchain.play("1 2 3 / 1 3 2").trace())
    assert frame.loc[0, ["stages", "winner"]].tolist() == ["1 / 1; 2 3 / 3 2", "p1"]
    frame = to_pandas(custom.loops(lambda hands, chance: hands, "2x1"))
    assert sorted(frame.hands) == ["1 / 2", "2 / 1"]


def test_your_own_outcomes_take_no_other_column():
    row = to_pandas(result("custom")).iloc[0]
    assert (row.deck, row.outcome_deck_exact, row.p1_exact, row.loop) == ("2x2", "1/3", "2/3", 0)


def test_lengths():
    frame = to_pandas(result("census"), table="lengths")
    mean = sum(frame.rounds * frame.value_exact.map(Fraction))
    assert mean == result("census").mean_rounds.exact * (1 - result("census").loop.exact)
    frame = to_pandas(result("sample"), table="lengths")
    assert dict(zip(frame["rounds"], frame["count"], strict=True)) == result("sample").lengths


def test_tables_of_several_results_are_stacked():
    frame = to_pandas([result("game"), result("census"), result("chain")], "by_top_cards")
    assert frame.groupby(["result", "rules"]).share.sum().to_dict() == pytest.approx(
        {(1, "standard"): 1, (2, "--pickup shuffled"): 1}
    )


def test_pairs_name_their_entrants():
    frame = to_pandas(result("tournament"), "pairs").set_index(["strategies_1", "strategies_2"])
    assert frame.p1.to_dict() == {p.strategies: p.p1.value for p in result("tournament").pairs}


def test_matrices_are_labelled_by_state():
    chain = warchain.chain("2x2", "casual")
    q, r, b = (to_pandas(chain, name).set_index("state") for name in ("q", "r", "absorption"))
    assert np.allclose(q @ b + r, b)
    assert to_pandas(chain, "rounds").set_index("state").value["1 2 / 2 1"] == 5
    steps = to_pandas(result("export"), "rows").set_index(["state", "next"]).value_exact
    assert steps["1 2 / 2 1"].to_dict() == {"2 / 1 1 2": "1/2", "2 / 1 2 1": "1/2"}


@pytest.mark.parametrize(
    ("name", "table", "message"),
    [
        ("census", "length", "'length'.*lengths"),
        ("census", "margins", "no table 'margins'"),
        ("census", "p1", "no table 'p1'"),
        ("game", "lengths", "there are none"),
    ],
)
def test_an_unknown_table_is_refused_with_those_there_are(name, table, message):
    with pytest.raises(InputError, match=message):
        to_pandas(result(name), table)


@pytest.mark.parametrize("bad", ["3x4", None, [1], {"p1": 1}, warchain.Deck("3x4"), warchain.Loop])
def test_other_things_are_refused(bad):
    with pytest.raises(InputError, match="takes a result"):
        to_pandas(bad)


def test_pandas_is_needed_only_when_asked_for():
    program = (
        "import sys, warchain; [getattr(warchain, name) for name in warchain.__all__];"
        "assert 'pandas' not in sys.modules; sys.modules['pandas'] = None; warchain.to_pandas([])"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "to_pandas needs pandas; run pip install pandas" in done.stderr
