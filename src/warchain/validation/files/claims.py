"""A claims file: the figures of several runs of one simulator, in TOML."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import repeat
from pathlib import Path
from typing import Any

from warchain import limits
from warchain.errors import InputError
from warchain.game.options import OPTIONS, read_option
from warchain.game.question import DEALING
from warchain.parsing import check_version, parse_toml, read_name
from warchain.reports.reading import read_text_file
from warchain.validation.evidence import counting
from warchain.validation.evidence.doubts import printable
from warchain.validation.evidence.figures import FIGURES
from warchain.validation.evidence.runs import Options, Run, typed_run
from warchain.validation.files.settings import in_common, options_in

VERSION = 1

_KEYS = ("name", "deck", "deal", *DEALING, "games", *FIGURES, *counting.FLAGS, "rules", *OPTIONS)
_RUN = re.compile(r"""\s*\[\[\s*["']?runs?["']?\s*\]\]""", re.IGNORECASE)


def read_claims(path: Path, given: Mapping[str, Any], rules: Options) -> tuple[Options, list[Run]]:
    """The rules that the runs share, and the runs.

    `rules` and `given` come from the caller. They override what all runs have in common, and
    give way to what sets one apart.
    """
    lines = read_text_file(path, limits.CLAIMS_FILE_BYTES).split("\n")
    top = parse_toml("\n".join(lines), 'ties = "46.8%"')
    parts = [top.pop(key) for key in [*top] if key.lower() in ("run", "runs")]
    tables = [t for part in parts for t in (part if isinstance(part, list) else [part])] or [{}]
    if not all(isinstance(table, dict) for table in tables) or len(tables) > limits.RUNS:
        raise InputError(f"start each run with a line [[run]], and have at most {limits.RUNS:,}")
    for key in [key for key in top if key.lower() == "version"]:
        check_version(top.pop(key), VERSION)
    starts = [number for number, line in enumerate(lines, 1) if _RUN.match(line)]
    starts = starts if len(starts) == len(tables) else [1] * len(tables)
    above = _settings(top, 1, lines)
    entries = [_spelled_out(above, own) for own in map(_settings, tables, starts, repeat(lines))]
    alike = _spelled_out(above, {}) | in_common(entries)
    shared, runs = {key: value for key, value in alike.items() if key in OPTIONS} | rules, []
    for number, (entry, start) in enumerate(zip(entries, starts, strict=True), 1):
        apart = {key: value for key, value in entry.items() if alike.get(key, ...) != value}
        figures = {"name": f"run {number}" if entries[1:] else "", **entry, **given, **apart}
        try:
            run = typed_run(figures, shared, own={k: v for k, v in apart.items() if k in OPTIONS})
            run.setup(shared)  # refuses rules that do not go with the deck
        except InputError as error:
            line = _line_of(re.split(r"[ :]", str(error))[0], lines, start)
            raise InputError(f"line {line}: {error}") from None
        runs.append(replace(run, name=printable(str(figures["name"]))))
    return shared, runs


def _settings(table: dict[str, Any], start: int, lines: list[str]) -> dict[str, Any]:
    """A table's values by standard key, with `rules` as the options that it sets."""
    settings: dict[str, Any] = {}
    for key, value in table.items():
        try:
            name = read_name(key.removeprefix("--").replace(" ", "-"), _KEYS, "key")
            if name in settings:
                raise InputError(f"{name} is set twice; keep one")
            value = options_in(str(value)) if name == "rules" else value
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
