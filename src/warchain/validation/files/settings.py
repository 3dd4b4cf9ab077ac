"""The deck, rules and cap that a file gives beside its results."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from warchain.errors import InputError
from warchain.game.deck import Deck
from warchain.game.notation import SUITS
from warchain.game.options import OPTIONS, PRESETS, read_option, split_flags
from warchain.parsing import read_count, read_name
from warchain.validation.evidence.counting import Counting, read_counting
from warchain.validation.evidence.labels import (
    DRAW,
    LABEL_NAMES,
    LOOP,
    TIE,
    UNDECIDED,
    is_missing,
    spelling,
)
from warchain.validation.evidence.numbers import located
from warchain.validation.evidence.runs import Options, Run, how_dealt
from warchain.validation.files.vocabulary import CAP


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
    if "deck-size" in cells:
        ranks, odd = divmod(read_count(cells["deck-size"], "a deck's size"), len(SUITS))
        if odd:
            raise InputError(f"{cells['deck-size']} cards are not four of each rank")
        cells["deck"] = f"{ranks}x{len(SUITS)}"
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


def sharing_rules(runs: list[tuple[int, Run]], stated: Options) -> tuple[Options, list[Run]]:
    """The rules that runs have in common, which flags override. Each comes with its first line."""
    alike = in_common([run.own for _, run in runs])
    rules, found = alike | stated, []
    for line, run in runs:
        own = {name: value for name, value in run.own.items() if name not in alike}
        found.append(replace(run, own=own, name=f"line {line}" if len(runs) > 1 else ""))
        with located(f"line {line}"):
            found[-1].setup(rules)
    return rules, found


def counting_of(run: Run, given: Mapping[str, Any]) -> Counting | None:
    """How the games say that they were counted, or None if some were cut off at an unknown cap.

    Games that are called undecided may state the cap, and games with no winner show what capped
    ones are called. That they were given a winner is never assumed.
    """
    cap = read_count(given["cap"], "cap") if "cap" in given else None
    labels = {rate.label for rate in run.rates if rate.low}
    seen = next((each.seen for each in run.lengths if "rounds" in each.units), None) or {}
    if cap is None and UNDECIDED in labels:
        if len(seen.get(UNDECIDED, ())) != 1:
            return None
        (cap,) = seen[UNDECIDED]
    at_cap = {label for label in seen if cap and max(seen[label], default=0) >= cap}
    ways = [label for label in (UNDECIDED, TIE, LOOP, DRAW) if label in labels]
    ways.sort(key=lambda label: label != UNDECIDED and label not in at_cap)
    usual = LABEL_NAMES[ways[0]] if cap and ways else None
    return read_counting({**given, "cap": cap, "capped-as": given.get("capped-as", usual)})
