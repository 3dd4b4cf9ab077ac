"""Time whole commands on one core, alone or in turn with an earlier commit. Needs a POSIX system.

Figures are the processor time and the peak memory of the command, in the quickest of its runs.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from studies.benchmarks.peers import Baseline, Peer
from studies.benchmarks.rows import ROWS, Row
from studies.benchmarks.side_by_side import print_side_by_side
from studies.benchmarks.timing import (
    ROOT,
    Usage,
    Version,
    in_turns,
    print_heading,
    print_row,
    unpack,
)

RUNS = 3
ROW_SECONDS = 5  # for each version: a row is run again only while that fits in so long
# A commit is stopped at so many times the checkout's time, but not before a kernel could compile.
LIMIT_RATIO, LEAST_LIMIT = 3, 20
SPEAKS_AFTER = 10  # seconds, after which a command should have given an estimate
PARTS = ("options", "peers")  # of the benchmark, besides its rows


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m studies.benchmarks.speed", description=__doc__)
    add = parser.add_argument
    add("--against", metavar="COMMIT", help="time this commit too, and print the ratios")
    add(
        "--only",
        nargs="+",
        default=[],
        metavar="WORD",
        help="time the rows whose topic or command has one of these; 'target' is the rows that "
        "have one, 'options' the search for slow rules, and 'peers' other programs",
    )
    add("--long", action="store_true", help="add the rows that take up to minutes")
    add("--runs", type=int, metavar="N", help=f"default {RUNS}, or fewer for a slow row")
    add("--peer", type=Path, metavar="PATH", help="bataille_cpp's program, explore")
    add(
        "--peer-deck",
        default="4x4",
        metavar="DECK",
        help="for bataille_cpp's census, such as 7x2, which takes it minutes (4x4)",
    )
    add("--storm", type=float, default=30, metavar="SECONDS", help="its limit; 0 leaves it out")
    arguments = parser.parse_args()
    if arguments.peer and not os.access(arguments.peer, os.X_OK):
        parser.error(f"{arguments.peer} is not a program")
    if arguments.runs is not None and arguments.runs < 1:
        parser.error("--runs must be at least 1")
    for word in arguments.only:
        if word not in PARTS and not chosen_rows([word], long=arguments.long):
            parser.error(f"no row has {word!r}; see studies/benchmarks/rows.py, or add --long")
    return arguments


def chosen_rows(words: list[str], *, long: bool) -> list[Row]:
    def matches(row: Row) -> bool:
        text = f"{row.topic} {row.command} {row.target and 'target'}".lower()
        return any(word.lower() in text for word in words)

    chosen = [row for row in ROWS if (long or not row.long) and (not words or matches(row))]
    beside = {row.beside for row in chosen}
    return [row for row in ROWS if row in chosen or row.command in beside]


def measure(row: Row, versions: list[Version], *, runs: int | None) -> list[Usage]:
    """The quickest run of each version."""
    parts = row.command.split(" && ")
    command = " && ".join(f"{part} --jobs 1" if row.has_jobs else part for part in parts)
    limit = 0

    def run(version: Version) -> Usage:
        nonlocal limit
        if row.empty_cache:
            return version.run_with_empty_cache(command)
        if version is not versions[0]:
            return version.run(command, limit)
        usage = version.run(command)
        limit = max(math.ceil(LIMIT_RATIO * usage.processor_seconds), LEAST_LIMIT)
        return usage

    measures = [partial(run, version) for version in versions]
    seconds = math.inf if runs else ROW_SECONDS * len(versions)
    return list(map(min, in_turns(measures, most=runs or RUNS, seconds=seconds)))


def measure_where_possible(row: Row, versions: list[Version], *, runs: int | None) -> list[Usage]:
    """A commit may lack a row's flags. The checkout is then timed alone."""
    try:
        return measure(row, versions, runs=runs)
    except subprocess.CalledProcessError:
        if len(versions) == 1:
            raise
        return measure(row, versions[:1], runs=runs)


def remarks(row: Row, usage: Usage, earlier: dict[str, Usage]) -> str:
    """What a target needs besides the time, and the command's estimate against the truth."""
    found = []
    seconds = usage.processor_seconds
    if row.beside in earlier:
        other = earlier[row.beside].processor_seconds
        found.append(f"{seconds / other:.1f}x `{row.beside}`, {seconds - other:+.1f} s")
    if usage.output:
        result = json.loads(usage.output)
        games = result["games"]
        undecided = result["counts"]["undecided"]
        found.append(f"{1000 * seconds / games:.1f} ms a game, {undecided / games:.1%} undecided")
    if estimate := usage.first_estimate():
        when, to_go = estimate
        ratio = (when + to_go) / usage.elapsed_seconds
        took = f"took {max(usage.elapsed_seconds - when, 0):.0f} s"
        found.append(
            f"at {when} s said {to_go} s to go, {took} (whole time {ratio:.2f}x the truth)"
        )
    elif usage.elapsed_seconds > SPEAKS_AFTER + 1 and " && " not in row.command:
        found.append("gave no estimate" if "Still working" in usage.messages else "said nothing")
    return "; ".join(found)


def cells(figures: list[float], *, places: int, was_stopped: bool = False) -> list[str]:
    """The checkout's figure and then, if there is a commit, its figure and the ratio."""
    own, *others = figures
    over, under = ("over ", "under ") if was_stopped else ("", "")
    filled = [f"{own:,.{places}f}"]
    for other in others:
        filled += [f"{over}{other:,.{places}f}", f"{under}{own / other:.2f}"]
    return filled


def print_rows(rows: list[Row], versions: list[Version], *, runs: int | None) -> bool:
    """Whether every command succeeded. A failure does not stop the rest."""
    compared = ["Before", "Ratio"] if len(versions) > 1 else []
    print_heading(
        "Topic",
        "Command",
        "Processor seconds",
        *compared,
        "Peak MB",
        *compared,
        "Target",
        "Remarks",
    )
    succeeded = True
    earlier = {}
    for row in rows:
        try:
            usages = measure_where_possible(row, versions, runs=runs)
        except subprocess.CalledProcessError as error:
            print_row(row.topic, f"`{row.command}`", "failed")
            print(error, error.stderr, sep="\n", file=sys.stderr)
            succeeded = False
            continue
        stopped = usages[-1].was_stopped
        seconds = cells([each.processor_seconds for each in usages], places=2, was_stopped=stopped)
        megabytes = cells([each.peak_megabytes for each in usages], places=0, was_stopped=stopped)
        refused = ["failed", ""] * (len(versions) - len(usages))
        said = remarks(row, usages[0], earlier)
        print_row(
            row.topic,
            f"`{row.command}`",
            *seconds,
            *refused,
            *megabytes,
            *refused,
            row.target,
            said,
        )
        earlier[row.command] = usages[0]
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
        if is_whole_benchmark or "options" in arguments.only:
            succeeded &= versions[0].run_script(Path(__file__).with_name("slow_rules.py"))
        if is_whole_benchmark or arguments.peer or "peers" in arguments.only:
            peer = Peer(arguments.peer, arguments.peer_deck) if arguments.peer else Baseline(folder)
            print_side_by_side(versions[0], peer=peer, storm_limit=arguments.storm)
    sys.exit(0 if succeeded else 1)


if __name__ == "__main__":
    main()
