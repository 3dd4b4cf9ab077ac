"""A loop's certificate: making it, and reading it back for the checker."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from warchain import limits
from warchain.cycles.checker import first_fault
from warchain.engine.shortcuts import PATTERN_PROOF
from warchain.errors import InputError, LimitError
from warchain.game.pattern import Pattern
from warchain.game.setup import Setup, set_up
from warchain.jobs.notices import reported
from warchain.parsing import check_version, file_path
from warchain.reports.reading import read_text_file
from warchain.reports.report import Report
from warchain.result import PERIOD, Result, answering, heading

FORMAT, VERSION = "warchain certificate", 1
_FIELDS = {
    "rules": dict,
    "deal": str,
    "entry": int,
    "state": str,
    "pattern": list,
    "permutation": list,
    "period": int,
}


@dataclass(frozen=True, kw_only=True, repr=False)
class CheckResult(Result):
    """Whether a certificate proves what it claims.

    It also has the attributes of `Result`.

    Attributes
    ----------
    valid : bool
        Whether the deal loops with exactly this entry and period.
    fault : str or None
        If it is not valid, the first thing found wrong.
    entry, period : int
        As claimed: the rounds before the cycle, and the rounds in it.
    """

    valid: bool
    fault: str | None
    entry: int
    period: int

    _IN_REPR = ("valid", "fault")

    def _report(self) -> Report:
        proved = f"Valid: the game loops, with entry {self.entry:,} and period {self.period:,}."
        verdict = f"{proved}\n{PERIOD}" if self.valid else f"Not valid: {self.fault}."
        return [heading(self.question), verdict]


def certify(setup: Setup, entry: int, pattern: Pattern) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "version": VERSION,
        "rules": setup.variant.rules.to_dict(),
        "deal": str(setup.deal),
        "entry": entry,
        "state": str(setup.variant.deal(pattern.start)),
        "pattern": [
            {
                "winner": played.winner_name,
                "laid": [[len(side.down + side.up) for side in stage] for stage in played.stages],
            }
            for played in pattern.rounds
        ],
        "permutation": list(pattern.permutation),
        "period": pattern.period,
    }


@reported
def check(certificate: Mapping[str, Any] | str | os.PathLike[str]) -> CheckResult:
    """Check that a certificate proves its deal's loop, with the entry and period that it claims.

    Parameters
    ----------
    certificate : mapping, str or path
        The `certificate` that `explain` gives for a looping deal, or a JSON file that holds one.

    Returns
    -------
    CheckResult
        The verdict. A false claim is not an error: `valid` is False, and `fault` says why.

    Examples
    --------
    >>> import warchain
    >>> certificate = warchain.explain("1 3 5 / 2 4", "--pickup winner").certificate
    >>> check(certificate).valid, check(certificate | {"period": 3}).fault
    (True, 'the period is 6')
    """
    if isinstance(certificate, Mapping):
        claim = _fields(certificate)
    else:
        claim = _load(file_path(certificate))
    setup = set_up(None, claim["rules"], claim["deal"])
    if claim["entry"] + len(claim["pattern"]) > limits.EXPLAINED_ROUNDS:
        raise LimitError(f"a certificate may cover at most {limits.EXPLAINED_ROUNDS:,} rounds")
    fault: str | None = "its rules are random, so no pattern must repeat"
    if not setup.variant.rules.random:
        PATTERN_PROOF.require(setup.variant.rules)
        fault = first_fault(claim, setup)
    return CheckResult(
        **answering(setup.question),
        valid=fault is None,
        fault=fault,
        entry=claim["entry"],
        period=claim["period"],
    )


def _load(path: Path) -> dict[str, Any]:
    try:
        text = read_text_file(path, limits.CERTIFICATE_BYTES)
        if not text.strip():
            raise InputError("it is empty")
        return _fields(json.loads(text))
    except (ValueError, RecursionError) as error:
        why = str(error) if isinstance(error, InputError) else f"not JSON ({str(error)[:80]})"
        raise InputError(f"certificate {str(path)!r}: {why}") from None


def _fields(data: Any) -> dict[str, Any]:
    if isinstance(data, Mapping) and "certificate" in data:  # all that `explain --json` printed
        data = data["certificate"]
    if not isinstance(data, Mapping) or data.get("format") != FORMAT:
        raise InputError(
            "no certificate found; `warchain explain DEAL --certificate FILE` saves one"
        )
    check_version(data.get("version"), VERSION)
    for name, kind in _FIELDS.items():
        if type(data.get(name)) is not kind or (kind is int and data[name] < 0):
            raise InputError(f"the certificate's '{name}' is missing or malformed")
    return dict(data)
