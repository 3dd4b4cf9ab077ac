"""Running one version of warchain in a child process, and measuring what that used.

Nothing here imports warchain: a child's peak memory is never less than its parent's.
"""

import compileall
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
_MAXRSS_IN_A_MEGABYTE = 1e6 if sys.platform == "darwin" else 1e3


class Usage(NamedTuple):
    processor_seconds: float
    elapsed_seconds: float
    peak_megabytes: float


class Version:
    """The warchain in a `source` folder. Its kernels and any output go in a new `folder`."""

    def __init__(self, *, source: Path, folder: Path) -> None:
        self.source, self.folder, self._cache = source, folder, folder / "cache"
        self._cache.mkdir(parents=True)
        compileall.compile_dir(source, quiet=1)  # an installed package has its bytecode

    def run(self, command: str) -> Usage:
        """With its kernels already compiled. A run that had to compile some is made again."""
        cached = set(self._cache.rglob("*"))
        usage = self._measure(command, cache=self._cache)
        if set(self._cache.rglob("*")) != cached:
            usage = self._measure(command, cache=self._cache)
        return usage

    def run_with_empty_cache(self, command: str) -> Usage:
        """The kernels that it compiles are kept for `run`, which saves minutes."""
        with tempfile.TemporaryDirectory() as cache:
            usage = self._measure(command, cache=Path(cache))
            shutil.copytree(cache, self._cache, dirs_exist_ok=True)
        return usage

    def output_of(self, program: str) -> str:
        """What a Python program prints when it imports this version."""
        words, environment = [sys.executable, "-c", program], self._environment(self._cache)
        return subprocess.check_output(words, env=environment, cwd=self.folder, text=True)

    def _environment(self, cache: Path) -> dict[str, str]:
        return os.environ | {"PYTHONPATH": str(self.source), "WARCHAIN_CACHE_DIR": str(cache)}

    def _measure(self, command: str, cache: Path) -> Usage:
        began = time.perf_counter()
        with subprocess.Popen(
            [sys.executable, "-m", "warchain", *shlex.split(command)],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            env=self._environment(cache),
            cwd=self.folder,
            text=True,
        ) as child:
            messages = child.stderr.read()
            _, status, used = os.wait4(child.pid, 0)
        if code := os.waitstatus_to_exitcode(status):
            raise subprocess.CalledProcessError(code, f"warchain {command}", stderr=messages)
        return Usage(
            processor_seconds=used.ru_utime + used.ru_stime,
            elapsed_seconds=time.perf_counter() - began,
            peak_megabytes=used.ru_maxrss / _MAXRSS_IN_A_MEGABYTE,
        )


def unpack(commit: str, *, into: Path) -> Path:
    """Copy a commit's source out of git, and return the folder that holds the package."""
    words = ["git", "archive", "--end-of-options", commit, "src/warchain"]
    archive = subprocess.check_output(words, cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=into, check=True)
    return into / "src"


def print_heading(*headings: str) -> None:
    """Start a Markdown table."""
    print()
    print_row(*headings)
    print_row(*["---"] * len(headings))


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)
