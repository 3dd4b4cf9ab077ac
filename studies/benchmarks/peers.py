"""Other programs that do the same work, and how long they take in elapsed time."""

import importlib.util
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

_QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
_STORM = """
import sys, stormpy
model = stormpy.build_model_from_drn[stormpy.Rational](sys.argv[1])
stormpy.model_checking(model, stormpy.parse_property('P=? [F "draw"]'))
"""


class Peer:
    """bataille_cpp. Its census plays half the deals."""

    name, deals_played = "bataille_cpp", "half"

    def __init__(self, program: Path, deck: str) -> None:
        self.deck = deck  # of its census
        self._program = program.resolve()

    def games_a_second(self) -> float:
        """It samples without end, and first reports to a file after about a million games."""
        with tempfile.TemporaryDirectory() as folder:
            began = time.perf_counter()
            with self._start("random natural 4 13 1", folder) as process:
                try:
                    while process.poll() is None:
                        report = "".join(file.read_text() for file in Path(folder).iterdir())
                        if played := re.search(r"found after (\d+)/", report):
                            return int(played[1]) / (time.perf_counter() - began)
                        time.sleep(0.02)
                finally:
                    process.kill()
        sys.exit(f"{self._program} stopped without a report")

    def census_seconds(self) -> float:
        with tempfile.TemporaryDirectory() as folder:
            began = time.perf_counter()
            ranks, copies = self.deck.split("x")
            if self._start(f"exhaustive natural {copies} {ranks}", folder).wait():
                sys.exit(f"{self._program} failed")
            return time.perf_counter() - began

    def _start(self, words: str, folder: str) -> subprocess.Popen[bytes]:
        return subprocess.Popen([self._program, *words.split()], cwd=folder, **_QUIET)


class Baseline:
    """baseline.c, compiled into a folder."""

    name, deals_played = "our own plain C baseline", "all"
    deck = "4x4"
    _GAMES = 1_000_000

    def __init__(self, folder: Path) -> None:
        compiler = shutil.which(os.environ.get("CC", "cc"))
        if not compiler:
            sys.exit("the baseline needs a C compiler; or give the path of a peer")
        self._program = folder / "baseline"
        source = Path(__file__).with_name("baseline.c")
        subprocess.run([compiler, "-O2", "-o", self._program, source], check=True)

    def games_a_second(self) -> float:
        return self._GAMES / self._seconds("sample", str(self._GAMES))

    def census_seconds(self) -> float:
        return self._seconds("census")

    def _seconds(self, *words: str) -> float:
        began = time.perf_counter()
        subprocess.run([self._program, *words], check=True, **_QUIET)
        return time.perf_counter() - began


def has_storm() -> bool:
    return importlib.util.find_spec("stormpy") is not None


def storm_seconds(chain: Path, limit: float) -> tuple[float, bool]:
    """How long Storm's exact mode takes to load and solve a DRN file, and whether it finished."""
    began = time.perf_counter()
    try:
        subprocess.run([sys.executable, "-c", _STORM, chain], check=True, timeout=limit, **_QUIET)
    except subprocess.TimeoutExpired:
        return limit, False
    return time.perf_counter() - began, True
