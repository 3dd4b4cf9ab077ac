"""Writing a file so that it is never left half written."""

import io
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from warchain.errors import InputError
from warchain.parsing import file_path
from warchain.reports.targets import Kind, objection

_BUFFER_BYTES = 1 << 16


class DraftKept(InputError):
    """A finished file could not take its name, and is at `draft` instead."""

    draft: Path


def check_target(path: Path, kind: Kind) -> None:
    """Refuse a file that may not or could not be written. Call this before the work is done."""
    with writing(path):
        if why := objection(path, kind):
            raise InputError(f"cannot write {str(path)!r}: {why}")
        # Not by tempfile, which on Windows tries a folder that denies access billions of times.
        draft = _draft_name(resolved(path))
        try:
            draft.touch(exist_ok=False)
        finally:
            remove(draft)


@contextmanager
def whole_file(path: Path, kind: Kind, binary: bool = False) -> Iterator[IO[Any]]:
    """Write a draft beside `path`, which replaces it only if the block finishes.

    An unfinished draft is removed. A finished one never is: see `DraftKept`.
    """
    check_target(path, kind)
    target = resolved(path)
    draft = _draft_name(target)
    try:
        with _opened(draft, path, binary) as file:
            with suppress(OSError):  # there may be no old file whose permissions to copy
                shutil.copymode(target, draft)
            yield file
    except BaseException:
        remove(draft)
        raise
    try:
        if not (why := objection(path, kind)):  # again, since the block may have taken hours
            draft.replace(target)
    except OSError as error:
        why = f"{_cause(error)}; another program may have it open"
    if why:
        kept = DraftKept(
            f"cannot replace {str(path)!r}: {why}.\n"
            f"The finished file is kept as {str(draft)!r}; rename it"
        )
        kept.draft = draft
        raise kept


@contextmanager
def writing(what: Path | str) -> Iterator[None]:
    """A context for writing and nothing else, whose errors say what could not be written."""
    try:
        yield
    except OSError as error:
        name = repr(str(what)) if isinstance(what, Path) else what
        raise InputError(f"cannot write {name}: {_cause(error)}") from None


def remove(draft: Path) -> None:
    """Delete a draft, if it is there and can be deleted."""
    with suppress(OSError):
        draft.unlink()


@contextmanager
def _opened(draft: Path, path: Path, binary: bool) -> Iterator[IO[Any]]:
    """The file reports its own errors, so that no other error in the block is taken for one."""

    class Reporting(io.FileIO):
        def write(self, data: Any) -> int:
            with writing(path):
                return super().write(data)

    with writing(path):
        file: IO[Any] = io.BufferedWriter(Reporting(draft, "x"), _BUFFER_BYTES)
    if not binary:
        file = io.TextIOWrapper(file, "utf-8", "backslashreplace", newline="")
    try:
        yield file
        with writing(path):
            file.flush()
            os.fsync(file.fileno())
    finally:
        with suppress(OSError, InputError):  # by now the file is safe, or unwanted
            file.close()


def _draft_name(target: Path) -> Path:
    return target.with_name(f".warchain-{secrets.token_hex(4)}.part")


def resolved(path: Path) -> Path:
    """The file itself, if the path is a link to it."""
    return Path(os.path.realpath(file_path(path)))


def _cause(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
