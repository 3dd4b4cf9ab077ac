"""The commands that the speed benchmark times. To time another, add a line to ROWS."""

from typing import NamedTuple


class Row(NamedTuple):
    topic: str
    command: str  # what follows `warchain`; " && " joins commands that are timed as one
    empty_cache: bool = False  # start with no compiled kernels, as a new user does
    long: bool = False  # time it only with --long
    has_jobs: bool = True  # the command takes --jobs
    target: str = ""  # printed beside the figure; "before" is the release 5671bed
    beside: str = ""  # another row's command, which this one is set against


SIMULATE = "simulate --seed 1"
CONSTRUCT = "loops --construct --seed 1"
SPLITS = "exact --shuffle-hands --deck"
DEMO = "exact --deck 3x4 && loops --deck 3x4 --limit 5 && simulate --games 1M"
SMALL_QUESTIONS = (
    "exact --deck 3x4",
    "exact --deck 3x2 --pickup shuffled",
    "loops --deck 3x4 --limit 5",
    f"{SIMULATE} --deck 3x4 --games 1000",
)
LONG_GAMES = {  # rules, and the milliseconds that a game may take
    "--face-down 0": 3,
    "--deck 13x4+1 --rules bataille": 3,
    "--face-down 2 --layout blocks --discard reversed": 5,
    "--face-down 0 --discard reversed": 5,
    "--face-down 0 --strategy never": 5,
}
PLAIN_CENSUS, MILLION = "exact --deck 4x4", f"{SIMULATE} --games 1M"
LARGE_CENSUS = "exact --deck 4,4,4,4,2"
CENSUS_CHANGES = (
    *(f"--on-tie {rule}" for rule in ("return", "discard", "p1", "p2")),
    "--cap 100",
    "--cap 1M --capped-as leader",
    "--wars",
)
ODD_DECK = ",".join(f"{value}:10" for value in range(1, 20, 2))

# A run that has to compile is made again. So the first runs come first, and a topic's quick rows
# come before its slow ones.
ROWS = [
    *(Row("first run", each, empty_cache=True, target="3 s") for each in SMALL_QUESTIONS),
    Row("first run", "chain --deck 2x2", empty_cache=True, has_jobs=False, target="3 s"),
    Row("first run", f"{SIMULATE} --games 100k", empty_cache=True, target="0.64 of before"),
    Row("first run", DEMO, empty_cache=True),
    Row("start-up", "--help", has_jobs=False),
    Row("start-up", "exact --deck 3x4"),
    Row("sampling", f"{SIMULATE} --games 300k --rules standard"),
    Row("sampling", f"{SIMULATE} --games 1500k --rules bataille"),
    Row("sampling", f"{SIMULATE} --games 400k --rules casual"),
    Row("sampling", f"{SIMULATE} --games 400k --rules maskset"),
    Row("sampling", MILLION),
    Row("sampling", f"{SIMULATE} --games 20k --out games.csv"),
    Row("sampling", f"{MILLION} --out games.csv", beside=MILLION, target="1.5x"),
    Row("sampling", f"{SIMULATE} --games 25M --rules bataille", long=True),
    Row("sampling", f"{SIMULATE} --games 100k --rules bataille --deck 13x8", long=True),
    Row("sampling", f"{SIMULATE} --games 100k --rules bataille --deck 13x16", long=True),
    Row("sampling", "tournament --games 100k --seed 1", long=True),
    *(Row("long games", f"{SIMULATE} --games 50 {rules} --json") for rules in LONG_GAMES),
    *(
        Row(
            "long games",
            f"{SIMULATE} --games 3000 {rules} --json",
            target=f"{milliseconds} ms a game, under 1% undecided",
        )
        for rules, milliseconds in LONG_GAMES.items()
    ),
    *(
        Row(
            "stalemates",
            f"{SIMULATE} --games 2000 --on-tie return --pickup {order} --json",
            beside=MILLION,
            target="2.5 ms a game, under 2% undecided",
        )
        for order in ("high", "low")
    ),
    Row("long games", "loops --seed 1 --games 100 --face-down 0"),
    Row("long games", f"{SIMULATE} --games 200k --face-down 3 --layout piles --newest-first"),
    Row("SIMD census", PLAIN_CENSUS),
    Row("SIMD census", f"{PLAIN_CENSUS} --rules bataille"),
    Row("SIMD census", "exact --deck 12x1 --pickup winner"),
    Row("SIMD census", "exact --deck 12x1", target="0.67 of before"),
    Row("SIMD census", f"{LARGE_CENSUS} --rules bataille", long=True),
    Row(
        "SIMD census",
        LARGE_CENSUS,
        beside=f"{LARGE_CENSUS} --rules bataille",
        target="0.5 of before",
        long=True,
    ),
    Row("SIMD census", "exact --deck 12x1 --no-cycles", long=True),
    Row("SIMD census", "exact --deck 14x1 --pickup winner", long=True),
    Row("SIMD census", "exact --deck 5x4 --rules bataille", long=True),
    Row("census", "exact --deck 4,4,3,3 --discard reversed"),
    Row("census", f"{PLAIN_CENSUS} --discard reversed", beside=PLAIN_CENSUS, target="3x"),
    Row("census", f"{PLAIN_CENSUS} --low-beats-high", beside=PLAIN_CENSUS, target="1.5x"),
    *(
        Row("ties, caps and wars", f"{PLAIN_CENSUS} {flags}", beside=PLAIN_CENSUS, target="5x")
        for flags in CENSUS_CHANGES
    ),
    Row("census", "exact --deck 4x4 --holding '1 1 2 2 3 3 4 4'"),
    Row("census", "exact --deck 4,3,3,3 --rules bataille"),
    Row("census", "exact --deck 5x3 --rules bataille", target="180 s"),
    Row("chain", "exact --deck 3x4 --pickup shuffled --method rational"),
    Row("chain", "exact --deck 4x3 --pickup shuffled --method certified"),
    Row("chain", "exact --deck 5x2 --pickup shuffled", long=True),
    Row("chain", "exact --deck 4x4 --discard shuffled", long=True),
    Row("chain", "exact --deck 4x4 --pickup shuffled", target="45 s, 1,200 MB"),
    Row("shuffled hands", f"{SIMULATE} --games 100k --shuffle-hands", target="5 s"),
    Row("shuffled hands", f"{SPLITS} 24", target="3 s"),
    Row("shuffled hands", f"{SPLITS} 32", target="40 s, 500 MB"),
    Row("shuffled hands", f"{SPLITS} 36", long=True, target="300 s, 1,500 MB"),
    Row("shuffled hands", f"{SPLITS} 40", long=True, target="2,400 s, 5,000 MB"),
    Row("family", "compare --rules family --changes --seed 1", target="30 s"),
    Row("family", f"{SIMULATE} --games 10k --rules family --players 3", target="30 s"),
    Row("one pass", "exact --one-pass", empty_cache=True, target="2 s"),
    Row("one pass", "exact --one-pass --deck 13x8 --face-down 0", target="10 s"),
    Row(
        "one pass", "exact --one-pass --deck 34,35,35 --face-down 0 --low-beats-high", target="10 s"
    ),
    Row("one pass", f"{MILLION} --one-pass"),
    Row("loops", "loops --deck 4x4 --rules bataille --cycles"),
    Row("explain", "explain --seed 1 --games 2000"),
    Row("explain", "explain --seed 1 --face-down 0", target="60 s"),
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
