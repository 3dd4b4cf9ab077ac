"""Rules kept in a TOML file, with keys as the flags."""

import logging
from pathlib import Path

from warchain import limits
from warchain.errors import InputError
from warchain.game.options import PRESETS, read_option, split_flags
from warchain.support.parsing import check_version, parse_toml, quote, read_name
from warchain.support.reading import read_text_file

VERSION = 1

_log = logging.getLogger(__name__)


def read_rules_file(path: Path) -> dict[str, object]:
    """The options that a rules file sets, checked, by name."""
    try:
        return _options(_table(path))
    except InputError as error:
        raise InputError(f"rules file {str(path)!r}: {error}") from None


def _table(path: Path) -> dict[str, object]:
    text = read_text_file(path, limits.RULES_FILE_BYTES)
    if not text.strip():
        _log.warning("rules file %r is empty, so the default rules apply", str(path))
    return parse_toml(text, 'pickup = "winner"')


def _options(table: dict[str, object]) -> dict[str, object]:
    preset: dict[str, object] = {}
    options: dict[str, object] = {}
    for key, value in table.items():
        if isinstance(value, dict) and key.lower() != "strategy":
            raise InputError(f"{quote(key)} is a section; put the rules at the top, with none")
        if key.lower() == "version":
            check_version(value, VERSION)
        elif key.lower() == "rules":
            preset = split_flags(PRESETS[read_name(value, PRESETS, "preset")])
        elif key.lower() == "deck":
            raise InputError("the deck is not a rule; give it with --deck")
        else:
            name, checked = read_option(key, value)
            if name in options:
                raise InputError(f"{name} is set twice; keep one")
            options[name] = checked
    return preset | options
