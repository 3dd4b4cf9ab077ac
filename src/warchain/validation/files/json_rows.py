"""JSON and JSON Lines as a table. Python's own parser reads both, and nothing is repaired."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import IO, Any

from warchain import limits
from warchain.errors import InputError
from warchain.game.question import DEALING
from warchain.parsing import keyword_of, quote
from warchain.validation.files.bare_rows import is_numbered
from warchain.validation.files.series import repeats
from warchain.validation.files.table import Aside, Row, Table, lines_of, set_aside
from warchain.validation.files.vocabulary import (
    MEASURES,
    SETTINGS,
    TELLING,
    Names,
    measure_of,
    numbers_games,
)

Record = dict[str, Any]

_ENDINGS = ("p1", "p2", "draw", "leader")
_EVENTS = 2_000
_OURS = ("games", "deck", "deal", *map(keyword_of, DEALING), "flags", "cap", "capped_as")
_OUR_LENGTHS = ("mean_rounds", "mean_comparisons", "mean_flips", "mean_wars", "longest", "shortest")


def _record(pairs: list[tuple[str, Any]]) -> Record:
    if len(record := dict(pairs)) < len(pairs):
        keys = [key for key, _ in pairs]
        raise InputError(f"key {quote(max(keys, key=keys.count))} comes twice; keep one")
    return record


# Numbers stay text, so that a figure shows how it was rounded.
_DECODER = json.JSONDecoder(object_pairs_hook=_record, parse_float=str, parse_int=str)


class NotJson(InputError):
    pass


def tells_of_events(text: IO[str], names: Names) -> bool:
    """Whether each game has several records of different kinds, so that they are a log."""
    try:
        records = [record for _, record in islice(_by_line(text, []), _EVENTS)]
    except InputError:
        return False
    keys = {key for record in records for key in record if numbers_games(key, names)}
    numbers = [record[key] for record in records for key in keys if key in record]
    return len(keys) == 1 < len(set(map(frozenset, records))) and repeats(numbers)


def json_table(text: IO[str], names: Names) -> Table:
    """Records on lines of their own are read one at a time, and any other JSON all at once."""
    first = [line for line in islice(lines_of(text), 3) if line.strip()]
    if first[1:] and all(line.lstrip().startswith("{") for line in first):
        return _json_lines(text, names)
    text.seek(0)
    if len(whole := text.read(limits.JSON_CHARACTERS + 1)) > limits.JSON_CHARACTERS:
        raise InputError(
            f"it is JSON of over {limits.JSON_CHARACTERS:,} characters; save it as JSON Lines, "
            "with one record on each line, or as CSV"
        )
    values = list(_values(whole))
    records, outer = _unwrapped(values[0] if len(values) == 1 else values, names)
    beside = _flat(outer)
    settings = {key: cell for key, cell in beside.items() if names.role(key) in SETTINGS}
    header = list(dict.fromkeys([*_keys(iter(records)), *settings]))
    rows = (_row(at, {**settings, **record}, header) for at, record in enumerate(records, 1))
    asides = [(1, f"{key}: {cell}") for key, cell in beside.items() if key not in settings]
    return Table(header, rows, "JSON, with each record as a line", asides=asides)


def _json_lines(text: IO[str], names: Names) -> Table:
    """Among games, a record with no key about a game's end is a logger's message, and no row."""
    header, asides = _keys(record for _, record in _by_line(text, [])), list[Aside]()
    roles = {key: measure_of(names.role(key)) for key in header}
    telling = {key for key in header if roles[key] in (*TELLING, *MEASURES)}
    has_games = "outcome" in roles.values()

    def rows() -> Iterator[Row]:
        for line, record in _by_line(text, asides):
            cells = _flat(record)
            if has_games and telling.isdisjoint(cells):
                set_aside(asides, line, ", ".join(map(": ".join, cells.items())))
            else:
                yield line, [cells.get(key, "") for key in header]

    return Table(header, rows(), "JSON Lines", asides=asides)


def _values(text: str, line: int = 1) -> Iterator[Any]:
    at = len(text) - len(text.lstrip("\ufeff \t\n"))
    try:
        while at < len(text):
            value, end = _DECODER.raw_decode(text, at)
            at = json.decoder.WHITESPACE.match(text, end).end()  # type: ignore[attr-defined]
            yield value
    except json.JSONDecodeError as error:
        raise NotJson(f"line {line + error.lineno - 1} is not JSON: {error.msg.lower()}") from None
    except RecursionError:
        raise InputError("its lists are nested too deeply") from None


def _by_line(text: IO[str], asides: list[Aside]) -> Iterator[tuple[int, Record]]:
    for number, line in enumerate(lines_of(text), 1):
        try:
            values = list(_values(line.rstrip(), number))
        except NotJson:
            if line.endswith("\n"):
                raise
            asides.append((number, line))  # the file was cut off here
            return
        for value in values:
            yield number, _checked(value, number)


def _checked(value: Any, line: int) -> Record:
    if not isinstance(value, dict):
        raise InputError(f'line {line}: {quote(value)} is not a record such as {{"winner": 1}}')
    return value


def _keys(records: Iterator[Record]) -> list[str]:
    keys: dict[str, Any] = {}
    for record in records:
        keys |= _flat(record) if dict in map(type, record.values()) else record
        if len(keys) > limits.COLUMNS:
            raise InputError(f"its records have over {limits.COLUMNS:,} different keys")
    if not keys:
        raise InputError("it holds no records")
    return list(keys)


def _row(line: int, record: Record, header: Sequence[str]) -> Row:
    cells = _flat(record)
    return line, [cells.get(key, "") for key in header]


def _flat(record: Mapping[str, Any], within: str = "") -> dict[str, str]:
    """The cell under each key. A key inside another is named as in `counts.p1`."""
    cells: dict[str, str] = {}
    for key, value in record.items():
        if isinstance(value, dict) and within.count(".") < 2:
            cells |= _flat(value, f"{within}{key}.")
        else:
            cells[within + key] = value if type(value) is str else _text(value)
    return cells


def _text(value: object, depth: int = 0) -> str:
    if not isinstance(value, list | dict):
        return "null" if value is None else str(value)
    if isinstance(value, dict) or depth == 2:
        return "..."
    between = " / " if value and isinstance(value[0], list) else " "  # two hands, or one
    return between.join(_text(each, depth + 1) for each in value)


def _unwrapped(whole: Any, names: Names) -> tuple[list[Record], Record]:
    """The records in any of the usual layouts, and what stands outside them."""
    if isinstance(whole, list):
        return _records(whole), {}
    if {"schema", "counts"} <= _checked(whole, 1).keys():
        return [_simulated(whole)], {}
    if isinstance(whole.get("columns"), list) and isinstance(whole.get("data"), list):
        return _records([whole["columns"], *whole["data"]]), {}  # pandas' split layout
    lists = [k for k, v in whole.items() if isinstance(v, list) and v and isinstance(v[0], dict)]
    if len(lists) > 1:
        raise InputError(f"both {quote(lists[0])} and {quote(lists[1])} list records; keep one")
    if lists:
        return _records(whole[lists[0]]), {k: v for k, v in whole.items() if k != lists[0]}
    rest = {k: v for k, v in whole.items() if not isinstance(v, list | dict)}
    parts = {k: v for k, v in whole.items() if k not in rest}
    columns = [
        list(v.values()) if isinstance(v, dict) else v
        for v in parts.values()
        if isinstance(v, list) or "".join(v).isdigit()
    ]
    known = any(names.role(key) not in (None, "other", "number", *SETTINGS) for key in parts)
    if known and len(columns) == len(parts) and len(set(map(len, columns))) == 1:
        return [dict(zip(parts, row, strict=True)) for row in zip(*columns, strict=True)], rest
    keys = {tuple(v) for v in parts.values() if isinstance(v, dict)}
    is_alike = len(keys) == 1 or (keys and "".join(parts).isdigit())
    if is_alike and len(parts) > 2 and not (known or columns):
        return list(parts.values()), rest
    return [whole], {}


def _records(items: list[Any]) -> list[Record]:
    """A list of lists may have its header first, and a list of numbers is of lengths."""
    if items and all(isinstance(item, list) and len(item) == len(items[0]) for item in items):
        header, rows = [*map(str, items[0])], items[1:]
        if any(map(str.isdecimal, header)) and not is_numbered(header):
            header, rows = [str(at + 1) for at in range(len(header))], items
        return [dict(zip(header, row, strict=True)) for row in rows]
    if all(isinstance(item, str) and item.isdecimal() for item in items):
        return [{"length": item} for item in items]
    return [_checked(item, at) for at, item in enumerate(items, 1)]


def _simulated(result: Record) -> Record:
    """The figures in what `simulate --json` prints."""
    record = {key: result[key] for key in _OURS if result.get(key) is not None}
    record["counts"] = result["counts"]
    # Where capped games were given an ending, their lengths are counted too.
    if result.get("capped") in (None, "0") or result.get("capped_as") not in _ENDINGS:
        for key in (key for key in _OUR_LENGTHS if result.get(key)):
            record[key] = result[key].get("value") if isinstance(result[key], dict) else result[key]
    return record
