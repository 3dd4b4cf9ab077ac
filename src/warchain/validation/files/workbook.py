"""The sheets of an .xlsx or .ods workbook, as lines with tabs between their cells."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import reduce
from typing import IO

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from warchain import limits
from warchain.errors import InputError
from warchain.parsing import quote, suggest


def sheets(file: IO[bytes], only: str | None) -> dict[str, Iterator[str]]:
    try:
        with zipfile.ZipFile(file) as packed:
            if sum(part.file_size for part in packed.infolist()) > limits.WORKBOOK_BYTES:
                raise InputError(f"it unpacks to over {limits.WORKBOOK_BYTES:,} bytes; use CSV")
            if sum(_cells(packed.read(part)) for part in packed.infolist()) > limits.WORKBOOK_CELLS:
                raise InputError(f"it unpacks to over {limits.WORKBOOK_CELLS:,} cells; use CSV")
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
        if only not in (None, *book.sheet_names):
            raise InputError(
                f"it has no sheet {quote(only)}; {suggest(str(only), book.sheet_names)}"
            )
        return {n: _lines(book.get_sheet_by_name(n)) for n in book.sheet_names if only in (None, n)}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, CalamineError) as error:
        raise InputError(f"it is no whole .xlsx or .ods workbook, or too large ({error})") from None


def _cells(xml: bytes) -> int:
    """How many the sheets in a part span. Gaps and repeats take room in memory, but not on disk."""
    letters = set(re.findall(rb'<c r="([A-Z]{1,3})\d+"[^>/]*>', xml))  # of an .xlsx
    width = max((reduce(lambda n, c: 26 * n + c - 64, each, 0) for each in letters), default=0)
    cells = width * max(map(int, re.findall(rb'<row r="(\d{1,18})"[^>/]*>', xml)), default=0)
    for sheet in xml.split(b"<table:table ")[1:]:  # of an .ods
        widths = (_span(row, b"cell", b"columns") for row in sheet.split(b"<table:table-row")[1:])
        cells += max(widths, default=0) * _span(sheet, b"row", b"rows")
    return cells


def _span(xml: bytes, tag: bytes, axis: bytes) -> int:
    """The rows or cells up to the last value, with their repeats."""
    filled = found[0] if (found := re.match(rb"(?s).*office:[\w-]*value[^>]*", xml)) else b""
    repeats = re.findall(rb'number-%b-repeated="(\d{1,18})"' % axis, filled)
    return filled.count(b"<table:table-" + tag) + sum(map(int, repeats)) - len(repeats)


def _lines(sheet: CalamineSheet) -> Iterator[str]:
    for row in sheet.iter_rows() if sheet.start else ():
        # A sheet shows 15 digits, so any more are rounding error.
        cells = (f"{c:.15g}" if isinstance(c, float) else str(c).replace('"', '""') for c in row)
        yield '"' + '"\t"'.join(cells) + '"'
