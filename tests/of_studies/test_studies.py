"""The studies: their tables are what warchain computes, and their verdicts can fail."""

import ast
import csv
import math
import re
import shutil
import subprocess
import sys
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from stored import ROOT

import warchain
from studies import harness
from studies.harness import index
from studies.loops.run import KEPT_SEARCHES
from studies.tie_rate import walk, zigzag
from warchain import Quantity
from warchain.cycles.explanations.locks import can_lock


def rows_of(name, **wanted):
    with (ROOT / "data" / "studies" / name).open(newline="", encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if wanted.items() <= row.items()]
    assert rows
    return rows


def sampled(value, error):
    return Quantity(value, value - 1.96 * error, value + 1.96 * error)


def private_uses(source):
    public = {"warchain": warchain.__all__, "warchain.points": warchain.points.__all__}
    public["points"] = public["warchain.points"]
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            modules = {alias.name for alias in node.names if alias.name.startswith("warchain")}
            yield from modules - public.keys()
        elif isinstance(node, ast.ImportFrom) and (node.module or "").startswith("warchain"):
            yield from {alias.name for alias in node.names} - set(public.get(node.module, ()))
        elif isinstance(node, ast.Attribute):
            owner = ast.unparse(node.value)
            hidden = re.fullmatch("_[^_].*", node.attr) and owner != "self"
            if hidden or node.attr not in public.get(owner, [node.attr]):
                yield node.attr


def test_the_scripts_use_only_public_names():
    found = {
        str(script): list(private_uses(script.read_text("utf-8")))
        for script in (ROOT / "studies").rglob("*.py")
        # The first shares a pool of games among its trials. The others read the table of options.
        if script.name not in ("error_rates.py", "slow_rules.py", "diagnosis.py")
    }
    assert found
    assert not {script: names for script, names in found.items() if names}


@pytest.mark.parametrize(
    "source",
    ["import warchain.limits", "from warchain.game import deck", "warchain.game", "game._setup"],
)
def test_a_private_name_would_be_noticed(source):
    assert list(private_uses(source))


def test_every_study_is_listed():
    folders = {script.parent.name for script in (ROOT / "studies").glob("*/run.py")}
    assert folders == {*index.present(), "atlas"}


def test_the_index_is_up_to_date(tmp_path):
    (tmp_path / "studies").mkdir()
    index.write_index(tmp_path)
    written, kept = ((root / "studies/README.md").read_text("utf-8") for root in (tmp_path, ROOT))
    assert written == kept, "rebuild it with: python -m studies NAME"


def test_a_quick_run_stays_out_of_the_checkout():
    command = [sys.executable, "-m", "studies", "--quick", "--out", "."]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 2
    assert "never writes into the checkout" in done.stderr


def test_a_call_is_computed_once_in_a_run_and_once_for_a_keep_folder(tmp_path):
    calls = []

    def double(number):
        calls.append(number)
        return 2 * number

    for keep, new_calls in (None, [1, 2]), (tmp_path, [1, 2]), (tmp_path, []):
        calls.clear()
        build = harness.Build("counts", out=tmp_path, keep=keep)
        assert [build.compute(double, number) for number in (1, 2, 1)] == [2, 4, 2]
        assert calls == new_calls


def test_a_stale_page_is_noticed(tmp_path):
    build = harness.Build("counts", out=tmp_path)
    build.quotes("Spivey", "a figure that is not there")
    assert build.unquoted == ["a figure that is not there"]
    with pytest.raises(ValueError, match="0 tables"):
        build.table([["No such heading"], ["cell"]])


@pytest.mark.parametrize(
    ("holds", "with_fault", "verdict"),
    [
        (True, False, "holds"),
        (False, True, "holds only with the fault"),
        (False, False, "does not hold"),
        (False, None, "does not hold"),
        (None, None, "open"),
    ],
)
def test_verdicts(holds, with_fault, verdict):
    assert harness.Verdict("", "", "", holds, "", with_fault).verdict == verdict


def test_comparisons_allow_for_rounding_and_three_standard_errors():
    assert harness.agrees(sampled(0.4549, 0), "45%")
    assert not harness.agrees(sampled(0.4549, 0), "45.0%")
    assert harness.agrees(sampled(0.457, 0.001), "45%")
    assert not harness.agrees(sampled(0.459, 0.001), "45%")
    assert harness.agrees(sampled(0.459, 0.001), "45%", their_error=0.001)
    assert harness.above(sampled(1.6, 0.1), sampled(1.1, 0.1))
    assert not harness.above(sampled(1.5, 0.1), sampled(1.1, 0.1))
    assert harness.within(sampled(0.5, 0.1), 0.1, 0.9)
    assert not harness.within(sampled(0.5, 0.1), 0.3, 0.9)


