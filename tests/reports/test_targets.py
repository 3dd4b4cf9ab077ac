"""An output replaces an earlier output of its own kind, and nothing else."""

import os
import shlex
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from stored import FORMATS

import warchain
from warchain import InputError
from warchain.cli.main import run
from warchain.pictures import canvas

LOOP = "'4 1 / 2 3'"
WRITERS = {
    "a.html": f"play {LOOP} --html",
    "b.html": f"explain {LOOP} --html",
    "a.json": f"explain {LOOP} --certificate",
    **{f"a.{end}": f"play {LOOP} --plot" for end in ("png", "svg", "pdf")},
    **{f"a.{end}": "simulate --deck 2x2 --games 2 --out" for end in ("csv", "tsv", "jsonl")},
    **{f"a.{end}": "export --deck 2x1" for end in ("graphml", "dot", "drn", "prism", "npz")},
}
STORED = ["certificate-1.json", "games-1.csv", "games-1.jsonl"]
STORED += [f"export-1.{end}" for end in ("graphml", "dot", "drn", "prism", "npz")]
posix = pytest.mark.skipif(os.name != "posix", reason="needs /dev and named pipes")


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, line=None):
    return run([*shlex.split(line or WRITERS[name]), name])


def assert_refused(name, reason, capsys, line=None):
    before = Path(name).read_bytes()
    capsys.readouterr()
    assert write(name, line) == 2
    printed = capsys.readouterr()
    assert (printed.out, Path(name).read_bytes()) == ("", before)
    assert f"cannot write '{name}': {reason}" in printed.err


@pytest.mark.parametrize("name", WRITERS)
def test_only_an_earlier_output_is_replaced(name, capsys, monkeypatch):
    # A blank figure is far quicker to draw.
    monkeypatch.setattr(
        import_module("warchain.pictures.plot"), "_figure", lambda result: canvas.new_figure(1, 1)
    )
    Path(name).write_text("print('my own work')\n")
    assert_refused(name, "it exists, and is not", capsys)
    Path(name).write_text("")
    assert (write(name), write(name)) == (0, 0)
    Path(name).chmod(0o444)
    assert_refused(name, "it is write-protected", capsys)


@pytest.mark.parametrize("stored", STORED)
def test_outputs_of_the_first_release_are_replaced(stored):
    name = shutil.copyfile(FORMATS / stored, f"a{Path(stored).suffix}")
    assert write(name) == 0


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("r.toml", "face-down = 2", "play --rules r.toml --html"),
        ("a.html", "<!doctype html><h1>My own page</h1>", None),
        ("a.html", "<!doctype html><p>Computed by warchain, and checked by me</p>", None),
        ("a.html", "<!doctype html>\n<footer>Computed by warchain 0.1.0.</footer>\nMine", None),
        ("a.csv", "game,winner\n1,p1\n", None),
    ],
)
def test_inputs_and_people_s_own_files_are_kept(name, text, line, capsys):
    Path(name).write_text(text)
    assert_refused(name, "it exists, and is not", capsys, line)


@pytest.mark.parametrize("name", ["a.png", "a.svg", "a.pdf"])
def test_people_s_own_figures_are_kept(name, capsys):
    canvas.new_figure(1, 1).savefig(name, metadata={"Title": "warchain"})
    assert_refused(name, "it exists, and is not a plot that warchain wrote", capsys)


def test_a_certificate_does_not_replace_a_checkpoint(capsys):
    shutil.copyfile(FORMATS / "census-1.ckpt", "run.ckpt")
    assert_refused("run.ckpt", "it exists, and is not a certificate", capsys, WRITERS["a.json"])


def test_a_file_that_appears_during_the_work_is_kept(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: Path("a.dot").write_text("mine"))
    with pytest.raises(InputError, match="finished file is kept as"):
        warchain.export("a.dot", "2x1")
    assert Path("a.dot").read_text() == "mine"


@posix
def test_a_log_behind_standard_output_is_kept():
    shutil.copyfile(FORMATS / "certificate-1.json", "log")
    command = [sys.executable, "-m", "warchain", *shlex.split(WRITERS["a.json"]), "/dev/stdout"]
    # The folder has changed, so the package is named by its whole path.
    environment = os.environ | {"PYTHONPATH": str(Path(warchain.__file__).parents[1])}
    with Path("log").open("a") as log:
        done = subprocess.run(command, stdout=log, stderr=subprocess.PIPE, env=environment)
    assert (done.returncode, b"in use as standard output" in done.stderr) == (2, True)
    assert Path("log").read_bytes() == (FORMATS / "certificate-1.json").read_bytes()


@posix
def test_a_pipe_is_never_renamed_over(capsys):
    os.mkfifo("a.html")
    assert write("a.html") == 2
    assert "a device or a pipe" in capsys.readouterr().err
    assert Path("a.html").is_fifo()
