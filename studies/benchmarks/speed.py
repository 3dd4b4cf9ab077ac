"""Time whole commands on one core, alone or in turn with an earlier commit. Needs a POSIX system.

Figures are the processor time and the peak memory of the command, each the least of its runs.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from studies.benchmarks.peers import Baseline, Peer
from studies.benchmarks.rows import ROWS, Row
from studies.benchmarks.side_by_side import print_side_by_side
from studies.benchmarks.timing import ROOT, Usage, Version, print_heading, print_row, unpack

RUNS = 3


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m studies.benchmarks.speed", description=__doc__)
    add = parser.add_argument
    add("--against", metavar="COMMIT", help="time this commit too, and print the ratios")
    add(
        "--only",
        nargs="+",
        default=[],
        metavar="WORD",
        help="time the rows whose topic or command has one of these; 'peers' is other programs",
    )
    add("--long", action="store_true", help="add the rows that take up to minutes")
    add("--runs", type=int, metavar="N", help=f"default {RUNS}, but 1 for long rows and first runs")
    add("--peer", type=Path, metavar="PATH", help="bataille_cpp's program, explore")
    add("--storm", type=float, default=180, metavar="SECONDS", help="its limit; 0 leaves it out")
    arguments = parser.parse_args()
    if arguments.peer and not os.access(arguments.peer, os.X_OK):
        parser.error(f"{arguments.peer} is not a program")
    if arguments.runs is not None and arguments.runs < 1:
        parser.error("--runs must be at least 1")
    for word in arguments.only:
        if word != "peers" and not chosen_rows([word], long=arguments.long):
            parser.error(f"no row has {word!r}; see studies/benchmarks/rows.py, or add --long")
    return arguments


def chosen_rows(words: list[str], *, long: bool) -> list[Row]:
    def matches(row: Row) -> bool:
        return any(word.lower() in f"{row.topic} {row.command}".lower() for word in words)

    return [row for row in ROWS if (long or not row.long) and (not words or matches(row))]


def measure(row: Row, versions: list[Version], *, runs: int | None) -> list[Usage]:
    """The least usage of each version. They take turns, so that a busy spell slows them alike."""
    command = f"{row.command} --jobs 1" if row.has_jobs else row.command
    run = Version.run_with_empty_cache if row.empty_cache else Version.run
    runs = runs or (1 if row.long or row.empty_cache else RUNS)
    turns = [[run(version, command) for version in versions] for _ in range(runs)]
    return [Usage(*map(min, zip(*usages, strict=True))) for usages in zip(*turns, strict=True)]


def cells(figures: list[float], *, places: int) -> list[str]:
    """The checkout's figure and then, if there is a commit, its figure and the ratio."""
    ratios = [f"{figures[0] / earlier:.2f}" for earlier in figures[1:]]
    return [f"{figure:,.{places}f}" for figure in figures] + ratios


def print_rows(rows: list[Row], versions: list[Version], *, runs: int | None) -> bool:
    """Whether every command succeeded. A failure does not stop the rest."""
    compared = ["Before", "Ratio"] if len(versions) > 1 else []
    print_heading("Topic", "Command", "Processor seconds", *compared, "Peak MB", *compared)
    succeeded = True
    for row in rows:
        try:
            usages = measure(row, versions, runs=runs)
        except subprocess.CalledProcessError as error:
            print_row(row.topic, f"`{row.command}`", "failed")
            print(error, error.stderr, sep="\n", file=sys.stderr)
            succeeded = False
            continue
        seconds = cells([usage.processor_seconds for usage in usages], places=2)
        megabytes = cells([usage.peak_megabytes for usage in usages], places=0)
        print_row(row.topic, f"`{row.command}`", *seconds, *megabytes)
    return succeeded


def main() -> None:
    arguments = read_arguments()
    rows = chosen_rows(arguments.only, long=arguments.long)
    is_whole_benchmark = not (arguments.only or arguments.against)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        versions = [Version(source=ROOT / "src", folder=folder / "checkout")]
        if arguments.against:
            try:
                source = unpack(arguments.against, into=folder)
            except subprocess.CalledProcessError:
                sys.exit(f"git could not unpack the commit {arguments.against}")
            versions.append(Version(source=source, folder=folder / "commit"))
        succeeded = not rows or print_rows(rows, versions, runs=arguments.runs)
        if is_whole_benchmark or arguments.peer or "peers" in arguments.only:
            peer = Peer(arguments.peer) if arguments.peer else Baseline(folder)
            print_side_by_side(versions[0], peer=peer, storm_limit=arguments.storm)
    sys.exit(0 if succeeded else 1)


if __name__ == "__main__":
    main()
