"""Telling which code this process runs, so that the machines of a cluster can be compared.

Modules load on first use, so the files speak for the running code only if none has changed since
the package was first imported. That is why the package imports this module at once.
"""

import hashlib
import os
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# Plain strings, because `Path` would take several times as long, at every import and chunk.
_FILES = [
    f"{folder}{os.sep}{name}"
    for folder, _, names in os.walk(_PACKAGE)
    for name in names
    if name.endswith(".py") and name.removesuffix(".py").isidentifier()
]


def _stamps() -> list[tuple[int, int]]:
    return [(stat.st_size, stat.st_mtime_ns) for stat in map(os.stat, _FILES)]


_AT_IMPORT = _stamps()  # quicker than a digest, which most runs never need


def running_digest() -> str | None:
    """A digest of the package's source, or None if that has changed since it was imported."""
    try:
        return _digest() if _stamps() == _AT_IMPORT else None
    except FileNotFoundError:
        return None


@cache
def _digest() -> str:
    # Names and line ends are written alike on every system.
    paths = map(Path, _FILES)
    texts = {path.relative_to(_PACKAGE).as_posix(): path.read_text("utf-8") for path in paths}
    return hashlib.sha256(ascii(sorted(texts.items())).encode()).hexdigest()
