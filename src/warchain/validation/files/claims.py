"""A claims file: the figures of several runs of one simulator, in TOML."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from warchain import limits
from warchain.errors import InputError
from warchain.game.options import OPTIONS, read_option
from warchain.support.parsing import check_version, parse_toml, read_name
from warchain.support.reading import read_text_file
from warchain.validation.evidence import counting
from warchain.validation.evidence.runs import DEALING, FIGURES, Options, Run, typed_run
from warchain.validation.files.settings import options_in

VERSION = 1

_KEYS = ("name", *DEALING, "games", *FIGURES, *counting.FLAGS, "rules", *OPTIONS)
_RUN = re.compile(r"""\s*\[\[\s*["']?runs?["']?\s*\]\]""", re.IGNORECASE)


def read_claims(path: Path, given: Mapping[str, Any], rules: Options) -> tuple[Options, list[Run]]:
    """The rules that the runs share, and the runs.

    `rules` and `given` come from the caller. They override what all runs have in common, and
    give way to what sets one apart.
    """
    lines = read_text_file(path, limits.CLAIMS_FILE_BYTES).split("\n")
    top = parse_toml("\n".join(lines), 'ties = "46.8%"')
    listed = [key for key in top if key.lower() in ("run", "runs")]
    tables = [table for key in listed for table in _tables(top.pop(key))] or [{}]
    for key in [key for key in top if key.lower() == "version"]:
        check_version(top.pop(key), VERSION)
    starts = [number for number, line in enumerate(lines, 1) if _RUN.match(line)]
    if len(starts) != len(tables):
        starts = [1] * len(tables)
    above = _settings(top, 1, lines)
    common = _spelled_out(above, {})
    entries = [
        _spelled_out(above, _settings(table, start, lines))
        for table, start in zip(tables, starts, strict=True)
    ]
    alike = {k: v for k, v in entries[0].items() if all(e.get(k) == v for e in entries)}
    alike = common | alike
    shared = {key: value for key, value in alike.items() if key in OPTIONS} | rules
    runs = []
    for number, (entry, start) in enumerate(zip(entries, starts, strict=True), 1):
        apart = {key: value for key, value in entry.items() if alike.get(key, ...) != value}
        try:
            runs.append(_run(entry | dict(given) | apart, apart, shared, number, len(entries)))
        except InputError as error:
            line = _line_of(re.split(r"[ :]", str(error))[0], lines, start)
            raise InputError(f"line {line}: {error}") from None
    return shared, runs


def _tables(value: object) -> list[Any]:
    tables = value if isinstance(value, list) else [value]
    if not all(isinstance(table, dict) for table in tables) or len(tables) > limits.RUNS:
        raise InputError(f"start each run with a line [[run]], and have at most {limits.RUNS:,}")
    return tables


def _settings(table: dict[str, Any], start: int, lines: list[str]) -> dict[str, Any]:
    """A table's values by standard key, with `rules` as the options that it sets."""
    settings: dict[str, Any] = {}
    for key, value in table.items():
        try:
            name = read_name(key.removeprefix("--").replace(" ", "-"), _KEYS, "key")
            if name in settings:
                raise InputError(f"{name} is set twice; keep one")
            if name == "rules":
                settings[name] = options_in(str(value))
            else:
                settings[name] = read_option(name, value)[1] if name in OPTIONS else value
        except InputError as error:
            raise InputError(f"line {_line_of(key, lines, start)}: {error}") from None
    return settings


def _spelled_out(above: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """A run's settings over those above the runs. Its `rules` take the place of theirs, whole."""
    preset = above.get("rules", {})
    if "rules" in own:
        preset = dict(read_option(name, OPTIONS[name].default) for name in preset)
    settings: dict[str, Any] = preset | above | own.get("rules", {}) | own
    settings.pop("rules", None)
    return settings


def _run(entry: dict[str, Any], apart: Options, shared: Options, number: int, runs: int) -> Run:
    run = typed_run(entry, shared, own={k: v for k, v in apart.items() if k in OPTIONS})
    run.setup(shared)  # refuses rules that do not go with the deck
    return replace(run, name=str(entry.get("name", f"run {number}" if runs > 1 else "")))


def _line_of(key: str, lines: list[str], start: int) -> int:
    """Where a run sets this key, or else where the run starts."""
    name = "[-_ ]".join(map(re.escape, key.split("-")))
    spelled = re.compile(rf"""\s*["'-]*{name}["']?\s*[=.]""", re.IGNORECASE)
    for number, line in enumerate(lines[start - 1 :], start):
        if number > start and _RUN.match(line):
            break
        if spelled.match(line):
            return number
    return start
