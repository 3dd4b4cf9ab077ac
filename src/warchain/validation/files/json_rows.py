"""JSON and JSON Lines as rows of text, a record at a time."""

import pickle
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice, repeat
from typing import IO, Any

import ijson

from warchain import limits
from warchain.errors import InputError
from warchain.support.parsing import quote
from warchain.validation.files.columns import Chosen, is_known, is_setting

# Neither is JSON, but Python writes NaN, and a loop that prints records leaves a last comma.
_NAN = re.compile(r'(?<![\w"])(NaN|-?Infinity)(?![\w"])')
_LAST_COMMA = re.compile(r",(?=\s*[\]}])")
_BRACE, _COMMA, _LINE_END = b"{,\n"
_ENDINGS, _CHUNK = ("p1", "p2", "draw", "leader"), 256
_AS_ZEROS = bytes.maketrans(b"123456789[", b"0" * 10)  # thousands of either in a row crash ijson


class _Record(dict[str, Any]):
    __slots__ = ()

    def __setitem__(self, key: str, value: Any) -> None:
        if key in self:
            raise InputError(f"key {quote(key)} comes twice; keep one")
        self.setdefault(key, value)


def json_table(
    text: IO[str], chosen: Chosen, spare: IO[bytes]
) -> tuple[list[str], Iterator[tuple[int, Sequence[str]]], str]:
    """The header, the rows and the form. Any record may bring a key, so all wait in `spare`."""
    prefix, first, outer = _outline(text)
    if prefix is None:
        inner, outer = _unwrapped(outer, chosen)
        items: Iterator[tuple[int, Any]] = zip(repeat(1), inner)
    else:
        items = _parsed(text, ijson.items_coro, prefix, map_type=_Record)
        items = _records(items, first, outer.pop("columns", None))
    keys, chunks = dict[str, str](), 0
    while chunk := list(islice(items, _CHUNK)):
        columns = _columns([record for _, record in chunk])
        pickle.dump(([line for line, _ in chunk], columns), spare)
        keys, chunks = keys | dict.fromkeys(columns, ""), chunks + 1
        if len(keys) > limits.COLUMNS:
            raise InputError(f"its records have over {limits.COLUMNS:,} different keys")
    if not keys:
        raise InputError("it holds no records")
    beside = {key: cell for key, (cell,) in _columns([outer]).items() if cell}
    keys |= {key: cell for key, cell in beside.items() if is_setting(key, chosen)}
    unused = ", ".join([quote(key) for key in beside if key not in keys][:8])

    def rows() -> Iterator[tuple[int, Sequence[str]]]:
        spare.seek(0)
        for lines, columns in (pickle.load(spare) for _ in range(chunks)):
            for key, said in keys.items():
                if said or key not in columns:
                    columns[key] = [cell or said for cell in columns.get(key, [""] * len(lines))]
            yield from zip(lines, zip(*map(columns.get, keys), strict=True), strict=True)

    return list(keys), rows(), "JSON" + (unused and f" (less its outer {unused})")


def _records(items: Iterator[tuple[int, Any]], first: int, names: Any) -> Iterator[tuple[int, Any]]:
    """A list of lists has its header first, or else in `names`, as pandas writes it."""
    for line, item in items:
        if isinstance(item, dict):
            yield line if line > first else first, item
        elif isinstance(item, list) and not names:
            names = item
        elif isinstance(item, list) and len(item) == len(names):
            yield max(line, first), dict(zip(map(str, names), item, strict=True))
        else:
            raise InputError(f'line {line}: {quote(item)} is not a record such as {{"winner": 1}}')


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
    found, line, start, waiting, held = ijson.sendable_list(), 1, 0, 0, b""
    closed = cut = False
    sink = parser(found, *prefix, multiple_values=True, allow_comments=True, **options)
    whole, outermost = "." not in "".join(prefix), prefix == ("",)
    try:
        for piece in chain.from_iterable(_strict(text)):
            # A comma waits, as it is dropped if it follows a whole value.
            if body := piece.rstrip(b", \t\n"):
                sink.send((held.replace(b",", b"") if closed and _COMMA in held else held) + body)
                closed, held, start = False, b"", start or line * (_BRACE in body)
            held += piece[len(body) :]
            if whole and not found and (waiting := waiting + len(piece)) > limits.ROW_CHARACTERS:
                raise InputError(f"a record is over {limits.ROW_CHARACTERS:,} characters")
            for item in found:
                yield start or line, item
                start = waiting = 0
                closed = outermost or (not prefix and item[:2] == ("", "end_map"))
            line += piece[-1] == _LINE_END
            found.clear()
        cut = True
        sink.close()
    except ArithmeticError:
        raise InputError(f"line {line}: a number is too large") from None
    except ValueError as error:
        raise InputError(f"line {line}: {error}") from None
    except ijson.JSONError as error:
        cause = "it is cut short" if cut else str(error).split("\n")[0].rpartition("error: ")[2]
        raise InputError(f"line {line} is not JSON: {cause}") from None


