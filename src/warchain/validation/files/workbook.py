"""The sheets of an .xlsx or .ods workbook, as lines with tabs between their cells."""

import zipfile
import zlib
from collections.abc import Iterator
from typing import IO

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from warchain import limits
from warchain.errors import InputError
from warchain.support.parsing import quote, suggest


def sheets(file: IO[bytes], only: str | None) -> dict[str, Iterator[str]]:
    try:
        with zipfile.ZipFile(file) as packed:
            if sum(part.file_size for part in packed.infolist()) > limits.WORKBOOK_BYTES:
                raise InputError(f"it unpacks to over {limits.WORKBOOK_BYTES:,} bytes; use CSV")
            if packed.testzip():  # or the sizes that it states could be false
                raise zipfile.BadZipFile("a part is damaged")
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
        if only not in (None, *book.sheet_names):
            raise InputError(
                f"it has no sheet {quote(only)}; {suggest(str(only), book.sheet_names)}"
            )
        return {n: _lines(book.get_sheet_by_name(n)) for n in book.sheet_names if only in (None, n)}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, CalamineError) as error:
        raise InputError(f"it is no whole .xlsx or .ods workbook, or too large ({error})") from None


def _lines(sheet: CalamineSheet) -> Iterator[str]:
    for row in sheet.iter_rows() if sheet.start else ():
        # A sheet shows 15 digits, so any more are rounding error.
        cells = (f"{c:.15g}" if isinstance(c, float) else str(c).replace('"', '""') for c in row)
        yield '"' + '"\t"'.join(cells) + '"'
