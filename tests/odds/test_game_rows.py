"""The digits that `simulate --out` writes a column at a time, against Python's own."""

import numpy as np
import pytest

from warchain.odds.sampling.game_rows import _digits


@pytest.mark.parametrize("blank", ["", "null"])
def test_digits_are_as_python_writes_them(blank):
    rng = np.random.default_rng(1)
    edges = [10**power + step for power in range(19) for step in (-1, 0, 1)]
    numbers = np.concatenate([edges, edges, rng.integers(2**63, size=300) >> np.arange(300) % 63])
    hidden = np.arange(len(numbers)) % 2 == 1
    cells = [row.tobytes().replace(b"\0", b"").decode() for row in _digits(numbers, hidden, blank)]
    assert cells == [blank if gone else str(n) for n, gone in zip(numbers, hidden, strict=True)]


def test_underscores_part_the_digits_of_long_numbers_only():
    numbers = np.array([0, 10**15 - 1, 10**15, 2**63 - 1])
    cells = [row.tobytes().replace(b"\0", b"") for row in _digits(numbers, grouped_from=10**15)]
    assert cells == [b"0", b"9" * 15, b"1000_0000_0000_0000", b"922_3372_0368_5477_5807"]
