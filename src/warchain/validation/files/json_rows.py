"""JSON and JSON Lines as rows of text, a record at a time."""

import re
from collections.abc import Iterator
from typing import IO, Any

import ijson

from warchain import limits
from warchain.errors import InputError
from warchain.support.parsing import quote

_PIECE = 1 << 16
# Neither is JSON, but Python writes NaN, and a loop that prints records leaves a last comma.
_LOOSE = re.compile(r'(?<![\w"])(NaN|-?Infinity)(?![\w"])|,(?=\s*[\]}])')
_HUGE = re.compile(r"\d{500}|\[{500}")  # some thousands of either crash ijson


class _Record(dict[str, Any]):
    def __setitem__(self, key: str, value: Any) -> None:
        if key in self:
            raise InputError(f"key {quote(key)} comes twice; keep one")
        super().__setitem__(key, value)


def json_records(text: IO[str]) -> tuple[Iterator[tuple[int, dict[str, str]]], dict[str, str]]:
    """The records, each with its line, and what is said beside them of them all."""
    prefix, first, outer = _outline(text)
    if prefix is None:
        return ((1, _flat(1, record)) for record in _unwrapped(outer)), {}
    header = outer.pop("columns", None)  # as pandas writes with orient="split"

    def records() -> Iterator[tuple[int, dict[str, str]]]:
        names = header
        for line, item in _parsed(text, ijson.items_coro, prefix, map_type=_Record):
            if isinstance(item, list) and not names:
                names = item
                continue
            if isinstance(item, list) and len(item) == len(names):
                item = dict(zip(map(str, names), item, strict=True))
            yield max(line, first), _flat(line, item)

    return records(), _flat(1, outer)


def _outline(text: IO[str]) -> tuple[str | None, int, dict[str, Any]]:
    """ijson's prefix for the list of records, if there is one, its line, and all outside it."""
    outer, lists, held = ijson.ObjectBuilder(map_type=_Record), dict[str, int](), 0
    for line, (prefix, event, value) in _parsed(text, ijson.parse_coro):
        if not prefix and event not in ("map_key", "end_map") and (held or event != "start_map"):
            return "" if held or event != "start_array" else "item", 1, {}
        opens = event == "start_map" or (event == "start_array" and prefix == "data.item")
        if opens and prefix.endswith(".item") and prefix.count(".item") == 1:
            lists.setdefault(prefix, line)
        if not prefix.startswith(tuple(lists)):
            outer.event(event, value)
            if (held := held + 1) > limits.JSON_VALUES:
                raise InputError(f"it has over {limits.JSON_VALUES:,} values; save it as CSV")
    if not held or {"schema", "counts"} <= outer.value.keys():  # as `simulate --json` prints
        return None, 1, outer.value if held else {}
    if len(names := [quote(p[:-5]) for p in lists if p != "schema.fields.item"]) > 1:
        raise InputError(f"both {names[0]} and {names[1]} list records; keep one")
    return *([(None, 1), *lists.items()][-1]), outer.value


def _parsed(text: IO[str], parser: Any, *prefix: str, **options: Any) -> Iterator[tuple[int, Any]]:
    """What ijson finds, each with its line. It counts no lines, so it is fed one at a time."""
    text.seek(0)
    found, line, start, waiting, rest = ijson.sendable_list(), 1, 0, 0, ""
    sink = parser(found, *prefix, multiple_values=True, allow_comments=True, **options)
    try:
        while piece := text.readline(_PIECE):
            if len(piece) >= 500 and _HUGE.search(piece):
                raise InputError("a number is too long, or lists are nested too deeply")
            sent = rest + piece.lstrip("\ufeff").rstrip("\x1a")
            # What ends a piece waits for the next, which shows whether it is loose.
            rest = sent[len(sent.rstrip(", \t\n-NaInfity")) :]
            sent = _LOOSE.sub(lambda loose: "null" * bool(loose[1]), sent.removesuffix(rest))
            sink.send((sent or " ").encode())
            start = start or line * ("{" in piece)
            waiting = 0 if found or "." in "".join(prefix) else waiting + len(piece)
            if max(waiting, len(rest)) > limits.ROW_CHARACTERS:
                raise InputError(f"a record is over {limits.ROW_CHARACTERS:,} characters")
            for item in found:
                yield start or line, item
                start = 0
            if found and (prefix == ("",) or (not prefix and found[-1][:2] == ("", "end_map"))):
                rest = rest.replace(",", "", 1)
            line += piece.endswith("\n")
            found.clear()
        sink.send(rest.encode() + b" ")
        sink.close()
    except ArithmeticError:
        raise InputError(f"line {line}: a number is too large") from None
    except ValueError as error:
        raise InputError(f"line {line}: {error}") from None
    except ijson.JSONError as error:
        cause = (
            str(error).partition("\n")[0].rpartition("error: ")[2] if piece else "it is cut short"
        )
        raise InputError(f"line {line} is not JSON: {cause}") from None


def _unwrapped(whole: dict[str, Any]) -> list[Any]:
    """One object holds a list a column, or a record under each name, or else is one record."""
    parts = list(whole.values())
    if all(isinstance(v, list) or (isinstance(v, dict) and "".join(v).isdigit()) for v in parts):
        columns = [list(v.values()) if isinstance(v, dict) else v for v in parts]
        if len(set(map(len, columns))) == 1:
            return [dict(zip(whole, row, strict=True)) for row in zip(*columns, strict=True)]
    if parts and all(isinstance(v, dict) for v in parts):
        alike = len(parts) > 1 and all(v.keys() == parts[0].keys() for v in parts)
        return parts if "".join(whole).isdigit() or (alike and "games" in parts[0]) else [whole]
    return [whole]


def _flat(line: int, value: object) -> dict[str, str]:
    if not isinstance(value, dict):
        raise InputError(f'line {line}: {quote(value)} is not a record such as {{"outcome": "p1"}}')
    flat: dict[str, str] = {}
    for key, item in value.items():
        if isinstance(item, dict):
            flat |= {f"{key}.{inner}": _text(part) for inner, part in item.items()}
        else:
            flat[key] = _text(item)
    return flat


def _text(value: object, depth: int = 0) -> str:
    if not isinstance(value, list | dict):
        return "" if value is None else str(value)
    if isinstance(value, dict) or depth == 2:
        return "..."
    between = " / " if value and isinstance(value[0], list) else " "  # two hands, or one
    return between.join(_text(each, depth + 1) for each in value)
