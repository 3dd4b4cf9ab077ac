"""Starting a user's program, waiting for its output, and ending all that it started."""

import os
import queue
import secrets
import shlex
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import IO, Any

import psutil

from warchain.errors import InputError
from warchain.jobs.waiting import uninterrupted
from warchain.parsing import quote

EXIT_SECONDS = 2  # how long a program gets to exit after its last answer
_ERROR_BYTES = 2_000  # kept from the end of its standard error


@contextmanager
def started(command: str | Sequence[str]) -> Iterator[subprocess.Popen[bytes]]:
    """A context that runs the program with pipes, and on leaving ends all that it started."""
    pipe = subprocess.PIPE
    with family() as mark, running(command, mark, pipe, pipe, pipe) as process:
        yield process


@contextmanager
def family() -> Iterator[str]:
    """A context with a variable for programs to inherit. On leaving, all that have it are ended."""
    mark = f"WARCHAIN_RUN_{secrets.token_hex(8).upper()}"
    try:
        yield mark
    finally:
        with uninterrupted():
            ended: set[psutil.Process] = set()
            while found := _marked(mark) - ended:  # one may start another meanwhile
                _kill(found)
                ended |= found


@contextmanager
def running(
    command: str | Sequence[str], mark: str, *streams: IO[bytes] | int
) -> Iterator[subprocess.Popen[bytes]]:
    """A context that runs the program on these three streams, and on leaving ends it."""
    stdin, stdout, stderr = streams
    try:
        split = isinstance(command, str) and os.name != "nt"  # Windows programs split their own
        words = shlex.split(str(command)) if split else command
        if not words:
            raise ValueError("it is empty")
        environment = os.environ | {"PYTHONUNBUFFERED": "1", mark: "1"}
        process = subprocess.Popen(
            words,
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            env=environment,
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        cause = str(getattr(error, "strerror", error)).lower()
        raise InputError(
            f"cannot start {quote(command)}: {cause}; give a program and its arguments, "
            "as no shell is used"
        ) from None
    try:
        yield process
    finally:
        with uninterrupted():
            _end(process)


def _end(program: subprocess.Popen[bytes]) -> None:
    if program.poll() is None:  # or its id may be another process's by now
        with suppress(psutil.Error):
            _kill(psutil.Process(program.pid).children(recursive=True))
    if os.name != "nt":  # only its group leads to an orphan that cleared its environment
        with suppress(OSError):
            os.killpg(program.pid, signal.SIGKILL)
    program.kill()
    program.wait()


def _kill(processes: Iterable[psutil.Process]) -> None:
    for each in processes:
        with suppress(psutil.Error):
            each.kill()


def _marked(mark: str) -> set[psutil.Process]:
    found = set()
    began = psutil.Process().create_time()  # no process older than ours need be looked into
    for pid in psutil.pids():
        with suppress(psutil.Error, OSError):
            each = psutil.Process(pid)
            if each.create_time() >= began and mark in each.environ():
                found |= {each, *each.children(recursive=True)}
    return found


def next_output(
    lines: queue.Queue[bytes], process: subprocess.Popen[bytes], seconds: float
) -> bytes | None:
    """The next piece of output: empty at the end of the output, and None if the time runs out."""
    deadline, gone = time.monotonic() + seconds, False
    while True:
        with suppress(queue.Empty):
            return lines.get(timeout=0.2)  # briefly, since on Windows a wait ignores Ctrl-C
        if gone:  # a child of its own is holding the output open
            return b""
        if time.monotonic() > deadline:
            return None
        gone = process.poll() is not None


def ending(process: subprocess.Popen[bytes]) -> str:
    try:
        code = process.wait(EXIT_SECONDS)
    except subprocess.TimeoutExpired:
        return "closed its output"
    return f"was killed by signal {-code}" if code < 0 else f"ended with exit code {code}"


def in_background(work: Callable[..., None], *arguments: Any) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread


def read_errors(pipe: IO[bytes], kept: bytearray) -> None:
    with pipe:
        while line := pipe.readline(_ERROR_BYTES):
            kept[:] = (kept + line)[-_ERROR_BYTES:]
