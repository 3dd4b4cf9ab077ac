"""The speed benchmark runs the version that it names, and counts only the runs that it should."""

import subprocess
from importlib import import_module

import pytest

from studies.benchmarks import slow_rules, speed
from studies.benchmarks.rows import ROWS, Row
from studies.benchmarks.timing import Usage, Version, in_turns
from warchain.cli.terminal import Reporter
from warchain.jobs.progress import Task

# Stands in for warchain. It logs each run, and "compiles" if its cache is empty.
PROGRAM = """
import os, pathlib, sys
kernel = pathlib.Path(os.environ["WARCHAIN_CACHE_DIR"], "kernel.nbc")
with open({log!r}, "a") as log:
    print({name!r}, "loads" if kernel.exists() else "compiles", *sys.argv[1:], file=log)
kernel.touch()
sys.exit("refused" if "bad" in sys.argv else 0)
"""


@pytest.fixture
def versions(tmp_path):
    def version(name):
        package = tmp_path / name / "src" / "warchain"
        package.mkdir(parents=True)
        (package / "__init__.py").touch()
        (package / "__main__.py").write_text(PROGRAM.format(name=name, log=str(tmp_path / "log")))
        return Version(source=package.parent, folder=tmp_path / name / "work")

    return [version("new"), version("old")]


def runs_made(tmp_path):
    return (tmp_path / "log").read_text().replace(" exact --jobs 1", "").splitlines()


def test_versions_take_turns_and_a_run_that_compiles_is_repeated(versions, tmp_path):
    speed.measure(Row("census", "exact"), versions, runs=2)
    first_turn = ["new compiles", "new loads", "old compiles", "old loads"]
    assert runs_made(tmp_path) == [*first_turn, "new loads", "old loads"]


def test_a_first_run_always_compiles_and_leaves_its_kernels(versions, tmp_path):
    speed.measure(Row("first run", "exact", empty_cache=True), versions, runs=2)
    speed.measure(Row("census", "exact"), versions, runs=1)
    assert runs_made(tmp_path) == ["new compiles", "old compiles"] * 2 + ["new loads", "old loads"]


def test_a_failed_command_gets_no_figure(versions, capsys):
    with pytest.raises(subprocess.CalledProcessError):
        versions[0].run("bad")
    assert not speed.print_rows([Row("a", "bad"), Row("b", "exact")], versions, runs=1)
    *_, failed, timed = capsys.readouterr().out.splitlines()
    assert failed == "| a | `bad` | failed |"
    assert timed.count("|") == 11


def test_the_ratio_is_the_checkout_over_the_commit():
    assert speed.cells([3.0, 2.0], places=1) == ["3.0", "2.0", "1.50"]


def test_rows_are_chosen_by_word():
    assert {row.topic for row in speed.chosen_rows(["simd"], long=False)} == {"SIMD census"}
    assert not speed.chosen_rows(["5x4"], long=False)
    assert speed.chosen_rows(["5x4"], long=True)


def test_joined_commands_share_one_empty_cache(versions, tmp_path):
    speed.measure(Row("first run", "exact && exact", empty_cache=True), versions[:1], runs=1)
    assert runs_made(tmp_path) == ["new compiles", "new loads"]


def test_a_commit_that_is_far_slower_is_stopped(versions, capsys, monkeypatch):
    monkeypatch.setattr(speed, "LEAST_LIMIT", 1)
    (versions[1].source / "warchain" / "__main__.py").write_text("while True: pass")
    new, old = speed.measure(Row("a", "exact"), versions, runs=2)
    assert (new.was_stopped, old.was_stopped) == (False, True)
    assert speed.cells([1.0, 4.0], places=1, was_stopped=True) == ["1.0", "over 4.0", "under 0.25"]


def test_a_commit_may_lack_a_command(versions, capsys):
    (versions[1].source / "warchain" / "__main__.py").write_text("raise SystemExit(2)")
    assert speed.print_rows([Row("a", "exact")], versions, runs=1)
    cells = capsys.readouterr().out.splitlines()[-1].split(" | ")
    assert (float(cells[2]) >= 0, cells[3]) == (True, "failed")


def test_a_slow_row_gets_one_turn():
    assert in_turns([int, str], most=3, seconds=-1) == [[0], [""]]


def test_a_row_brings_the_one_that_it_is_set_against():
    for row in filter(lambda row: row.beside, ROWS):
        commands = [each.command for each in speed.chosen_rows([row.command], long=True)]
        assert commands.index(row.beside) < commands.index(row.command)


def test_the_estimate_is_read_from_a_real_notice(monkeypatch):
    monkeypatch.setattr("warchain.jobs.progress.working_clock", lambda: 10)
    reporter = Reporter([], bool, up_front=False)
    reporter.watch.tasks.append(Task("games", total=13, done=1, _began=0))
    usage = Usage(60, 65, 100, messages=reporter.notice(10))
    said = speed.remarks(Row("a", "b", beside="c"), usage, {"c": Usage(20, 20, 100)})
    assert said == (
        "3.0x `c`, +40.0 s; at 10 s said 120 s to go, took 55 s (whole time 2.00x the truth)"
    )


def test_the_search_for_slow_rules_climbs_to_three_changes():
    slow = {"--face-down 2", "--layout blocks", "--discard reversed"}
    changes = slow_rules.all_changes()
    assert slow < set(changes)
    assert {"--shuffle-hands", "--fault won-on-top", "--fault stops-at-one-card"} < set(changes)
    costs = slow_rules.search(changes, cost=lambda case: len(slow.intersection(case)))
    assert set(max(costs, key=costs.get)) == slow


def test_the_private_modules_that_error_rates_uses_exist():
    import_module("studies.benchmarks.error_rates")
