"""Where compiled kernels are kept, so that the cache cannot go stale."""

import functools
import hashlib
import os
import re
import tempfile
from pathlib import Path

import numba
import platformdirs

_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(r"^from (warchain[\w.]*) import (\([^)]*|.*)", re.MULTILINE)


@functools.cache
def source_digest(module: str) -> str:
    """A name for the source of one of our modules, and of all ours that it imports."""
    source = _ROOT.joinpath(*module.split(".")).with_suffix(".py").read_text("utf-8")
    digest = hashlib.sha256(source.encode())
    for parent, names in _IMPORT.findall(source):
        is_package = _ROOT.joinpath(*parent.split(".")).is_dir()
        modules = [f"{parent}.{name}" for name in re.findall(r"(\w+)(?: as \w+)?", names)]
        for imported in modules if is_package else [parent]:
            digest.update(source_digest(imported).encode())
    return digest.hexdigest()


@functools.cache
def cache_folder(module: str) -> Path | None:
    """A writable folder for a module's kernels, named for the source that they depend on.

    numba alone would miss an edit to a callee in another file, and return old answers.
    """
    versions = f"{source_digest(module)} {numba.__version__} {numba.config.BOUNDSCHECK}"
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
