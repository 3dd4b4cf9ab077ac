"""The commands that the speed benchmark times. To time another, add a line to ROWS."""

from typing import NamedTuple


class Row(NamedTuple):
    topic: str
    command: str  # what follows `warchain`
    empty_cache: bool = False  # start with no compiled kernels, as a new user does
    long: bool = False  # time it only with --long
    has_jobs: bool = True  # the command takes --jobs


SIMULATE = "simulate --seed 1"
CONSTRUCT = "loops --construct --seed 1"
ODD_DECK = ",".join(f"{value}:10" for value in range(1, 20, 2))

# The first runs come first, so that the other rows can use the kernels that they compile.
ROWS = [
    Row("first run", "exact --deck 3x4", empty_cache=True),
    Row("first run", "exact --deck 3x2 --pickup shuffled", empty_cache=True),
    Row("first run", "loops --deck 3x4 --limit 5", empty_cache=True),
    Row("first run", f"{SIMULATE} --games 100k", empty_cache=True),
    Row("start-up", "--help", has_jobs=False),
    Row("start-up", "exact --deck 3x4"),
    Row("sampling", f"{SIMULATE} --games 300k --rules standard"),
    Row("sampling", f"{SIMULATE} --games 1500k --rules bataille"),
    Row("sampling", f"{SIMULATE} --games 400k --rules casual"),
    Row("sampling", f"{SIMULATE} --games 400k --rules maskset"),
    Row("sampling", f"{SIMULATE} --games 25M --rules bataille", long=True),
    Row("sampling", f"{SIMULATE} --games 100k --rules bataille --deck 13x8", long=True),
    Row("sampling", f"{SIMULATE} --games 100k --rules bataille --deck 13x16", long=True),
    Row("sampling", "tournament --games 100k --seed 1", long=True),
    Row("SIMD census", "exact --deck 4x4"),
    Row("SIMD census", "exact --deck 12x1 --pickup winner"),
    Row("SIMD census", "exact --deck 14x1 --pickup winner", long=True),
    Row("SIMD census", "exact --deck 5x4 --rules bataille", long=True),
    Row("listing census", "exact --deck 4,4,3,3 --discard reversed"),
    Row("listing census", "exact --deck 4x4 --discard reversed", long=True),
    Row("listing census", "exact --deck 4x4 --low-beats-high", long=True),
    Row("chain", "exact --deck 3x4 --pickup shuffled --method rational"),
    Row("chain", "exact --deck 4x3 --pickup shuffled --method certified"),
    Row("chain", "exact --deck 5x2 --pickup shuffled", long=True),
    Row("chain", "exact --deck 4x4 --discard shuffled", long=True),
    Row("chain", "exact --deck 4x4 --pickup shuffled", long=True),
    Row("loops", "loops --deck 4x4 --rules bataille --cycles"),
    Row("construction", f"{CONSTRUCT} --deck 52x1 --pickup winner"),
    Row("construction", f"{CONSTRUCT} --rules bataille", long=True),
    Row("construction", f"{CONSTRUCT} --pickup winner", long=True),
    Row("construction", f"{CONSTRUCT} --pickup winner --face-down 3", long=True),
    Row("construction", f"{CONSTRUCT} --face-down 0 --pickup high", long=True),
    Row("points", f"points score 4:25,12:75 {ODD_DECK}", has_jobs=False),
    Row("points", f"points respond {ODD_DECK} --objective win --seed 1", long=True),
    Row("points", "points solve --cards 100 --total 1000", long=True),
    Row("points", "points solve --cards 8 --total 24 --objective win", long=True),
]
