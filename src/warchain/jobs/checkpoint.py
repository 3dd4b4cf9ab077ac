"""Saving how far a job has come, so that it can go on after a kill.

A checkpoint is a zip file, whose checksums reveal damage: `checkpoint.json`, and numpy arrays.
"""

import io
import json
import logging
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from warchain import limits
from warchain.errors import InputError
from warchain.jobs.waiting import uninterrupted, working_clock
from warchain.parsing import file_path
from warchain.reports.files import DraftKept, check_target, remove, resolved, whole_file, writing
from warchain.reports.targets import Kind

FORMAT, VERSION = "warchain checkpoint", 1
_HEAD = "checkpoint.json"
CHECKPOINT = Kind("a checkpoint", rb"PK.{28}checkpoint\.json")

State = dict[str, Any]  # JSON's types, and arrays

_log = logging.getLogger(__name__)


class Checkpoint:
    """The file in which one job saves its progress.

    `job` names the job's arguments, and a file that was saved with others is refused. Only a seed
    of None matches any, and is replaced by the file's. `saved` is the state in the file, or None if
    there is no file yet.
    """

    def __init__(self, file: str | os.PathLike[str], job: dict[str, Any]) -> None:
        self._path = file_path(file)
        if not os.path.isfile(self._path):  # noqa: PTH113 (Path's own can raise)
            check_target(self._path, CHECKPOINT)
        self._draft: Path | None = None  # the latest save, if it could not take the file's name
        self.job = job
        self._stamp_when_read = self._stamp()
        self.saved = self._read()

    @contextmanager
    def checked(self) -> Iterator[None]:
        """A context for reading the saved state, where any error means a damaged file."""
        try:
            yield
        except InputError:
            raise
        except (
            *(OSError, EOFError, zipfile.BadZipFile, zlib.error, RuntimeError),
            *(KeyError, ValueError, TypeError, IndexError, OverflowError, AttributeError),
        ):
            raise self._refused("is damaged, or is no checkpoint") from None

    @contextmanager
    def keeping(
        self, state: Callable[[], State], share_done: Callable[[], float] = lambda: 0
    ) -> Iterator[Callable[[], None]]:
        """A context that saves `state()` at its start, at its end, and when the job is stopped.

        Its value is a function to call whenever the state is consistent. That saves too, if the
        last save was long enough ago. `share_done()` is reported with each save.

        A file that another run is saving to is refused.
        Only a new file's first save raises if it fails, as no work is lost then. Later ones warn.
        """
        if self.saved is not None and share_done() >= 1:  # it is only read, so needs no lock
            yield lambda: None
            return
        with self._locked(), self._saving(state, share_done) as save_if_due:
            yield save_if_due

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """A context in which no other run saves. Saves replace the file, so the lock is apart."""
        from filelock import FileLock, Timeout  # only now, as it is slow to load

        check_target(self._path, CHECKPOINT)
        target = resolved(self._path)
        lock = FileLock(target.with_name(f".{target.name}.lock"), timeout=0, thread_local=False)
        with writing(f"the lock of checkpoint {str(self._path)!r}"):
            try:
                lock.acquire()
            except Timeout:
                raise self._refused("is in use by another run") from None
        try:
            if self._stamp() != self._stamp_when_read:
                raise self._refused("has just been saved by another run")
            yield
        finally:
            lock.release()

    def _stamp(self) -> tuple[int, int] | None:
        """What changes with each save."""
        if not self._path.exists():
            return None
        found = self._path.stat()
        return found.st_ino, found.st_mtime_ns

    @contextmanager
    def _saving(
        self, state: Callable[[], State], share_done: Callable[[], float]
    ) -> Iterator[Callable[[], None]]:
        last = working_clock()

        def save_if_due() -> None:
            nonlocal last
            if working_clock() - last > limits.SAVE_SECONDS:
                saved = self._save_or_warn(state())
                last = working_clock()
                done = share_done()
                if saved and done:
                    _log.info("Saved at %.1f%%", 100 * done)

        if self.saved is None:
            self._save(state())
        else:
            self._save_or_warn(state())
        try:
            yield save_if_due
        except GeneratorExit:  # the caller stopped iterating over the results
            self._save_or_warn(state())
            raise
        except (KeyboardInterrupt, SystemExit):
            if self._save_or_warn(state()):
                _log.info("Saved in %r; the same command goes on from there", str(self._path))
            raise
        self._save_or_warn(state())

    def _save_or_warn(self, state: State) -> bool:
        older = self._draft
        with uninterrupted():  # a second signal must not spoil the save that the first asked for
            try:
                self._save(state)
                self._draft = None
            except InputError as error:
                _log.warning("The checkpoint is not up to date: %s", error)
                if not isinstance(error, DraftKept):
                    return False
                self._draft = error.draft
            if older:
                remove(older)
        return self._draft is None

    def _save(self, state: State) -> None:
        arrays = {name: value for name, value in state.items() if isinstance(value, np.ndarray)}
        plain = {name: value for name, value in state.items() if name not in arrays}
        head = {"format": FORMAT, "version": VERSION, "job": self.job, "state": plain}
        with (
            whole_file(self._path, CHECKPOINT, binary=True) as file,
            zipfile.ZipFile(file, "w") as archive,
        ):
            archive.writestr(_HEAD, json.dumps(head))
            for name, array in arrays.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.save(member, array, allow_pickle=False)

    def _read(self) -> State | None:
        if not self._path.exists():
            return None
        with self.checked(), zipfile.ZipFile(self._path) as archive:
            head = json.loads(archive.read(_HEAD))
            if head["format"] != FORMAT or head["version"] != VERSION:
                raise self._refused(f"has version {head['version']}; this release reads {VERSION}")
            for name, value in self.job.items():
                # A file that is older than an argument was saved without it.
                theirs = head["job"][name] if name == "seed" else head["job"].get(name)
                if theirs != value and (name != "seed" or value is not None):
                    raise self._refused(
                        f"is for another job: it has {name} {_shown(theirs)}, not {_shown(value)}"
                    )
            self.job = head["job"]
            state: State = head["state"]
            for name in filter(lambda name: name.endswith(".npy"), archive.namelist()):
                state[name.removesuffix(".npy")] = np.load(io.BytesIO(archive.read(name)))
            return state

    def _refused(self, why: str) -> InputError:
        return InputError(
            f"checkpoint {str(self._path)!r} {why}.\n"
            "It is left as it was; name another file to start anew"
        )


def _shown(value: object) -> str:
    return "as by default" if value in (None, "") else f"'{value}'"
