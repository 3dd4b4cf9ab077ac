"""The continuous build-your-own-deck game."""

from fractions import Fraction

import numpy as np
import pytest
import sympy
from drawn import examples
from hypothesis import given
from hypothesis import strategies as st

from warchain import InputError, LimitError, points

x = sympy.Symbol("x")
GRID = (np.arange(20_000) + 0.5) / 20_000


@st.composite
def choices(draw):
    """A choice as text, and its values on the grid."""
    numbers = draw(st.lists(st.integers(0, 4), min_size=2, max_size=4))
    if draw(st.booleans()):
        text = "+".join(f"{number}*x**{power}/2" for power, number in enumerate(numbers))
        return text, np.polyval(numbers[::-1], GRID) / 2
    xs = [0, *sorted(draw(st.sampled_from([0.25, 0.5])) for _ in numbers[2:]), 1]
    return list(zip(xs, sorted(numbers), strict=True)), np.interp(GRID, xs, sorted(numbers))


@examples(40)
@given(choices(), choices())
def test_scores_equal_those_of_long_decks(f, g):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("warchain.points.continuum._STEPS", 2**11)
        result = points.continuous(f[0], g[0])
    ranks = [np.searchsorted(g[1], f[1], side).mean() for side in ("left", "right")]
    share = sum(ranks) / 2 / len(GRID)
    assert result.score.low - 2e-4 <= share <= result.score.high + 2e-4
    if result.formula:
        assert float(sympy.sympify(result.formula)) == pytest.approx(result.score.value, abs=1e-12)
    if result.ceiling:
        assert result.score.low <= result.ceiling.high


@pytest.mark.parametrize(
    ("f", "g", "formula"),
    [
        ("1/2", "x", "1/2"),
        ("3x^2 - 2x^3", "x", "1/2"),
        ("0:0, 1/2:0, 1:2", "x", "3/8"),
        ("1.5x^2", "x", "1 - 2*sqrt(6)/9"),
        ("x**2", "x**3", "3/5"),
        ("2*x**3", "x**2", "1 - 3*2**(2/3)/10"),
        ("1/2", "0.5", "1/2"),
        (sympy.Max(0, 4 * x - 2), x, "3/8"),
        (sympy.Piecewise((0, x < 0.25), (sympy.Rational(2, 3), True)), "1/2", "3/4"),
    ],
)
def test_known_scores(f, g, formula):
    result = points.continuous(f, g)
    assert result.formula == formula
    assert points.continuous(result.f, result.g) == result
    assert points.continuous(g, f).score.value == pytest.approx(1 - result.score.value)


def test_the_line_concedes_at_most_half():
    assert points.continuous("2*x**3").ceiling.exact == Fraction(1, 2)
    assert points.continuous("x", "2*x").ceiling.exact == Fraction(1, 4)
    assert points.continuous("x", "1/2").ceiling is None


@pytest.mark.parametrize(
    ("f", "error", "words"),
    [
        ("1-x", InputError, "non-decreasing"),
        ("1+x*(2*x-1)**2", InputError, "non-decreasing"),
        ("0:0,1/2:1,1/2:0,1:2", InputError, "non-decreasing"),
        ("x-1/2", InputError, "negative"),
        ("sin(x)", InputError, "polynomial"),
        ("x/0", InputError, "polynomial"),
        ("", InputError, "polynomial"),
        ("0:0,1/2:1", InputError, "up to x = 1"),
        (sympy.Max(x**2, x / 2), InputError, "straight"),
        ("9**9**9", LimitError, "power"),
        ("(x**12)**12", LimitError, "power"),
    ],
)
def test_bad_choices(f, error, words):
    with pytest.raises(error, match=words):
        points.continuous(f)
