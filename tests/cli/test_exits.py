"""Exit codes and finished work, through closed pipes, full disks, locked files and signals."""

import errno
import io
import json
import os
import shlex
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest

import warchain
from warchain import InputError
from warchain.cli import main
from warchain.reports.files import check_target, whole_file
from warchain.reports.targets import Kind
from warchain.validation.evidence import games

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and POSIX")
ANY = Kind("any file", b"")
INCONSISTENT = "validate --deck 3x2 --games 1000 --ties 99%"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run_with(monkeypatch):
    """Run a command with one of its streams closed by the reader, or on a full disk."""

    def call(line, name, trouble, buffering=-1):
        target = "/dev/full"
        if trouble == "closed":
            reader, target = os.pipe()
            os.close(reader)
        stream = open(target, "w", buffering)  # noqa: PTH123, SIM115
        with monkeypatch.context() as patch:
            patch.setattr(sys, name, stream)
            code = run(line)
        with suppress(OSError):
            stream.close()
        return code

    return call


def run(line):
    return main.run(shlex.split(line))


def python(source):
    return subprocess.run([sys.executable, "-c", source], capture_output=True, timeout=120)


def raising(error):
    def fail(*arguments, **options):
        raise error

    return fail


@linux
@pytest.mark.parametrize("buffering", [-1, 1])
@pytest.mark.parametrize("trouble", ["closed", "full"])
@pytest.mark.parametrize(
    ("line", "code"),
    [
        (INCONSISTENT, 1),
        ("play 1 / 2 --trace", 0),
        ("play --help", 0),
        ("loops --games 1e12 --csv --jobs 1", 0),  # would not end unless it stopped
    ],
)
def test_lost_output_keeps_the_exit_code(run_with, capsys, line, code, trouble, buffering):
    full = trouble == "full"
    assert run_with(line, "stdout", trouble, buffering) == (code or 2 * full)
    assert ("cannot write the output: No space" in capsys.readouterr().err) == full


@linux
@pytest.mark.parametrize("trouble", ["closed", "full"])
def test_files_are_written_though_the_output_is_lost(run_with, trouble):
    line = "explain '1 3 5 / 2 4' --pickup winner --certificate proof.json --plot game.svg"
    run_with(line, "stdout", trouble, 1)
    assert warchain.check("proof.json").valid
    assert "</svg>" in Path("game.svg").read_text("utf-8")


@linux
@pytest.mark.parametrize("trouble", ["closed", "full"])
def test_lost_notices_change_nothing(run_with, capsys, trouble):
    assert run_with("exact --deck 3x4 --checkpoint a --json", "stderr", trouble, 1) == 0
    assert json.loads(capsys.readouterr().out) == warchain.exact("3x4").to_dict()
    assert run_with("exact", "stderr", trouble, 1) == 3


@pytest.mark.parametrize(("platform", "code"), [("win32", 0), ("linux", 2)])
def test_windows_calls_a_closed_pipe_an_invalid_argument(monkeypatch, platform, code):
    stream = io.StringIO()
    stream.write = raising(OSError(errno.EINVAL, "Invalid argument"))
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", stream)
        patch.setattr(sys, "platform", platform)
        assert run("--version") == code


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
@pytest.mark.parametrize(
    ("line", "code"), [("export ж.dot --deck 2x2", 0), ("validate ж.csv", 1), ("check ж", 2)]
)
def test_text_that_the_encoding_lacks(monkeypatch, encoding, line, code):
    Path("ж.csv").write_text("p1_hand,p2_hand,outcome\n3,2,p2\n")
    stream = io.TextIOWrapper(io.BytesIO(), encoding, write_through=True)
    monkeypatch.setattr(sys, "stdout", stream)
    monkeypatch.setattr(sys, "stderr", stream)
    assert run(line) == code
    assert rb"\u0436" in stream.buffer.getvalue()


