"""Input past each limit gets a short message and no traceback, with memory capped."""

import json
import os
import shlex
import subprocess
import sys

import pytest
from stored import FORMATS

from warchain import limits

pytestmark = [
    pytest.mark.thorough,
    pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_DATA"),
]

MEMORY = 2 * 2**30
CAPPED = f"import resource; resource.setrlimit(resource.RLIMIT_DATA, ({MEMORY}, {MEMORY}))\n"
CERTIFICATE = json.loads((FORMATS / "certificate-1.json").read_text("utf-8"))
LONG_GAME = "'1 3 5 / 2 4' --pickup winner --shuffle-chance 1e-12 --seed 1"
LONG_DEAL = " ".join(str(1 + n * 7 % 199) for n in range(199)).replace(" 106 ", " 106 / ")


def capped(code, *words, folder, stdin=subprocess.DEVNULL):
    # Each thread of the linear algebra library reserves memory, which would tie this to the cores.
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-c", CAPPED + code, *words]
    return subprocess.run(
        command, cwd=folder, env=environment, stdin=stdin, capture_output=True, text=True
    )


def assert_refused(line, code, message, folder, **options):
    main = "import runpy; runpy.run_module('warchain', run_name='__main__')"
    done = capped(main, *shlex.split(line), folder=folder, **options)
    assert (done.returncode, message in done.stderr) == (code, True), done.stderr
    assert "Traceback" not in done.stderr
    assert len(done.stderr) < 700


def test_the_cap_bites(tmp_path):
    assert "MemoryError" in capped(f"bytearray({MEMORY})", folder=tmp_path).stderr


JOBS = [
    ("simulate --deck 1001x1", "1,000"),
    ("simulate --deck 999999999x999999999", "1,000"),
    ("simulate --games 1e19", "1e+18"),
    ("simulate --shuffle-chance 1e-37", "1e+36"),
    ("exact --deck 2..200x1", "100"),
    ("tournament --strategies " + ",".join(f"weights:1:2@{n}" for n in range(41)), "40"),
    ("exact --deck 16x1", "2,000,000,000,000"),
    ("loops --deck 6x4", "2,000,000,000,000"),
    ("exact --deck 2x31 --rules casual", "60 cards"),
    ("exact --deck 20x1 --rules casual", "50,000"),
    ("exact --deck 12x1 --pickup shuffled", "1,000,000"),
    ("exact --deck 10x1 --pickup shuffled --method rational", "1,000,000"),
    ("exact --deck 7x1 --shuffle-chance p", "30,000"),
    ("exact --deck 3x2 --rules casual --lengths 100001", "100,000"),
    ("exact --deck 3x2 --rules casual --lengths 4000 --method rational", "--lengths"),
    ("exact --deck 5x1 --pickup winner --shuffle-chance 1e-7 --method certified", "1e-09"),
    ("exact --deck 5x1 --pickup winner --shuffle-chance 1e-12 --method certified", "floats"),
    (f"explain {LONG_GAME} --max-rounds 2M", "1,000,000"),
    (f"play {LONG_GAME} --max-rounds 1M --plot a.png", "200,000"),
    ("loops --construct --max-flips 65", "64"),
    ("chain --deck 6x1", "500"),
    ("chain --deck 5x1 --latex", "100"),
    ("chain --deck 5x1 --plot a.png", "80"),
    ("export a.npz --deck 9x1", "125,000"),
    (f"export a.npz --deal '{LONG_DEAL}' --rules casual", "states"),
    ("export a.npz --deal '1 2 3 4 5 6 7 / 1 8 9 3 2 4 5' --face-down 4 --rules casual", "ways"),
    ("validate --games 1M --ties 42% --reference-games 51M", "50,000,000"),
    (f"validate --rules casual --games 2M --command '{sys.executable} -c pass'", "1,000,000"),
    ("diagnose --games 1M --ties 42% --departures 6", "5"),
    ("points score 1:201 1:201", "200"),
    ("points score 1:999999999999 1", "200"),
    ("points solve --cards 10 --total 10001", "10,000"),
    ("points respond " + " ".join(f"{n},1" for n in range(5001)), "5,000"),
    ("points respond 1,2 2,2 --weights 1," + "7" * 4001, "4,000"),
    ("points continuous x**13", "12"),
    ("points continuous " + ",".join(f"{n}/50:1" for n in range(51)), "50"),
    ("points continuous " + "x+" * 500 + "x", "1,000"),
    (f"points continuous {2**130}*x", "128"),
]


@pytest.mark.parametrize(("line", "message"), JOBS, ids=[line[:60] for line, _ in JOBS])
def test_a_job(line, message, tmp_path):
    assert_refused(line, 3, message, tmp_path)


@pytest.mark.parametrize(
    ("line", "name", "most"),
    [
        ("simulate --rules", "rules.toml", limits.RULES_FILE_BYTES),
        ("check", "proof.json", limits.CERTIFICATE_BYTES),
        ("validate", "claims.toml", limits.CLAIMS_FILE_BYTES),
        ("validate", "games.csv", limits.ROW_CHARACTERS),
        ("validate", "games.jsonl", limits.ROW_CHARACTERS),
        ("points respond --mixture", "mixture.json", limits.POINTS_MIXTURE_BYTES),
        ("play - --rules standard --ace-low", "", limits.DEAL_BYTES),
    ],
)
def test_a_file_larger_than_memory(line, name, most, tmp_path):
    path = tmp_path / (name or "deal.txt")
    with path.open("wb") as file:
        file.write(b'{"outcome": "' + b"a" * 2 * limits.ROW_CHARACTERS)
        file.truncate(2 * MEMORY)  # sparse, so it takes no room on the disk
    with path.open("rb") as stdin:
        assert_refused(f"{line} {name}", 2, f"{most:,}", tmp_path, stdin=stdin)


@pytest.mark.parametrize(
    ("name", "head", "row"),
    [("a.toml", "", "[[run]]\ngames = 10\nties = 4\n"), ("a.csv", "games,ties\n", "10,4\n")],
)
def test_too_many_runs(name, head, row, tmp_path):
    (tmp_path / name).write_text(head + row * (limits.RUNS + 1), "utf-8")
    assert_refused(f"validate {name}", 2, "10,000", tmp_path)


def test_weights_too_large(tmp_path):
    assert_refused(f"simulate --deck 2x2 --strategy weights:1:{10**13}@0", 2, "large", tmp_path)


def test_a_chain_within_the_limits_but_not_within_memory(tmp_path):
    assert_refused("exact --deck 11x1 --pickup shuffled", 3, "warchain", tmp_path)


def test_a_certificate_that_claims_too_many_rounds(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(CERTIFICATE | {"entry": 10**12}), "utf-8")
    assert_refused("check a.json", 3, "1,000,000", tmp_path)


def test_too_many_ways_to_play_backward(tmp_path):
    hand = " ".join(str(rank) for rank in range(13, 0, -1) for _ in range(4)).removesuffix(" 1")
    code = f"import warchain; warchain.predecessors('{hand} / 1', '--pickup high --face-down 3')"
    assert "backward play tries 100,000" in capped(code, folder=tmp_path).stderr


def test_more_threads_than_the_limit_are_no_error(tmp_path):
    code = "import warchain; print(warchain.exact('3x4', jobs=10**9).counts['loop'])"
    assert capped(code, folder=tmp_path).stdout == "2407\n"
