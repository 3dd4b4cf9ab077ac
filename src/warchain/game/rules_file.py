"""Rules kept in a TOML file, with keys as the flags."""

from pathlib import Path
from typing import Any

from warchain import limits
from warchain.errors import InputError
from warchain.game.deck import Deck
from warchain.game.options import PRESETS, read_option, split_flags
from warchain.game.seating import read_players
from warchain.parsing import check_version, parse_toml, quote, read_name
from warchain.reports.reading import read_text_file

VERSION = 1
SETTINGS = ("deck", "players")  # these are not rules, but a file may hold them


def read_rules_file(path: Path) -> tuple[dict[str, object], dict[str, object]]:
    """The options of a rules file's preset, and those of its own keys, by name."""
    try:
        return _options(_table(path))
    except InputError as error:
        raise InputError(f"rules file {str(path)!r}: {error}") from None


def read_key(key: object, value: Any) -> tuple[str, object]:
    """The standard name and the checked value of a rule option or a setting."""
    match str(key).lower():
        case "deck":
            return "deck", Deck(value)
        case "players":
            return "players", read_players(value, "players")
    return read_option(key, value)


def _table(path: Path) -> dict[str, object]:
    text = read_text_file(path, limits.RULES_FILE_BYTES)
    if not text.strip():
        raise InputError("it is empty; for the standard rules, leave out --rules")
    return parse_toml(text, 'pickup = "winner"')


def _options(table: dict[str, object]) -> tuple[dict[str, object], dict[str, object]]:
    preset: dict[str, object] = {}
    options: dict[str, object] = {}
    for key, value in table.items():
        if isinstance(value, dict) and key.lower() != "strategy":
            raise InputError(f"{quote(key)} is a section; put the rules at the top, with none")
        if key.lower() == "version":
            check_version(value, VERSION)
        elif key.lower() == "rules":
            preset = split_flags(PRESETS[read_name(value, PRESETS, "preset")])
        else:
            name, checked = read_key(key, value)
            if name in options:
                raise InputError(f"{name} is set twice; keep one")
            options[name] = checked
    return preset, options
