"""Which decks have a deal that never ends, under each of the main rule sets."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import warchain
from studies.harness import ROOT, Build, Table, Verdict

SEED = 1
BATAILLE, HIGH = "--rules bataille", "--face-down 0 --pickup high"
PILES = "--pickup winner --layout piles"
RULES = (
    "--rules standard",
    BATAILLE,
    "--pickup winner",
    "--pickup winner --face-down 3",
    HIGH,
    PILES,
    f"{PILES} --face-down 3",
)
# These take too long to repeat: the census is read from data/, and each search goes on from there.
KEPT_CENSUSES = {("5x4", BATAILLE): "5x4-bataille.json"}
KEPT_SEARCHES = {
    ("8x4", HIGH): "studies/loops_8x4_high.ckpt",
    ("13x4", PILES): "studies/loops_13x4_piles.ckpt",
    ("13x4", f"{PILES} --face-down 3"): "studies/loops_13x4_piles_3.ckpt",
}
OPEN_CASES = (("13x4", HIGH), *KEPT_SEARCHES)
FACTS = ("deal", "entry", "period", "cycle")

Row = dict[str, Any]


def facts(loop: warchain.Loop) -> Row:
    return {"finding": "loop"} | {name: getattr(loop, name) for name in FACTS}


def by_census(deck: str, flags: str) -> Row:
    loop = next(warchain.loops(deck, flags, limit=1), None)
    return facts(loop) if loop else {"finding": "none, by census"}


def by_search(deck: str, flags: str, games: int, seconds: int, max_flips: int | None) -> Row:
    """A sample, and then patterns."""
    if loop := next(warchain.loops(deck, flags, games=games, limit=1, rng=SEED), None):
        return facts(loop)
    with tempfile.TemporaryDirectory() as folder:
        checkpoint = Path(folder, "search.ckpt")
        if kept := KEPT_SEARCHES.get((deck, flags)):
            shutil.copy(ROOT / "data" / kept, checkpoint)
        bounds = {"time_limit": seconds, "max_flips": max_flips, "checkpoint": checkpoint}
        jobs = 1 if flags == BATAILLE else None  # so that the page's deal is found again
        search = warchain.loops(deck, flags, construct=True, rng=SEED, jobs=jobs, **bounds)
        if loop := next(search, None):
            return facts(loop)
    return {"finding": "none found", "games": games, "searched_flips": search.searched_flips}


def look(build: Build, flags: str, ranks: int) -> Row:
    deck = f"{ranks}x4"
    row: Row = dict.fromkeys(("flags", "deck", "finding", "games", "searched_flips", *FACTS))
    row |= {"flags": flags, "deck": deck}
    if ranks <= build.size(4, 3):
        return row | build.compute(by_census, deck, flags)
    if kept := KEPT_CENSUSES.get((deck, flags)):
        census = json.loads((ROOT / "data" / kept).read_text("utf-8"))
        if not census["counts"]["loop"]:
            return row | {"finding": "none, by census"}
    # Small decks play quickly, and their loops have patterns too long to construct.
    games = build.size({5: 60_000_000, 6: 10_000_000}.get(ranks, 1_000_000), 1_000)
    seconds = 600 if ranks == 13 and PILES not in flags else 20
    return row | build.compute(by_search, deck, flags, games, seconds, build.size(None, 6))


def cell(row: Row) -> str:
    if row["finding"] == "loop":
        return f"{row['period']:,}"
    return f"? ({row['searched_flips']})" if row["finding"] == "none found" else "**none**"


def by_deck(rows: dict[tuple[str, str], Row]) -> Table:
    decks = list(dict.fromkeys(deck for deck, _ in rows))
    lines = [[f"`{flags}`", *(cell(rows[deck, flags]) for deck in decks)] for flags in RULES]
    return [["Rules", *(f"`{deck}`" for deck in decks)], *lines]


def with_real_cards(game: warchain.PlayResult) -> Table:
    """The deal, and the hands at some rounds on the way to its first repeat."""
    last = game.entry + game.period
    shown = {1, 2, game.entry, *range(100, last, 200), last}
    states = {0: str(game.deal)} | {r.round: r.after for r in game.trace() if r.round in shown}
    lines = [[f"{number:,}", *state.split(" / ")] for number, state in states.items()]
    return [["After round", "P1, top card first", "P2, top card first"], *lines]


def verdicts(rows: dict[tuple[str, str], Row]) -> Iterator[Verdict]:
    for deck, flags in (("13x4", BATAILLE), *OPEN_CASES):
        row, proved = rows[deck, flags], None
        found = f"None with a pattern of up to {row['searched_flips']} flips"
        if row["deal"]:
            proved = warchain.check(warchain.explain(row["deal"], flags).certificate).valid
            found = f"Entry {row['entry']:,}, period {row['period']:,}"
        claim = f"Posed as open: some fair deal of `{deck}` never ends under `{flags}`"
        yield Verdict(claim, "A deal with a valid certificate", found, proved)


def run(build: Build) -> None:
    sizes = build.size(range(3, 14), (3, 8, 13))
    rows = {(f"{n}x4", flags): look(build, flags, n) for flags in RULES for n in sizes}
    build.csv("studies/loops_by_deck.csv", list(rows.values()))
    build.table(by_deck(rows))
    build.verdicts(list(verdicts(rows)))
    shown = rows[build.size("13x4", "3x4"), BATAILLE]
    game = warchain.play(shown["deal"], BATAILLE)
    build.table(with_real_cards(game), names=3)
    build.plot(game, "bataille.png")
    build.quotes(f"every {game.period:,} rounds", f'"{game.deal}"')
