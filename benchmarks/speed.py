"""Time whole commands, and set them beside bataille_cpp. Needs a POSIX system.

    python benchmarks/speed.py [--peer PATH-TO-ITS-EXPLORE-PROGRAM]

Each time is the median of three runs, taken in turn with the peer's.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

RUNS = 3
GAMES = 5_000_000
SAMPLING = f"simulate --rules bataille --games {GAMES} --seed 1 --jobs 1"
CENSUS = "exact --rules bataille --deck 4x4 --jobs 1"
WARM = [
    "--help",
    "exact --deck 3x4",
    "exact --deck 4x4",
    "exact --deck 3x4 --pickup shuffled",
    "simulate --games 1M --seed 1",
    "simulate --games 1M --seed 1 --face-down 3 --layout piles --newest-first",
    "simulate --games 1M --seed 1 --rules casual",
    "simulate --games 1M --seed 1 --rules maskset",
]
COLD = [
    "exact --deck 3x4",
    "exact --deck 3x4 --pickup shuffled",
    "simulate --games 1k",
    "loops --deck 3x4",
]


def run(command: str, **environment: str) -> tuple[float, float]:
    """Seconds and peak megabytes."""
    began = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "warchain", *command.split()],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | environment,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"warchain {command} failed")
    return time.perf_counter() - began, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def seconds(command: str) -> float:
    return run(command)[0]


def peer_games_a_second(peer: Path) -> float:
    """It samples without end, and first reports to a file after about a million games."""
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        with start_peer(peer, "random natural 4 13 1", folder) as process:
            try:
                while process.poll() is None:
                    report = "".join(file.read_text() for file in Path(folder).iterdir())
                    if played := re.search(r"found after (\d+)/", report):
                        return int(played[1]) / (time.perf_counter() - began)
                    time.sleep(0.02)
            finally:
                process.kill()
    sys.exit(f"{peer} stopped without a report")


def peer_census_seconds(peer: Path) -> float:
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        if start_peer(peer, "exhaustive natural 4 4", folder).wait():
            sys.exit(f"{peer} failed")
        return time.perf_counter() - began


def start_peer(peer: Path, words: str, folder: str) -> subprocess.Popen[bytes]:
    quiet = subprocess.DEVNULL
    return subprocess.Popen([peer, *words.split()], cwd=folder, stdout=quiet, stderr=quiet)


def medians(*measures: Callable[[], float]) -> list[float]:
    turns = [[measure() for measure in measures] for _ in range(RUNS)]
    return [statistics.median(column) for column in zip(*turns, strict=True)]


def table(*header: str) -> None:
    print()
    row(*header)
    row(*["---"] * len(header))


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def against(peer: Path) -> None:
    table("One core", "warchain", "bataille_cpp", "Ratio")
    ours, theirs = medians(lambda: GAMES / seconds(SAMPLING), partial(peer_games_a_second, peer))
    row("52-card games a second", f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.1f}x")
    ours, theirs = medians(partial(seconds, CENSUS), partial(peer_census_seconds, peer))
    row("`4x4` census", f"{ours:.2f} s, all", f"{theirs:.1f} s, half", f"{theirs / ours:.1f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=Path, help="bataille_cpp's program, explore")
    peer = parser.parse_args().peer
    if peer and not os.access(peer, os.X_OK):
        parser.error(f"{peer} is not a program")

    for command in COLD:
        run(command)
    if peer:
        against(peer.resolve())
    table("Warm", "Seconds")
    for command in WARM:
        row(f"`{command}`", f"{medians(partial(seconds, command))[0]:.2f}")
    table("First use, one run", "Seconds")
    for command in COLD:
        with tempfile.TemporaryDirectory() as cache:
            row(f"`{command}`", f"{run(command, WARCHAIN_CACHE_DIR=cache)[0]:.0f}")
    table("`simulate --rules bataille`", "Peak MB")
    for games in ("1M", "5M", "25M"):
        row(f"{games} games", f"{run(f'simulate --rules bataille --games {games}')[1]:.0f}")


if __name__ == "__main__":
    main()
