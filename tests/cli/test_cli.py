import csv
import json
import os
import shlex
import signal
import subprocess
import sys
import time

import pytest

import warchain
from warchain.cli.main import run

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(line, code=0):
        assert run(shlex.split(line)) == code
        return capsys.readouterr()

    return call


def start(line, **options):
    words = [sys.executable, "-m", "warchain", *shlex.split(line)]
    return subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


@pytest.mark.parametrize(
    ("line", "call"),
    [
        ("play A K 3 / 2 5 9 --ace-low", lambda: warchain.play("A K 3 / 2 5 9", "--ace-low")),
        (
            "play '1 2 / 2 1' --rules casual --seed 0",
            lambda: warchain.play("1 2/2 1", "casual", rng=0),
        ),
        (
            "exact --deck 3x2 --rules maskset --no-newest-first --short=lose",
            lambda: warchain.exact(
                "3x2", warchain.Rules("maskset", newest_first=False, short="lose")
            ),
        ),
        ("exact --deck 3x3 --holding '3 3'", lambda: warchain.exact("3x3", holding=[3, 3])),
        (
            "simulate --games 1e3 --seed 18446744073709551615 --max-rounds 2k --jobs 1",
            lambda: warchain.simulate(games=1000, rng=2**64 - 1, max_rounds=2000),
        ),
        ("loops --deck 3x4 --limit 1", lambda: next(warchain.loops("3x4"))),
    ],
)
def test_json_is_the_function_s_result(command, line, call):
    assert json.loads(command(f"{line} --json").out) == call().to_dict()


def test_traces(command):
    assert "(3) K    (2) 9  P1 takes 5 5 3 2 K 9" in command("play '5 3 K / 5 2 9' --trace").out
    (played,) = json.loads(command("play '5 3 K / 5 2 9' --trace --json").out)["trace"]
    assert played["stages"] == [[["5"], ["5"]], [["3", "K"], ["2", "9"]]]


def test_loops_as_csv(command):
    rows = list(csv.DictReader(command("loops --deck 3x4 --csv").out.splitlines()))
    assert list(rows[0]) == ["p1_hand", "p2_hand", "entry", "period", "cycle"]
    assert len({(row["p1_hand"], row["p2_hand"]) for row in rows}) == len(rows) == 2407
    cycles = list(csv.DictReader(command("loops --deck 3x4 --cycles --csv").out.splitlines()))
    assert sum(int(row["deals"]) for row in cycles) == 2407


def test_none_found_is_a_proof_only_after_a_census(command):
    assert "proves" in command("loops --deck 8x1 --pickup winner").out
    assert "other deals may loop" in command("loops --rules bataille --games 10 --seed 1").out


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("simulat", 2, "did you mean 'simulate'"),
        ("exact --dek 3x4", 2, "did you mean '--deck'"),
        ("exact 3x4", 2, "'3x4'"),
        ("exact --deck", 2, "--deck"),
        ("exact --deck 50", 2, "13x4"),
        ("exact --deck 3x2 --method ratoinal", 2, "did you mean 'rational'"),
        ("play '1 / 2' --seed -1", 2, "seed"),
        ("play '1 / 2' --rules none.toml", 2, "none.toml"),
        ("simulate --games 0", 2, "from 1 up"),
        ("simulate --jobs many", 2, "'many'"),
        ("simulate --out games.xlsx", 2, ".csv"),
        ("simulate --out nowhere/games.csv", 2, "no such file"),
        ("loops --deck 3x4 --csv --json", 2, "--csv"),
        ("loops --deck 3x4 --out a.csv", 2, "--csv > FILE"),
        ("exact", 3, "9.2e49"),
        ("exact --rules casual", 3, "warchain simulate"),
        ("loops", 3, "--games"),
        ("simulate --deck 1000x4", 3, "4,000 cards"),
        ("simulate --games 1e30", 3, "limit"),
    ],
)
def test_errors(command, line, code, message):
    printed = command(line, code)
    assert not printed.out
    assert message in printed.err
    assert len(printed.err.splitlines()) <= code - 1  # a refusal may add a line of advice


