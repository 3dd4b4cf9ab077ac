from fractions import Fraction

import drawn
import pytest
import sympy
from drawn import examples
from hypothesis import assume, given

import warchain
from warchain import InputError, LimitError, Rules, limits

NAMES = ("p1", "p2", "draw", "loop", "tie", "mean_rounds", "variance_rounds")


def check_against_fractions(arguments, chances):
    rules = Rules(arguments.pop("rules"), shuffle_chance="p")
    forms = warchain.exact(rules=rules, **arguments)
    for chance in chances:
        solved = warchain.exact(rules=Rules(rules, shuffle_chance=chance), **arguments)
        for name in NAMES:
            form, known = getattr(forms, name), getattr(solved, name)
            assert (form and form.at(chance)) == (known and known.exact)
    return forms


@pytest.mark.parametrize("deck", ["3x2", "2x4"])
def test_formulas_equal_the_rational_solver(deck):
    forms = check_against_fractions({"deck": deck, "rules": ""}, ["1/100", "1/3", "9/10"])
    printed = forms.to_dict()
    assert (printed["method"], printed["rules"]["shuffle-chance"]) == ("symbolic", "p")
    for name in NAMES:
        assert printed[name]["value"] is None
        read = sympy.sympify(printed[name]["formula"]).subs("p", sympy.Rational(1, 7))
        assert Fraction(str(read)) == getattr(forms, name).at("1/7")


@examples(60)
@given(drawn.setups(True, 4))
def test_formulas_under_any_rules(setup):
    rules = setup.variant.rules
    assume(not (rules.one_pass or rules.shuffle_hands))  # the order of a pick-up is idle in those
    check_against_fractions(drawn.arguments(setup), ["2/7"])


def test_behaviour_as_shuffles_grow_rare():
    forms, p = warchain.exact("2x4", "--shuffle-chance p"), sympy.Symbol("p")
    assert (forms.at_zero.loop.exact, forms.loop.formula) == (Fraction(1, 5), "0")
    assert forms.mean_rounds.limit is None
    assert forms.mean_rounds.leading_term == (Fraction(2, 5), -1)
    assert sympy.limit(p * forms.mean_rounds.expression, p, 0) == sympy.Rational(2, 5)
    assert str(forms.p1.limit) == str(sympy.limit(forms.p1.expression, p, 0))
    assert "(2/5) / p" in " ".join(forms.details().split())
    assert forms.p1.latex in forms.latex()


@pytest.mark.parametrize(
    "call",
    [
        lambda: warchain.simulate(rules="--shuffle-chance p"),
        lambda: warchain.play("1 / 2", "--shuffle-chance p"),
        lambda: warchain.exact("3x2", "--shuffle-chance p", method="rational"),
        lambda: warchain.exact("3x2", "--shuffle-chance p", lengths=5),
        lambda: warchain.exact("3x2", method="symbolic"),
    ],
)
def test_the_unknown_suits_closed_forms_alone(call):
    with pytest.raises(InputError, match="--shuffle-chance"):
        call()


def test_large_decks_are_refused(monkeypatch):
    with pytest.raises(LimitError, match=r"34,650 deals.*closed form"):
        warchain.exact("3x4", "--shuffle-chance p")
    monkeypatch.setattr(limits, "SYMBOLIC_WORK", 1000)
    with pytest.raises(LimitError, match="too many terms"):
        warchain.exact("2x4", "--shuffle-chance p")


def test_formulas_are_not_turned_into_minutes():
    with pytest.raises(warchain.InputError, match="--shuffle-chance"):
        warchain.exact("2x2", shuffle_chance="p").at_pace(3)
