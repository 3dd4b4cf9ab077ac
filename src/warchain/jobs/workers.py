"""Who does a job's chunks: threads on this machine, or a dask cluster."""

import logging
from dataclasses import dataclass
from typing import TypeAlias

from warchain.errors import InputError
from warchain.parsing import quote, read_jobs

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Cluster:
    address: str


Jobs: TypeAlias = Cluster | int | None  # None stands for a thread on every core


def read_workers(jobs: object, scheduler: object) -> Jobs:
    """Where to run, from the `jobs` and `scheduler` arguments of a public function."""
    if scheduler is None:
        return read_jobs(jobs)
    if jobs is not None:
        raise InputError("--jobs and --scheduler both say where to run; give one of them")
    if not isinstance(scheduler, str) or not scheduler.strip():
        raise InputError(f"scheduler {quote(scheduler)} must be like tcp://HOST:8786")
    return Cluster(scheduler.strip())


def note_one_core(jobs: object) -> None:
    """For games of more than two players, whose plain Python gains nothing from threads."""
    if (read_jobs(jobs) or 1) > 1:
        _log.warning("Games for more than two players run on one core, whatever --jobs says")


def cores() -> int:
    """The cores that this process may use, given its affinity and any container's quota."""
    import joblib  # only here, since a small job takes less time than this import

    return int(joblib.cpu_count())
