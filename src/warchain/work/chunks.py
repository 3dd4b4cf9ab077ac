"""Cutting a job into short chunks and running them on joblib, with results in order."""

import time
import warnings
from collections.abc import Callable, Generator
from contextlib import closing
from typing import TypeVar

import numpy as np

from warchain.kernels.records import Array
from warchain.waiting import interruptibly

Chunk = TypeVar("Chunk")
Result = TypeVar("Result")

_SECONDS = 0.05  # that a chunk should take
_WAVE = 12  # chunks a core. joblib never waits for a slow reader, so waves bound the memory
_GROWTH = 32


def run_chunks(
    take: Callable[[int], Chunk | None],
    work: Callable[[Chunk, Array], Result],
    jobs: int | None,
    largest: int,
) -> Generator[Result, None, None]:
    """Work through chunks until `take` has no more, on so many threads or on all cores.

    `take(size)` gives the next chunk, of at most that many items. Sizes follow the clock, so
    what is made of the results must not depend on where the cuts fall. `work` also gets a flag
    that is raised when its result is no longer wanted.
    """
    halt = np.zeros(1, np.uint8)

    def timed(chunk: Chunk) -> tuple[Result, float]:
        began = time.perf_counter()
        return work(chunk, halt), time.perf_counter() - began

    try:
        # Single chunks at first, until their size is worth sharing out.
        size, sharing, first = 1, False, True
        while True:
            threads = (jobs or _cores()) if sharing else 1
            wave = [take(size) for _ in range(_WAVE * threads if threads > 1 else 1)]
            chunks = [chunk for chunk in wave if chunk is not None]
            if not chunks:
                return
            slowest = 1e-9
            with closing(_run_wave(timed, chunks, threads)) as results:
                for result, seconds in results:
                    slowest = max(slowest, seconds)
                    yield result
            if not first:  # the first chunk's time is mostly loading or compiling
                sharing = sharing or size == largest or slowest * 8 > _SECONDS
                size = max(1, min(int(size * _SECONDS / slowest), size * _GROWTH, largest))
            first = False
    finally:
        halt[0] = 1


def _cores() -> int:
    import joblib  # small jobs finish sooner than this import

    return int(joblib.cpu_count())


def _run_wave(
    work: Callable[[Chunk], Result], chunks: list[Chunk], threads: int
) -> Generator[Result, None, None]:
    if len(chunks) == 1:
        yield interruptibly(work, chunks[0])
        return
    import joblib

    parallel = joblib.Parallel(
        min(threads, len(chunks)), prefer="threads", return_as="generator", batch_size=1
    )
    results = parallel(joblib.delayed(work)(chunk) for chunk in chunks)
    try:
        for result in results:  # noqa: UP028 - `yield from` would close it outside the filter
            yield result
    finally:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # that results were dropped, as a reader is free to do
            results.close()