def test_intervals_are_rounded_outward():
    row = harness.interval("x", Quantity(0.125, 0.119, 0.131), places=1)
    assert row == {"x": "0.1", "x_low": "0.1", "x_high": "0.2"}
    assert harness.shown(Quantity(0.1249, 0.124, 0.1261), 0) == "12 ± 1"


def test_one_of_the_eighteen_runs():
    wanted = {"run": "17", "flags": "--face-down 3 --pickup shuffled --fault war-cards-lost"}
    (row,) = rows_of("eighteen_runs.csv", **wanted)
    found = warchain.simulate(row["deck"], row["flags"], games=row["games"], rng=int(row["seed"]))
    assert found.counts == {outcome: int(row[outcome]) for outcome in found.counts}
    for span in rows_of("eighteen_runs_lengths.csv", **wanted):
        rounds = range(int(span["first"]), int(span["last"]) + 1)
        assert int(span["ended"]) == sum(found.lengths.get(length, 0) for length in rounds)
    aces = rows_of("eighteen_runs_win_rates.csv", **wanted, cards="aces")
    rates = [rate.value for rate in found.p1_by_bottom_cards]
    assert [float(point["p1"]) for point in aces] == pytest.approx(rates, abs=1e-6)


def test_the_model_locks_where_the_theorem_does():
    for ranks in range(2, 26):
        groups = {hand: math.gcd(hand, 4 * ranks) // 2 for hand in range(2, 4 * ranks, 2)}
        allowed = {hand: count for hand, count in groups.items() if can_lock([4] * ranks, count)}
        assert walk.groups(ranks) == allowed


def test_a_walk_with_one_trap():
    # From the middle of three states, a walk that is not caught comes back half the time.
    caught = 0.1 / (1 - 0.9 / 2)
    assert walk.caught_at(np.array([0, 0.1, 0])) == pytest.approx([0, caught, 0])


def test_the_model_predicts_decks_that_it_was_not_fitted_to():
    rows = {warchain.Deck(row["deck"]).ranks: row for row in rows_of("tie_rate_model.csv")}
    assert max(zigzag.FITTED) < 13
    model = walk.fit({ranks: float(rows[ranks]["loop"]) for ranks in zigzag.FITTED})
    for ranks in range(13, 23):
        assert model.rate(ranks) == pytest.approx(float(rows[ranks]["model"]), abs=1e-4)
        assert model.rate(ranks) == pytest.approx(float(rows[ranks]["loop"]), abs=0.04)


def test_censuses_of_seven_cards():
    for row in rows_of("counts.csv", deck="7x1", method="census"):
        found = warchain.exact(row["deck"], row["flags"])
        assert (found.loop.exact, found.longest) == (Fraction(row["loop"]), int(row["longest"]))


def test_the_loops_by_deck():
    rows = rows_of("loops_by_deck.csv")
    assert Counter(row["deck"] for row in rows) == {f"{ranks}x4": 7 for ranks in range(3, 14)}
    for row in rows_of("loops_by_deck.csv", finding="loop"):
        found = warchain.play(row["deal"], row["flags"], deck=row["deck"])
        assert len(found.deal.p1) == len(found.deal.p2)
        assert [str(getattr(found, name)) for name in ("entry", "period", "cycle")] == [
            row[name] for name in ("entry", "period", "cycle")
        ]


@pytest.mark.parametrize(("case", "file"), KEPT_SEARCHES.items())
def test_the_open_cases_go_on_from_their_checkpoints(case, file, tmp_path):
    pytest.importorskip("ortools")
    (row,) = rows_of("loops_by_deck.csv", deck=case[0], flags=case[1])
    copy = shutil.copy(ROOT / "data" / file, tmp_path)
    search = warchain.loops(*case, construct=True, games=1, time_limit=0.01, checkpoint=copy)
    assert next(search, None) is None
    assert int(row["searched_flips"]) - search.searched_flips in (0, 1)  # the study adds 20 seconds


def test_the_constructed_loops():
    for row in rows_of("counts_loops.csv")[::8]:
        found = warchain.play(row["deal"], row["flags"], deck=row["deck"])
        assert (found.entry, found.period) == (int(row["entry"]), int(row["period"]))
