"""Where stored files are, and comparing today's output with them."""

from pathlib import Path

import pytest

TESTS = Path(__file__).parent
ROOT, FORMATS = TESTS.parent, TESTS / "formats"


def check_kept(old, new):
    """Keys may be added, but none may go or change."""
    if isinstance(old, dict):
        for key in old.keys() - {"version"}:
            check_kept(old[key], new[key])
    elif isinstance(old, list):
        for pair in zip(old, new, strict=True):
            check_kept(*pair)
    else:
        assert new == (pytest.approx(old) if isinstance(old, float) else old)
