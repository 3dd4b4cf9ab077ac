"""Small questions compile nothing, and get the answers that the kernels give."""

import os
import subprocess
import sys

import drawn
import pytest
from drawn import examples
from hypothesis import assume, given

import warchain
from warchain.support import jit, uncompiled


def check_same_in_python(answer):
    compiled = answer()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jit.Kernel, "is_needless", lambda self, python_seconds: True)
        patch.setattr(uncompiled, "affords", lambda seconds: True)
        assert answer() == compiled
    return compiled


@examples(30)
@given(drawn.setups(True, 12) | drawn.setups(False, 10), drawn.seeds)
def test_samples(setup, seed):
    arguments = drawn.arguments(setup) | {"games": 10, "max_rounds": 200, "rng": seed}
    check_same_in_python(lambda: warchain.simulate(**arguments).to_dict())


@examples(40)
@given(drawn.setups(False, 8, ["deck", "deck", "holding"]))
def test_censuses_and_the_order_of_their_loops(setup):
    assume(setup.deals <= 1000)
    arguments = drawn.arguments(setup)
    check_same_in_python(
        lambda: (warchain.exact(**arguments).to_dict(), list(warchain.loops(**arguments)))
    )


@pytest.mark.parametrize("deck", ["2,2,1,1,1", "7x1"])
def test_the_order_of_many_loops(deck):
    assert check_same_in_python(lambda: list(warchain.loops(deck, "--pickup winner", limit=300)))


@examples(40)
@given(drawn.setups(True, 5))
def test_chains(setup):
    check_same_in_python(lambda: warchain.exact(**drawn.arguments(setup)).to_dict())


def test_the_first_questions_import_no_compiler(tmp_path):
    program = """if True:
        import sys, warchain
        from warchain.support import uncompiled
        warchain.exact("3x3")
        warchain.exact("3x2", "--pickup shuffled")
        assert list(warchain.loops("5x1", "--pickup winner"))
        warchain.chain("2x2")
        warchain.simulate("3x4", games=100)
        assert "numba" not in sys.modules
        assert uncompiled.affords(0.1) and not uncompiled.affords(5) and not uncompiled.affords(0)
    """
    environment = os.environ | {"WARCHAIN_CACHE_DIR": str(tmp_path)}
    subprocess.run([sys.executable, "-c", program], env=environment, check=True)
