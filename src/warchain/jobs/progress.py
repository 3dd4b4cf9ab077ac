"""How far a job has come, and how long it has to go. `notices` puts that into words.

An analysis opens a *task* with `progress`, and counts its work on it. A job of several *stages*
opens `stages` around its tasks, and gives each stage a *weight*: its expected part of the time.
If a stage of weight 1 is heading for 10 s, a later one of weight 3 is expected to take 30 s.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from warchain.jobs.waiting import _one_at_a_time, working_clock

Advance = Callable[[int], None]
Display = Callable[[str, int | None], AbstractContextManager[Advance]]
Value = TypeVar("Value")

_TYPICAL_SHARE = 0.2  # of a task whose work is uneven: once so much is done, its own pace is used
_OVERDUE = 3  # times its expected time, after which a stage that counts nothing has no estimate


class Estimate(NamedTuple):
    seconds: float  # to go
    is_limit: bool = False  # a time limit, which the job may not need
    is_whole: bool = True  # if not, work of unknown length may follow


@dataclass(eq=False)
class Task:
    """Work under way. Call it with each amount done. Its fields may be changed on the way."""

    name: str  # of what it counts, such as "games"
    total: float | None
    deadline: float | None = None  # on the working clock
    # For work that is uneven in order: times a fair sample, and gives a core's seconds an item.
    trial: Callable[[], float] | None = None
    note: str | None = None  # a sentence on why it is slow, or why its estimate is unsure
    quicker: str | None = None  # a flag that would shorten it, such as "fewer --lengths"
    place: str | None = None  # the stage under way, such as "row 2 of 9"
    is_counted: bool = True  # whether `done` and `total` mean something to a user
    threads: int = 1
    done: float = 0
    _show: Advance = lambda amount: None
    _trial_after: float = float("inf")
    _trial_pace: float | None = None
    _began: float = field(default_factory=lambda: working_clock())
    _first: tuple[float, float] | None = None  # the time and size of the first amount
    _stage: tuple[float, float] | None = None  # the start and weight of the stage under way

    def __call__(self, amount: int) -> None:
        self.done += amount
        self._first = self._first or (working_clock(), self.done)
        self._show(amount)
        if self.trial and self.total and self.spent > self._trial_after:
            if self._awaits_trial:
                self._trial_pace = self.trial()
            self.trial = None

    @property
    def _awaits_trial(self) -> bool:
        """Whether too little is done for its own pace to say anything about the rest."""
        return bool(self.trial and self.total and self.done < self.total * _TYPICAL_SHARE / 2)

    def through(self, items: Iterable[Value]) -> Iterator[Value]:
        """The items, each counted as done when the next is asked for."""
        for item in items:
            yield item
            self(1)

    @property
    def spent(self) -> float:
        return working_clock() - self._began

    @contextmanager
    def stage(self, weight: float) -> Iterator[None]:
        """A context for so much of the total. The tasks opened in it tell how long it will take."""
        self._stage = working_clock(), weight
        yield
        self._stage = None
        self.done = self.done + weight

    def estimate(self, inner: Estimate | None) -> Estimate | None:
        """The time to go, given that of the tasks opened inside this one."""
        if stage := self._stage:
            return self._by_stages(*stage, inner)
        if not (self.total or self.deadline):
            return inner and inner._replace(is_whole=False)
        # Outside a stage, an inner task is the same work counted in another way. Either may end it.
        found = [inner] if inner else []
        if self.total and self.done and not self._awaits_trial:
            found.append(Estimate(max(self.total - self.done, 0) * self._pace(self.total)))
        if self.deadline:
            found.append(Estimate(max(self.deadline - working_clock(), 0), is_limit=True))
        return min(found, default=None)

    def _pace(self, total: float) -> float:
        """Seconds an item. The first amount is left out, since its time is mostly start-up."""
        since = self._began
        before = 0.0
        if self._first and self.done > self._first[1]:
            since, before = self._first
        pace = (working_clock() - since) / (self.done - before)
        if self._trial_pace is None:
            return pace
        trust = min(self.done / total / _TYPICAL_SHARE, 1)
        return trust * pace + (1 - trust) * self._trial_pace / self.threads

    def _by_stages(self, began: float, weight: float, inner: Estimate | None) -> Estimate | None:
        if inner and inner.is_whole:
            left = inner.seconds
        else:
            expected = (began - self._began) * weight / self.done if self.done else 0
            taken = working_clock() - began
            if taken >= _OVERDUE * expected:
                return inner
            left = max(expected - taken, taken / 2)
        reached = self.done + weight
        later = max((self.total or 0) - reached, 0)
        return Estimate(left + (self.spent + left) * later / reached)


@dataclass
class Watch:
    """The tasks that are open, outermost first. Another thread may read them at any time."""

    trial_after: float  # seconds of a task, before which it is not worth timing a sample
    tasks: list[Task] = field(default_factory=list)


_display: ContextVar[Display | None] = ContextVar("display", default=None)
_watch: ContextVar[Watch | None] = ContextVar("watch", default=None)


@contextmanager
def progress(
    name: str, total: int | None, trial: Callable[[], float] | None = None
) -> Iterator[Task]:
    """A context for a task. `total` is None if it is not known."""
    task = Task(name, total, trial=trial)
    display = _display.get()
    with _opened(task), display(name, total) if display else nullcontext(task._show) as task._show:
        yield task


def stages(total: float | None) -> AbstractContextManager[Task]:
    """A context for a job whose stages have this weight in all, if that is known."""
    return _opened(Task("stages", total, is_counted=False))


def in_stages(
    items: Collection[Value], weight: Callable[[Value], float] = lambda item: 1
) -> Iterator[Value]:
    """The items, each as a stage that lasts until the next is asked for."""
    with stages(sum(map(weight, items))) as job:
        for item in items:
            with job.stage(weight(item)):
                yield item


@contextmanager
def _opened(task: Task) -> Iterator[Task]:
    watch = _watch.get() or Watch(trial_after=float("inf"))
    task._trial_after = watch.trial_after
    watch.tasks.append(task)
    try:
        yield task
    finally:
        watch.tasks.remove(task)


def open_tasks() -> list[Task]:
    """The tasks that are being watched, outermost first."""
    watch = _watch.get()
    return list(watch.tasks) if watch else []


def is_compiling() -> bool:
    return _one_at_a_time.locked()


def running_on(threads: int) -> None:
    """Tell the innermost task how many threads share its work."""
    for task in open_tasks()[-1:]:
        task.threads = threads


def likely_total(found: int, done: float) -> float:
    """A guess at the size of a search: what is found but not yet done leads to as much again."""
    return found + (found - done)


def time_to_go(tasks: Sequence[Task]) -> Estimate | None:
    """The estimate for these tasks, each of which is inside the one before."""
    estimate = None
    for task in reversed(tasks):
        estimate = task.estimate(estimate)
    return estimate


def shown_by(display: Display | None) -> AbstractContextManager[None]:
    """A context in which each task's count goes to this display, or nowhere."""
    return _setting(_display, display)


def watched_by(watch: Watch | None) -> AbstractContextManager[None]:
    """A context in which open tasks are listed in this watch, or nowhere."""
    return _setting(_watch, watch)


@contextmanager
def unshown() -> Iterator[None]:
    """A context that hides progress, for the steps of a job that counts its own."""
    with shown_by(None), watched_by(None):
        yield


@contextmanager
def _setting(variable: ContextVar[Value], value: Value) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


def time_text(seconds: float) -> str:
    """A rough time.

    >>> time_text(0.2), time_text(600), time_text(1e6)
    ('1 s', '10 min', '12 days')
    """
    for unit, size, most in (("s", 1, 100), ("min", 60, 100), ("hours", 3600, 48)):
        if seconds < size * most:
            return f"{max(seconds / size, 1):.0f} {unit}"
    return f"{seconds / 86400:,.0f} days"
