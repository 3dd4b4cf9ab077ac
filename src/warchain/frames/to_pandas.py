"""Making the DataFrame."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from warchain.comparisons.result import CompareResult
from warchain.errors import InputError
from warchain.frames.rows import Row, is_record, row_of
from warchain.frames.tables import table_names, table_rows
from warchain.support.parsing import quote

if TYPE_CHECKING:
    import pandas

_QUESTION = ("label", "deck", "rules")  # the columns that tell one result's rows from another's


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

    if table is None:
        rows = [label | row_of(record) for label, record in _records(x)]
    else:
        rows = _stacked(x, table)
    names = dict.fromkeys(name for row in rows for name in row)
    columns = {name: [row.get(name) for row in rows] for name in names}
    return pandas.DataFrame(
        {name: pandas.Series(column, dtype=_dtype(column)) for name, column in columns.items()}
    )


def _is_one(x: object) -> bool:
    return is_record(x) and not isinstance(x, CompareResult)


def _records(x: object) -> Iterator[tuple[Row, Any]]:
    """Each result, after any column that only its comparison knows."""
    for each in x if _is_many(x) and isinstance(x, Iterable) else [x]:
        if isinstance(each, CompareResult):
            yield from zip(({"label": text} for text in each.labels), each.results, strict=True)
        elif is_record(each):
            yield {}, each
        else:
            raise InputError(
                f"to_pandas takes a result, or an iterable of results or loops, not {quote(each)}"
            )


def _is_many(x: object) -> bool:
    return not is_record(x) and not isinstance(x, str | bytes | Mapping)


def _stacked(x: object, table: str) -> list[Row]:
    """The rows of this table in each result that has it."""
    rows: list[Row] = []
    offered: list[str] = []
    number = None
    for number, (label, record) in enumerate(_records(x)):
        names = table_names(record)
        offered += [name for name in names if name not in offered]
        if table in names:
            whole = label | row_of(record)
            question = {name: whole[name] for name in _QUESTION if name in whole}
            first = {} if _is_one(x) else {"result": number, **question}
            rows += [first | row for row in table_rows(record, table)]
    if number is not None and table not in offered:
        choices = (
            f"choose from {', '.join(offered)}" if offered else "leave it out, as there are none"
        )
        raise InputError(f"there is no table {quote(table)} here; {choices}")
    return rows


def _dtype(column: list[Any]) -> str | None:
    """Left to itself, pandas would round whole numbers to floats wherever one is missing."""
    whole = [cell for cell in column if cell is not None]
    if not whole or any(type(cell) is not int for cell in whole):
        return None
    if max(map(abs, whole)) >= 2**63:
        return "object"
    return "Int64" if len(whole) < len(column) else "int64"
