"""Writing a file so that it is never left half written."""

import os
import secrets
import shutil
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from warchain.errors import InputError
from warchain.support.parsing import file_path


def check_target(path: Path, suffixes: Collection[str] = ()) -> str:
    """Refuse a file that could not be written, before the work is done. Returns its suffix."""
    suffix = path.suffix.lower()
    if suffixes and suffix not in suffixes:
        raise InputError(f"cannot write {str(path)!r}: it must end in one of {', '.join(suffixes)}")
    with _explained(path):
        tempfile.TemporaryFile(dir=_resolved(path).parent).close()
    return suffix


@contextmanager
def whole_file(path: Path, binary: bool = False) -> Iterator[IO[Any]]:
    """Write to a temporary file beside `path`, which replaces it only if the block finishes."""
    with _explained(path):
        target = _resolved(path)
        draft = target.with_name(f".warchain-{secrets.token_hex(4)}.part")
        try:
            opened = draft.open("xb") if binary else draft.open("x", encoding="utf-8", newline="")
            with opened as file:
                with suppress(OSError):  # there may be no old file whose permissions to copy
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()


def _resolved(path: Path) -> Path:
    target = Path(os.path.realpath(file_path(path)))
    if target.exists() and not target.is_file():
        raise InputError(f"cannot write {str(path)!r}: it is not a regular file")
    return target


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    """Turn an error of the operating system into a message that names the file."""
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {str(path)!r}: {str(error.strerror).lower()}") from None
