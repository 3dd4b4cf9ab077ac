"""On a real dask cluster of two processes, on loopback."""

import contextlib
import os
import signal
import socket
import sys

import pytest

import warchain
from warchain import InputError, limits
from warchain.support import chunks
from warchain.support.progress import shown_by

distributed = pytest.importorskip("distributed")
pytestmark = [pytest.mark.thorough, pytest.mark.skipif(os.name != "posix", reason="needs signals")]


def local_cluster(workers):
    return distributed.LocalCluster(
        n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    )


@pytest.fixture(scope="module")
def cluster():
    warchain.exact("4x4", "bataille")  # so that the workers find the kernels compiled
    with local_cluster(2) as cluster:
        yield cluster


def test_a_sample(cluster):
    job = {"rules": "casual", "games": 20_000, "rng": 1}
    remote = warchain.simulate(**job, scheduler=cluster.scheduler_address)
    assert remote == warchain.simulate(**job, jobs=1)
    with distributed.Client(cluster) as client:
        assert any(client.run(lambda: "warchain.sampling.tally" in sys.modules).values())


def test_a_census_survives_a_killed_worker(cluster, monkeypatch):
    monkeypatch.setattr(chunks, "_LATER_SECONDS", 0.02)
    victim, done = cluster.workers[0].pid, []

    def advance(deals):
        done.append(deals)
        if len(done) == 60:
            os.kill(victim, signal.SIGKILL)

    with shown_by(lambda task, total: contextlib.nullcontext(advance)):
        remote = warchain.exact("4x4", scheduler=cluster.scheduler_address)
    assert len(done) > 60
    assert remote == warchain.exact("4x4", jobs=1)


def test_no_scheduler(monkeypatch):
    monkeypatch.setattr(limits, "CONNECT_SECONDS", 0.5)
    with socket.socket() as held:  # bound, but not listening
        held.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="cannot reach scheduler"):
            warchain.exact("3x4", scheduler=f"tcp://127.0.0.1:{held.getsockname()[1]}")


def test_no_workers(monkeypatch):
    monkeypatch.setattr(limits, "CONNECT_SECONDS", 0.5)
    with local_cluster(0) as empty, pytest.raises(InputError, match="no workers"):
        warchain.simulate(games=10, scheduler=empty.scheduler_address)


def test_no_dask(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r'pip install ".\[cluster\]"'):
        warchain.exact("3x4", scheduler="unused")
