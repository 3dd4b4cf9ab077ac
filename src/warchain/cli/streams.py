"""Standard output and error, guarded so that trouble with them cannot spoil a command's work."""

import errno
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, TextIO

from warchain.reports.report import BAR

_PLAIN_SIGNS = {BAR: "#", "±": "+-"}


class OutputFailed(Exception):
    """Standard output takes no more, so a command that prints as it goes should stop."""


class _Guarded:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def _encodable(self, text: str) -> str:
        """The text, with a plain sign or an escape for each character that the encoding lacks."""
        if text.isascii():
            return text
        encoding = self._stream.encoding or "ascii"
        for sign, plain in _PLAIN_SIGNS.items():
            if not sign.encode(encoding, "ignore"):
                text = text.replace(sign, plain)
        return text.encode(encoding, "backslashreplace").decode(encoding)


class StandardError(_Guarded):
    """Drops whatever cannot be written, since a notice is not worth losing a result for."""

    def write(self, text: str) -> int:
        with suppress(OSError):
            self._stream.write(self._encodable(text))
        return len(text)

    def flush(self) -> None:
        with suppress(OSError):
            self._stream.flush()


class StandardOutput(_Guarded):
    """Keeps its first failure in `error`, and writes nothing after it. Only `flush` raises."""

    error: OSError | None = None

    def write(self, text: str) -> int:
        self.writelines([text])
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        for line in lines:
            if self.error:
                break
            try:
                self._stream.write(self._encodable(line))
            except OSError as error:
                self.error = error

    def flush(self) -> None:
        try:
            self._stream.flush()
        except OSError as error:
            self.error = self.error or error
        if self.error:
            raise OutputFailed


def is_closed_pipe(error: OSError) -> bool:
    """Whether the reader left, as `| head` does. Windows reports that as an invalid argument."""
    return isinstance(error, BrokenPipeError) or (
        sys.platform == "win32" and error.errno == errno.EINVAL
    )
