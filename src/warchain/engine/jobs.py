"""What a long census and a long sample share: their identity, and a first word on their time."""

import logging
from typing import Any

from warchain.game.setup import Setup
from warchain.support.progress import time_text
from warchain.support.workers import Cluster, Jobs, cores

_log = logging.getLogger(__name__)


def job_of(command: str, setup: Setup) -> dict[str, Any]:
    """Flags, unlike the whole table of options, stay the same when a release adds an option."""
    return {
        "command": command,
        "deck": str(setup.variant.deck),
        "rules": setup.variant.rules.flags,
        "deal": setup.deal and str(setup.deal),
        "holding": setup.holding,
    }


def announce(what: str, left: int, total: int, seconds_each: float, jobs: Jobs) -> None:
    threads = 1 if isinstance(jobs, Cluster) else min(jobs or cores(), cores())
    where = "for one core like this one's" if isinstance(jobs, Cluster) else "here"
    of = f" left of {total:,}" if left < total else ""
    seconds = time_text(left * seconds_each / threads)
    _log.info("%s %s%s: roughly %s %s", f"{left:,}", what, of, seconds, where)
