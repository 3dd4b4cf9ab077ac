"""A long command says that it is working, and how long it has to go. Clocks here are fake."""

import json
import logging
import re
import sys
import threading
from importlib import import_module
from itertools import count, islice
from types import SimpleNamespace

import pytest

import warchain
from warchain.cli import main
from warchain.cli.flags import Parser
from warchain.cli.terminal import Reporter
from warchain.engine.jobs import Played
from warchain.jobs import notices as notices_module
from warchain.jobs import progress as module
from warchain.jobs import waiting
from warchain.jobs.chunks import run_chunks
from warchain.jobs.progress import (
    Estimate,
    Task,
    Watch,
    in_stages,
    open_tasks,
    progress,
    running_on,
    stages,
    time_to_go,
    unshown,
    watched_by,
)
from warchain.jobs.waiting import clock_stopped
from warchain.jobs.workers import Cluster


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(module, "working_clock", lambda: clock.now)
    with watched_by(Watch(trial_after=5)):
        yield clock


def work(clock, task, amount, seconds):
    clock.now += seconds
    task(amount)


def to_go():
    return time_to_go(open_tasks())


def test_the_pace_leaves_out_start_up(clock):
    with progress("games", 101) as task:
        assert to_go() is None
        work(clock, task, 1, seconds=4)
        work(clock, task, 20, seconds=2)
        assert to_go() == Estimate(8)
    assert not open_tasks()


def test_an_estimate_covers_the_stages_to_come(clock):
    found = []
    for weight in in_stages([1, 3, 6], weight=lambda item: item):
        with progress("deals", 2) as task:
            work(clock, task, 1, seconds=5 * weight)
            found.append(to_go().seconds)
            work(clock, task, 1, seconds=5 * weight)
    assert found == [95, 75, 30]


def test_a_stage_that_counts_nothing_is_estimated_until_it_is_far_overdue(clock):
    with stages(3) as job:
        with job.stage(1):
            clock.now = 10
            assert to_go() is None
        with job.stage(2):
            clock.now = 15
            assert to_go() == Estimate(15)
            clock.now = 100
            assert to_go() is None


def test_an_open_ended_job_owns_up_and_a_time_limit_bounds_it(clock):
    with stages(None) as job, progress("candidates", 10) as task:
        work(clock, task, 1, seconds=2)
        assert to_go() == Estimate(18, is_whole=False)
        job.deadline = 7
        assert to_go() == Estimate(5, is_limit=True)


def test_a_trial_corrects_a_slow_start_and_a_short_job_needs_none(clock):
    with progress("deals", 1_000_000, trial=lambda: 0.002) as task:
        running_on(2)
        work(clock, task, 1, seconds=1)
        assert to_go() is None
        work(clock, task, 999, seconds=9)
        assert to_go().seconds == pytest.approx(1_000, rel=0.05)
    with progress("deals", 100, trial=pytest.fail) as task:
        work(clock, task, 50, seconds=6)


def test_hidden_steps_are_not_watched(clock):
    with progress("pairs", 2) as task:
        watch = module._watch.get()
        with unshown(), progress("games", 5):
            assert watch.tasks == [task]


def notices(clock, seconds, up_front=False, starts=0):
    """What is said in each second of a job of 10,000 games, one a second."""
    reporter = Reporter(["fewer --games"], "--max-rounds".__eq__, up_front)
    said = {}
    with watched_by(reporter.watch), stages(None) as job, progress("games", 10_000) as task:
        job.total, job.quicker, task.quicker = 1, "--no-cycles", "a lower --max-rounds"
        for second in range(1, seconds):
            work(clock, task, second > starts, seconds=1)
            task.note = f"Games last {second} rounds."
            said[second] = reporter.notice(second)
    return {second: text for second, text in said.items() if text}


def test_notices_start_at_ten_seconds_and_thin_out(clock):
    said = notices(clock, 2_100)
    assert list(said) == [10, 30, 90, 270, 810, 1_410, 2_010]
    progress_line, note, advice = said[10].splitlines()
    assert all(fact in progress_line for fact in ("10 s", "10 of 10,000 games", "3 hours"))
    assert note.strip() == "Games last 10 rounds."
    assert all(flag in advice for flag in ("--max-rounds", "--games"))
    assert "\n" not in said[30]


def test_a_missing_estimate_is_given_as_soon_as_there_is_one(clock):
    said = notices(clock, 20, starts=14)
    assert list(said) == [10, 15]
    assert ("no estimate yet" in said[10], "to go" in said[15]) == (True, True)


def test_a_job_known_to_be_long_gives_its_estimate_up_front(clock):
    assert list(notices(clock, 11, up_front=True)) == [2, 10]


def test_compiling_is_named():
    with clock_stopped():
        assert "compiling" in Reporter([], bool, up_front=False).notice(10)


def test_the_timer_speaks_during_one_long_call_and_leaves_json_alone(monkeypatch, capsys):
    monkeypatch.setattr(notices_module, "_FIRST_NOTICE", 0)
    monkeypatch.setattr(notices_module, "_TICK", 0.001)
    spoken, command = threading.Event(), import_module("warchain.cli.play")
    run = command.run

    class Listener(logging.Handler):
        def emit(self, record):
            spoken.set()

    def slow_run(arguments):
        log, listener = logging.getLogger("warchain"), Listener()
        log.addHandler(listener)
        assert spoken.wait(60)
        log.removeHandler(listener)
        return run(arguments)

    monkeypatch.setattr(command, "run", slow_run)
    assert main.run(["play", "3 / 2", "--json"]) == 0
    printed = capsys.readouterr()
    assert json.loads(printed.out)["outcome"] == "p1"
    assert printed.err.startswith("Still working after")


