"""The tables inside a result, each named after the field that holds it."""

from typing import Any, get_args

from warchain.frames.rows import Row, cells, is_record, is_table, public_fields, row_of
from warchain.graphs.chain_result import ChainResult
from warchain.graphs.export_result import ExportResult
from warchain.support.quantity import Quantity

# What the keys of a dict, or the places in a tuple, stand for.
_KEYS = {
    "counts": "outcome",
    "outcomes": "outcome",
    "lengths": "rounds",
    "periods": "period",
    "quantiles": "share",
    "margins": "margin",
    "wars_by_depth": "depth",
    "p1_by_top_cards": "cards",
    "p1_by_bottom_cards": "cards",
    "p1_by_top_three_ranks": "cards",
}
# The field that names the columns of each of a chain's matrices.
_COLUMNS = {"q": "states", "fundamental": "states", "r": "absorbing", "absorption": "absorbing"}


def table_names(record: Any) -> list[str]:
    return [
        name
        for name, hint, value in public_fields(record)
        # A dict of anything, such as a certificate, is a document and has no columns.
        if value is not None and is_table(record, hint) and Any not in get_args(hint)
    ]


def table_rows(record: Any, name: str) -> list[Row]:
    value = getattr(record, name)
    if is_record(value):
        return [row_of(value)]
    if isinstance(record, ChainResult) and name in _COLUMNS:
        columns = getattr(record, _COLUMNS[name])
        return [
            {"state": state, **dict(zip(columns, map(float, row), strict=True))}
            for state, row in zip(record.states, value, strict=True)
        ]
    if isinstance(record, ExportResult) and name == "rows":
        labels = record.labels
        return [
            {"state": labels[source], "next": labels[target], **cells("value", Quantity, chance)}
            for source, row in enumerate(value)
            for target, chance in row
        ]
    key = _KEYS.get(name, "key" if isinstance(value, dict) else "position")
    items: Any = value.items() if isinstance(value, dict) else enumerate(value)
    if isinstance(record, ChainResult | ExportResult) and name in ("start", "rounds"):
        states = record.states if isinstance(record, ChainResult) else record.labels
        key, items = "state", zip(states, value, strict=True)
    return [
        row_of(item)
        if is_record(item)
        else {key: place, **cells("count" if isinstance(item, int) else "value", None, item)}
        for place, item in items
        if item is not None
    ]
