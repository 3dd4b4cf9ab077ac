"""The deck and rules that a file gives beside its results."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from warchain.errors import InputError
from warchain.game.deck import Deck
from warchain.game.options import OPTIONS, PRESETS, read_option, split_flags
from warchain.support.parsing import read_count, read_name
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.evidence.figures import located
from warchain.validation.evidence.labels import is_missing, spelling
from warchain.validation.evidence.runs import Options, Run, how_dealt
from warchain.validation.files.columns import CAP


def options_in(text: str) -> Options:
    """The options that a preset or some flags set. It names no file, as it comes from one."""
    text = text.strip()
    flags = split_flags(text) if text.startswith("--") or not text else {"rules": text}
    preset = split_flags(PRESETS[read_name(flags.pop("rules", "standard"), PRESETS, "preset")])
    return dict(read_option(key, value) for key, value in (preset | flags).items())


def with_cap(cells: Mapping[str, str], given: Mapping[str, Any]) -> dict[str, Any]:
    """The flags, and the cap that a row gives unless they give one."""
    cap = spelling(cells.get("cap", ""))
    has_cap = "cap" in given or not (is_missing(cap) or cap in ("0", "false"))
    return {role: cells[role] for role in CAP if has_cap and cells.get(role)} | dict(given)


def read_setting(cells: Mapping[str, str], given: Mapping[str, Any]) -> Run:
    """A run with no games yet, from a row's cells by role."""
    cells = {role: cell.strip() for role, cell in cells.items() if cell.strip()}
    dealt, own = how_dealt({**given, **cells}), options_in(cells.get("rules", ""))
    if "deck" in given and Deck(given["deck"]) != dealt["deck"]:
        raise InputError(f"it has deck {dealt['deck']}, not --deck {given['deck']}")
    own |= (read_option(name, cells[name]) for name in OPTIONS if name in cells)
    pair = [cells[role] for role in ("p1-strategy", "p2-strategy") if role in cells]
    if len(pair) == 1:
        raise InputError("it gives a strategy for just one player; give both, or neither")
    own |= [read_option("strategy", pair)] if pair else []
    read_count(with_cap(cells, {}).get("cap", 1), "cap")
    return Run(0, (), own=own, **dealt)


def in_common(every: list[Options]) -> Options:
    return {k: v for k, v in every[0].items() if all(each.get(k) == v for each in every)}


def add_runs(evidence: Evidence, runs: list[tuple[int, Run]]) -> None:
    """Add runs, each with its first line. Flags override the rules that they all have in common."""
    alike = in_common([run.own for _, run in runs])
    evidence.rules = alike | evidence.rules
    for line, run in runs:
        own = {name: value for name, value in run.own.items() if name not in alike}
        evidence.runs.append(replace(run, own=own, name=f"line {line}" if len(runs) > 1 else ""))
        with located(f"line {line}"):
            evidence.runs[-1].setup(evidence.rules)
