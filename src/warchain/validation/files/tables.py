"""A results file as a header and a stream of rows, however it was saved."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import IO, NamedTuple

from warchain import limits
from warchain.errors import InputError
from warchain.support.parsing import encoding_of, file_path, quote
from warchain.validation.evidence.labels import meaning, spelling
from warchain.validation.files.json_rows import json_table

Row = tuple[int, list[str]]  # its line, and as many cells as the header has
_Header = tuple[int, str, list[str]]  # its place among the lines, its separator and its cells

_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
_HEAD_LINES = 100
_NUMBER = re.compile(r"[-+]?[\d.,]+%?")
_RULE = re.compile(r"[-:=+|\s]+")
_JSON = re.compile(r"""\s*(\[\s*[\[{"\]]|\[\s*$|\{)""")
_COMMENT = re.compile(r"```|#(?!\d+$|[A-Z/0]+[!?]?$)")  # not game #12, nor a spreadsheet's #N/A
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_SUMMARY = re.compile(r"(grand )?totals?:?|sum:?|average:?|mean:?", re.IGNORECASE)


class Table(NamedTuple):
    header: list[str]
    rows: Iterator[Row]
    form: str  # in words
    marks: str  # the decimal marks that are usual in this form
    skipped: list[int]  # lines that sum up the others, once the rows have been read


@contextmanager
def open_table(path: Path, known: Callable[[str], bool]) -> Iterator[Table]:
    """`known` says whether a cell names a column that is of use, which finds the header."""
    try:
        with file_path(path).open("rb") as raw:
            text = io.TextIOWrapper(raw, encoding_of(raw.peek(4096)), errors="replace")
            start = text.read(1 << 16)
            if "\0" in start:
                raise InputError("not plain text; save it as CSV in UTF-8")
            if _JSON.match(start) or path.suffix.lower() in (".json", ".jsonl", ".ndjson"):
                yield Table(*json_table(start, text, known), "JSON", ".", [])
            else:
                start += text.readline(limits.ROW_CHARACTERS)
                lines = chain(io.StringIO(start), _lines(text))
                yield _text_table(map(_uncoloured, lines), known)
    except OSError as error:
        raise InputError(str(error.strerror).lower()) from None


def _lines(text: IO[str]) -> Iterator[str]:
    while line := text.readline(limits.ROW_CHARACTERS):
        if len(line) == limits.ROW_CHARACTERS:
            raise InputError(f"it has a line of over {limits.ROW_CHARACTERS:,} characters")
        yield line


def _uncoloured(line: str) -> str:
    """A table that was printed for a terminal may hold its colour codes."""
    return _COLOUR.sub("", line) if "\x1b" in line else line


def _text_table(lines: Iterator[str], known: Callable[[str], bool]) -> Table:
    head = list(islice(lines, _HEAD_LINES))
    found = _find_header(head, known)
    if found is None:
        first = next((line.strip() for line in head if line.strip()), None)
        if first is None:
            raise InputError("it is empty")
        raise InputError(
            f"no row names a column that is known, and the first is {quote(first)}; add a header "
            "such as outcome,rounds, or name a column with --column outcome=NAME"
        )
    at, separator, header = found
    skipped: list[int] = []
    split = _split(chain(head[at + 1 :], lines), separator, at + 1)
    rows = _rows(split, header, skipped, trimmed=separator not in "| ")
    form = "one column" if len(header) == 1 else f"columns between {_SEPARATORS[separator]}"
    form += f", header on line {at + 1}" if at else ""
    return Table(header, rows, form, {";": ".,", "\t": ".,"}.get(separator, "."), skipped)


def _find_header(head: list[str], known: Callable[[str], bool]) -> _Header | None:
    """The line with the most known names, under whichever separator gives them."""
    best, found = (False, 0, 0), None
    for separator in _SEPARATORS:
        width = 0  # of the first line that could be a header
        for at, line in enumerate(head):
            try:
                cells = [cell.strip() for _, row in _split([line], separator, 0) for cell in row]
            except InputError:
                continue
            names, filled = list(filter(known, cells)), sum(map(bool, cells))
            if not names or any(map(_NUMBER.fullmatch, cells)):
                continue
            if filled == width and all(meaning(spelling(name), {}, ()) for name in names):
                continue  # a game such as p1,p2, though those could head totals
            width = width or filled
            if separator == " " and cells[0] == "#" and _is_block(head[at + 1 :], len(cells) - 1):
                del cells[0]  # numpy writes its header as a comment
            # A title may hold a column's name, and any line splits at its spaces.
            score = separator != " ", len(names), filled
            if score > best and (separator != " " or _is_block(head[at + 1 :], len(cells))):
                best, found = score, (at, separator, cells)
    return found


def _is_block(lines: list[str], width: int) -> bool:
    return all(len(line.split()) in (0, width) for line in lines[:2])


def _split(lines: Iterable[str], separator: str, before: int) -> Iterator[Row]:
    if separator == "|":
        for number, line in enumerate(lines, before + 1):
            if "|" in line and not _RULE.fullmatch(line):  # a page has prose around its table
                cells = line.strip().removeprefix("|").removesuffix("|").split("|")
                yield number, [cell.strip().strip('*`"') for cell in cells]
        return
    if separator == " ":
        lines = (" ".join(line.split()) for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    number = before + 1
    try:
        for row in reader:
            yield number, row
            if row and reader.line_num + before > number and separator in max(row, key=_breaks):
                _refuse_open_quote(row, separator, number)
            number = before + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {number}: {error}; is a quotation mark left open?") from None


def _breaks(cell: str) -> int:
    return cell.count("\n")


def _refuse_open_quote(row: list[str], separator: str, number: int) -> None:
    """A cell may hold line breaks, but one that holds whole rows has swallowed them."""
    inner = max(row, key=_breaks).split("\n")[1:]
    if any(line.count(separator) >= max(len(row) - 1, 1) for line in inner):
        raise InputError(f"line {number}: a quotation mark is left open; close it or remove it")


def _rows(
    rows: Iterator[Row], header: list[str], skipped: list[int], trimmed: bool
) -> Iterator[Row]:
    """Rows may be short only where writers trim empty cells: elsewhere the cells have slipped."""
    width, plain = len(header), [cell.lower() for cell in header]
    ordinary: set[str] = set()  # first cells that have been seen to start a row of data
    for number, row in rows:
        if len(row) == width and (row[0].isdigit() or row[0] in ordinary):
            yield number, row
            continue
        cells = [cell.strip().lstrip("\ufeff\x1a") for cell in row]
        first = next(filter(None, cells), "")
        if not first or _COMMENT.match(cells[0]):
            continue
        if [cell.lower() for cell in cells] == plain:  # files joined end to end
            continue
        if _SUMMARY.fullmatch(first):
            skipped.append(number)
            continue
        if any(cells[width:]) or (len(cells) < width and not trimmed):
            raise InputError(
                f"line {number} has {len(cells)} cells and the header {width}; "
                "give each column one cell, in quotation marks if it holds the separator"
            )
        if cells[0] and cells[0].lower() != plain[0] and len(ordinary) < 1000:
            ordinary.add(row[0])
        yield number, (cells + [""] * width)[:width]
