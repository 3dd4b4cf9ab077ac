"""The mirror images of cycles, against the plain definition."""

import csv

import drawn
import pytest
from brute_force import uncompiled
from drawn import examples
from hypothesis import given
from stored import FORMATS

import warchain
from warchain.cli.main import run
from warchain.game.chance import Stream
from warchain.game.round import play_round
from warchain.game.setup import set_up
from warchain.game.state import State, cycle_id


def states_from(state, variant, most):
    """The states that play reaches in so many rounds, or None if the game ends."""
    states = []
    for _ in range(most):
        played = play_round(state, variant, Stream(0))
        if played.outcome:
            return None
        state = played.after
        states.append(state)
    return states


def plain_mirror(row):
    """The swapped states are a cycle if play goes through them all, and comes back."""
    setup = set_up(None, row.rules, row.deal)
    images = {state.mirrored() for state in states_from(setup.start, setup.variant, row.period)}
    reached = states_from(setup.start.mirrored(), setup.variant, row.period)
    if reached and set(reached) == images and reached[-1] == setup.start.mirrored():
        return cycle_id(min(images, key=State.key))
    return None


def kinds_of_mirror(rows):
    kinds = set()
    for row in rows:
        assert row.mirror == plain_mirror(row)
        kinds.add({None: "none", row.cycle: "itself"}.get(row.mirror, "another"))
    return kinds


@pytest.mark.parametrize(
    ("deck", "rules", "kinds"),
    [
        ("2x4", "standard", {"none"}),
        ("5x1", "--pickup winner", {"another"}),
        ("5x1", "--pickup winner --both-short p1 --fault draw-to-p2", {"another"}),
        ("5x1", "--pickup winner,high", {"another"}),
        ("2,2,2,1", "--pickup winner --on-tie p1", {"another", "none"}),
        ("2x2", "--on-tie return", {"itself", "none"}),
    ],
)
def test_mirrors_in_a_census(deck, rules, kinds):
    assert kinds_of_mirror(warchain.loops(deck, rules, cycles=True)) == kinds


@examples(100)
@given(drawn.setups(False, 8, ["deck", "holding"]))
def test_mirrors_under_any_fixed_rules(setup):
    rows = warchain.loops(**drawn.arguments(setup), cycles=True, games=100, limit=10, rng=1)
    for row in rows:
        assert row.mirror == plain_mirror(row)


def test_mirrors_need_no_compiling():
    with uncompiled():
        rows = list(warchain.loops("5x1", "--pickup winner", cycles=True))
    assert kinds_of_mirror(rows) == {"another"}


def test_a_low_round_limit_loses_no_mirror():
    rows = warchain.loops("5x1", "--pickup winner", cycles=True, max_rounds=2)
    assert kinds_of_mirror(rows) == {"another"}


def test_the_csv_keeps_its_older_columns(capsys):
    assert run(["loops", "--deck", "5x1", "--pickup", "winner", "--cycles", "--csv"]) == 0
    rows = list(csv.reader(capsys.readouterr().out.splitlines()))
    stored = list(csv.reader((FORMATS / "loops-1.csv").read_text().splitlines()))
    assert [row[:-1] for row in rows] == stored
