"""Which decks have a deal that never ends, under each of the main rule sets.

Writes data/loops_by_deck.csv, and the tables in the README beside this file.
"""

import argparse
import csv
import re
from pathlib import Path
from typing import Any

import warchain

HERE = Path(__file__).resolve().parent
DATA = HERE.parents[1] / "data" / "loops_by_deck.csv"
RANKS = range(3, 14)
CENSUS_RANKS = 5
BATAILLE = "--rules bataille"
# The flags, and the longest pattern to try.
RULES = {
    "--rules standard": 8,
    BATAILLE: 24,
    "--pickup winner": 28,
    "--pickup winner --face-down 3": 36,
    "--face-down 0 --pickup high": 12,
    "--pickup winner --layout piles": 24,
    "--pickup winner --layout piles --face-down 3": 28,
}
# A census of 5x4 takes minutes, so it is run only for the two quickest rule sets.
CENSUSED = (BATAILLE, "--face-down 0 --pickup high")
COLUMNS = ("flags", "deck", "finding", "searched_flips", "deal", "entry", "period", "cycle")

Row = dict[str, Any]


def look(flags: str, ranks: int, work: Path | None) -> Row:
    deck = f"{ranks}x4"
    row: Row = {"flags": flags, "deck": deck}
    if ranks < CENSUS_RANKS:
        search = warchain.loops(deck, flags, limit=1)
    else:
        options = {"max_flips": RULES[flags], "time_limit": "24h", "rng": 1}
        search = warchain.loops(deck, flags, construct=True, **options)
    loop = next(search, None)
    if loop:
        facts = {name: getattr(loop, name) for name in COLUMNS[4:]}
        return row | {"finding": "loop"} | facts
    if ranks == CENSUS_RANKS and flags in CENSUSED:
        checkpoint = work and work / f"{flags.split()[-1]}.ckpt"
        if not warchain.exact(deck, flags, checkpoint=checkpoint).counts["loop"]:
            return row | {"finding": "none, by census"}
    if ranks < CENSUS_RANKS:
        return row | {"finding": "none, by census"}
    return row | {"finding": "none found", "searched_flips": search.searched_flips}


def cell(row: Row) -> str:
    if row["finding"] == "loop":
        return f"{row['period']:,}"
    return f"? ({row['searched_flips']})" if "searched_flips" in row else "**none**"


def markdown(lines: list[list[str]], align: list[str]) -> str:
    return "".join(f"| {' | '.join(line)} |\n" for line in [lines[0], align, *lines[1:]])


def by_deck(rows: list[Row]) -> str:
    lines = [["Rules", *(f"`{ranks}x4`" for ranks in RANKS)]]
    lines += [[f"`{flags}`", *(cell(r) for r in rows if r["flags"] == flags)] for flags in RULES]
    return markdown(lines, ["---"] + ["--:"] * len(RANKS))


def with_real_cards(row: Row) -> str:
    """The deal, and the hands at some rounds on the way to its first repeat."""
    game = warchain.play(row["deal"], row["flags"])
    shown = {game.entry, game.entry + 1, 100, 500, game.entry + game.period}
    states = {0: str(game.deal)} | {r.round: r.after for r in game.trace() if r.round in shown}
    lines = [["After round", "P1, top card first", "P2, top card first"]]
    lines += [[f"{number:,}", *state.split(" / ")] for number, state in states.items()]
    return markdown(lines, ["--:", "---", "---"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, help="a folder for the censuses' checkpoints")
    work = parser.parse_args().work
    rows = []
    for flags in RULES:
        for ranks in RANKS:
            rows.append(look(flags, ranks, work))
            print(flags, rows[-1]["deck"], cell(rows[-1]), flush=True)
    with DATA.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, COLUMNS, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    full = next(row for row in rows if (row["flags"], row["deck"]) == (BATAILLE, "13x4"))
    text = (HERE / "README.md").read_text("utf-8")
    for head, table in (("Rules", by_deck(rows)), ("After round", with_real_cards(full))):
        text = re.sub(rf"(?m)^\| {head} .*\n(\|.*\n)*", table, text)
    (HERE / "README.md").write_text(text, "utf-8")


if __name__ == "__main__":
    main()
