import dataclasses
import json
import math
import operator
import pickle
import re
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import warchain
from warchain.reports.digits import known_text, value_text
from warchain.reports.quantity import between, exactly
from warchain.reports.report import Table, as_html

RELATIONS = (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge)
FORMATS = (".2%", "+.0f", ">12,.3f", "012.2f", "_.1f", "#.0f", ".3e", "g", "9")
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


@given(
    st.fractions(-9, 9), st.one_of(st.fractions(), st.floats(), st.integers(), st.decimals(0, 1))
)
def test_an_exact_quantity_compares_as_its_fraction_does(number, other):
    quantity = exactly(number)
    for relation in RELATIONS:
        for each in (other, number, float(number)):
            assert relation(quantity, each) == relation(number, each)
            assert relation(each, quantity) == relation(each, number)
    assert hash(quantity) == hash(number)


def test_comparisons_see_what_floats_cannot():
    nearly = exactly(1 - Fraction(1, 10**30))
    assert float(nearly) == 1
    assert nearly < np.int64(1)
    assert nearly < np.float32(1)
    assert nearly < exactly(Fraction(1))


def test_quantities_with_other_bounds_stay_unequal():
    wide, narrow = warchain.Quantity(0.5, 0.1, 0.9), warchain.Quantity(0.5, 0.4, 0.6)
    assert wide == 0.5 == narrow < 0.55
    assert len({wide, narrow, dataclasses.replace(wide)}) == 2
    assert wide != "0.5"
    with pytest.raises(TypeError):
        assert wide < "0.6"


@given(st.floats(-1e6, 1e6).map(lambda x: x + 0.0), st.sampled_from(FORMATS))
def test_a_quantity_formats_as_a_float_does(number, spec):
    if spec.endswith("%"):
        number = float(np.float32(number))  # so that 100 times it is a float too
    assume(number or math.copysign(1, number) > 0)
    assert format(exactly(Fraction(number)), spec) == format(number, spec)
    assert format(warchain.Quantity(number, None, None), spec) == format(number, spec)


def test_every_formatted_digit_of_a_fraction_is_right():
    assert f"{exactly(Fraction(2, 3)):.40%}" == "66." + "6" * 39 + "7%"
    assert f"{exactly(Fraction(2, 3))}" == "Quantity(0.6666666666666666, exact=2/3)"


def test_a_formula_is_not_a_number():
    form = warchain.ClosedForm(numerator=(1, 1), denominator=(0, 2))
    assert form != 1
    assert len({form, dataclasses.replace(form), dataclasses.replace(form, numerator=(1,))}) == 2
    for use in (lambda: form < 1, lambda: f"{form:.2f}", lambda: exactly(Fraction(1)) < form):
        with pytest.raises(TypeError, match="use at"):
            use()


def test_reprs_show_both_chances():
    solved = warchain.exact("3x2", "casual")
    both = f"p1={solved.p1:.6%}, p2={solved.p2:.6%}"
    assert both in repr(solved)
    assert both in repr(warchain.compare("3x2 2x2 2x1", "casual"))
    assert "p1=50.000000%, p2=50.000000%" in repr(warchain.chain("2x1"))
    assert re.search(r"p1=[\d.]+±[\d.]+%, p2=[\d.]+±", repr(warchain.simulate("3x2", games=99)))
    own = warchain.custom.exact(lambda hands, chance: chance.choice("abcdefgh"), "2x1")
    assert repr(own).endswith("'f': 12.500000%, ...})")
