"""The kinds of picture file. Checking one loads no matplotlib, so it can come before the work."""

from pathlib import Path

from warchain.support.files import check_target

SUFFIXES = (".png", ".svg", ".pdf")


def picture_format(path: Path) -> str:
    return check_target(path, SUFFIXES).removeprefix(".")
