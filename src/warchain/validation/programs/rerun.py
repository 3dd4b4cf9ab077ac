"""Running an unchanged program, again and again, until it has printed games enough."""

import codecs
import queue
import re
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from warchain import limits
from warchain.errors import InputError, LimitError
from warchain.result import counted
from warchain.support.files import writing
from warchain.support.parsing import quote, read_count, read_seconds
from warchain.support.progress import Task, progress
from warchain.validation.evidence.counting import read_counting
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.evidence.labels import LABELS
from warchain.validation.files.columns import read_chosen
from warchain.validation.files.log import Log
from warchain.validation.files.log_games import CORRECTING, LogGames
from warchain.validation.files.results_file import read_results
from warchain.validation.files.sentences import Kind
from warchain.validation.files.tables import Table, open_table
from warchain.validation.programs.process import (
    EXIT_SECONDS,
    ending,
    in_background,
    next_output,
    read_errors,
    started,
)

_BLOCK = 1 << 16
_ALIKE = 40  # games, in runs that repeat the one before, are taken as no coincidence
_SETTLED_LINES, _SETTLED_SECONDS = 10_000, 5  # after which rounds are not taken for games
_TICK = 1.05  # seconds, after which a seed taken from the clock has changed
_READ_PAST_END = re.compile(r"EOFError|NoSuchElementException|EOF when|end of file", re.IGNORECASE)
_TYPING = (
    "It is given no input. If it asks for some, have a shell type it: "
    """--run "sh -c 'yes ANSWER | PROGRAM'\""""
)
_JOINING = """To have its standard error read too, use --run "sh -c 'PROGRAM 2>&1'\""""
_ENDLESS = (
    "If it is just slow, raise --timeout.\n"
    "Under a fixed pick-up many games never end. Add --cap N: a program that prints the number of "
    "each round is stopped there, and any other must give up after N rounds itself"
)


class _NoOutcome(InputError):
    """A run ended in which no line ended a game."""


class _Repeats(Exception):
    """The program's runs are more alike than chance allows."""


def run_program(evidence: Evidence, given: Mapping[str, Any]) -> None:
    """Make the games that the program prints the evidence."""
    if callable(given["run"]):
        raise InputError("run takes a program; give a function as command")
    runs, note = _Runs(given), ""
    with progress("games printed by the program", runs.wanted) as task:
        try:
            games = runs.until_enough(task)
        except _NoOutcome as error:
            if not _read_as_table(evidence, runs.first_output, given):
                raise InputError(str(error)) from None
            return
        except _Repeats:
            runs, games, note = _unrepeated(given, task)
    taken = min(len(games), runs.wanted)
    source = f"Ran the program {counted(runs.log.runs, 'time')}, and read "
    source += (
        f"the first {counted(taken, 'game')}."
        if taken < len(games)
        else f"{counted(taken, 'game')}."
    )
    games.add_to(evidence, {**given, "games": taken}, source, taken)
    if not note and taken < min(runs.wanted, limits.RUN_ENOUGH_GAMES) and "games" not in given:
        note = f"It was given {limits.RUN_SECONDS} s. With --games N it runs until it has played N."
    evidence.notes += filter(None, [note, runs.note])


def _read_as_table(evidence: Evidence, output: bytearray, given: Mapping[str, Any]) -> bool:
    """A program may print CSV or JSON, which is then read as a file would be."""
    if len(output) > limits.RUN_GAME_BYTES:
        return False
    with writing("the output to a temporary file"), tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "the program's output")).write_bytes(output)
        try:
            with open_table(path, read_chosen(given.get("columns")), None) as table:
                if not isinstance(table, Table) or next(table.rows, None) is None:
                    return False
            read_results(evidence, path, {k: v for k, v in given.items() if k != "games"})
        except InputError:
            if "columns" in given or "labels" in given:
                raise
            return False
    evidence.notes.append("It prints a table, so it was run once.")
    return True


