"""A results file as a header and a stream of rows, however it was saved."""

import csv
import io
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import IO

from warchain import limits
from warchain.errors import InputError
from warchain.support.parsing import quote
from warchain.support.reading import as_text, opened, starts_with
from warchain.validation.evidence.labels import meaning, spelling
from warchain.validation.files.columns import Chosen, is_known
from warchain.validation.files.json_rows import json_table
from warchain.validation.files.sentences import Kind, Reader, shape_of, without_cards
from warchain.validation.files.workbook import sheets

Row = tuple[int, Sequence[str]]  # its line, and as many cells as the header has

_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
_HEAD_LINES, _JSON_SUFFIXES = 100, (".json", ".jsonl", ".ndjson")
_NUMBER = re.compile(r"[-+]?[\d.,]+%?")
_RULE = re.compile(r"[-:=+|\s]+")
_JSON = re.compile(r"""[\s\ufeff]*(\[\s*[\[{"\]]|\[\s*$|\{(?!\s*['\w]))""")
_COMMENT = re.compile(r"```|#(?!\d+$|[A-Z/0]+[!?]?$)")  # not game #12, nor a spreadsheet's #N/A
_UNSEEN = re.compile(r"\x1b\[[\d;]*m|\ufeff|\x1a")  # colours, and marks of a file's ends
_SUMMARY = re.compile(r"((grand )?totals?|sum|average|mean):?", re.IGNORECASE)


@dataclass
class Table:
    header: list[str]
    rows: Iterator[Row]
    form: str  # in words
    mark: str | None = "."  # the decimal mark, if it is known
    sums: list[Row] = field(default_factory=list)  # rows headed Total or the like, set aside
    columns: dict[str, int] = field(default_factory=dict)  # the place of each role, once found

    def name(self, role: str) -> str:
        return quote(self.header[self.columns[role]])


@contextmanager
def open_table(path: Path, chosen: Chosen, sheet: str | None) -> Iterator[Table | Iterator[str]]:
    """The table, or the lines of a text that is none. `chosen` helps to find the header."""
    with opened(path) as file, tempfile.SpooledTemporaryFile(1 << 20) as spare:
        if starts_with(file, b"PK\x03\x04"):
            yield _only_table(sheets(file, sheet), chosen)
        elif sheet is not None:
            raise InputError("it is no workbook, so leave out --sheet")
        elif "\0" in (start := (text := as_text(file)).read(1 << 16)):
            raise InputError("not plain text; save it as CSV in UTF-8, or as .xlsx or .ods")
        elif _JSON.match(start) or (start and path.suffix.lower() in _JSON_SUFFIXES):
            yield Table(*json_table(text, chosen, spare))
        else:
            head, found = list(islice(_lines(text), _HEAD_LINES)), _table(_lines(text), chosen)
            yield found if found and (chosen or not _is_prose(found, head)) else _lines(text)


def _only_table(every: dict[str, Iterator[str]], chosen: Chosen) -> Table:
    tables = {name: table for name, lines in every.items() if (table := _table(lines, chosen))}
    if len(tables) != 1:
        raise InputError(
            f"{len(tables)} of its sheets ({', '.join(map(quote, every))}) have a header "
            "that is known; choose one with --sheet NAME, or name a column with --column"
        )
    ((name, table),) = tables.items()
    return replace(table, form=f"sheet {quote(name)} of {len(every)}", mark=".")


def _is_prose(table: Table, head: list[str]) -> bool:
    """Whether the header is a chance word in a log, such as "Results" or "Player A wins"."""
    if "spaces" not in table.form and len({n for n in table.header if is_known(n, {})}) > 1:
        return False
    reader, one_column = Reader(None), len(table.header) == 1
    for at, line in enumerate(head):
        says = reader.read(without_cards(shape_of(line)[0]))
        if len(says.winners) != 1 or says.kind not in (Kind.FINAL, Kind.RESULT, Kind.ROUND):
            continue
        if all(name in line for name in table.header) and not one_column:
            between = r"\s+" if "spaces" in table.form else r'["\s]*[,;|\t]["\s]*'
            below = re.split(between, next(filter(str.strip, head[at + 1 :]), "").strip())
            if sum(map(bool, map(_NUMBER.fullmatch, below))) < len(table.header) / 2:
                return "bars" not in table.form
        elif "spaces" in table.form or (one_column and not meaning(spelling(line), {}, ())):
            return True
    return False


def _lines(text: IO[str]) -> Iterator[str]:
    text.seek(0)
    while block := text.read(1 << 16):
        if len(rest := text.readline(limits.ROW_CHARACTERS)) == limits.ROW_CHARACTERS:
            raise InputError(f"it has a line of over {limits.ROW_CHARACTERS:,} characters")
        yield from io.StringIO(_UNSEEN.sub("", block + rest))


