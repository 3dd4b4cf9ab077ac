"""Writing a file so that it is never left half written."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from warchain.errors import InputError


@contextmanager
def whole_file(path: Path) -> Iterator[TextIO]:
    """Write beside the file, and take its name only if the block finishes."""
    try:
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():
            raise InputError(f"cannot write {str(path)!r}: it is not a regular file")
        draft = target.with_name(f".warchain-{secrets.token_hex(4)}.part")
        try:
            with draft.open("x", encoding="utf-8", newline="") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()
    except OSError as error:
        raise InputError(f"cannot write {str(path)!r}: {str(error.strerror).lower()}") from None
