"""The side-by-side table of docs/performance.md: warchain against other programs, and itself.

Each figure is the median elapsed time of up to three runs, taken in turn with what it is set
against.
"""

import statistics
from collections.abc import Callable

from studies.benchmarks.peers import Baseline, Peer, has_storm, storm_seconds
from studies.benchmarks.rows import SIMULATE
from studies.benchmarks.timing import Version, in_turns, print_heading, print_row

RUNS = 3
PEER_SECONDS, OTHER_SECONDS = 65, 20  # for a row's runs, unless its first turn takes longer
GAMES = 10_000_000
CHAIN = "--deck 3x4 --pickup shuffled"
LONG_PERIODS = "--face-down 3 --layout piles --newest-first"
# The first census loads the kernels, so that the second is timed without start-up.
CENSUS_WITHOUT_START_UP = """
import time, warchain
warchain.exact("4x4", "--pickup winner", jobs=1)
began = time.perf_counter()
warchain.exact("{deck}", "bataille", jobs=1)
print(time.perf_counter() - began)
"""


def medians(*measures: Callable[[], float], seconds: float = OTHER_SECONDS) -> list[float]:
    return list(map(statistics.median, in_turns(measures, most=RUNS, seconds=seconds)))


def print_side_by_side(version: Version, *, peer: Peer | Baseline, storm_limit: float) -> None:
    def timer(command: str) -> Callable[[], float]:
        return lambda: version.run(command).elapsed_seconds

    print_heading("Work", "warchain", "Against", "Its figure", "Ratio")
    sampling = timer(f"{SIMULATE} --games {GAMES} --rules bataille --jobs 1")
    ours, theirs = medians(lambda: GAMES / sampling(), peer.games_a_second, seconds=PEER_SECONDS)
    figures = f"{ours:,.0f}", peer.name, f"{theirs:,.0f}", f"{ours / theirs:.1f}x"
    print_row("`bataille` games a second, one core", *figures)

    ours, alone, theirs = medians(
        timer(f"exact --rules bataille --deck {peer.deck} --jobs 1"),
        lambda: float(version.output_of(CENSUS_WITHOUT_START_UP.format(deck=peer.deck))),
        peer.census_seconds,
        seconds=PEER_SECONDS,
    )
    figures = f"{ours:.2f} s", peer.name, f"{theirs:.1f} s for {peer.deals_played}"
    print_row(f"`{peer.deck}` `bataille` census, one core", *figures, f"{theirs / ours:.1f}x")
    print_row("The same, without start-up", f"{alone:.2f} s", "", "", f"{theirs / alone:.0f}x")

    if has_storm() and storm_limit:
        (ours,) = medians(timer(f"exact {CHAIN}"))
        version.run(f"export chain.drn {CHAIN}")
        theirs, finished = storm_seconds(version.folder / "chain.drn", limit=storm_limit)
        over = "" if finished else "over "
        figures = "Storm, exact mode", f"{over}{theirs:.0f} s", f"{over}{theirs / ours:.0f}x"
        print_row(f"`{CHAIN}` in fractions", f"{ours:.2f} s", *figures)

    for command in (f"{SIMULATE} --games 2M", "exact --deck 4,4,4,4,2 --rules bataille"):
        two, one = medians(timer(f"{command} --jobs 2"), timer(f"{command} --jobs 1"))
        figures = f"{two:.2f} s", "One core", f"{one:.2f} s", f"{one / two:.2f}x"
        print_row(f"`{command}`, two cores", *figures)

    million = f"{SIMULATE} --games 1M"
    ours, usual = medians(timer(f"{million} {LONG_PERIODS}"), timer(million))
    figures = f"{ours:.2f} s", "`standard`", f"{usual:.2f} s", f"{usual / ours:.2f}x"
    print_row(f"1M games of `{LONG_PERIODS}`", *figures)
