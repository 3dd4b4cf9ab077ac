"""Each command runs from a built wheel, in a clean read-only environment outside the checkout."""

import os
import shlex
import shutil
import subprocess
import sys

import pytest
from stored import ROOT

from warchain.cli.main import COMMANDS

pytestmark = [pytest.mark.thorough, pytest.mark.skipif(os.name != "posix", reason="needs chmod")]

FORMATS = ROOT / "tests" / "formats"
# For each command, its arguments and something that it must print.
RUNS = {
    "play": ('"1 3 5 / 2 4" --pickup winner --plot game.png --html a.html', "Entry 3, period 6"),
    "exact": ("--deck 3x2 --pickup shuffled", "113/780"),
    "simulate": ("--games 100k --seed 1 --out games.csv", "41,890"),
    "compare": ("--deck 3x2 13x4 --rules casual --games 100 --plot rules.png", "14.487179%"),
    "loops": ("--deck 3x4", "2,407 looping deals"),
    "explain": ('"1 3 5 / 2 4" --pickup winner --html why.html', "2 x 3 = 6 rounds"),
    "check": (shlex.quote(str(FORMATS / "certificate-1.json")), "Valid"),
    "validate": ("--deck 3x4 --games 100k --ties 9.6%", "onsistent"),
    "diagnose": ("--deck 3x4 --games 1M --p1-wins 44.2% --ties 9.6% --departures 0", "Best fit"),
    "tournament": ("--deck 3x4 --strategies 2,3 --games 1000 --seed 1", "strong-mean"),
    "reply": ("strong-mean --deck 3x4 --games 10k --confirm 1000 --seed 1", "weights"),
    "points": ("score 4:25,12:75 10:100", "100.000"),
    "chain": ("--deck 2x2 --pickup shuffled", "states"),
    "export": ("chain.graphml --deck 2x2", "chain.graphml"),
}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    venv, pip = folder / "venv", ["-m", "pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run([sys.executable, *pip, "wheel", "--no-deps", "-w", folder, ROOT], check=True)
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    install = ["install", "-c", ROOT / "constraints.txt", *folder.glob("*.whl")]
    subprocess.run([venv / "bin" / "python", *pip, *install], check=True)
    subprocess.run(["chmod", "-R", "a-w", venv], check=True)
    yield venv
    subprocess.run(["chmod", "-R", "u+w", venv], check=True)
    shutil.rmtree(venv)


def run(program, words, home):
    """As a user with nothing set up. Root gives up its right to write where it may not."""
    unprivileged = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    environment = {"HOME": str(home), "PATH": os.defpath}
    command = [*unprivileged, program, *shlex.split(words)]
    return subprocess.run(command, cwd=home, env=environment, capture_output=True, text=True)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


def test_the_environment_is_read_only(installed, home):
    assert run("touch", shlex.quote(str(installed / "new")), home).returncode


@pytest.mark.parametrize("command", COMMANDS)
def test_command(command, installed, home):
    words, expected = RUNS[command]
    done = run(installed / "bin" / "warchain", f"{command} {words}", home)
    assert (done.returncode, expected in done.stdout) == (0, True), done


@pytest.mark.parametrize(
    ("words", "extra"),
    [
        ("loops --construct --deck 3x4 --pickup winner", "construct"),
        ("simulate --scheduler x", "cluster"),
    ],
)
def test_a_missing_extra_is_named(words, extra, installed, home):
    done = run(installed / "bin" / "warchain", words, home)
    assert (done.returncode, f'pip install ".[{extra}]"' in done.stderr) == (2, True), done


def test_with_no_writable_folder_at_all(installed):
    done = run(installed / "bin" / "warchain", "exact --deck 4x4", installed)
    assert "63,063,000" in done.stdout
    assert "set WARCHAIN_CACHE_DIR" in done.stderr
