"""Small questions compile nothing, and get the answers that the kernels give."""

import os
import subprocess
import sys
from types import SimpleNamespace

import drawn
import pytest
from brute_force import uncompiled
from drawn import examples
from hypothesis import assume, given
from hypothesis import strategies as st

import warchain
from warchain.engine.endings import play_games
from warchain.jobs.compiling import jit, modes

caps = drawn.caps(st.integers(1, 40) | st.just(10**12))


def check_same_uncompiled(answer):
    compiled = answer()
    with uncompiled():
        assert answer() == compiled
    return compiled


@examples(100)
@given(drawn.setups(True, 12) | drawn.setups(False, 10), drawn.seeds, caps, st.booleans())
def test_samples_and_their_rows(tmp_path_factory, setup, seed, cap, wars):
    asked = drawn.arguments(setup) | cap | {"games": 10, "max_rounds": 200, "rng": seed}

    def answer():
        rows = tmp_path_factory.mktemp("rows") / "games.csv"
        return warchain.simulate(**asked, wars=wars, out=rows).to_dict(), rows.read_text()

    check_same_uncompiled(answer)


@examples(60)
@given(drawn.setups(False, 10, ["deck", "holding"]), drawn.seeds, st.booleans())
def test_sampled_loops(setup, seed, cycles):
    asked = drawn.arguments(setup) | {"games": 20, "max_rounds": 200, "rng": seed}
    check_same_uncompiled(lambda: list(warchain.loops(**asked, cycles=cycles)))


@examples(60)
@given(drawn.setups(True, 12, ["deal"]) | drawn.setups(False, 10, ["deal"]), drawn.seeds, caps)
def test_one_game(setup, seed, cap):
    asked = drawn.arguments(setup) | cap | {"max_rounds": 200, "rng": seed}
    check_same_uncompiled(lambda: warchain.play(**asked))


@examples(40)
@given(drawn.setups(False, 8, ["deck", "deck", "holding"]))
def test_censuses_and_the_order_of_their_loops(setup):
    assume(setup.deals <= 1000)
    asked = drawn.arguments(setup)
    check_same_uncompiled(
        lambda: (warchain.exact(**asked).to_dict(), list(warchain.loops(**asked)))
    )


@examples(60)
@given(drawn.setups(False, 7), caps, st.booleans())
def test_censuses_with_caps_and_wars(setup, cap, wars):
    assume(setup.deals <= 200)
    asked = drawn.arguments(setup) | cap
    check_same_uncompiled(lambda: warchain.exact(**asked, wars=wars).to_dict())


@pytest.mark.parametrize(
    ("deck", "rules"),
    [
        ("2,2,1,1,1", "--pickup winner"),
        ("7x1", "--pickup winner"),
        ("4x2", "--discard reversed"),
        ("4x2", "--low-beats-high"),
    ],
)
def test_the_order_of_many_loops(deck, rules):
    assert check_same_uncompiled(lambda: list(warchain.loops(deck, rules, limit=300)))


@examples(60)
@given(drawn.setups(True, 5), drawn.caps(st.integers(1, 9)), st.booleans())
def test_chains(setup, cap, wars):
    asked = drawn.arguments(setup) | cap | {"wars": wars and not cap["cap"]}
    check_same_uncompiled(lambda: warchain.exact(**asked).to_dict())


@pytest.fixture
def clock(monkeypatch):
    """A new process with no kernels, whose clock moves only when a test moves it."""
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(modes, "time", SimpleNamespace(process_time=lambda: clock.now))
    monkeypatch.setattr(modes, "PLAIN_SECONDS", 5.0)
    monkeypatch.setattr(modes, "_estimated_seconds", 0.0)
    monkeypatch.setattr(jit.Kernel, "is_ready", lambda kernel: False)
    return clock


def test_many_small_jobs_soon_compile(clock):
    chosen = [modes.choose_mode(2, play_games).is_plain for _ in range(4)]
    assert chosen == [True, True, False, False]


def test_a_job_that_outruns_its_estimate_goes_on_compiled(clock, monkeypatch):
    mode = modes.choose_mode(0.1, play_games)
    clock.now = 6
    assert mode.runner(play_games) is play_games

    def tick():
        clock.now += 0.05
        return clock.now

    monkeypatch.setattr(modes.time, "process_time", tick)
    switched = warchain.exact("3x3"), warchain.simulate("3x4", games=500, rng=1)
    assert clock.now > 16
    monkeypatch.undo()
    assert switched == (warchain.exact("3x3"), warchain.simulate("3x4", games=500, rng=1))


def test_the_first_questions_import_no_compiler(tmp_path):
    program = """if True:
        import sys, warchain
        warchain.exact("3x3")
        warchain.exact("3x2", "--pickup shuffled")
        assert list(warchain.loops("5x1", "--pickup winner"))
        warchain.chain("2x2")
        warchain.simulate("3x4", games=100)
        warchain.play("1 3 5 / 2 4", "--pickup winner", cap=1001)
        assert "numba" not in sys.modules
    """
    environment = os.environ | {"WARCHAIN_CACHE_DIR": str(tmp_path)}
    subprocess.run([sys.executable, "-c", program], env=environment, check=True)
