"""Opening a file that someone saved: plain or gzipped, in any usual encoding."""

import gzip
import io
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, cast

from warchain import limits
from warchain.errors import InputError
from warchain.support.parsing import file_path

STANDARD_INPUT = Path("-")

_BLOCK = 1 << 16
_GZIP = b"\x1f\x8b"
# Left to choose from every encoding, the library takes `7♥/4♣` for Japanese.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_TYPOGRAPHY = str.maketrans("\u201c\u201d\u2018\u2019\xa0", "\"\"'' ", "\ufeff")


@contextmanager
def opened(path: Path, most_bytes: int = limits.UNPACKED_BYTES) -> Iterator[IO[bytes]]:
    """A file's bytes, unpacked, to be read as often as need be.

    What is piped or gzipped may come to `most_bytes`. An error's message gives the cause, for the
    caller to add the name to.
    """
    if path == STANDARD_INPUT and sys.stdin is None:
        raise InputError("standard input is closed, so there is nothing to read")
    try:
        with ExitStack() as stack:
            piped, path = path == STANDARD_INPUT, file_path(path)
            if "\0" in str(path):
                raise InputError("its name has a null character")
            file = sys.stdin.buffer if piped else stack.enter_context(path.open("rb"))
            if piped or not path.is_file():
                copy = stack.enter_context(tempfile.SpooledTemporaryFile(limits.DEAL_BYTES))
                while block := file.read(_BLOCK):
                    copy.write(block)
                    if copy.tell() > most_bytes:
                        raise InputError(f"over {most_bytes:,} bytes")
                file = cast(io.BufferedReader, copy)
                file.seek(0)
            packed = file.read(len(_GZIP)) == _GZIP
            file.seek(0)
            if packed:
                file = cast(io.BufferedReader, stack.enter_context(gzip.open(file)))
                if file.seek(most_bytes + 1) > most_bytes:
                    raise InputError(f"it unpacks to over {most_bytes:,} bytes, which is the limit")
                file.seek(0)
            yield file
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError("it is a gzip file that is damaged or cut short") from None
    except OSError as error:
        raise InputError(str(error.strerror).lower()) from None


def as_text(file: IO[bytes]) -> IO[str]:
    """The file as a stream of text, with plain line ends."""
    from charset_normalizer import from_bytes

    found = from_bytes(_excerpt(file), cp_isolation=_ENCODINGS, threshold=float("inf")).best()
    if found is None:
        raise InputError("not plain text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    return io.TextIOWrapper(file, found.encoding, errors="replace")


def _excerpt(file: IO[bytes]) -> bytes:
    """Enough of what is not ASCII, wherever it comes, since a file may be larger than memory."""
    excerpt = b""
    while (block := file.read(_BLOCK)) and len(excerpt) < 64 * _BLOCK:
        excerpt += b"" if block.isascii() else block
        if len(excerpt) > _BLOCK and block[-2:].isascii():  # it ends between two characters
            break
    file.seek(0)
    return excerpt


def read_text_file(path: Path, most_bytes: int) -> str:
    """The whole text of a small file, with plain quotation marks and spaces."""
    with opened(path, most_bytes) as file:
        data = file.read(most_bytes + 1)
    if len(data) > most_bytes:
        raise InputError(f"over {most_bytes:,} bytes")
    text = as_text(io.BytesIO(data)).read().translate(_TYPOGRAPHY)
    if "\0" in text:
        raise InputError("not plain text; save it as UTF-8")
    return text
