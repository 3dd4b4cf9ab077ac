"""JSON and JSON Lines as rows of text, a record at a time."""

import io
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import IO, Any

from warchain import limits
from warchain.errors import InputError
from warchain.support.parsing import quote

Record = tuple[int, Any]  # its line, and its value

_BETWEEN = re.compile(r"[\s,\ufeff]*")
_LIST_OF_RECORDS = re.compile(r'"\s*:\s*\[(?=\s*\{)')
_HEAD_RECORDS = 5_000


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"key {quote(key)} comes twice; keep one")
    return record


# Numbers stay text, since their last digit says how they were rounded.
_DECODER = json.JSONDecoder(
    parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=_once_each
)


class _TooLong(InputError):
    pass


class _Scanner:
    """Reads one value after another from a window on the text."""

    def __init__(self, start: str, rest: IO[str]) -> None:
        self.text, self.at, self.line, self._rest = start, 0, 1, rest

    def peek(self) -> str:
        """The first character of the next value, or nothing at the end."""
        while True:
            between = _BETWEEN.match(self.text, self.at)
            self.move(between.end() if between else self.at)
            if self.at < len(self.text) or not self._more():
                return self.text[self.at : self.at + 1]

    def move(self, to: int) -> None:
        self.line += self.text.count("\n", self.at, to)
        self.at = to

    def value(self) -> Record:
        while True:
            try:
                value, end = _DECODER.raw_decode(self.text, self.at)
            except json.JSONDecodeError as error:
                cut_short = "\n" not in self.text[error.pos :]
                if cut_short and len(self.text) - self.at > limits.ROW_CHARACTERS:
                    raise _TooLong(
                        f"line {self.line}: a record is over {limits.ROW_CHARACTERS:,} characters; "
                        "save the games as JSON Lines or CSV"
                    ) from None
                if cut_short and self._more():
                    continue
                line = self.line + self.text.count("\n", self.at, error.pos)
                raise InputError(f"line {line} is not JSON: {error.msg.lower()}") from None
            except (InputError, RecursionError) as error:
                raise InputError(f"line {self.line}: {error}") from None
            line = self.line
            self.move(end)
            return line, value

    def items(self) -> Iterator[Record]:
        """The values of a list whose opening bracket has been passed."""
        while (first := self.peek()) != "]":
            if not first:
                raise InputError(
                    f"line {self.line}: the list is not closed; is the file cut short?"
                )
            yield self.value()
        self.move(self.at + 1)

    def _more(self) -> bool:
        more = self._rest.read(1 << 20)
        self.text, self.at = self.text[self.at :] + more, 0
        return bool(more)


def json_table(
    start: str, rest: IO[str], known: Callable[[str], bool]
) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    records = (_flat(record) for record in _records(_Scanner(start, rest)))
    head = list(islice(records, _HEAD_RECORDS))
    header = list(dict.fromkeys(key for _, record in head for key in record))
    if not header:
        raise InputError("it holds no records")

    def rows() -> Iterator[tuple[int, list[str]]]:
        keys = set(header)
        for line, record in chain(head, records):
            if not keys.issuperset(record):
                for key in filter(known, record.keys() - keys):
                    raise InputError(f"line {line}: key {quote(key)} is in no earlier record")
            yield line, [record.get(key, "") for key in header]

    return header, rows()


def _records(scanner: _Scanner) -> Iterator[Record]:
    first = True
    while opening := scanner.peek():
        if opening == "[":
            scanner.move(scanner.at + 1)
            yield from _named(scanner.items())
            continue
        try:
            line, value = scanner.value()
        except _TooLong:
            if not first or not (found := _LIST_OF_RECORDS.search(scanner.text, scanner.at)):
                raise
            scanner.move(found.end())
            yield from scanner.items()
            while scanner.peek():  # what follows the list describes it, unless it is another
                if _LIST_OF_RECORDS.search(scanner.text, scanner.at):
                    raise InputError("it holds more than one list of records; keep one") from None
                scanner.move(len(scanner.text))
            return
        source, at = scanner.text, scanner.at
        if first and isinstance(value, dict) and not scanner.peek():
            yield from _unwrapped(line, value, source[:at])
        else:
            yield line, value
        first = False


def _named(items: Iterator[Record]) -> Iterator[Record]:
    """A list of lists has its header first."""
    header = None
    for line, item in items:
        if isinstance(item, list) and header is None:
            header = list(map(str, item))
        elif isinstance(item, list) and header is not None and len(item) == len(header):
            yield line, dict(zip(header, item, strict=True))
        else:
            yield line, item


def _unwrapped(line: int, whole: dict[str, Any], source: str) -> Iterator[Record]:
    """One object is a row of totals, or wraps a list of records, or holds a list a column."""
    lists = [k for k, v in whole.items() if isinstance(v, list) and v and isinstance(v[0], dict)]
    if "schema" in whole and "counts" in whole:  # as `simulate --json` prints
        yield line, whole
    elif len(lists) > 1:
        raise InputError(f"both {quote(lists[0])} and {quote(lists[1])} list records; keep one")
    elif lists:
        opening = re.search(re.escape(json.dumps(lists[0])) + r"\s*:\s*\[", source)
        if opening is None:
            yield from ((line, item) for item in whole[lists[0]])
            return
        scanner = _Scanner(source, io.StringIO())
        scanner.move(opening.end())  # read it again, for the line of each record
        yield from scanner.items()
    elif whole and all(isinstance(value, list | dict) for value in whole.values()):
        columns = [list(v.values()) if isinstance(v, dict) else v for v in whole.values()]
        indexed = all(isinstance(v, list) or all(map(str.isdigit, v)) for v in whole.values())
        if indexed and len(set(map(len, columns))) == 1:
            yield from (
                (line, dict(zip(whole, r, strict=True))) for r in zip(*columns, strict=True)
            )
        else:
            yield line, whole
    else:
        yield line, whole


def _flat(record: Record) -> tuple[int, dict[str, str]]:
    line, value = record
    if not isinstance(value, dict):
        raise InputError(f'line {line}: {quote(value)} is not a record such as {{"outcome": "p1"}}')
    flat = {}
    for key, item in value.items():
        if isinstance(item, str):
            flat[key] = item
        elif isinstance(item, dict):
            flat |= {f"{key}.{inner}": _text(part) for inner, part in item.items()}
        else:
            flat[key] = _text(item)
    return line, flat


def _text(value: object, depth: int = 0) -> str:
    if isinstance(value, list) and depth < 2:
        between = " / " if value and isinstance(value[0], list) else " "  # two hands, or one
        return between.join(_text(each, depth + 1) for each in value)
    return "" if value is None else str(value)
