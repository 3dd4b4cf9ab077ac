"""Results as rows, from which come pandas' tables and the tables of odds in text and CSV.

A *record* is a result, or a part of one with named fields. The types of its fields decide its
columns, so a new field or result needs no code here. A field that takes rows of its own is a
*table*. In a row a `Quantity` is still whole, and `flat` spreads it over several columns.
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from fractions import Fraction
from functools import cache
from types import NoneType, UnionType
from typing import (
    TYPE_CHECKING,
    Any,
    Protocol,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    runtime_checkable,
)

from warchain.errors import InputError
from warchain.game.deal import Deal
from warchain.game.deck import Deck
from warchain.game.rules import Rules
from warchain.parsing import quote
from warchain.reports.quantity import Quantity, exactly, fraction_text
from warchain.result import Result

if TYPE_CHECKING:
    import pandas

Row = dict[str, Any]

UNKNOWN = Quantity(math.nan, None, None)  # stands in a row for a quantity that does not apply

_AS_TEXT = (Deck, Deal, Rules)
_QUESTION = ("label", "deck", "rules")  # the columns that tell one result's rows from another's
# What the keys of a dict, or the places in a tuple, stand for.
_KEYS = {
    "counts": "outcome",
    "outcomes": "outcome",
    "lengths": "rounds",
    "periods": "period",
    "quantiles": "share",
    "quantile_minutes": "share",
    "margins": "margin",
    "wars_by_depth": "depth",
    "p1_by_top_cards": "cards",
    "p1_by_bottom_cards": "cards",
    "p1_by_top_three_ranks": "cards",
}


@runtime_checkable
class _Comparison(Protocol):
    labels: tuple[str, ...]
    results: tuple[Any, ...]


@runtime_checkable
class _LaysOutTables(Protocol):
    def rows_of(self, table: str) -> list[Row] | None:
        """The rows of a table whose type does not say enough, and None for any other."""


def rows(results: object, table: str | None = None) -> list[Row]:
    """A row for each of one or more results, or else the rows of the named table in each."""
    if table is None:
        return [label | _row_of(record) for label, record in _records(results)]
    records = list(_records(results))
    offered = dict.fromkeys(name for _, record in records for name in table_names(record))
    if records and table not in offered:
        advice = (
            f"choose from {', '.join(offered)}" if offered else "leave it out, as there are none"
        )
        raise InputError(f"there is no table {quote(table)} here; {advice}")
    if _is_record(results) and not isinstance(results, _Comparison):
        return _table_rows(results, table)
    stacked: list[Row] = []
    for number, (label, record) in enumerate(records):
        if table in table_names(record):
            whole = label | _row_of(record)
            question = {name: whole[name] for name in _QUESTION if name in whole}
            stacked += [{"result": number} | question | row for row in _table_rows(record, table)]
    return stacked


def flat(row: Row) -> Row:
    """The row with each quantity as its value, its bounds and its fraction, and any formula."""
    cells: Row = {}
    for name, cell in row.items():
        if not isinstance(cell, Quantity):
            cells[name] = cell
            continue
        numbers = [math.nan if x is None else float(x) for x in (cell.value, cell.low, cell.high)]
        fraction = None if cell.exact is None else fraction_text(cell.exact)
        cells.update(zip(quantity_columns(name), [*numbers, fraction], strict=True))
        if formula := getattr(cell, "formula", None):
            cells[f"{name}_formula"] = formula
    return cells


def quantity_columns(name: str) -> list[str]:
    return [name, f"{name}_low", f"{name}_high", f"{name}_exact"]


def to_pandas(x: object, table: str | None = None) -> "pandas.DataFrame":
    """A flat DataFrame, with a row for each result, or with the rows of a table inside it.

    It needs pandas, which is an extra. Columns are named after attributes. A `Quantity` such as
    `p1` gives the floats `p1`, `p1_low` and `p1_high`, and any fraction as text in `p1_exact`.

    Parameters
    ----------
    x : result, or iterable of results
        Any result, or several, such as those of `sweep`, `compare` or `loops`.
    table : str, optional
        An attribute that holds a table, such as "lengths", "by_top_cards" or "pairs". The tables of
        several results are stacked, and the column `result` counts those results from 0.

    Returns
    -------
    pandas.DataFrame
        A cell is missing where its figure does not apply.

    Examples
    --------
    >>> import warchain
    >>> to_pandas(warchain.sweep("2..3x2"))[["deck", "draw", "draw_exact"]]
      deck      draw draw_exact
    0  2x2  0.333333        1/3
    1  3x2  0.066667       1/15
    """
    try:
        import pandas
    except ImportError:
        raise ImportError(
            "to_pandas needs pandas; run pip install pandas, "
            'or in warchain\'s folder pip install ".[pandas]"'
        ) from None

    flat_rows = [flat(row) for row in rows(x, table)]
    names = dict.fromkeys(name for row in flat_rows for name in row)
    columns = {name: [row.get(name) for row in flat_rows] for name in names}
    return pandas.DataFrame(
        {name: pandas.Series(column, dtype=_dtype(column)) for name, column in columns.items()}
    )


def _dtype(column: list[Any]) -> str | None:
    """Left to itself, pandas would round whole numbers to floats wherever one is missing."""
    whole = [cell for cell in column if cell is not None]
    if not whole or any(type(cell) is not int for cell in whole):
        return None
    if max(map(abs, whole)) >= 2**63:
        return "object"
    return "Int64" if len(whole) < len(column) else "int64"


def _records(results: Any) -> Iterator[tuple[Row, Any]]:
    """Each result, after any column that only its comparison knows."""
    is_many = isinstance(results, Iterable) and not isinstance(results, str | bytes | Mapping)
    for each in results if is_many and not _is_record(results) else [results]:
        if isinstance(each, _Comparison):
            yield from zip(({"label": text} for text in each.labels), each.results, strict=True)
        elif _is_record(each):
            yield {}, each
        else:
            raise InputError(
                f"to_pandas takes a result, or an iterable of results or loops, not {quote(each)}"
            )


def _row_of(record: Any) -> Row:
    """Every field that is not a table, and then any outcomes and counts."""
    row: Row = {}
    for name, hint, value in _public_fields(record):
        if not _is_table(record, hint):
            row |= _cells(name, hint, value)
        if name == "deck" and isinstance(value, Deck):
            row["cards"] = value.cards
    outcomes = getattr(record, "outcomes", {})
    taken = set(flat(row)) if outcomes else set()
    for outcome, chance in outcomes.items():
        name = outcome  # the user's own word, which must not take another column's place
        while not taken.isdisjoint(quantity_columns(name)):
            name = f"outcome_{name}"
        row[name] = chance
        taken.update(quantity_columns(name))
    for outcome, count in (getattr(record, "counts", None) or {}).items():
        row.setdefault(f"{outcome}_count", count)
    return row


def table_names(record: Any) -> list[str]:
    return [
        name
        for name, hint, value in _public_fields(record)
        # A dict of anything, such as a certificate, is a document and has no columns.
        if value is not None and _is_table(record, hint) and Any not in get_args(hint)
    ]


def _table_rows(record: Any, name: str) -> list[Row]:
    if isinstance(record, _LaysOutTables) and (own := record.rows_of(name)) is not None:
        return own
    table = getattr(record, name)
    if _is_record(table):
        return [_row_of(table)]
    key = _KEYS.get(name, "key" if isinstance(table, dict) else "position")
    listed = []
    for place, item in table.items() if isinstance(table, dict) else enumerate(table):
        if _is_record(item):
            listed.append(_row_of(item))
        elif item is not None:
            column = "count" if isinstance(item, int) else "value"
            listed.append({key: place} | _cells(column, None, item))
    return listed


def _cells(name: str, hint: Any, value: Any) -> Row:
    """The columns of one value."""
    if isinstance(value, Fraction):
        return {name: exactly(value)}
    if value is None and hint in (Quantity, Fraction):
        return {name: UNKNOWN}
    if _is_pair(hint):
        cells: Row = {}
        for number, kind, half in zip((1, 2), get_args(hint), value or (None, None), strict=True):
            cells |= _cells(f"{name}_{number}", _without_none(kind), half)
        return cells
    if isinstance(value, Rules):
        return {name: value.flags or "standard"}
    return {name: _text(value) if isinstance(value, (tuple, *_AS_TEXT)) else value}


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


def _is_record(value: object) -> bool:
    """Whether it is a result or a part of one, with named fields, and not a single value."""
    return _is_record_type(type(value))


def _public_fields(record: Any) -> Iterator[tuple[str, Any, Any]]:
    """The name, type and value of each. The type leaves out None."""
    kind: type = type(record)
    return ((name, hint, getattr(record, name)) for name, hint in _hints(kind).items())


def _is_table(record: object, hint: Any) -> bool:
    """Whether a field of this type takes rows of its own.

    A pair does not, nor a list of cards, nor a list of names in a mere part of a result.
    """
    if get_origin(hint) is tuple:
        in_a_cell = {int} if isinstance(record, Result) else {int, str}
        return not _is_pair(hint) and not _leaves(hint) <= in_a_cell
    return get_origin(hint) is dict or _is_record_type(hint)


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
