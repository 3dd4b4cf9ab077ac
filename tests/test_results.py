import dataclasses
import json
import pickle
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import warchain
from warchain.support.digits import known_text, value_text
from warchain.support.quantity import between, exactly
from warchain.support.report import Table, as_html

RESULTS = {
    "play": lambda: warchain.play("1 3 5 / 2 4", "--pickup winner"),
    "census": lambda: warchain.exact("3x2"),
    "nothing ends": lambda: warchain.exact(deal="2 / 1 3", rules="--pickup loser"),
    "chain": lambda: warchain.exact("3x2", "casual", holding="3 3"),
    "one game": lambda: warchain.simulate("3x2", games=1),
    "two games": lambda: warchain.simulate("1x2", games=2),
    "sample": lambda: warchain.simulate(games=500),
    "loop": lambda: next(warchain.loops("3x4")),
}


@pytest.mark.parametrize("name", RESULTS)
def test_every_result_has_every_form(name):
    result = RESULTS[name]()
    data = result.to_dict()
    assert json.loads(json.dumps(data, allow_nan=False)) == data
    assert (data["schema"], data["version"], data["partial"]) == (1, warchain.__version__, False)
    assert warchain.Deck(data["deck"]) == result.deck
    assert warchain.Rules(data["rules"]) == warchain.Rules(data["flags"]) == result.rules
    assert len(repr(result)) < 220
    assert str(result).strip()
    assert result._repr_html_().startswith("<")
    assert pickle.loads(pickle.dumps(result)) == result
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.seed = 1


@given(st.fractions(0, 1), st.fractions(0, 1), st.integers(0, 15))
def test_bounds_are_rounded_outward_as_floats_and_as_text(low, width, zeros):
    high = low + width / 10**zeros
    quantity = between(low, high)
    assert quantity.low <= low <= high <= quantity.high
    if width:
        shown = [Fraction(end) for end in known_text(quantity, percent=False).split(" to ")]
        assert shown[0] <= low <= high <= shown[1]


def test_nearly_none_and_nearly_all_do_not_print_as_none_and_all():
    assert value_text(exactly(Fraction(1, 10**12)), percent=True) == "0.00000000010%"
    assert value_text(exactly(1 - Fraction(1, 10**12)), percent=True) == "99.99999999990%"


def test_json_keeps_fractions_too_long_for_str():
    quantity = exactly(Fraction(7**6000, 7**6000 + 1))
    assert int(Decimal(quantity.to_dict()["exact"].split("/")[0])) == 7**6000
    assert "5,071 digits" in repr(quantity)


def test_text_stays_text_in_a_notebook():
    assert "<b>" not in as_html(["<b>", Table(["<b>"], [["<b>"]], "<")])


def test_every_public_name_loads():
    assert all(getattr(warchain, name) for name in warchain.__all__)
    assert not hasattr(warchain, "set_up")


def test_help_a_short_game_and_a_refusal_load_no_heavy_library():
    program = (
        "import sys; from warchain.cli.main import run;"
        "codes = [run(words) for words in (['--help'], ['play', '1 / 2'], ['exact'], ['loops'])];"
        "assert codes == [0, 0, 3, 3];"
        "assert not {'numba', 'numpy', 'scipy', 'rich'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


def test_an_interruption_crosses_processes():
    assert pickle.loads(pickle.dumps(warchain.Interrupted(7))).partial == 7