def _table(lines: Iterator[str], chosen: Chosen) -> Table | None:
    """The header is the line with the most known names, under whichever separator gives them."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_CHARACTERS))
    head = list(islice(lines, _HEAD_LINES))
    found = (each for separator in _SEPARATORS for each in _headers(head, separator, chosen))
    _, at, separator, header = max(found, key=lambda each: each[0], default=((), 0, "", []))
    if not header and all(map(str.isdecimal, words := [w for w in map(str.strip, head) if w])):
        # A bare list of numbers is of lengths, unless they are so small that they may be winners.
        at, separator, header = -1, ",", ["length"] * any(len(word) > 1 for word in words)
    if not header:
        return None
    sums: list[Row] = []
    split = _split(chain(head[at + 1 :], lines), separator, at + 1)
    rows = _rows(split, header, sums, trimmed=separator not in "| ")
    form = "one column" if len(header) == 1 else f"columns between {_SEPARATORS[separator]}"
    form += f", header on line {at + 1}" if at > 0 else ""
    return Table(header, rows, form, None if separator in ";\t" else ".", sums)


def _headers(
    head: list[str], separator: str, chosen: Chosen
) -> Iterator[tuple[tuple[int, ...], int, str, list[str]]]:
    """Each line that could be the header: a score, its place, the separator and its cells."""
    width = 0  # of the first
    for at, line in enumerate(head):
        cells = [cell.strip() for _, row in _split([line], separator, 0) for cell in row]
        names, filled = [c for c in cells if is_known(c, chosen)], list(filter(None, cells))
        # pandas numbers the columns that have no names.
        numbered = not width and filled == list(map(str, range(len(filled))))
        if not names or (any(map(_NUMBER.fullmatch, set(cells) - set(names))) and not numbered):
            continue
        if all(map(_NUMBER.fullmatch, filled)) and not numbered:
            continue
        if len(filled) in (width, 1) and all(meaning(spelling(name), {}, ()) for name in names):
            continue  # a game such as p1,p2, though those could head totals
        width = width or len(filled)
        below = {len(line.split()) for line in head[at + 1 : at + 3]} - {0}
        if separator == " " and cells[0] == "#" and below <= {len(cells) - 1}:
            del cells[0]  # numpy writes its header as a comment
        # A title may hold a column's name, and any line splits at its spaces.
        if separator != " " or below <= {len(cells)}:
            yield (separator != " ", len(set(names)), len(filled)), at, separator, cells


def _split(lines: Iterable[str], separator: str, before: int) -> Iterator[Row]:
    if separator == "|":
        for number, line in enumerate(lines, before + 1):
            if "|" in line and not _RULE.fullmatch(line):  # a page has prose around its table
                cells = line.strip().removeprefix("|").removesuffix("|").split("|")
                yield number, [cell.strip().strip('*`"') for cell in cells]
        return
    if separator == " ":
        lines = (" ".join(line.split()) for line in lines)
    reader, number = csv.reader(lines, delimiter=separator, skipinitialspace=True), before + 1
    try:
        for row in reader:
            yield number, row
            # A cell may hold line breaks, but one that holds whole rows has swallowed them.
            if reader.line_num + before > number and any(
                line.count(separator) >= max(len(row) - 1, 1)
                for cell in row
                for line in cell.split("\n")[1:]
            ):
                raise csv.Error
            number = before + reader.line_num + 1
    except csv.Error:
        raise InputError(f"line {number}: a quotation mark is left open; close it") from None


def _rows(rows: Iterator[Row], header: list[str], sums: list[Row], trimmed: bool) -> Iterator[Row]:
    """Rows may be short only where writers trim empty cells: elsewhere the cells have slipped."""
    width, names = len(header), [cell.lower() for cell in header]
    ordinary: set[str] = set()  # first cells that have been seen to start a row of data
    for number, row in rows:
        if len(row) == width and (row[0].isdigit() or row[0] in ordinary):
            yield number, row
            continue
        cells = [cell.strip() for cell in row]
        first = next(filter(None, cells), "")
        if not first or [cell.lower() for cell in cells] == names:  # files joined end to end
            continue
        if _COMMENT.match(cells[0]) or _SUMMARY.fullmatch(first):
            game = any(meaning(spelling(cell), {}, ()) for cell in cells[1:])
            if _SUMMARY.fullmatch(first) and not game and len(sums) < limits.RUNS:
                sums.append((number, (cells + [""] * width)[:width]))
                continue
            if len(cells) != width or not (game or any(map(_NUMBER.fullmatch, cells[1:]))):
                continue
        elif any(cells[width:]) or (len(cells) < width and not trimmed):
            raise InputError(
                f"line {number} has {len(cells)} cells and the header {width}; "
                "give each column one cell, in quotation marks if it holds the separator"
            )
        elif cells[0] and cells[0].lower() != names[0] and len(ordinary) < 1000:
            ordinary.add(row[0])
        yield number, (cells + [""] * width)[:width]
