"""Starting a program that deals for itself, many times over, and keeping its output.

A *start* is one run of the program. It is *unfinished* if it had to be stopped in a game: because
it was silent, or printed on and on with no result, or counted its rounds past the cap.
"""

import re
import subprocess
import threading
import time
from bisect import insort
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from warchain import limits
from warchain.errors import InputError
from warchain.jobs.progress import unshown
from warchain.validation.files.assembly import Ending, whole
from warchain.validation.files.lines import Shapes
from warchain.validation.files.log import Log, Output
from warchain.validation.files.planning import is_win
from warchain.validation.files.sentences import Kind
from warchain.validation.files.table import without_unseen
from warchain.validation.files.templates import CRASH
from warchain.validation.files.text_table import text_table
from warchain.validation.files.vocabulary import Names
from warchain.validation.programs.process import ending, family, running

_POLL, _TICK = 0.02, 1.05  # seconds; after the second, a seed taken from the clock has changed
_TAIL = 4_000  # bytes
_SIGNALLED = 128  # a shell's exit code for a signal is this plus the signal's number
_ENDINGS = (Kind.RESULT, Kind.END)
_READ_PAST_END = re.compile(r"EOFError|NoSuchElementException|EOF when|end of file", re.IGNORECASE)


@dataclass
class Start:
    path: Path  # of its output
    second: int  # on the clock, when it began
    ending: Ending | None = None  # until it has ended
    crash: str = ""
    complaint: str = ""  # a line on standard error that tells of a game with no winner
    wants_input: bool = False
    is_idle: bool = False  # whether it was stopped while it waited, and not while it worked

    def output(self) -> Output:
        return Output(self._lines(), self.ending or Ending.CUT)

    def _lines(self) -> Iterator[str]:
        is_whole = self.ending is Ending.WHOLE
        with self.path.open(encoding="utf-8", errors="replace") as text:
            while (line := text.readline(limits.ROW_CHARACTERS)).endswith("\n"):
                yield without_unseen(line)
            yield from [without_unseen(line)] * is_whole


