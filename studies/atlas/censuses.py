"""censuses.csv: every deal of a deck, under fixed rules."""

import json
import re
from fractions import Fraction
from pathlib import Path
from typing import Any

import warchain
from studies.atlas.cases import SAVED_CENSUSES, Case
from studies.atlas.cells import Row, hands, proved_digits
from studies.harness import ROOT, Build


def census(build: Build, case: Case) -> dict[str, Any]:
    """What `warchain exact --json` prints for the case."""
    if case not in SAVED_CENSUSES:
        return build.compute(_count_deals, case, checkpoints=build.keep)
    saved = json.loads((ROOT / "data" / SAVED_CENSUSES[case]).read_text("utf-8"))
    if (saved["deck"], saved["flags"]) != (case.deck, warchain.Rules(case.flags).flags):
        raise ValueError(f"{SAVED_CENSUSES[case]} is not the census of {case}")
    return saved


def _count_deals(case: Case, checkpoints: Path | None) -> dict[str, Any]:
    """Given a folder for checkpoints, a census that was stopped goes on from its last save."""
    name = re.sub(r"\W+", "-", f"{case.deck} {case.rules}") + ".ckpt"
    checkpoint = checkpoints / name if checkpoints else None
    found = warchain.exact(case.deck, case.flags, checkpoint=checkpoint)
    if checkpoint:
        checkpoint.unlink(missing_ok=True)
    return found.to_dict()


def census_row(build: Build, case: Case) -> Row:
    found = census(build, case)
    ended = found["deals"] - found["counts"]["loop"]
    return {
        **case.columns,
        "deals": found["deals"],
        **found["counts"],
        "total_rounds": int(Fraction(found["mean_rounds"]["exact"]) * ended),
        "mean_rounds": proved_digits(found["mean_rounds"]),
        "cycles": found["cycles"],
        "longest": found["longest"],
        **hands(found["longest_deal"]),
    }
