"""Connecting joblib to a dask cluster, with a clear error for whatever goes wrong there."""

import asyncio
import hashlib
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import joblib

from warchain import limits
from warchain.errors import InputError
from warchain.support.parsing import quote
from warchain.support.workers import Cluster


@contextmanager
def connected(cluster: Cluster) -> Iterator[Callable[[], tuple[int, dict[str, Any]]]]:
    """A context whose value gives the threads there are now, and settings for `joblib.Parallel`."""
    try:
        import distributed
    except ImportError:
        raise InputError(
            '--scheduler needs dask; in warchain\'s folder, run: pip install ".[cluster]"'
        ) from None
    name = f"scheduler {quote(cluster.address)}"
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL + 1)
    try:
        client = distributed.Client(
            cluster.address, timeout=limits.CONNECT_SECONDS, set_as_default=False
        )
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(
            f"cannot reach {name} ({str(error)[:80]}); start one with `dask scheduler`"
        ) from None
    lost = (OSError, TimeoutError, asyncio.CancelledError, distributed.CancelledError)
    try:
        _check_workers(client, name)
        yield lambda: _settings(client)
    except distributed.KilledWorker:
        raise InputError(f"a chunk keeps killing workers of {name}; see their logs") from None
    except (*lost, distributed.scheduler.NoValidWorkerError):
        raise InputError(f"{name} or all its workers stopped answering") from None
    finally:
        client.close(timeout=2)


def source_digest() -> str:
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    return hashlib.sha256("".join(path.read_text("utf-8") for path in sources).encode()).hexdigest()


def _check_workers(client: Any, name: str) -> None:
    try:
        client.wait_for_workers(1, timeout=limits.CONNECT_SECONDS)
    except TimeoutError:
        raise InputError(f"{name} has no workers; start some with `dask worker`") from None
    ours = source_digest()
    for worker, theirs in client.run(source_digest, on_error="return").items():
        if theirs != ours:
            raise InputError(f"worker {worker} lacks this version of warchain; install it there")


def _settings(client: Any) -> tuple[int, dict[str, Any]]:
    # With one job, joblib would work here and not on the cluster.
    threads = max(2, sum(client.nthreads().values()))
    with joblib.parallel_config("dask", client=client):
        backend, _ = joblib.parallel.get_active_backend()
    return threads, {"n_jobs": threads, "backend": backend, "timeout": limits.CHUNK_SECONDS}
