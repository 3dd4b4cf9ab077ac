from fractions import Fraction

import pytest

from warchain.markov.explore import explore

HALF = Fraction(1, 2)


def gambler(purse):
    """A walk that stops at 0 and at 4."""
    return [(purse - 1, HALF), (purse + 1, HALF)] if 0 < purse < 4 else []


def test_states_are_numbered_breadth_first():
    search = explore(gambler, [2])
    assert list(search.rows) == [
        ((1, HALF), (2, HALF)),
        ((0, HALF), (3, HALF)),
        ((0, HALF), (4, HALF)),
        (),
        (),
    ]
    assert search.states == [2, 1, 3, 0, 4]


def test_states_with_one_signature_share_one_row():
    stepped = []

    def step(number):
        stepped.append(number)
        return [(number % 2, HALF), (number % 2, HALF)]

    rows = list(explore(step, range(4), signature=lambda number: number % 2).rows)
    assert rows == [((0, 1),), ((1, 1),)] * 2
    assert rows[0] is rows[2]
    assert stepped == [0, 1]


def test_an_endless_row_can_be_refused():
    def admit(number):
        if number > 5:
            raise OverflowError

    search = explore(lambda _: ((n, HALF**n) for n in range(1, 10**9)), [0], admit=admit)
    with pytest.raises(OverflowError):
        next(search.rows)
    assert search.states == [0, 1, 2, 3, 4, 5]
