"""Cutting a job into short chunks and running them on joblib, with results in order."""

import warnings
from collections.abc import Callable, Generator
from contextlib import ExitStack, closing
from functools import partial
from typing import Any, TypeVar

import numpy as np

from warchain.support.arrays import Array
from warchain.support.waiting import interruptibly, working_clock
from warchain.support.workers import Cluster, Jobs, cores

Chunk = TypeVar("Chunk")
Result = TypeVar("Result")

_SECONDS = 0.05  # that a chunk should take at first
_LATER_SECONDS = 0.25  # and in a long job, or on a cluster
# joblib never waits for a slow reader, so results could fill the memory. Chunks are therefore
# handed to it a few at a time, in a "wave" of so many for each thread.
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
    halt, began = np.zeros(1, np.uint8), working_clock()
    # Once a large block has been freed, glibc keeps blocks up to that size for reuse. Otherwise
    # each chunk would get its memory from the system anew, which is slow.
    np.empty(_LARGE_BLOCK, np.uint8)
    timed = partial(_timed, work, halt)
    with ExitStack() as stack:
        remote = None
        if isinstance(jobs, Cluster):
            from warchain.support.cluster import connected

            remote = stack.enter_context(connected(jobs))
        stack.callback(halt.fill, 1)
        # Start on one thread, and use the others only once chunks take long enough to gain by it.
        size, parallel, first = 1, False, True
        settings: dict[str, Any] | None
        while True:
            if remote:
                threads, settings = remote()
            else:
                threads = (jobs if isinstance(jobs, int) else cores()) if parallel else 1
                settings = None if threads == 1 else {"n_jobs": threads, "prefer": "threads"}
            wave = [take(size) for _ in range(_WAVE * threads if threads > 1 else 1)]
            chunks = [chunk for chunk in wave if chunk is not None]
            if not chunks:
                return
            times = []
            with closing(_run_wave(timed, chunks, settings)) as results:
                for result, seconds in results:
                    times.append(seconds)
                    yield result
            if not first:  # the first chunk's time is mostly loading or compiling
                usual, age = max(float(np.median(times)), 1e-9), working_clock() - began
                goal = _LATER_SECONDS if remote else min(max(age / 100, _SECONDS), _LATER_SECONDS)
                parallel = parallel or size == largest or usual * 8 > _SECONDS
                size = max(1, min(int(size * goal / usual), size * _GROWTH, largest))
            first = False


def _timed(
    work: Callable[[Chunk, Array], Result], halt: Array, chunk: Chunk
) -> tuple[Result, float]:
    began = working_clock()
    # A copy that came over a network may be read-only, which to numba is another type.
    flag = halt if halt.flags.writeable else halt.copy()
    return work(chunk, flag), working_clock() - began


def _run_wave(
    work: Callable[[Chunk], Result], chunks: list[Chunk], settings: dict[str, Any] | None
) -> Generator[Result, None, None]:
    """The chunks' results, in order. With no joblib `settings`, there is just one chunk."""
    if settings is None:
        yield interruptibly(work, chunks[0])
        return
    import joblib

    parallel = joblib.Parallel(**settings, return_as="generator", batch_size=1, pre_dispatch="all")
    results = parallel(joblib.delayed(work)(chunk) for chunk in chunks)
    try:
        for result in results:  # noqa: UP028 - `yield from` would close it outside the filter
            yield result
    finally:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # that results were dropped, as a reader is free to do
            results.close()