class Starts:
    """Keeps up to `allowed` starts coming. `all` has them in the order in which they began.

    `plays_one` may be set once the program is known to play one game in a start.
    """

    def __init__(
        self,
        command: str | Sequence[str],
        folder: Path,
        names: Names,
        timeout: float,
        cap: int | None,
        presses_enter: bool,
    ) -> None:
        self._command, self._folder, self._names = command, folder, names
        self._timeout, self._cap = timeout, cap
        self._input = folder / "input"
        self._input.write_bytes(b"\n" * limits.RUN_KEY_PRESSES * presses_enter)
        self.all, self.allowed, self.plays_one = list[Start](), 0, False
        self._pauses: list[float] = []  # the longest silence of each start that broke it, in order
        self._largest = 0  # of the outputs of starts that ended
        self._lock, self._stop = threading.Lock(), threading.Event()
        self._error: BaseException | None = None

    def ended(self) -> list[Start]:
        """Those before the first that is under way. Any later ones would favour short games."""
        if self._error:
            raise self._error
        starts = list(self.all)
        return starts[: next((n for n, each in enumerate(starts) if not each.ending), None)]

    @contextmanager
    def going(self, workers: int, once_a_second: bool) -> Iterator[None]:
        with family() as mark:
            arguments = mark, _TICK * once_a_second
            threads = [threading.Thread(target=self._work, args=arguments) for _ in range(workers)]
            try:
                for thread in threads:
                    thread.start()
                yield
            finally:
                self._stop.set()
                for thread in filter(threading.Thread.is_alive, threads):
                    thread.join()

    def _work(self, mark: str, interval: float) -> None:
        shapes = Shapes(self._names)
        try:
            while not self._stop.is_set():
                began, start = time.monotonic(), None
                with self._lock:
                    if len(self.all) < self.allowed:
                        start = Start(self._folder / str(len(self.all)), int(time.time()))
                        start.path.write_bytes(b"")
                        self.all.append(start)
                if start:
                    self._play(start, mark, shapes)
                self._stop.wait(began + interval - time.monotonic() if start else _POLL / 4)
        except BaseException as error:
            self._error = error

    def _play(self, start: Start, mark: str, shapes: Shapes) -> None:
        errors = start.path.with_suffix(".errors")
        with (
            self._input.open("rb") as typed,
            start.path.open("ab") as output,
            errors.open("wb") as complaints,
            running(self._command, mark, typed, output, complaints) as process,
        ):
            how = self._watched(start, errors, process, shapes)
        if how is Ending.WHOLE:
            _examine(start, errors, process, shapes)
            self._largest = max(self._largest, start.path.stat().st_size)
        elif not start.path.stat().st_size:
            errors.replace(start.path)
        if how is Ending.UNFINISHED and (self.plays_one or self._is_one_game(start.path)):
            with start.path.open("r+b") as kept:
                kept.truncate(0 if self.plays_one else _TAIL)
        errors.unlink(missing_ok=True)
        start.ending = how

    def _watched(
        self, start: Start, errors: Path, process: subprocess.Popen[bytes], shapes: Shapes
    ) -> Ending | None:
        """Wait until the program ends or must be stopped. It is None if all starts are stopped."""
        heard = checked = time.monotonic()
        size = checked_size = next_look = 0
        pause, how = 0.0, None
        while not (how or self._stop.is_set()):
            with suppress(subprocess.TimeoutExpired):
                process.wait(_POLL)
                how = Ending.WHOLE
            now, before = time.monotonic(), size
            size = start.path.stat().st_size + errors.stat().st_size
            if how or size > before:
                pause, heard = max(pause, now - heard), now
            if how:
                break
            if now - heard > self._timeout or self._is_spinning(process, now - heard):
                start.is_idle = _seconds_worked(process) < (now - heard) / 10
                how = Ending.UNFINISHED
            elif size > before and self._has_run_over(start.path, size, shapes):
                how = Ending.UNFINISHED
            elif size > next_look and len(self._pauses) > 2 and size > self._usual_size():
                next_look = 2 * size
                how = None if self._shows_life(start.path, errors, size // 2) else Ending.UNFINISHED
            elif now - checked > self._timeout or size - checked_size > limits.RUN_GAME_BYTES:
                if size > checked_size and not self._shows_life(start.path, errors, checked_size):
                    how = Ending.UNFINISHED
                elif size > 4 * limits.RUN_GAME_BYTES:
                    how = Ending.CUT
                checked, checked_size = time.monotonic(), size
        if pause and how:
            insort(self._pauses, pause)
        return how

    def _margin(self) -> float:
        """How many times the usual a start may take. It is wide while few have shown what is."""
        return 4 + 100 / max(len(self._pauses), 1)

    def _usual_size(self) -> float:
        """The most that a start is expected to print."""
        return max(self._largest, _TAIL) * self._margin()

    def _is_one_game(self, path: Path) -> bool:
        """Whether a long output began with the game that never ended, and so need not be kept."""
        with path.open(encoding="utf-8", errors="replace") as text, unshown():
            start = text.read(limits.RUN_GAME_BYTES // 50)
            log = text.read(1) and Log([Output(start.splitlines(), Ending.CUT)], self._names, 1)
        return isinstance(log, Log) and not log.account.games

    def _is_spinning(self, process: subprocess.Popen[bytes], silence: float) -> bool:
        """Whether it has worked in silence for far longer than starts usually do."""
        if not self._pauses:
            return False
        patience = self._pauses[len(self._pauses) * 19 // 20] * self._margin()
        return silence > patience and _seconds_worked(process) > patience

    def _has_run_over(self, path: Path, size: int, shapes: Shapes) -> bool:
        if self.plays_one and size > self._usual_size():
            return True
        for line in _tail(path).splitlines()[1:-1] if self._cap else ():
            shape, numbers = shapes.read(line, 0)
            # A program with that cap of its own may print one more round before it gives up.
            if (counter := shape.says.counter) and counter.name in ("rounds", "turns"):
                return (whole(numbers[counter.at]) or 0) - 1 > (self._cap or 0)
        return False

    def _shows_life(self, path: Path, errors: Path, since: int) -> bool:
        """Whether the latest output has a game's result or a figure, or is part of a table."""
        path = path if path.stat().st_size else errors
        with path.open(encoding="utf-8", errors="replace") as text, suppress(InputError):
            if text_table(iter(text.read(1 << 16).splitlines(keepends=True)), self._names):
                return True
        size = min(path.stat().st_size - since, limits.RUN_GAME_BYTES // 10)
        with unshown():
            log = Log([Output(_tail(path, size).splitlines(), Ending.CUT)], self._names, 1)
        return log.account.games > 0 or log.account.has(Kind.FIGURES) > log.account.has(Kind.PLAY)


def _examine(start: Start, errors: Path, process: subprocess.Popen[bytes], shapes: Shapes) -> None:
    """Look for a crash in a start that has ended. A shell may hide its code, or join its errors."""
    said, printed, code = _tail(errors).strip(), _tail(start.path), process.returncode
    crash = _crash_in(said, shapes) or _crash_in(printed, shapes)
    if code and not said and _says(printed, shapes) is Kind.UNKNOWN:  # its errors may be joined
        said = printed.strip()
    last = said.splitlines()[-1] if said else ""
    if crash and _READ_PAST_END.search(crash.string, crash.start()):
        start.wants_input = True
        if crash.string is printed:
            with start.path.open("r+b") as output:
                output.truncate(output.seek(0, 2) - len(printed[crash.start() :].encode()))
    elif (
        crash
        or not 0 <= code <= _SIGNALLED
        or (code and last and _says(last, shapes) not in _ENDINGS)
    ):
        lines = (crash.string[crash.start() :] if crash else said).splitlines()
        named = [line for line in lines if re.match(r"\S*(Error|Exception)", line)]
        message = (named or lines)[-1:]
        start.crash = (ending(process) if code else "crashed") + "".join(
            f", with the message {line.strip()[:200]!r}" for line in message
        )
    elif code and last:  # as from sys.exit("Player 1 wins")
        with start.path.open("a", encoding="utf-8") as output:
            output.write(f"\n{last}\n")
    elif not printed.strip():  # as from a logger
        errors.replace(start.path)
    else:
        words = ((shapes.read(line, 0)[0].says.word, line) for line in said.splitlines())
        start.complaint = next((line for word, line in words if word and not is_win(word)), "")


def _crash_in(text: str, shapes: Shapes) -> re.Match[str] | None:
    lines = ((found, text[found.start() :].partition("\n")[0]) for found in CRASH.finditer(text))
    return next((found for found, line in lines if shapes.read(line, 0)[0].is_crash), None)


def _says(text: str, shapes: Shapes) -> Kind:
    """What its last line is."""
    return shapes.read(text.strip().rpartition("\n")[2], 0)[0].says.kind


def _tail(path: Path, size: int = _TAIL) -> str:
    with path.open("rb") as file:
        file.seek(max(file.seek(0, 2) - size, 0))
        return file.read(size).decode(errors="ignore")


def _seconds_worked(process: subprocess.Popen[bytes]) -> float:
    with suppress(psutil.Error):
        program = psutil.Process(process.pid)
        return sum(sum(each.cpu_times()[:2]) for each in (program, *program.children(True)))
    return 0