def test_help():
    with start("simulate --help-all") as process:
        assert b"--no-newest-first" in process.communicate()[0]
    assert process.returncode == 0


def test_a_deal_on_standard_input():
    with start("play - --json", stdin=subprocess.PIPE) as process:
        printed, _ = process.communicate("A♠ K\r\n2 3\r\n".encode("utf-16"))
    assert json.loads(printed)["rounds"] == 2


def test_output_without_unicode():
    with start(
        "simulate --games 100 --details", env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    ) as process:
        assert b"####" in process.communicate()[0]


def test_a_closed_pipe_ends_the_listing_quietly():
    list(warchain.loops("3x4"))  # compiles, so that there is no notice
    with start("loops --deck 4x4 --csv") as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0


@posix
@pytest.mark.parametrize(("how", "code"), [("SIGINT", 130), ("SIGTERM", 143)])
def test_a_stopped_simulation_leaves_no_file(tmp_path, how, code):
    def heed_ctrl_c():  # a shell's background jobs inherit an ignored one
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    line = "simulate --games 1e12 --json --out games.csv"
    with start(line, cwd=tmp_path, preexec_fn=heed_ctrl_c) as process:
        while process.poll() is None and sum(f.stat().st_size for f in tmp_path.iterdir()) < 10**6:
            time.sleep(0.05)
        process.send_signal(getattr(signal, how))
        printed, errors = process.communicate()
    assert process.returncode == code
    assert b"Traceback" not in errors
    assert not list(tmp_path.iterdir())
    if how == "SIGINT":
        result = json.loads(printed)
        assert result["partial"]
        assert sum(result["counts"].values()) == result["games"] > 0


def test_a_limit_does_not_hide_undecided_games(command):
    printed = command("loops --games 2k --max-rounds 300 --cycles --limit 1 --seed 1")
    assert "undecided" in printed.err


def test_a_cycle_that_lost_cards_replays_with_its_id():
    for row in warchain.loops("4x2", "--fault war-cards-lost", cycles=True):
        replayed = warchain.play(row.deal, row.rules)
        assert (replayed.deck, replayed.cycle) == (row.deck, row.cycle)


@posix
def test_a_replaced_file_keeps_its_mode(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "games.csv").touch(0o600)
    warchain.simulate("2x2", games=1, out="~/games.csv")
    status = (tmp_path / "games.csv").stat()
    assert (status.st_mode & 0o777, status.st_size > 0) == (0o600, True)


@posix
@pytest.mark.parametrize(("line", "closed", "code"), [("play 1 / 2", 1, 0), ("play -", 0, 2)])
def test_closed_streams(line, closed, code):
    process = start(line, preexec_fn=lambda: os.close(closed))
    assert b"Traceback" not in process.communicate()[1]
    assert process.returncode == code


@posix
def test_a_hang_up_leaves_no_draft(tmp_path):
    process = start(
        "simulate --games 1e12 --out games.csv",
        cwd=tmp_path,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    )
    while not list(tmp_path.glob(".warchain-*")) and process.poll() is None:
        time.sleep(0.05)
    time.sleep(0.1)
    process.send_signal(signal.SIGHUP)
    process.communicate()
    assert (process.returncode, list(tmp_path.iterdir())) == (129, [])


def test_certificates(command, tmp_path):
    command("explain '1 3 5 / 2 4' --pickup winner --certificate proof.json")
    assert "period 6" in command("check proof.json").out
    proof = tmp_path / "proof.json"
    proof.write_text(proof.read_text().replace('"period": 6', '"period": 12'))
    assert "Not valid" in command("check proof.json", 1).out
    assert "not written" in command("explain '3 / 2' --certificate other.json", 2).err
