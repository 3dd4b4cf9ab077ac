"""On real dask clusters, on loopback."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import warchain
from warchain import InputError, LimitError, limits
from warchain.cli.main import run
from warchain.jobs import chunks, sources
from warchain.jobs.progress import shown_by
from warchain.jobs.workers import Cluster

dask = pytest.importorskip("dask")
distributed = pytest.importorskip("distributed")
pytestmark = [pytest.mark.thorough, pytest.mark.skipif(os.name != "posix", reason="needs signals")]

PACKAGE = Path(warchain.__file__).parent


def local_cluster(workers):
    return distributed.LocalCluster(
        n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    )


@pytest.fixture(scope="module")
def cluster():
    with local_cluster(2) as cluster:
        yield cluster


@pytest.fixture
def empty():
    with local_cluster(0) as empty:
        yield empty


@pytest.fixture
def join(empty, tmp_path, monkeypatch):
    """Adds a worker of one thread to `empty`, which imports warchain from a given folder."""
    monkeypatch.setattr(limits, "CONNECT_SECONDS", 60)
    workers = []

    def join(folder=PACKAGE.parent):
        command = [sys.executable, "-m", "distributed.cli.dask_worker", empty.scheduler_address]
        command += ["--host=127.0.0.1", "--nthreads=1", "--no-nanny", "--no-dashboard"]
        command += ["--dashboard-address=127.0.0.1:0"]
        environment = {**os.environ, "PYTHONPATH": str(folder)}
        workers.append(subprocess.Popen(command, env=environment, cwd=tmp_path))
        with distributed.Client(empty.scheduler_address) as client:
            client.wait_for_workers(len(workers), timeout=60)
        return workers[-1]

    yield join
    for worker in workers:
        worker.kill()
        worker.wait()


@pytest.fixture
def copy(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(PACKAGE, tmp_path / "copy" / "warchain", ignore=ignored)


def results(cluster, work):
    """An endless job. `work` is sent whole if it is a lambda or a nested function."""
    job = chunks.run_chunks(lambda size: size, work, Cluster(cluster.scheduler_address), 1)
    return contextlib.closing(job)


def edit(package):
    with (package / "odds" / "census" / "run.py").open("a") as file:
        file.write("# another version\n")


def test_a_sample(cluster):
    job = {"rules": "casual", "games": 20_000, "rng": 1}
    local = warchain.simulate(**job, jobs=1)  # first, so that the workers need not compile
    assert warchain.simulate(**job, scheduler=cluster.scheduler_address) == local
    with distributed.Client(cluster) as client:
        assert any(client.run(lambda: "warchain.odds.sampling.tally" in sys.modules).values())


def test_a_census_survives_a_killed_worker(cluster, monkeypatch):
    monkeypatch.setattr(chunks, "_LATER_SECONDS", 0)  # the smallest chunks
    local = warchain.exact("3x4", jobs=1)
    victim, done = cluster.workers[0].pid, []

    def advance(deals):
        done.append(deals)
        if len(done) == 2:
            os.kill(victim, signal.SIGKILL)

    with shown_by(lambda task, total: contextlib.nullcontext(advance)):
        remote = warchain.exact("3x4", scheduler=cluster.scheduler_address)
    assert len(done) > 20
    assert remote == local


def test_a_stalled_worker_gives_exit_code_2_and_keeps_the_checkpoint(
    empty, join, tmp_path, monkeypatch, capsys
):
    worker, file = join(), tmp_path / "job.ckpt"
    job = {"games": 5000, "rng": 1, "checkpoint": file}
    monkeypatch.setattr(limits, "SAVE_SECONDS", 0)

    def stall(games):
        worker.send_signal(signal.SIGSTOP)
        monkeypatch.setattr(limits, "CHUNK_SECONDS", 0.5)

    with (
        shown_by(lambda task, total: contextlib.nullcontext(stall)),
        pytest.raises(InputError, match="stopped answering"),
    ):
        warchain.simulate(**job, scheduler=empty.scheduler_address)
    flags = ["--games=5000", f"--checkpoint={file}", f"--scheduler={empty.scheduler_address}"]
    capsys.readouterr()
    assert run(["simulate", *flags]) == 2
    assert capsys.readouterr().err.count("stopped answering") == 1
    assert file.exists()
    assert warchain.simulate(**job) == warchain.simulate(games=5000, rng=1)


def test_a_chunk_that_keeps_killing_its_worker(monkeypatch):
    monkeypatch.setattr(limits, "CHUNK_SECONDS", 60)  # running out of it gives another message
    monkeypatch.setattr(chunks, "_WAVE", 1)
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 1}),
        local_cluster(1) as cluster,
        results(cluster, lambda chunk, halt: os._exit(1)) as job,
        pytest.raises(InputError, match="keeps killing workers"),
    ):
        next(job)


def test_one_thread_does_all_the_work(empty, join):
    worker = join()
    with results(empty, lambda chunk, halt: (os.getpid(), halt.flags.writeable)) as job:
        assert {next(job) for _ in range(30)} == {(worker.pid, True)}


@pytest.mark.parametrize("change", ["edited", "gutted"])
def test_a_mismatched_worker_that_joins_late(empty, join, copy, change):
    if change == "edited":
        edit(copy)
    else:  # so that no chunk can be unpickled
        shutil.rmtree(copy / "reports")
        (copy / "__init__.py").write_text("")
    good, counted = join(), set()
    with results(empty, lambda chunk, halt: os.getpid()) as job:
        assert next(job) == good.pid
        join(copy.parent)
        with pytest.raises(InputError, match=r"worker tcp:\S+ does not run this version"):
            counted.update(next(job) for _ in range(2000))
    assert counted == {good.pid}


def test_a_worker_upgraded_after_import(empty, join, copy):
    edit(copy)
    join(copy.parent)
    with distributed.Client(empty.scheduler_address) as client:
        client.run(lambda: __import__("warchain").__name__)
    shutil.copy(PACKAGE / "odds/census/run.py", copy / "odds/census")  # now its files are like ours
    with results(empty, lambda chunk, halt: 0) as job, pytest.raises(InputError, match="restart"):
        next(job)


def test_a_worker_changed_in_mid_chunk(empty, join, copy):
    join(copy.parent)
    with results(empty, lambda chunk, halt: 7) as job:
        assert next(job) == 7  # the same source in another folder is welcome
    with (
        results(empty, lambda chunk, halt: (copy / "limits.py").write_text("")) as job,
        pytest.raises(InputError, match="does not run this version"),
    ):
        next(job)


def test_a_client_changed_after_import(monkeypatch):
    monkeypatch.setattr(sources, "_AT_IMPORT", [])
    with pytest.raises(InputError, match="restart Python"):
        warchain.exact("3x4", scheduler="unused")


@pytest.mark.parametrize("library", ["numba", "llvmlite"])
def test_a_worker_with_another_compiler_is_refused(cluster, library, monkeypatch):
    monkeypatch.setattr(f"{library}.__version__", "0.1")
    with (
        results(cluster, lambda chunk, halt: 0) as job,
        pytest.raises(InputError, match=rf"worker tcp:\S+ has {library} .*install {library} 0.1"),
    ):
        next(job)


def test_an_error_on_a_worker(cluster):
    with (
        results(cluster, lambda chunk, halt: bytearray(2**62)) as job,
        pytest.raises(InputError, match=r"worker tcp:\S+ failed with MemoryError"),
    ):
        next(job)


def test_a_limit_met_on_a_worker_stays_a_limit(cluster):
    def work(chunk, halt):
        raise LimitError("too long")

    with results(cluster, work) as job, pytest.raises(LimitError, match=r"^too long$"):
        next(job)


def test_a_scheduler_that_closes(empty, join, monkeypatch):
    monkeypatch.setattr(limits, "CHUNK_SECONDS", 5)
    join()
    with results(empty, lambda chunk, halt: 0) as job:
        next(job)
        empty.close()
        with pytest.raises(InputError, match=r"lost scheduler|stopped answering"):
            list(job)


def test_no_scheduler(monkeypatch):
    monkeypatch.setattr(limits, "CONNECT_SECONDS", 0.5)
    with socket.socket() as held:  # bound, but not listening
        held.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="cannot reach scheduler"):
            warchain.exact("3x4", scheduler=f"tcp://127.0.0.1:{held.getsockname()[1]}")


def test_no_workers(empty, monkeypatch):
    monkeypatch.setattr(limits, "CONNECT_SECONDS", 0.5)
    with pytest.raises(InputError, match="no workers"):
        warchain.simulate(games=10, scheduler=empty.scheduler_address)


def test_no_dask(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "warchain.jobs.cluster", raising=False)
    with pytest.raises(InputError, match=r'pip install ".\[cluster\]"'):
        warchain.exact("3x4", scheduler="unused")