def _strict(text: IO[str]) -> Iterator[list[bytes]]:
    """Blocks of lines, without what ijson would refuse."""
    rest = ""  # what ends a block waits for the next, which shows whether it is loose
    while block := text.read(1 << 16):
        if len(rest) > limits.ROW_CHARACTERS:
            raise InputError(f"a record is over {limits.ROW_CHARACTERS:,} characters")
        if b"0" * 500 in block.encode().translate(_AS_ZEROS):
            raise InputError("a number is too long, or lists are nested too deeply")
        block = rest + block.replace("\ufeff", "").replace("\x1a", "")
        rest = block[len(block.rstrip(", \t\n-NaInfity")) :]
        block = _LAST_COMMA.sub("", block.removesuffix(rest))
        block = _NAN.sub("null", block) if "NaN" in block or "Infinity" in block else block
        yield block.encode().splitlines(keepends=True)
    yield rest.encode().splitlines(keepends=True)


def _unwrapped(whole: dict[str, Any], chosen: Chosen) -> tuple[list[Any], dict[str, Any]]:
    """The records of one object, and the rest: a list a column, a record a key, or just one."""
    if {"schema", "counts"} <= whole.keys():
        # Where `simulate` gave capped games an ending, it has counted their lengths too.
        ended = bool(whole.pop("capped", 0)) and whole.get("capped_as") in _ENDINGS
        mixed = ("mean", "longest", "shortest") * ended
        return [{k + " with capped games" * k.startswith(mixed): v for k, v in whole.items()}], {}
    rest = {k: v for k, v in whole.items() if not isinstance(v, list | dict)}
    parts = {k: v for k, v in whole.items() if k not in rest}
    columns = [
        list(v.values()) if isinstance(v, dict) else v
        for v in parts.values()
        if isinstance(v, list) or "".join(v).isdigit()
    ]
    known = any(is_known(key, chosen) and not is_setting(key, {}) for key in parts)
    alone = all(is_setting(key, chosen) or not is_known(key, chosen) for key in rest)
    if len(columns) == len(parts) and len(set(map(len, columns))) == 1 and known and alone:
        return [dict(zip(parts, row, strict=True)) for row in zip(*columns, strict=True)], rest
    keys = {tuple(v) for v in parts.values() if isinstance(v, dict)}
    alike = len(keys) == 1 or (keys and "".join(parts).isdigit())
    if alone and alike and not (known or columns):
        return list(parts.values()), rest
    return [whole], {}


def _columns(records: Sequence[dict[str, Any]], within: str = "") -> dict[str, list[str]]:
    """The cells under each key. A key inside another is named as in `counts.p1`."""
    found: dict[str, list[str]] = {}
    for key in islice(dict.fromkeys(chain.from_iterable(records)), limits.COLUMNS + 1):
        values = list(map(dict.get, records, repeat(key)))
        kinds = set(map(type, values))
        if (deep := within.count(".") > 1) or not {_Record} <= kinds <= {_Record, type(None)}:
            found[within + key] = list(map(str if kinds <= {str, int} else _text, values))
        if _Record in kinds and not deep:
            found |= _columns([v if isinstance(v, dict) else {} for v in values], f"{within}{key}.")
    return found


def _text(value: object, depth: int = 0) -> str:
    if not isinstance(value, list | dict):
        return "" if value is None else str(value)
    if isinstance(value, dict) or depth == 2:
        return "..."
    between = " / " if value and isinstance(value[0], list) else " "  # two hands, or one
    return between.join(_text(each, depth + 1) for each in value)
