"""A record as one flat row. The type of each field decides its columns."""

import math
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from fractions import Fraction
from functools import cache
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from warchain.game.deal import Deal
from warchain.game.deck import Deck
from warchain.game.rules import Rules
from warchain.odds.closed_form import ClosedForm
from warchain.result import Result
from warchain.support.quantity import Quantity, exactly, fraction_text

Row = dict[str, Any]

_AS_TEXT = (Deck, Deal, Rules)


def is_record(value: object) -> bool:
    """Whether it is a result or a part of one, with named fields, and not a single value."""
    return _is_record_type(type(value))


def public_fields(record: Any) -> Iterator[tuple[str, Any, Any]]:
    """The name, type and value of each. The type leaves out None."""
    kind: type = type(record)
    return ((name, hint, getattr(record, name)) for name, hint in _hints(kind).items())


def is_table(record: object, hint: Any) -> bool:
    """Whether a field of this type takes rows of its own.

    A pair does not, nor a list of cards, nor a list of names in a mere part of a result.
    """
    if get_origin(hint) is tuple:
        in_a_cell = {int} if isinstance(record, Result) else {int, str}
        return not _is_pair(hint) and not _leaves(hint) <= in_a_cell
    return get_origin(hint) is dict or _is_record_type(hint)


def row_of(record: Any) -> Row:
    """Every field that is not a table, and then any outcomes and counts."""
    row: Row = {}
    for name, hint, value in public_fields(record):
        if not is_table(record, hint):
            row |= cells(name, hint, value)
        if name == "deck" and isinstance(value, Deck):
            row["cards"] = value.cards
    for outcome, chance in getattr(record, "outcomes", {}).items():
        name = outcome  # the user's own word, which must not take another column's place
        while row.keys() & cells(name, Quantity, chance).keys():
            name = f"outcome_{name}"
        row |= cells(name, Quantity, chance)
    for outcome, count in (getattr(record, "counts", None) or {}).items():
        row.setdefault(f"{outcome}_count", count)
    return row


def cells(name: str, hint: Any, value: Any) -> Row:
    """The columns of one value."""
    if isinstance(value, Fraction):
        value = exactly(value)
    if hint in (Quantity, Fraction) or isinstance(value, Quantity):
        return _quantity(name, value)
    if _is_pair(hint):
        pairs = enumerate(zip(get_args(hint), value or (None, None), strict=True), 1)
        parts = (cells(f"{name}_{n}", _without_none(kind), each) for n, (kind, each) in pairs)
        return {column: cell for part in parts for column, cell in part.items()}
    if isinstance(value, Rules):
        return {name: value.flags or "standard"}
    return {name: _text(value) if isinstance(value, (tuple, *_AS_TEXT)) else value}


def _quantity(name: str, quantity: Quantity | None) -> Row:
    parts = ("value", "low", "high")
    value, low, high = (getattr(quantity, part, None) for part in parts)
    numbers = {name: value, f"{name}_low": low, f"{name}_high": high}
    row: Row = {key: math.nan if each is None else float(each) for key, each in numbers.items()}
    exact = None if quantity is None else quantity.exact
    row[f"{name}_exact"] = None if exact is None else fraction_text(exact)
    if isinstance(quantity, ClosedForm):
        row[f"{name}_formula"] = quantity.formula
    return row


def _text(value: Any) -> str:
    """Cards have spaces between them, and hands a slash, as in a deal.

    >>> _text(((1, 3), (2,))), _text(("1 3 / 2", "3 / 2 1"))
    ('1 3 / 2', '1 3 / 2; 3 / 2 1')
    """
    if not isinstance(value, tuple):
        return str(value)
    parts = list(map(_text, value))
    if any(" / " in part for part in parts):
        return "; ".join(parts)
    if any(isinstance(each, tuple) for each in value):
        return " / ".join(parts)
    return ("; " if any(" " in part for part in parts) else " ").join(parts)


@cache
def _hints(kind: Any) -> dict[str, Any]:
    names = [field.name for field in fields(kind)] if is_dataclass(kind) else kind._fields
    hints = get_type_hints(kind)
    return {name: _without_none(hints[name]) for name in names if not name.startswith("_")}


def _without_none(hint: Any) -> Any:
    if get_origin(hint) not in (Union, UnionType):
        return hint
    return next(each for each in get_args(hint) if each is not NoneType)


def _is_record_type(hint: Any) -> bool:
    if not isinstance(hint, type) or issubclass(hint, (Quantity, *_AS_TEXT)):
        return False
    return is_dataclass(hint) or hasattr(hint, "_fields")


def _is_pair(hint: Any) -> bool:
    return get_origin(hint) is tuple and len(get_args(hint)) == 2 and ... not in get_args(hint)


def _leaves(hint: Any) -> set[Any]:
    """The types inside nested tuples."""
    if get_origin(hint) is not tuple:
        return {hint}
    return {leaf for each in get_args(hint) if each is not ... for leaf in _leaves(each)}
