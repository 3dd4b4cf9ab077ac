"""records.csv: the deals with the most rounds, the longest period and the longest entry.

A game's entry is the number of rounds before its loop starts.
"""

import csv
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import warchain
from studies.atlas import cases
from studies.atlas.cases import Case
from studies.atlas.cells import Row, hands
from studies.atlas.censuses import census
from studies.atlas.cycles import catalogue
from studies.harness import Build

RECORDS = ("rounds", "period", "entry")


class Record(NamedTuple):
    value: int
    deal: str


def proved_records(build: Build, case: Case) -> list[Row]:
    found = census(build, case)
    records = {"rounds": Record(value=found["longest"], deal=found["longest_deal"])}
    if cycles := catalogue(build, case):
        records["period"] = _longest_period(case, cycles)
        if found["counts"]["loop"] <= cases.MOST_LOOPS_FOR_ENTRY:
            records["entry"] = build.compute(_longest_entry, case)
    return _rows(case, records, method="census", games=found["deals"], seed=None, undecided=0)


def sampled_records(build: Build, case: Case) -> list[Row]:
    games, seed = cases.SAMPLE_GAMES, cases.SAMPLE_SEED
    records, undecided = build.compute(_sample_records, case, games=games, seed=seed)
    return _rows(case, records, method="sample", games=games, seed=seed, undecided=undecided)


def _longest_period(case: Case, cycles: list[Row]) -> Record:
    cycle = max(cycles, key=lambda row: row["period"])
    # The state that stands for a cycle seldom has equal hands, so play backward to a deal.
    deals = warchain.basin(f"{cycle['p1_hand']} / {cycle['p2_hand']}", case.flags)
    return Record(value=cycle["period"], deal=str(next(deals)))


def _longest_entry(case: Case) -> Record:
    latest = max(warchain.loops(case.deck, case.flags), key=lambda loop: loop.entry)
    return Record(value=latest.entry, deal=str(latest.deal))


def _sample_records(case: Case, games: int, seed: int) -> tuple[dict[str, Record], int]:
    """The records of a sample, and how many of its games were undecided."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "games.csv")
        sample = warchain.simulate(case.deck, case.flags, games=games, rng=seed, out=out)
        with out.open(newline="", encoding="utf-8") as file:
            return _best_of(csv.DictReader(file)), sample.counts["undecided"]


def _best_of(games: Iterable[dict[str, str]]) -> dict[str, Record]:
    """The first game to reach each maximum. An undecided game has no length, and sets none."""
    best: dict[str, Record] = {}
    for game in games:
        if game["outcome"] == "undecided":
            continue
        for name in RECORDS:
            if game[name] and (name not in best or int(game[name]) > best[name].value):
                deal = f"{game['p1_hand']} / {game['p2_hand']}"
                best[name] = Record(value=int(game[name]), deal=deal)
    return {name: best[name] for name in RECORDS if name in best}


def _rows(
    case: Case,
    records: dict[str, Record],
    *,
    method: str,
    games: int,
    seed: int | None,
    undecided: int,
) -> list[Row]:
    how_known = {"method": method, "games": games, "seed": seed, "undecided": undecided}
    return [
        {**case.columns, "record": name, "value": value, **how_known, **hands(deal)}
        for name, (value, deal) in records.items()
    ]