@pytest.mark.parametrize("function", [warchain.custom.exact, warchain.custom.simulate])
def test_python_shows_progress_with_no_logging_set_up(function, monkeypatch):
    monkeypatch.setattr(notices_module, "_FIRST_NOTICE", 0)
    monkeypatch.setattr(notices_module, "_TICK", 0.001)
    monkeypatch.setattr(logging.getLogger("warchain"), "level", logging.NOTSET)
    monkeypatch.setattr(logging.getLogger("warchain"), "propagate", False)
    counted = threading.Event()

    def write(text):
        if re.match(r"Still working after .*(states|games)", text):
            counted.set()

    def step(hands, chance):
        assert counted.wait(20)
        return "over"

    monkeypatch.setattr(sys, "stderr", SimpleNamespace(write=write, flush=lambda: None))
    assert function(step, "2x1").outcomes["over"] == 1


def test_a_listing_that_nobody_waits_for_holds_no_notices_back():
    rows = warchain.loops("3x4")
    next(rows)
    assert not open_tasks()
    assert notices_module._timer.job is None


def test_a_worker_s_compiling_is_left_out_of_the_first_estimate(monkeypatch):
    """Of two workers, the second spends 300 s compiling. Every chunk then takes 1 s."""
    now, calls = SimpleNamespace(seconds=0.0), count()
    monkeypatch.setattr(waiting, "time", SimpleNamespace(perf_counter=lambda: now.seconds))
    monkeypatch.setattr(waiting, "_compiling", [])

    def work(chunk, halt):
        if next(calls) == 1:
            with clock_stopped():
                now.seconds += 300
        now.seconds += 1

    def on_a_worker(call):
        with monkeypatch.context() as patch:
            patch.setattr(waiting, "_compiling", [])
            return call()

    connection = SimpleNamespace(
        wait_for_a_worker=lambda: None,
        threads=lambda: 2,
        start=lambda call: lambda: on_a_worker(call),
        close=lambda: None,
    )
    cluster = SimpleNamespace(Connection=lambda address: connection)
    monkeypatch.setitem(sys.modules, "warchain.jobs.cluster", cluster)
    with watched_by(Watch(trial_after=5)), progress("games", 1_100) as task:
        for _ in islice(run_chunks(lambda size: size, work, Cluster("unused"), 1), 1_000):
            task(1)
        assert to_go().seconds == pytest.approx(100, rel=0.05)


@pytest.mark.parametrize("name", sorted(set(main.QUICKER) - {"points"}))
def test_advice_names_flags_that_the_command_has(name):
    import_module(f"warchain.cli.{name}").add_flags(parser := Parser())
    assert all(map(parser.has_flag, re.findall(r"--[\w-]+", " ".join(main.QUICKER[name]))))


def test_only_long_games_are_blamed():
    assert Played(cards=52, games=100, rounds=45_000).cause() is None
    assert "60,000 rounds" in Played(cards=52, games=100, rounds=6_000_000).cause()


@pytest.mark.parametrize(
    "job",
    [
        lambda: warchain.simulate("3x2", games=50, rng=1, jobs=1),
        lambda: list(warchain.sweep("2..3x2", jobs=1)),
        lambda: warchain.exact("3x2", "casual", lengths=5, jobs=1),
    ],
)
def test_real_jobs_count_up_to_their_totals(job, monkeypatch):
    tasks, estimates, count = set(), [], Task.__call__

    def counted(task, amount):
        count(task, amount)
        tasks.update(open_tasks())
        estimates.append(to_go())

    monkeypatch.setattr(Task, "__call__", counted)
    with watched_by(Watch(trial_after=float("inf"))):
        job()
    assert all(estimate.is_whole for estimate in estimates)
    assert tasks
    for task in tasks:
        assert task.done == pytest.approx(task.total) or "--lengths" in task.name


@pytest.mark.parametrize("on_a_terminal", [False, True])
def test_a_long_trace_is_announced_and_kept_off_a_terminal(on_a_terminal, capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: on_a_terminal)
    code = main.run(["play", "--deck", "250x4", "--seed", "1", "--max-rounds", "800", "--trace"])
    printed = capsys.readouterr()
    assert "trace has 800 rounds, or about 3 MB" in printed.err
    assert (code, round(len(printed.out) / 1e6)) == ((3, 0) if on_a_terminal else (0, 3))


def test_many_short_rounds_are_no_long_trace(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert main.run(["play", "4 1 / 2 3", "--cap", "10001", "--trace"]) == 0
    assert "trace has" not in capsys.readouterr().err


def test_a_comparison_gives_its_row_and_the_time_for_all_rows(clock, monkeypatch):
    compare = import_module("warchain.odds.compare")
    reporter, said, sampled = Reporter(main.QUICKER["compare"]), [], compare._sampled

    def slowly(*question):
        with progress("games", 100) as task:
            work(clock, task, 50, seconds=30)
            said.append(reporter.notice(clock.now))
            work(clock, task, 50, seconds=30)
        return sampled(*question)

    monkeypatch.setattr(compare, "_sampled", slowly)
    with watched_by(reporter.watch):
        rows = len(compare.compare.__wrapped__("32", players=3, changes=True, games=1).results)
    assert f"row 1 of {rows}; 50 of 100 games; roughly {rows - 0.5:.0f} min to go" in said[0]
    assert "fewer --games" in said[0]
