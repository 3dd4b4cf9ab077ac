"""Running one version of warchain in a child process, and measuring what that used.

Nothing here imports warchain: a child's peak memory is never less than its parent's.
"""

import compileall
import os
import re
import resource
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

Figure = TypeVar("Figure")

ROOT = Path(__file__).resolve().parents[2]
_MAXRSS_IN_A_MEGABYTE = 1e6 if sys.platform == "darwin" else 1e3
_ESTIMATE = re.compile(r"after ([\d,]+ \w+): .*roughly ([\d,]+ \w+) to go\.")
_SECONDS = {"s": 1, "min": 60, "hours": 3600, "days": 86400}


class Usage(NamedTuple):
    processor_seconds: float
    elapsed_seconds: float
    peak_megabytes: float
    output: str = ""  # kept only if it is JSON
    messages: str = ""
    was_stopped: bool = False  # at its limit of processor time

    def first_estimate(self) -> tuple[float, float] | None:
        """When the command first said how long it had to go, and how long that was, in seconds."""
        if not (found := _ESTIMATE.search(self.messages)):
            return None
        times = (text.replace(",", "").split() for text in found.groups())
        when, to_go = (int(number) * _SECONDS[unit] for number, unit in times)
        return when, to_go


class Version:
    """The warchain in a `source` folder. Its kernels and any output go in a new `folder`."""

    def __init__(self, *, source: Path, folder: Path) -> None:
        self.source = source
        self.folder = folder
        self._cache = folder / "cache"
        self._cache.mkdir(parents=True)
        compileall.compile_dir(source, quiet=1)  # an installed package has its bytecode

    def run(self, command: str, limit: int = 0) -> Usage:
        """With its kernels already compiled. A run that had to compile some is made again.

        With a `limit`, it is stopped after so many seconds of processor time.
        """
        while True:
            cached = set(self._cache.rglob("*"))
            usage = self._measure(command, cache=self._cache, limit=limit)
            if set(self._cache.rglob("*")) == cached:
                return usage

    def run_with_empty_cache(self, command: str) -> Usage:
        """Commands joined by " && " share the cache. Its kernels are kept for `run`."""
        with tempfile.TemporaryDirectory() as cache:
            parts = [self._measure(each, cache=Path(cache)) for each in command.split(" && ")]
            shutil.copytree(cache, self._cache, dirs_exist_ok=True)
        if len(parts) == 1:
            return parts[0]
        return Usage(
            processor_seconds=sum(part.processor_seconds for part in parts),
            elapsed_seconds=sum(part.elapsed_seconds for part in parts),
            peak_megabytes=max(part.peak_megabytes for part in parts),
        )

    def run_script(self, script: Path) -> bool:
        """Whether a Python script, which prints its own results, succeeds with this version."""
        words = [sys.executable, script]
        environment = self._environment(self._cache)
        return not subprocess.call(words, env=environment, cwd=self.folder)

    def output_of(self, program: str) -> str:
        """What a Python program prints when it imports this version."""
        words = [sys.executable, "-c", program]
        environment = self._environment(self._cache)
        return subprocess.check_output(words, env=environment, cwd=self.folder, text=True)

    def _environment(self, cache: Path) -> dict[str, str]:
        return os.environ | {"PYTHONPATH": str(self.source), "WARCHAIN_CACHE_DIR": str(cache)}

    def _measure(self, command: str, cache: Path, limit: int = 0) -> Usage:
        def set_limits() -> None:
            if limit:
                resource.setrlimit(resource.RLIMIT_CPU, (limit, limit + 1))
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

        began = time.perf_counter()
        with (
            tempfile.TemporaryFile("w+") as output,
            subprocess.Popen(
                [sys.executable, "-m", "warchain", *shlex.split(command)],
                stdout=output,
                stderr=subprocess.PIPE,
                env=self._environment(cache),
                cwd=self.folder,
                text=True,
                preexec_fn=set_limits,
            ) as child,
        ):
            messages = child.stderr.read()
            _, status, used = os.wait4(child.pid, 0)
            output.seek(0)
            printed = output.read() if "--json" in command else ""
        code = os.waitstatus_to_exitcode(status)
        was_stopped = code == -signal.SIGXCPU
        if code and not was_stopped:
            raise subprocess.CalledProcessError(code, f"warchain {command}", stderr=messages)
        return Usage(
            processor_seconds=used.ru_utime + used.ru_stime,
            elapsed_seconds=time.perf_counter() - began,
            peak_megabytes=used.ru_maxrss / _MAXRSS_IN_A_MEGABYTE,
            output=printed,
            messages=messages,
            was_stopped=was_stopped,
        )


def in_turns(
    measures: Sequence[Callable[[], Figure]], *, most: int, seconds: float
) -> list[list[Figure]]:
    """Each measure's figures. They take turns, so that a busy spell slows them alike.

    After the first turn, another is taken only if it should end within so many seconds in all.
    """
    began = time.perf_counter()
    turns = []
    while len(turns) < most:
        turns.append([measure() for measure in measures])
        if (time.perf_counter() - began) * (1 + 1 / len(turns)) > seconds:
            break
    return [list(figures) for figures in zip(*turns, strict=True)]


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
