"""Reading a mixture: from decks and weights, a result, or a saved strategy."""

import json
import math
import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeVar

from warchain import limits
from warchain.errors import InputError, LimitError
from warchain.parsing import file_path, quote
from warchain.points.decks import check_lengths, read_deck, read_number
from warchain.points.mixtures import Mixture, mix
from warchain.points.result import SolveResult
from warchain.reports.reading import read_text_file
from warchain.result import counted

_Read = TypeVar("_Read")
_SAVE = "save one with `warchain points solve --json`"
_ROUNDING = 1e-6  # that another program may have given a weight's value


def read_mixture(against: Any, weights: Any = None) -> Mixture:
    if weights is not None and isinstance(against, os.PathLike | SolveResult | Mapping):
        raise InputError("this mixture has its own weights; leave the others out")
    if isinstance(against, os.PathLike):
        try:
            return _mixture(*_read_saved(file_path(against)))
        except InputError as error:
            raise InputError(f"cannot read {quote(against)}: {error}") from None
    if isinstance(against, SolveResult):
        return mix((part.deck, part.weight.exact or 0) for part in against.strategy)
    if isinstance(against, Mapping):
        return _mixture(list(against), list(against.values()))
    if isinstance(against, str) or not isinstance(against, Iterable):
        return _mixture([against], weights)
    items = list(against)  # decks, or the cards of one
    return _mixture(items if items and isinstance(items[0], Iterable) else [items], weights)


def _mixture(decks: list[Any], weights: Any) -> Mixture:
    if not decks:
        raise InputError("the mixture has no decks; give at least one")
    _check_size(len(decks), limits.POINTS_MIXTURE_DECKS, "")
    cards = _each(read_deck, decks)
    check_lengths(cards)
    size = len(cards[0])
    _check_size(len(decks), limits.POINTS_MIXTURE_WORK // size**2, f" for {size} cards")
    return mix(zip(cards, _read_weights(weights, len(decks)), strict=True))


def _check_size(decks: int, most: int, when: str) -> None:
    if decks > most:
        raise LimitError(f"a mixture of {decks:,} decks is beyond the limit of {most:,}{when}")


def _read_weights(weights: Any, decks: int) -> list[Fraction]:
    if weights is None:
        return [Fraction(1)] * decks
    if isinstance(weights, str) or not isinstance(weights, Iterable):
        weights = str(weights).replace(",", " ").split()
    shares = _each(lambda weight: read_number(weight, "a weight"), list(weights))
    if len(shares) != decks:
        mismatch = f"{counted(len(shares), 'weight')} for {counted(decks, 'deck')}"
        raise InputError(f"{mismatch}; give one for each")
    if not any(shares):
        raise InputError("every weight is 0; at least one must be above it")
    denominator, too_long = 1, 10**limits.POINTS_DIGITS
    for share in shares:  # checked at each step, since a huge one could take hours to find
        if (denominator := math.lcm(denominator, share.denominator)) >= too_long:
            raise LimitError(
                "the weights' common denominator is beyond the limit of "
                f"{limits.POINTS_DIGITS:,} digits; round them"
            )
    return shares


def _each(read: Callable[[Any], _Read], items: list[Any]) -> list[_Read]:
    """Read one item for each deck, and say which is at fault."""
    values = []
    for number, item in enumerate(items, 1):
        try:
            values.append(read(item))
        except InputError as error:
            raise InputError(f"deck {number}: {error}" if len(items) > 1 else str(error)) from None
    return values


def _read_saved(path: Path) -> tuple[list[Any], list[Any]]:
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
