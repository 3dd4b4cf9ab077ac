"""A damaged, foreign or unwritable cache costs a compilation, and nothing else."""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from warchain.jobs.compiling import jit, kernel_cache, key_table, numba_private

DAMAGE = {
    "emptied": lambda data: b"",
    "halved": lambda data: data[: len(data) // 2],
    "zeroed": lambda data: data[: len(data) // 2] + bytes(512) + data[len(data) // 2 + 512 :],
}


@pytest.fixture
def compilations(tmp_path, monkeypatch):
    """Runs a kernel as a new process would, checks its answer, and counts its compilations."""
    monkeypatch.setenv("WARCHAIN_CACHE_DIR", str(tmp_path / "cache"))
    compile_to_bytes = numba_private.compile_to_bytes

    def run():
        compiled, numbers = [], np.zeros(3, np.int64)
        monkeypatch.setattr(
            numba_private, "compile_to_bytes", lambda *a: compiled.append(a) or compile_to_bytes(*a)
        )
        table, keys = key_table.KeyTable(1, np.uint64).with_room(3), np.uint64([[5], [7], [5]])
        jit.Kernel(key_table._number_keys.function)(table, keys, numbers)
        assert numbers.tolist() == [0, 1, 0]
        return len(compiled)

    return run


def test_a_damaged_entry_is_replaced(compilations, tmp_path):
    assert [compilations(), compilations()] == [1, 0]
    (file,) = (tmp_path / "cache").iterdir()
    for damage in DAMAGE.values():
        file.write_bytes(damage(file.read_bytes()))
        assert [compilations(), compilations()] == [1, 0]


def test_another_processors_code_is_never_loaded(compilations, tmp_path, monkeypatch):
    compilations()
    (ours,) = (tmp_path / "cache").iterdir()
    with monkeypatch.context() as patch:
        patch.setattr(numba_private, "platform", lambda: "another processor")
        assert compilations() == 1
    assert compilations() == 0
    (theirs,) = set((tmp_path / "cache").iterdir()) - {ours}
    shutil.copy(theirs, ours)
    assert compilations() == 1


def test_a_full_disk_only_costs_compilations(compilations, monkeypatch):
    write_bytes = Path.write_bytes

    def write_some(path, data):
        write_bytes(path, data[:4096])
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_some)
    assert [compilations(), compilations()] == [1, 1]


def test_kernels_compile_with_no_writable_cache_and_with_numba_disabled(tmp_path):
    (tmp_path / "file").touch()
    program = (
        "import logging, numpy; logging.basicConfig(level='INFO');"
        "from warchain.jobs.compiling.key_table import KeyTable, _number_keys;"
        "table, numbers = KeyTable(1, numpy.int64).with_room(3), numpy.zeros(3, int);"
        "_number_keys(table, numpy.uint64([[5], [7], [5]]), numbers); print(numbers)"
    )
    settings = {"WARCHAIN_CACHE_DIR": str(tmp_path / "file" / "cache"), "NUMBA_DISABLE_JIT": "1"}
    done = subprocess.run(
        [sys.executable, "-c", program], env=os.environ | settings, capture_output=True, text=True
    )
    assert done.stdout == "[0 1 0]\n"
    assert done.stderr.count("Compiling") == done.stderr.count("set WARCHAIN_CACHE_DIR") == 1


def test_an_edit_to_anything_that_a_kernel_imports_changes_its_cache(tmp_path, monkeypatch):
    shutil.copytree(kernel_cache._ROOT / "warchain", tmp_path / "warchain")
    monkeypatch.setattr(kernel_cache, "_ROOT", tmp_path)
    digests = []
    for edited in ["cli/play", "limits", "game/chance", "odds/census/kernels/simd_buffers"]:
        with (tmp_path / "warchain" / f"{edited}.py").open("a") as file:
            file.write("\n")
        kernel_cache.source_digest.cache_clear()
        digests.append(kernel_cache.source_digest("warchain.odds.census.kernels.simd"))
    kernel_cache.source_digest.cache_clear()
    assert len(set(digests)) == 4


@pytest.mark.slow
@pytest.mark.parametrize("command", ["simulate --games 20k --seed 1", "exact --deck 4x4"])
def test_a_command_survives_damage_to_each_file_of_its_cache(command, tmp_path):
    def answer():
        words = [sys.executable, "-m", "warchain", *command.split(), "--json"]
        environment = os.environ | {"WARCHAIN_CACHE_DIR": str(tmp_path)}
        return subprocess.run(words, env=environment, capture_output=True, check=True).stdout

    right, files = answer(), list(tmp_path.iterdir())
    assert files
    for file in files:
        for damage in DAMAGE.values():
            file.write_bytes(damage(file.read_bytes()))
            assert answer() == right
