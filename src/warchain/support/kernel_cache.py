"""Where compiled kernels are kept, so that the cache cannot go stale."""

import functools
import hashlib
import os
import tempfile
from pathlib import Path

import numba
import platformdirs

# The files that hold kernels, or the constants and helpers that are compiled into them.
KERNEL_SOURCES = (
    *("version.py", "limits.py", "game/*.py", "engine/**/*.py"),
    *("**/kernels.py", "**/kernels/*.py", "support/jit.py", "support/key_table.py"),
)


def source_digest() -> str:
    """A name for this version and all the source that compiled code depends on."""
    package, digest = Path(__file__).parent.parent, hashlib.sha256()
    for pattern in KERNEL_SOURCES:
        for source in sorted(package.glob(pattern)):
            digest.update(source.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


@functools.cache
def cache_folder() -> Path | None:
    """A writable folder named for the source.

    numba alone would miss an edit to a callee in another file, and return old answers.
    """
    versions = f"{source_digest()} {numba.__version__} {numba.config.BOUNDSCHECK}"
    digest = hashlib.sha256(versions.encode())
    base = (
        os.environ.get("WARCHAIN_CACHE_DIR")
        or numba.config.CACHE_DIR
        or platformdirs.user_cache_dir("warchain", appauthor=False)
    )
    folder = Path(base, f"kernels-{digest.hexdigest()[:16]}")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder
