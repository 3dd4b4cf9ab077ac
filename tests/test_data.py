"""The tables in data/ are what the product computes."""

import csv
from pathlib import Path

import pytest

import warchain

with (Path(__file__).parents[1] / "data" / "tie_rate.csv").open(newline="") as file:
    ROWS = [row for row in csv.DictReader(file) if row["deck"] in ("2x4", "5x4")]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: f"{row['deck']} {row['flags']}")
def test_tie_rates(row):
    if row["method"] == "sampled":
        found = warchain.simulate(
            row["deck"], row["flags"], games=row["games"], rng=int(row["seed"])
        )
    else:
        found = warchain.exact(row["deck"], row["flags"])
    for name in ("draw", "loop", "tie"):
        assert getattr(found, name).value == float(row[name])
