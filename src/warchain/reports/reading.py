"""Opening a file that someone saved: plain or gzipped, in any usual encoding."""

import gzip
import io
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from math import inf
from pathlib import Path
from typing import IO, cast

from warchain import limits
from warchain.errors import InputError
from warchain.parsing import file_path

STANDARD_INPUT = Path("-")

_SAMPLE = 1 << 23  # the encoding is judged from so many bytes, as a file may not fit in memory
_NOT_ASCII = bytes(range(128, 256))
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_TYPOGRAPHY = str.maketrans("\u201c\u201d\u2018\u2019\xa0", "\"\"'' ", "\ufeff")


@contextmanager
def opened(path: Path, most_bytes: int = limits.UNPACKED_BYTES) -> Iterator[IO[bytes]]:
    """A file's bytes, unpacked, to be read as often as need be.

    What is piped or gzipped may come to `most_bytes`. An error's message gives the cause, for the
    caller to add the name to.
    """
    piped, path = path == STANDARD_INPUT, file_path(path)
    if piped and sys.stdin is None:
        raise InputError("standard input is closed, so there is nothing to read")
    if "\0" in str(path):
        raise InputError("its name has a null character")
    try:
        with ExitStack() as stack:
            file: IO[bytes] = sys.stdin.buffer if piped else stack.enter_context(path.open("rb"))
            if piped or not path.is_file():
                source, file = file, stack.enter_context(tempfile.SpooledTemporaryFile(1 << 20))
                while block := source.read(1 << 16):
                    file.write(block)
                    if file.tell() > most_bytes:
                        raise InputError(f"over {most_bytes:,} bytes")
                file.seek(0)
            if starts_with(file, b"\x1f\x8b"):
                file = cast(IO[bytes], stack.enter_context(gzip.open(file)))
                if file.seek(most_bytes + 1) > most_bytes:
                    raise InputError(f"it unpacks to over {most_bytes:,} bytes, which is the limit")
                file.seek(0)
            yield file
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError("it is a gzip file that is damaged or cut short") from None
    except OSError as error:
        raise InputError(str(error.strerror).lower()) from None


def starts_with(file: IO[bytes], mark: bytes) -> bool:
    start = file.read(len(mark))
    file.seek(0)
    return start == mark


def as_text(file: IO[bytes]) -> io.TextIOWrapper:
    """The file as a stream of text, with plain line ends."""
    from charset_normalizer import from_bytes

    start = file.read(_SAMPLE)
    file.seek(0)
    sample = start if len(start) < _SAMPLE else start.rstrip(_NOT_ASCII)  # not half a character
    # Cards are not like prose, so the library is asked to weigh just one byte as prose.
    match = from_bytes(sample, 1, 1, inf, _ENCODINGS, preemptive_behaviour=False).best()
    if match is None:
        raise InputError("not plain text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    return io.TextIOWrapper(file, match.encoding, errors="replace")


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
