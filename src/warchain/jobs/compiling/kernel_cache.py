"""Keeping compiled kernels on disk, so that a stale, damaged or foreign one is never run.

A kernel's *name* includes a digest of its source. Its *details* are all else that its code depends
on, such as the processor. Its file holds a checksum of name, details and code, and then the code.
A file that fails the check, for any reason, is as good as missing.
"""

import functools
import glob
import hashlib
import logging
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import platformdirs

_ROOT = Path(__file__).parents[3]
_IMPORT = re.compile(r"^from (warchain[\w.]*) import (\([^)]*|.*)", re.MULTILINE)

_log = logging.getLogger(__name__)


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


def cache_folder() -> Path:
    chosen = os.environ.get("WARCHAIN_CACHE_DIR") or os.environ.get("NUMBA_CACHE_DIR")
    return Path(chosen or platformdirs.user_cache_dir("warchain", appauthor=False))


def name_of(function: Callable[..., Any]) -> str:
    sources = source_digest(function.__module__) + source_digest(
        "warchain.jobs.compiling.numba_private"
    )
    return f"{function.__name__}-{hashlib.sha256(sources.encode()).hexdigest()[:32]}"


def has(name: str) -> bool:
    """Whether the kernel seems to be there, for some details or other."""
    return bool(glob.glob(f"{name}-*", root_dir=cache_folder()))  # noqa: PTH207 - it never raises


def read(name: str, details: str) -> bytes | None:
    try:
        stored = _file(name, details).read_bytes()
    except OSError:
        return None
    checksum, code = stored[:32], stored[32:]
    return code if checksum == _checksum(name, details, code) else None


def write(name: str, details: str, code: bytes) -> None:
    """A write that is cut short, or mixed with another process's, just fails the check later."""
    try:
        cache_folder().mkdir(parents=True, exist_ok=True)
        _file(name, details).write_bytes(_checksum(name, details, code) + code)
    except OSError as error:
        _say_unkept(error.strerror)


def _file(name: str, details: str) -> Path:
    return cache_folder() / f"{name}-{hashlib.sha256(details.encode()).hexdigest()[:16]}.kernel"


def _checksum(name: str, details: str, code: bytes) -> bytes:
    return hashlib.sha256(f"{name} {details}".encode() + code).digest()


@functools.cache
def _say_unkept(why: str | None) -> None:
    _log.info("The kernels cannot be kept (%s); set WARCHAIN_CACHE_DIR to a writable folder", why)
