"""Running an unchanged program, again and again, until it has printed games enough."""

import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import joblib

from warchain import limits
from warchain.errors import InputError, LimitError
from warchain.jobs.progress import Task, progress, unshown
from warchain.parsing import quote, read_count, read_seconds
from warchain.reports.files import writing
from warchain.reports.reading import opened
from warchain.result import counted
from warchain.validation.evidence.counting import FLAGS, read_counting
from warchain.validation.evidence.doubts import Doubt, Given, Unclear, answered, label_answer
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.evidence.labels import LABELS
from warchain.validation.evidence.runs import Options
from warchain.validation.files.accounting import DIGESTED
from warchain.validation.files.assembly import Ending
from warchain.validation.files.lines import Shapes
from warchain.validation.files.log import Log
from warchain.validation.files.results_file import Source, evidence_of, read_tables
from warchain.validation.files.totals import says_how_many
from warchain.validation.files.vocabulary import Names
from warchain.validation.programs.starts import Start, Starts

_ALIKE = 40  # games, in starts that repeat the one before, are taken as no coincidence
_TRIES = 8  # starts that may all be unfinished by chance
_WAIT = 0.02  # seconds
_TYPING = """To answer its questions, have a shell type: --run "sh -c 'yes ANSWER | PROGRAM'\""""
_ENDLESS = (
    "If it is just slow, raise --timeout. If it plays many games before it prints any, one that "
    "never ends will hold it up, so have it give up after N rounds, and add --cap N"
)


class _Count(NamedTuple):
    games: int | None  # None if that hangs on a question
    unfinished: int
    digests: Sequence[object]  # of each start, the same where they played the same games


class _Repeats(Exception):
    """The program's starts are more alike than chance allows."""

    def __init__(self, first: "Printed") -> None:
        self.first = first


class _NoOutcome(InputError):
    pass


class Printed(NamedTuple):
    """What a program printed, which can be read as often as need be."""

    starts: Sequence[Start]
    most: int | None  # games that are wanted of it
    notes: Sequence[str] = ()
    interrupted: bool = False

    def read(self, rules: Options, given: Given) -> Evidence:
        names, stated = Names(given), given.get("games")
        given = {name: value for name, value in given.items() if name != "games"}
        _check_errors(self.starts, names)
        files = [Source("its output", partial(opened, each.path)) for each in self.starts]
        if not (reading := self._has_table() and read_tables(files, rules, names, given)):
            log = self.log(given)
            _check_kept(log)
            reading = log.reading(None)
            if log.account.unfinished and not log.has_cap:
                given = {name: value for name, value in given.items() if name not in FLAGS[:3]}
        if stated and not reading.played and not all(map(says_how_many, reading.totals)):
            given["games"] = stated
        evidence = evidence_of(reading, rules, names, given)
        evidence.notes[0] = (
            f"Ran the program {counted(len(self.starts), 'time')}. {evidence.notes[0]}"
        )
        evidence.notes += self.notes
        evidence.interrupted = self.interrupted
        return evidence

    def log(self, given: Given) -> Log:
        is_stopped = any(start.ending is Ending.UNFINISHED for start in self.starts)
        outputs = (start.output() for start in self.starts)
        return Log(outputs, Names(given), self.most, _cap(given) if is_stopped else None)

    def _has_table(self) -> bool:
        ends = {start.ending for start in self.starts}
        return ends <= {Ending.WHOLE, Ending.CUT} and _has_text(self.starts[0].path)


def _check_errors(starts: Sequence[Start], names: Names) -> None:
    shapes = Shapes(names)
    for line in {start.complaint for start in starts} - {""}:
        if not (shape := shapes.read(line, 0)[0]).is_ignored:
            question = (
                f"The program prints {quote(shape.text)} on standard error. If those are games "
                """that it shows nowhere else, use --run "sh -c 'PROGRAM 2>&1'"."""
            )
            answer = label_answer("its other output has every game", shape.text, "ignore")
            raise Unclear(Doubt(question, (answer,)))


def _check_kept(log: Log) -> None:
    """A program that holds its output back loses its finished games when it is stopped."""
    stopped = [run.games - 1 for run in log.account.runs if run.ending is Ending.UNFINISHED]
    whole = [run.games for run in log.account.runs if run.ending is Ending.WHOLE]
    if len(stopped) >= _TRIES and not any(stopped) and whole and min(whole) > 1:
        raise InputError(
            "the program plays several games in a run, but printed none before it had to be "
            "stopped. Have it flush its output after each game, or give up after N rounds"
        )


