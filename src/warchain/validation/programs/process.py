"""Starting a user's program, waiting for its output, and ending all that it started."""

import os
import queue
import secrets
import shlex
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import IO, Any

import psutil

from warchain.errors import InputError
from warchain.support.parsing import quote
from warchain.support.waiting import uninterrupted

EXIT_SECONDS = 2  # how long a program gets to exit after its last answer
_ERROR_BYTES = 2_000  # kept from the end of its standard error


@contextmanager
def started(command: str | Sequence[str]) -> Iterator[subprocess.Popen[bytes]]:
    """A context that runs the program, and on leaving ends it and all that it started."""
    mark = f"WARCHAIN_RUN_{secrets.token_hex(8).upper()}"
    try:
        split = isinstance(command, str) and os.name != "nt"  # Windows programs split their own
        words = shlex.split(str(command)) if split else command
        if not words:
            raise ValueError("it is empty")
        process = subprocess.Popen(
            words,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": "1", mark: "1"},
            start_new_session=True,
            pipesize=1 << 20,  # once a pipe has filled, Node.js prints no more until it is idle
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
            _end(process, mark)


def _end(program: subprocess.Popen[bytes], mark: str) -> None:
    ended: set[psutil.Process] = set()
    while found := _family(program, mark) - ended:  # one may start another meanwhile
        for each in found:
            with suppress(psutil.Error):
                each.kill()
        ended |= found
    if os.name != "nt":  # only its group leads to an orphan that cleared its environment
        with suppress(OSError):
            os.killpg(program.pid, signal.SIGKILL)
    program.kill()  # in case the system hides it from psutil
    program.wait()


def _family(program: subprocess.Popen[bytes], mark: str) -> set[psutil.Process]:
    """The program and its descendants. An orphan is known by `mark`, a variable it inherited."""
    found = set()
    running = program.poll() is None  # or its id may be another process's by now
    began = psutil.Process().create_time()  # no process older than ours need be looked into
    for pid in psutil.pids():
        with suppress(psutil.Error, OSError):
            each = psutil.Process(pid)
            if (running and pid == program.pid) or (
                each.create_time() >= began and mark in each.environ()
            ):
                found.add(each)
                found.update(each.children(recursive=True))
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
