"""Running chunks on a dask cluster, with a clear error for whatever goes wrong there."""

import asyncio
import importlib
import logging
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, TypeVar

from warchain import limits
from warchain.errors import InputError, LimitError
from warchain.jobs.sources import running_digest
from warchain.jobs.waiting import interruptibly
from warchain.jobs.workers import Cluster
from warchain.parsing import quote

try:
    import cloudpickle
    import distributed
except ImportError:
    raise InputError(
        '--scheduler needs dask; in warchain\'s folder, run: pip install ".[cluster]"'
    ) from None

Result = TypeVar("Result")

_COMPILERS = ("numba", "llvmlite")  # they make the kernels, so they are part of the code that runs


class Connection:
    """A connection to a cluster's scheduler, which must be closed after use."""

    def __init__(self, cluster: Cluster) -> None:
        self._name = f"scheduler {quote(cluster.address)}"
        digest = running_digest()
        if digest is None:
            raise InputError("warchain's files have changed since it was imported; restart Python")
        versions = {name: importlib.import_module(name).__version__ for name in _COMPILERS}
        self._task = _checked_task(digest, versions)
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL + 1)
        try:
            self._client = distributed.Client(
                cluster.address, timeout=limits.CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise InputError(
                f"cannot reach {self._name} ({str(error)[:80]}); start one with `dask scheduler`"
            ) from None
        # The client has its own event loop, which would print a traceback for each abandoned wait.
        self._client.loop.asyncio_loop.set_exception_handler(lambda loop, context: None)

    def wait_for_a_worker(self) -> None:
        with self._explained(late="has no workers; start some with `dask worker`"):
            # The method's own `timeout` does not cover a scheduler that has stopped answering.
            self._client.sync(
                self._client.wait_for_workers, 1, callback_timeout=limits.CONNECT_SECONDS
            )

    def threads(self) -> int:
        """How many threads the workers have now. At least one, since dead workers may return."""
        with self._explained():
            return max(
                1, sum(self._client.nthreads(callback_timeout=limits.CHUNK_SECONDS).values())
            )

    def start(self, call: Callable[[], Result]) -> Callable[[], Result]:
        """Start a call on some worker. Calling what is returned waits for its result."""
        # As bytes, the call is opened by neither the scheduler nor a worker with other code.
        packed = cloudpickle.dumps(partial(_result_or_refusal, call))
        with self._explained():
            future = self._client.submit(self._task, packed, pure=False)

        def result() -> Result:
            with self._explained():
                answer = interruptibly(future.result, limits.CHUNK_SECONDS)
            if isinstance(answer, str):
                raise InputError(answer)
            value: Result | InputError | LimitError = pickle.loads(answer)
            if isinstance(value, InputError | LimitError):
                raise value
            return value

        return result

    def close(self) -> None:
        with suppress(OSError):  # a lost scheduler must not hide the result, or the first error
            self._client.close(timeout=2)

    @contextmanager
    def _explained(self, late: str = "or one of its workers stopped answering") -> Iterator[None]:
        """A context for calls to dask. A task raises nothing, so any error is the cluster's."""
        try:
            yield
        except distributed.KilledWorker:
            raise InputError(
                f"a chunk keeps killing workers of {self._name}; see their logs"
            ) from None
        except TimeoutError:
            raise InputError(f"{self._name} {late}") from None
        except (Exception, asyncio.CancelledError) as error:
            raise InputError(f"lost {self._name} ({type(error).__name__})") from error


def _result_or_refusal(call: Callable[[], Result]) -> Result | InputError | LimitError:
    """These errors are the job's and not the worker's, so they must reach the user unchanged."""
    try:
        return call()
    except (InputError, LimitError) as error:
        return error


def _checked_task(digest: str, versions: dict[str, str]) -> Callable[[bytes], bytes | str]:
    """What a worker runs: from a pickled call to its pickled result, or to a message for the user.

    A nested function is sent whole and not by name, so it runs even where warchain is missing. It
    must therefore use none of this package's names.
    """

    def same_code() -> bool:
        try:
            # Not by importing `sources`: a package loaded before an upgrade would find the new one.
            package: Any = importlib.import_module("warchain")
            return bool(package._sources.running_digest() == digest)
        except Exception:  # other code may fail in any way
            return False

    def other_compiler() -> str | None:
        for name, ours in versions.items():
            try:
                theirs = f"{name} {importlib.import_module(name).__version__}"
            except ImportError:
                theirs = f"no {name}"
            if theirs != f"{name} {ours}":
                return f"has {theirs}; install {name} {ours} there, as here, and restart it"
        return None

    def chunk(packed: bytes) -> bytes | str:
        worker = f"worker {distributed.get_worker().address}"
        if same_code():
            if difference := other_compiler():
                return f"{worker} {difference}"
            answer: bytes | str
            try:
                answer = cloudpickle.dumps(pickle.loads(packed)())
            except Exception as error:
                answer = f"{worker} failed with {type(error).__name__}: {error}"
            if same_code():  # again, since the call may have imported more modules
                return answer
        return f"{worker} does not run this version of warchain; install it there, and restart it"

    return chunk