def _unrepeated(given: Mapping[str, Any], task: Task) -> tuple["_Runs", LogGames, str]:
    """Start again with a second between runs, to tell a fixed seed from one that is the time."""
    with suppress(_Repeats):
        runs = _Runs(given, pause=_TICK)
        note = (
            "Runs within one second printed the same games, as when the seed is the time, so it "
            "was run once a second. It would be quicker if it played many games in a run."
        )
        return runs, runs.until_enough(task), note
    runs = _Runs(given)
    runs.once(task)
    games = LogGames(runs.log)
    games.check()
    same = "prints the same {} on every run, as it would with a fixed seed or no shuffle"
    if len(games) <= 1:
        raise InputError(
            f"the program {same.format('game')}.\n{games.account()}\n"
            "Take the seed out, or have it play many games in one run"
        )
    return runs, games, f"It {same.format('games')}, so only one run is counted."


class _Runs:
    def __init__(self, given: Mapping[str, Any], pause: float = 0) -> None:
        self._command: str | Sequence[str] = given["run"]
        self.wanted = read_count(given.get("games", limits.RUN_GAMES), "games")
        if self.wanted > limits.PROGRAM_GAMES:
            raise LimitError(f"a program can be run for at most {limits.PROGRAM_GAMES:,} games")
        self._timeout = read_seconds(given.get("timeout", limits.DEFAULT_TIMEOUT), "timeout")
        counting = read_counting(given)
        self._capped = counting.capped_as if "capped-as" in given else "undecided"
        self._cap = counting.cap if self._capped in LABELS else None
        self.log, self.note = Log(given.get("labels")), ""
        self._pause, self._is_timed, self._began = pause, "games" not in given, time.monotonic()
        self._before = (0, 0)  # the last run's digest, and the second in which it began
        self._all_alike = True
        self._repeats = self._changes = 0  # among runs begun in the same second as the one before
        self._games = self._results = 0  # when they were last counted
        self._next_count = 0.0
        self._last_game = self._began, 0  # when the count last rose, and the bytes read by then
        self._bytes, self._last_line, self.first_output = 0, "", bytearray()

    def until_enough(self, task: Task) -> LogGames:
        while True:
            self.once(task)
            runs = self.log.runs
            # Two fair runs differ at least half the time, even if they print only the winner.
            repeats = runs - 1 if self._all_alike else self._repeats
            if repeats > 3 * self._changes:
                if repeats * self._games >= runs * (_ALIKE // 5 if self._pause else _ALIKE):
                    raise _Repeats
            elif self._is_enough():
                return LogGames(self.log)
            time.sleep(self._pause)

    def once(self, task: Task) -> None:
        """Run it until it ends, or has printed games enough."""
        log, errors = self.log, bytearray()
        first_event, first_line, results = log.event_count, log.lines, log.results
        blocks: queue.Queue[bytes] = queue.Queue(256)
        stop, second = threading.Event(), int(time.time())
        self._last_game, self._last_line = (time.monotonic(), self._bytes), ""
        with started(self._command) as process:
            assert process.stdin is not None
            process.stdin.close()
            in_background(_read_blocks, process.stdout, blocks, stop)
            error_reader = in_background(read_errors, process.stderr, errors)
            decode, rest = codecs.getincrementaldecoder("utf-8")("replace").decode, ""
            try:
                while block := next_output(blocks, process, self._timeout):
                    *lines, rest = (rest + decode(block)).replace("\r", "\n").split("\n")
                    rest = rest[-_BLOCK:]
                    self._bytes += len(block)
                    if not log.runs and len(self.first_output) <= limits.RUN_GAME_BYTES:
                        self.first_output += block
                    self._last_line = next(filter(str.strip, [rest, *lines[::-1]]), self._last_line)
                    if not log.add(lines, self._cap):
                        log.cut_off(self._capped)
                        break
                    self._count(task)
                    # A run is left whole while it could be a repeat of another, or still be in its
                    # first game. One game is spare, as the last one's lines may not all have come.
                    settled = log.lines > _SETTLED_LINES or time.time() > second + _SETTLED_SECONDS
                    if settled and log.lines > 2 * first_line and self._is_enough(spare=1):
                        break
                    self._check_not_endless(task)
            finally:
                stop.set()
            if block is None:
                silent = f"was stopped, having been silent for {self._timeout:g} s"
                raise self._failure(silent, _ENDLESS)
            if not block:
                log.add([rest] if rest else [])
                how = ending(process)
                error_reader.join(EXIT_SECONDS if process.returncode else 0)
                self._check_ending(how, process.returncode, errors, log.results > results)
        log.end_run()
        events = log.events(first_event)
        printed = (events.shape, events.length, events.counted)
        self._compare(hash((*(c.tobytes() for c in printed), log.lines - first_line)), second)
        self._count(task, now=log.runs == 1)
        if log.results == results or (log.runs == 1 and not self._games):
            totals = any(shape.says.kind is Kind.TOTAL for shape in log.shapes)
            advice = "If it prints only totals, type them: --games N --p1-wins X --mean-rounds X"
            advice = advice if totals else _JOINING if errors else _TYPING
            failure = self._failure("printed no game's outcome", advice)
            raise _NoOutcome(str(failure)) if log.runs == 1 else failure

    def _count(self, task: Task, now: bool = False) -> None:
        """Count the games. As that reads the whole log, it is given a tenth of the time."""
        began = time.monotonic()
        could_be_enough = 0 < self.wanted - self._games <= self.log.results - self._results
        if not (now or could_be_enough or began >= self._next_count):
            return
        games = LogGames(self.log)
        if self.log.runs or len(games) > 1_000:  # by when both players have been named
            games.check()
        if len(games) > self._games:
            self._last_game = began, self._bytes
        self._games, self._results = len(games), self.log.results
        task(max(min(self._games, self.wanted) - int(task.done), 0))
        self._next_count = began + 10 * (time.monotonic() - began)

    def _is_enough(self, spare: int = 0) -> bool:
        spent = time.monotonic() - self._began if self._is_timed else 0
        if spent > limits.RUN_SECONDS and not spare:
            return True
        least = limits.RUN_ENOUGH_GAMES if spent > limits.RUN_SECONDS / 4 else self.wanted
        least = 1 if spent > limits.RUN_SECONDS else least
        if spare and self._games > least:
            self.wanted = min(self.wanted, self._games - 1)
        return self._games >= least + spare

    def _compare(self, digest: int, second: int) -> None:
        same = digest == self._before[0]
        self._all_alike &= same or self.log.runs == 1
        if second == self._before[1]:
            self._repeats += same
            self._changes += not same
        self._before = digest, second

    def _check_not_endless(self, task: Task) -> None:
        def is_overdue() -> bool:
            since, read = self._last_game
            flooded = self._bytes - read > limits.RUN_GAME_BYTES
            return flooded or time.monotonic() - since > self._timeout

        if is_overdue():
            self._count(task, now=True)
        if is_overdue():
            since, read = self._last_game
            raise self._failure(
                f"was stopped, having printed {self._bytes - read:,} bytes in "
                f"{time.monotonic() - since:.0f} s without ending a game",
                _ENDLESS if self.log.rises else f"{_ENDLESS}.\n{_TYPING}",
            )

    def _check_ending(self, how: str, code: int | None, errors: bytearray, played: bool) -> None:
        said = errors.decode(errors="replace").strip()
        if not code or (played and code > 0 and not said):  # some never set their exit code
            return
        if not _READ_PAST_END.search(said):
            lines = [line for line in said.splitlines() if not line[:1].isspace()]
            named = [line for line in lines if re.search("Error|Exception", line)]
            last = (named or lines)[-1:]
            raise self._failure(how, f"Its last message: {last[0][:200]!r}" if last else "")
        if not (played and self.log.runs in LogGames(self.log).runs):
            raise self._failure("waits for input", _TYPING)
        self.note = "After its games it asked for input, and was given none."

    def _failure(self, what: str, advice: str) -> InputError:
        games = LogGames(self.log)
        when = f" in run {self.log.runs + 1:,}" if self.log.runs and "no game" not in what else ""
        when += f", after {counted(len(games), 'game')}" if len(games) else ""
        lines = [f"the program {what}{when}."]
        if self._last_line:
            lines.append(f"The last that it printed was {quote(self._last_line.strip())}.")
        if any(shape.text for shape in self.log.shapes):
            lines += [games.account(), CORRECTING]
        return InputError("\n".join([*lines, advice]).strip())


def _read_blocks(pipe: IO[bytes], blocks: queue.Queue[bytes], stop: threading.Event) -> None:
    """The queue is short, so that a program that floods it waits, and fills no memory."""
    with pipe:
        block = None
        while block != b"" and not stop.is_set():
            block = pipe.read1(_BLOCK)  # type: ignore[attr-defined]
            while not stop.is_set():
                with suppress(queue.Full):
                    blocks.put(block, timeout=0.1)
                    break
