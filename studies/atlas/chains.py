"""chains.csv and fractions.jsonl: Markov chains, under random rules."""

from typing import Any

import warchain
from studies.atlas.cases import Case
from studies.atlas.cells import Row, proved_digits
from studies.harness import Build

QUANTITIES = ("p1", "p2", "draw", "loop", "mean_rounds")


def _solve_chain(case: Case) -> dict[str, Any]:
    return warchain.exact(case.deck, case.flags).to_dict()


def chain_row(build: Build, case: Case) -> Row:
    found = build.compute(_solve_chain, case)
    return {
        **case.columns,
        "method": found["method"],
        "states": found["states"],
        **{name: proved_digits(found[name]) for name in QUANTITIES},
        **{f"{name}_{end}": found[name][end] for name in QUANTITIES for end in ("low", "high")},
    }


def fraction_rows(build: Build, case: Case) -> list[Row]:
    """One row if the chain was solved in fractions, and otherwise none."""
    found = build.compute(_solve_chain, case)
    if found["method"] != "rational":
        return []
    return [case.columns | {name: found[name]["exact"] for name in QUANTITIES}]
