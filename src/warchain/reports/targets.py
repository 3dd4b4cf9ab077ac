"""Deciding whether a file may be written, and above all whether an existing one may be replaced.

A file is replaced only if it is empty, or is an earlier output of the same kind. No input of a
command is of a kind that the command writes, so this also keeps every input safe.
"""

import mmap
import os
import re
import stat
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from warchain.errors import InputError
from warchain.parsing import file_path

_STREAMS = ("standard input", "standard output", "standard error")
_ANY_WRITE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


class Kind(NamedTuple):
    """A kind of file that warchain writes. Only a file that matches `signature` is one."""

    name: str
    signature: bytes  # a regular expression for its start, in which a dot matches any byte


def kind_by_suffix(path: Path, kinds: Mapping[str, Kind]) -> Kind:
    if (kind := kinds.get(path.suffix.lower())) is None:
        raise InputError(f"cannot write {str(path)!r}: it must end in one of {', '.join(kinds)}")
    return kind


def objection(path: Path, kind: Kind) -> str | None:
    """Why a file of this kind must not take this name, if there is a reason."""
    path = file_path(path)
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(status.st_mode):
        return "it is a folder, a device or a pipe, and not a regular file"
    if stream := _stream_of(path, status):
        return f"it is in use as {stream}"
    # The mode counts too, since the system would let root write to any file.
    if not (status.st_mode & _ANY_WRITE and os.access(path, os.W_OK)):
        return "it is write-protected"
    if status.st_size and not _is_of_kind(path, kind):
        return f"it exists, and is not {kind.name}; name another file, or delete this one first"
    return None


def _stream_of(path: Path, status: os.stat_result) -> str | None:
    """A name such as /dev/stdout leads to whichever file the shell has opened for us."""
    for number, name in enumerate(_STREAMS):
        with suppress(OSError):  # the stream is closed
            if os.path.samestat(status, os.fstat(number)):
                return name
    is_descriptor = os.path.realpath(path.parent) == os.path.realpath("/dev/fd")
    return "an open stream" if is_descriptor else None


def _is_of_kind(path: Path, kind: Kind) -> bool:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return re.match(kind.signature, data, re.DOTALL) is not None