def _has_text(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(file.read(1 << 16).strip())


def _cap(given: Given) -> int | None:
    """The rounds past which a game may be stopped. Who would have led is not known."""
    counting = read_counting(given)
    return counting.cap if counting.capped_as in LABELS and counting.cap_unit == "rounds" else None


@contextmanager
def printed_by(rules: Options, given: Given, enough: int, jobs: int | None) -> Iterator[Printed]:
    """Run the program for `--games` games, or else for `enough`, and for more if it is quick."""
    if callable(given["run"]):
        raise InputError("run takes a program; give a function as command")
    wanted = read_count(given["games"], "games") if "games" in given else None
    if (wanted or enough) > limits.PROGRAM_GAMES:
        raise LimitError(f"a program can be run for at most {limits.PROGRAM_GAMES:,} games")
    with tempfile.TemporaryDirectory() as folder:
        with writing("the program's output to a temporary folder (TMPDIR names it)"):
            printed = _Rerun(Path(folder), rules, given, wanted, enough, jobs).printed()
        yield printed


class _Rerun:
    def __init__(
        self,
        folder: Path,
        rules: Options,
        given: Given,
        wanted: int | None,
        enough: int,
        jobs: int | None,
    ) -> None:
        self._folder, self._rules, self._given = folder, rules, given
        self._wanted, self._least = wanted, wanted or enough
        self._most = wanted or max(enough, limits.RUN_GAMES)
        self._workers = jobs or joblib.cpu_count()
        self._timeout = read_seconds(given.get("timeout", limits.DEFAULT_TIMEOUT), "timeout")
        self._presses_enter, self._notes = False, list[str]()
        self._digests: dict[Path, int] = {}

    def printed(self) -> Printed:
        try:
            return self._unrepeated()
        except _NoOutcome:
            self._presses_enter = True
        self._notes = ["It may wait for a key, so Enter was pressed whenever it did."]
        return self._unrepeated()

    def _unrepeated(self) -> Printed:
        """Starts that are a second apart tell a fixed seed from one that is the time."""
        try:
            return self._until_enough(self._workers)
        except _Repeats as repeats:
            first = repeats.first
        if (self._count(first).games or 0) >= self._least:
            return first._replace(notes=self._notes)
        note = (
            "Runs within one second print the same games, as when the seed is the time, so it is "
            "run once a second. It would be far quicker if it played many games in a run."
        )
        try:
            return self._until_enough(1, note)
        except _Repeats as repeats:
            first = repeats.first
        same = "prints the same {} on every run, as it would with a fixed seed or no shuffle"
        if (self._count(first).games or 2) < 2:
            raise InputError(
                f"the program {same.format('game')}. Take the seed out, or have it play many games "
                "in one run"
            )
        return first._replace(notes=[*self._notes, f"It {same.format('games')}: one run counts."])

    def _until_enough(self, workers: int, slow: str | None = None) -> Printed:
        folder = Path(tempfile.mkdtemp(dir=self._folder))
        names, cap = Names(self._given), _cap(self._given)
        starts = Starts(self._given["run"], folder, names, self._timeout, cap, self._presses_enter)
        starts.allowed = max(workers, 2)
        notes = [*self._notes, *filter(None, [slow])]
        try:
            with progress("games", self._least) as task, starts.going(workers, bool(slow)):
                task.note = f"{slow or ''} Ctrl-C judges the games that there are.".strip()
                used = self._followed(starts, task, _ALIKE // 5 if slow else _ALIKE)
        except KeyboardInterrupt:
            used = starts.all[: len(starts.ended()) + 1]
            if not (used and self._count(Printed(used, self._most)).games):
                raise
            return Printed(used, self._most, notes, interrupted=True)
        is_whole = self._wanted is None and all(start.ending for start in used)
        if any(start.ending is Ending.UNFINISHED for start in used):
            notes.append("A run that had to be stopped in a game counts as a game with no end.")
        return Printed(used, None if is_whole else self._most, notes)

    def _followed(self, starts: Starts, task: Task, alike: int) -> list[Start]:
        """Allow more starts until they have played enough, and return those that count."""
        began = due = time.monotonic()
        seen = 0  # the starts that were last counted
        while True:
            time.sleep(_WAIT)
            now, ended = time.monotonic(), starts.ended()
            for number, start in (pair for pair in enumerate(ended, 1) if pair[1].crash):
                raise InputError(f"the program {start.crash}, in run {number:,}")
            goal = self._least if now - began > limits.RUN_SECONDS else self._most
            if starts.plays_one:
                task(min(len(ended), self._least) - int(task.done))
                if len(ended) >= goal:
                    return ended[: self._most]
                continue
            is_long = now > max(due, began + 1)  # one start may play for ever
            if not (is_long or seen < len(ended) == starts.allowed or (ended and not seen)):
                continue
            # A start that is under way cannot yet be told from a repeat of one that has ended.
            used = ended or starts.all[:1]
            games, unfinished, digests = self._count(Printed(used, self._most + DIGESTED))
            due = time.monotonic() + max(5 * (time.monotonic() - now), 1)
            if games is None:
                return used
            if games == unfinished:
                self._check_hopeless(ended)
                starts.allowed = max(starts.allowed, len(ended) + 2)
            elif _are_repeats(ended, digests, games / len(used), alike):
                raise _Repeats(Printed(ended[:1], self._wanted))
            elif games >= goal or _size(used) > limits.RUN_BYTES:
                if not _are_repeats(ended, digests, each=1, alike=1):
                    return used
                starts.allowed = max(starts.allowed, 2 * len(ended))
            elif ended:
                each = games / len(used)
                starts.plays_one = games <= len(used) >= 2 * alike
                needed = self._most if starts.plays_one else 4 * len(ended)
                goal = self._least if time.monotonic() - began > limits.RUN_SECONDS else goal
                enough = int((self._most if starts.plays_one else goal) / each)
                starts.allowed = max(min(needed, enough + 1), len(ended) + 1)
            seen = len(ended)
            # The first unfinished games are slow, and would spoil the estimate.
            if games >= _TRIES and not unfinished:
                task(max(min(games, self._least) - int(task.done), 0))

    def _count(self, printed: Printed) -> _Count:
        with unshown():
            account = printed.log(self._given).account
            digests = account.digests
            if account.games > len(printed.starts) or account.unfinished:
                return _Count(account.games, account.unfinished, digests)
            # It may print totals or a table.
            ended = printed._replace(starts=[start for start in printed.starts if start.ending])
            given = self._given
            while ended.starts:
                try:
                    evidence = ended.read(self._rules, given)
                except Unclear as unclear:
                    if not (unclear.doubts[0].complete or unclear.doubts[0].evident):
                        is_early = len(ended.starts) < _TRIES
                        return _Count(account.games if is_early else None, 0, digests)
                    given = answered(given, unclear.doubts[0].answers[0])
                except InputError:
                    break
                else:
                    evidence.close()
                    games = sum(run.games for run in evidence.runs if not run.pooled)
                    if games > account.games:
                        digests = [self._digest(start, given) for start in ended.starts]
                    return _Count(games or None, 0, digests)
        return _Count(account.games, 0, digests)

    def _digest(self, start: Start, given: Given) -> int:
        """Of the figures in a table or in totals, and not of such as the time that it took."""
        if start.path not in self._digests:
            try:
                with closing(Printed([start], None).read(self._rules, given)) as evidence:
                    figures = repr([(run.rates, run.lengths) for run in evidence.runs])
            except InputError:  # one start may have too few games to be read alone
                figures = start.path.read_text("utf-8", "replace")
            self._digests[start.path] = hash(figures)
        return self._digests[start.path]

    def _check_hopeless(self, ended: list[Start]) -> None:
        """No game has ended so far."""
        if not ended:
            return
        whole = [start for start in ended if start.ending is Ending.WHOLE]
        is_waiting = ended[0].is_idle and "cap" not in self._given
        if not (whole or is_waiting or len(ended) >= _TRIES):
            return
        printed = Printed(ended, None)
        if not self._presses_enter and not ended[0].is_idle:
            raise _NoOutcome
        if not whole:
            table = printed.log(self._given).account.table()
            raise InputError(
                f"the program ended no game in {self._timeout:g} s or {limits.RUN_GAME_BYTES:,} "
                f"bytes, and was stopped.\n{table}\n"
                f"{_ENDLESS}"
            )
        if whole[0].wants_input:
            raise InputError(f"the program waits for input other than Enter. {_TYPING}")
        if not _size(ended):
            raise InputError(f"{quote(self._given['run'])} printed nothing")
        if len(ended) >= _TRIES:
            printed.read(self._rules, self._given)  # which says what is wrong
            raise InputError(f"{quote(self._given['run'])} printed no game's outcome")


def _size(starts: Sequence[Start]) -> int:
    return sum(start.path.stat().st_size for start in starts)


def _are_repeats(
    ended: Sequence[Start], digests: Sequence[object], each: float, alike: int
) -> bool:
    """Two fair starts differ at least half the time, even if they print only the winner."""
    starts = [
        (start.second, digest)
        for start, digest in zip(ended, digests, strict=False)
        if start.ending is not Ending.UNFINISHED
    ]
    pairs = [(one[1] == two[1], one[0] == two[0]) for one, two in pairwise(starts)]
    if not all(same for same, _ in pairs):
        pairs = [pair for pair in pairs if pair[1]]
    repeats = sum(same for same, _ in pairs)
    return repeats > 3 * (len(pairs) - repeats) and repeats * each >= alike
