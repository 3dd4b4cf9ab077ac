"""The process: its signals, streams and exit."""

import gc
import os
import signal
import sys
import threading
from contextlib import suppress


def main() -> None:
    for name in ("SIGTERM", "SIGHUP"):  # leave by an exception, so that drafts are removed
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), lambda number, _: sys.exit(128 + number))
    sys.unraisablehook = _repeat_lost_signal
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by the caller
            setattr(sys, name, open(os.devnull, "w"))  # noqa: PTH123, SIM115
    # Its idle threads would spin on the cores that ours need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(200_000)  # or much of the start goes on collecting numba's imports
    try:
        from warchain.cli.main import run

        code = run(sys.argv[1:])
    except KeyboardInterrupt:
        code = 128 + signal.SIGINT
    except SystemExit as stop:
        code = int(stop.code or 0)
    try:
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError):
                stream.flush()
    finally:
        # An orderly exit is slow, and could crash a thread that Ctrl-C left deep in the compiler.
        os._exit(code)


def _repeat_lost_signal(lost: "sys.UnraisableHookArgs") -> None:
    """Python drops an exception raised in a finalizer or callback, even a request to stop."""
    match lost.exc_value:
        case KeyboardInterrupt():
            number = int(signal.SIGINT)
        case SystemExit(code=int(code)) if code > 128:
            number = code - 128
        case _:
            sys.__unraisablehook__(lost)
            return
    # A moment later, or it would be raised in this hook and dropped again.
    threading.Timer(0.05, signal.raise_signal, [number]).start()


if __name__ == "__main__":
    main()
