"""A strategy saved by `points solve --json`, and perhaps edited since."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

from warchain import limits
from warchain.errors import InputError
from warchain.points.decks import read_number
from warchain.support.parsing import quote
from warchain.support.reading import read_text_file

_SAVE = "save one with `warchain points solve --json`"
_ROUNDING = 1e-6  # that another program may have given a weight's value


def read_strategy_file(path: Path) -> tuple[list[Any], list[Any]]:
    """Decks and their weights, as written. The caller adds the file's name to an error."""
    saved = _parse(read_text_file(path, limits.POINTS_MIXTURE_BYTES))
    parts = saved.get("strategy") if isinstance(saved, dict) else None
    if not isinstance(parts, list):
        raise InputError(f"it holds no strategy; {_SAVE}")
    weights = []
    for number, part in enumerate(parts, 1):
        if not isinstance(part, dict) or not {"deck", "weight"} <= part.keys():
            raise InputError(f'entry {number} of its strategy needs a "deck" and a "weight"')
        try:
            weights.append(_weight(part["weight"]))
        except InputError as error:
            raise InputError(f"deck {number}: {error}") from None
    return [part["deck"] for part in parts], weights


def _parse(text: str) -> Any:
    """Numbers stay text, so that a decimal is exact."""
    if not text.strip():
        raise InputError(f"it is empty; {_SAVE}")
    try:
        return json.loads(text, parse_int=str, parse_float=str, object_pairs_hook=_once_each)
    except json.JSONDecodeError as error:
        near = text[max(error.pos - 20, 0) : error.pos + 20].strip()
        raise InputError(
            f"line {error.lineno}, column {error.colno}, near {quote(near)}, is not JSON "
            f"({error.msg.lower()})"
        ) from None
    except RecursionError:
        raise InputError(f"it is nested too deeply to be a strategy; {_SAVE}") from None


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, times in Counter(key for key, _ in pairs).items():
        if times > 1:
            raise InputError(f"an object has the key {quote(key)} more than once; keep one")
    return dict(pairs)


def _weight(weight: Any) -> Any:
    """A plain number, or a quantity. One whose two forms differ has been half edited."""
    if not isinstance(weight, dict):
        return weight
    exact, value = weight.get("exact"), weight.get("value")
    if exact is None or value is None:
        return value if exact is None else exact
    if abs(read_number(exact, "a weight") - read_number(value, "a weight")) > _ROUNDING:
        raise InputError(
            f'its weight has "value" {quote(value)} but "exact" {quote(exact)}; keep one of them'
        )
    return exact