@pytest.mark.parametrize("error", [PermissionError(13, "Denied"), BrokenPipeError(32, "Broken")])
def test_other_system_errors_are_not_called_failed_writes(monkeypatch, capsys, tmp_path, error):
    monkeypatch.setattr(main, "_dispatch", raising(error))
    assert run("play") == 2
    assert capsys.readouterr().err.endswith(f"system reported an error: {error}\n")
    with pytest.raises(type(error)), whole_file(tmp_path / "a", ANY):
        raise error
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("switch", ["", "0", "1"])
def test_the_switch_shows_a_traceback(monkeypatch, capsys, switch):
    monkeypatch.setenv("WARCHAIN_TRACEBACK", switch)
    monkeypatch.setattr(main, "_dispatch", raising(ZeroDivisionError()))
    assert run("play") == 70
    said = capsys.readouterr().err
    assert "WARCHAIN_TRACEBACK" in said
    assert ("Traceback (most recent call last)" in said) == (switch == "1")


def test_an_error_that_a_signal_caused_is_no_fault(monkeypatch):
    error = ImportError()
    error.__context__ = SystemExit(143)
    monkeypatch.setattr(main, "_dispatch", raising(error))
    assert run("play") == 143


@linux
@pytest.mark.parametrize(("name", "code"), [("SIGINT", 130), ("SIGTERM", 143)])
def test_a_signal_inside_a_weak_reference_callback_still_stops(name, code):
    done = python(f"""
import signal, time, weakref
from warchain import __main__
from warchain.cli import main
def work(words):
    weakref.finalize(set(), signal.raise_signal, signal.{name})
    for _ in range(1000):
        time.sleep(0.01)
    return 0
signal.signal(signal.SIGINT, signal.default_int_handler)
main._dispatch = work
__main__.main()
""")
    assert (done.returncode, b"Traceback" in done.stderr) == (code, False)


@linux
@pytest.mark.parametrize("size", [1, 100_000])
def test_a_file_on_a_full_disk_leaves_the_old_one(tmp_path, size):
    def write():
        with whole_file(Path("a"), ANY) as file, Path("/dev/full").open("wb") as full:
            os.dup2(full.fileno(), file.fileno())
            file.write("new" * size)

    Path("a").write_text("old")
    with pytest.raises(InputError, match="cannot write 'a': no space"):
        write()
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_finished_file_is_kept_if_the_old_one_is_locked(monkeypatch, capsys, tmp_path):
    assert run("export a.dot --deck 2x2") == 0
    whole = Path("a.dot").read_bytes()
    assert run("export a.dot --deck 2x1") == 0
    old = Path("a.dot").read_text()
    monkeypatch.setattr(Path, "replace", raising(PermissionError(13, "Access is denied")))
    assert run("export a.dot --deck 2x2") == 2
    (draft,) = tmp_path.glob("*.part")
    assert repr(str(draft.resolve())) in capsys.readouterr().err
    assert (draft.read_bytes(), Path("a.dot").read_text()) == (whole, old)


def test_a_denied_folder_is_tried_once(monkeypatch):
    tries = []

    def denied(*arguments):
        tries.append(arguments)
        assert len(tries) == 1
        raise PermissionError(13, "Access is denied")

    target = Path("a")
    monkeypatch.setattr(os, "open", denied)
    monkeypatch.setattr(tempfile, "_os", None)  # on Windows it would try again and again
    with pytest.raises(InputError, match="cannot write 'a': access is denied"):
        check_target(target, ANY)


@linux
def test_a_full_temporary_folder_is_named(monkeypatch, capsys):
    Path("a.csv").write_text("p1_hand,p2_hand,outcome\n3,2,p1\n")
    monkeypatch.setattr(games, "_CARDS_IN_MEMORY", 0)
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda: Path("/dev/full").open("r+b"))  # noqa: SIM115
    assert run("validate a.csv") == 2
    assert "cannot write the deals to a temporary file" in capsys.readouterr().err
