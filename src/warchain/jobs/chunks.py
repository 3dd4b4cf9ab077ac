"""Cutting a job into short chunks for threads or a cluster, with results in order."""

import statistics
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from typing import Any, TypeAlias, TypeVar

import numpy as np

from warchain.jobs.arrays import Array
from warchain.jobs.progress import running_on
from warchain.jobs.waiting import in_background, interruptibly, leave_out, timed, working_clock
from warchain.jobs.workers import Cluster, Jobs, cores

Chunk = TypeVar("Chunk")
Result = TypeVar("Result")
# Starts a call, and gives a function that waits for its result.
_Start: TypeAlias = Callable[[Callable[[], Result]], Callable[[], Result]]

_SECONDS = 0.05  # that a chunk should take at first
_LATER_SECONDS = 0.25  # and in a long job, or on a cluster
# Threads never wait for a slow reader, so results could fill the memory. Chunks are therefore
# started a few at a time, in a "wave" of so many for each thread.
_WAVE = 12
_GROWTH = 32  # the most by which the size of chunks is multiplied from one wave to the next
_LARGE_BLOCK = 30_000_000  # bytes


def run_chunks(
    take: Callable[[int], Chunk | None],
    work: Callable[[Chunk, Array], Result],
    jobs: Jobs,
    largest: int,
) -> Generator[Result, None, None]:
    """Work through chunks until `take` has no more.

    `take(size)` gives the next chunk, of at most that many items. Sizes follow the clock, so
    what is made of the results must not depend on where the cuts fall. `work` also gets a flag
    that is raised, on this machine, when its result is no longer wanted.
    """
    halt = np.zeros(1, np.uint8)
    began = working_clock()
    # Once a large block has been freed, glibc keeps blocks up to that size for reuse. Otherwise
    # each chunk would get its memory from the system anew, which is slow.
    np.empty(_LARGE_BLOCK, np.uint8)
    with ExitStack() as stack:
        remote = None
        if isinstance(jobs, Cluster):
            from warchain.jobs.cluster import Connection

            remote = stack.enter_context(closing(Connection(jobs)))
            remote.wait_for_a_worker()
        stack.callback(halt.fill, 1)
        # Start on one thread, and use the others only once chunks take long enough to gain by it.
        size, threads, parallel, first = 1, 1, False, True
        start: _Start[tuple[Result, float, float]] = in_background
        while True:
            if remote:
                threads = remote.threads()
                start = remote.start
                running_on(threads)
            elif parallel and start is in_background:
                threads = jobs if isinstance(jobs, int) else cores()
                start = stack.enter_context(_thread_pool(threads))
                running_on(min(threads, cores()) if threads > 1 else 1)
            wave = [take(size) for _ in range(_WAVE * threads if remote or threads > 1 else 1)]
            started = deque(
                start(partial(timed, partial(work, chunk, halt)))
                for chunk in wave
                if chunk is not None
            )
            if not started:
                return
            times = []
            finished = _finished(started, is_remote=bool(remote))
            # No pace can be told while some of a cluster's workers are still compiling.
            for result, seconds in list(finished) if remote and first else finished:
                times.append(seconds)
                yield result
            if not first:  # the first chunk's time is mostly loading or compiling
                usual = max(statistics.median(times), 1e-9)
                age = working_clock() - began
                goal = _LATER_SECONDS if remote else min(max(age / 10, _SECONDS), _LATER_SECONDS)
                parallel = parallel or size == largest or usual * 8 > _SECONDS
                size = max(1, min(int(size * goal / usual), size * _GROWTH, largest))
            first = False


def until_interrupted(work: Callable[[Array], Result]) -> Result:
    """Do a job in one piece. Its flag is raised on Ctrl-C, as in `run_chunks`."""
    halt = np.zeros(1, np.uint8)
    try:
        return interruptibly(work, halt)
    finally:
        halt[0] = 1


def _finished(
    started: deque[Callable[[], tuple[Result, float, float]]], is_remote: bool
) -> Iterator[tuple[Result, float]]:
    """Each chunk's result and its seconds of work, in order."""
    while started:
        (result, seconds, compiling), waited, _ = timed(started.popleft())
        if is_remote:
            leave_out(min(compiling, waited))
        yield result, seconds


@contextmanager
def _thread_pool(threads: int) -> Iterator[_Start[Any]]:
    pool = ThreadPoolExecutor(threads)
    try:
        yield lambda call: partial(interruptibly, pool.submit(call).result)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # waiting would delay Ctrl-C
