import errno
import json
import os
import shutil
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest
from stored import FORMATS

import warchain
from warchain import InputError, limits
from warchain.jobs import chunks
from warchain.jobs.checkpoint import Checkpoint

JOBS = {
    "census": lambda **more: warchain.exact("3x4", **more),
    "holding": lambda **more: warchain.exact("3x4", holding="1 1 2 2 3 3", **more),
    "piles": lambda **more: warchain.exact(
        "3x4", "--discard reversed --fault war-cards-lost", **more
    ),
    "sample": lambda **more: warchain.simulate("3x4", games=5000, rng=1, **more),
}


@pytest.fixture
def saves(monkeypatch):
    """The bytes of every checkpoint saved, with one after each of many small chunks."""
    seen, save = [], Checkpoint._save

    def recorded(self, state):
        save(self, state)
        seen.append(self._path.read_bytes())

    monkeypatch.setattr(Checkpoint, "_save", recorded)
    monkeypatch.setattr(limits, "SAVE_SECONDS", -1)
    monkeypatch.setattr(chunks, "_GROWTH", 2)
    monkeypatch.setattr(chunks, "_WAVE", 1)
    return seen


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
def test_a_job_goes_on_from_any_save(job, saves, tmp_path):
    whole, file = job(), tmp_path / "job.ckpt"
    assert job(checkpoint=file) == whole
    every = saves.copy()
    assert len(set(every)) > 3
    for saved in [*every[:: len(every) // 3], every[-1]]:
        file.write_bytes(saved)
        assert job(checkpoint=file) == whole


def test_a_killed_process(tmp_path):
    file = tmp_path / "job.ckpt"
    program = (
        "import sys, warchain; from warchain import limits; limits.SAVE_SECONDS = 0;"
        "warchain.exact('4x4', checkpoint=sys.argv[1])"
    )

    def deals_done():
        if not file.exists():
            return 0
        with zipfile.ZipFile(file) as archive:
            return json.loads(archive.read("checkpoint.json"))["state"]["deals"]

    whole = warchain.exact("4x4")
    with subprocess.Popen([sys.executable, "-c", program, file]) as process:
        while deals_done() < 10**6 and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    assert deals_done() >= 10**6
    assert warchain.exact("4x4", checkpoint=file) == whole


def test_a_sample_with_no_seed_takes_the_saved_one(tmp_path):
    first, again = (warchain.simulate("3x4", games=50, checkpoint=tmp_path / "a") for _ in "ab")
    assert first == again


@pytest.mark.parametrize(
    ("name", "job"), [("census-1.ckpt", JOBS["census"]), ("sample-1.ckpt", JOBS["sample"])]
)
def test_stored_checkpoints(name, job, tmp_path):
    assert job(checkpoint=shutil.copy(FORMATS / name, tmp_path)) == job()


@pytest.mark.parametrize(
    ("what", "job"),
    [
        ("command", JOBS["census"]),
        ("seed", lambda **more: warchain.simulate("3x4", games=5000, rng=2, **more)),
        ("games", lambda **more: warchain.simulate("3x4", games=50, rng=1, **more)),
        ("rules", lambda **more: warchain.simulate("3x4", "casual", games=5000, rng=1, **more)),
    ],
)
def test_another_job_is_refused(what, job, tmp_path):
    file = Path(shutil.copy(FORMATS / "sample-1.ckpt", tmp_path))
    with pytest.raises(InputError, match=f"another job: it has {what}"):
        job(checkpoint=file)
    assert file.read_bytes() == (FORMATS / "sample-1.ckpt").read_bytes()


def test_damage_is_refused_or_harmless(tmp_path):
    good, file, whole = (FORMATS / "census-1.ckpt").read_bytes(), tmp_path / "a", JOBS["census"]()
    flipped = [good[:at] + bytes([good[at] ^ 1]) + good[at + 1 :] for at in range(0, len(good), 37)]
    refused = 0
    for damaged in [good[:-30], b"notes\n", b"", *flipped]:
        file.write_bytes(damaged)
        try:
            assert JOBS["census"](checkpoint=file) == whole  # such as a zip's date
        except InputError:
            refused += 1
            assert file.read_bytes() == damaged
    assert refused > len(flipped) * 0.7


def fill_the_disk(monkeypatch, when=lambda: True):
    def fsync(descriptor):
        if when():
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fsync)


@pytest.mark.parametrize("job", [JOBS["census"], JOBS["sample"]])
def test_a_full_disk_leaves_the_answer_and_the_last_save(job, saves, tmp_path, monkeypatch, caplog):
    fill_the_disk(monkeypatch, lambda: len(saves) == 3)
    assert job(checkpoint=tmp_path / "job.ckpt") == job()
    assert "no space" in caplog.text
    assert [file.read_bytes() for file in tmp_path.iterdir() if file.suffix != ".lock"] == saves[
        -1:
    ]


@pytest.mark.parametrize("job", [JOBS["census"], JOBS["sample"]])
def test_a_full_disk_refuses_only_a_new_checkpoint(job, tmp_path, monkeypatch, caplog):
    whole = job(checkpoint=tmp_path / "finished")
    fill_the_disk(monkeypatch)
    assert job(checkpoint=tmp_path / "finished") == whole
    assert "no space" not in caplog.text
    with pytest.raises(InputError, match="no space"):
        job(checkpoint=tmp_path / "new")


def test_a_full_disk_does_not_hide_ctrl_c(tmp_path, monkeypatch, caplog):
    def stop():
        fill_the_disk(monkeypatch)
        raise KeyboardInterrupt

    caplog.set_level("INFO", "warchain")
    with pytest.raises(KeyboardInterrupt), Checkpoint(tmp_path / "a", {}).keeping(dict):
        stop()
    assert "no space" in caplog.text
    assert "Saved" not in caplog.text


def test_a_locked_checkpoint_leaves_only_the_latest_draft(saves, tmp_path, monkeypatch, caplog):
    def replace(draft, target):
        if saves:
            raise PermissionError(errno.EACCES, "Access is denied")
        draft.rename(target)

    monkeypatch.setattr(Path, "replace", replace)
    whole = JOBS["census"](checkpoint=tmp_path / "job.ckpt")
    (draft,) = tmp_path.glob("*.part")
    assert draft.name in caplog.messages[-1]
    assert Checkpoint(draft, {}).saved["deals"] == 34_650
    assert JOBS["census"](checkpoint=draft) == whole


@pytest.mark.parametrize("job", [JOBS["census"], JOBS["sample"]])
def test_a_checkpoint_in_use_is_refused(job, tmp_path, monkeypatch):
    file, save, refusals = tmp_path / "job.ckpt", Checkpoint._save, []

    def save_and_start_a_second_run(self, state):
        monkeypatch.setattr(Checkpoint, "_save", save)
        save(self, state)
        before = file.read_bytes()
        with pytest.raises(InputError, match=r"job\.ckpt' is in use by another run") as refusal:
            job(checkpoint=file)
        assert file.read_bytes() == before
        refusals.append(refusal)

    monkeypatch.setattr(Checkpoint, "_save", save_and_start_a_second_run)
    assert job(checkpoint=file) == job(checkpoint=file)
    assert len(refusals) == 1


def test_a_run_that_read_an_older_save_cannot_roll_the_file_back(tmp_path):
    slower = Checkpoint(tmp_path / "a", {})
    with Checkpoint(tmp_path / "a", {}).keeping(lambda: {"games": 9}):
        pass
    with pytest.raises(InputError, match="another run"), slower.keeping(dict):
        pass
    assert Checkpoint(tmp_path / "a", {}).saved == {"games": 9}


def test_a_write_protected_checkpoint_gives_its_result_but_takes_no_more(saves, tmp_path):
    file = tmp_path / "job.ckpt"
    whole = JOBS["sample"](checkpoint=file)
    file.chmod(0o444)
    assert JOBS["sample"](checkpoint=file) == whole
    (unfinished := tmp_path / "unfinished.ckpt").write_bytes(saves[1])
    unfinished.chmod(0o444)
    with pytest.raises(InputError, match="write-protected"):
        JOBS["sample"](checkpoint=unfinished)
