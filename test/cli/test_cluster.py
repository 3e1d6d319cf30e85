"""A real Dask scheduler and two worker processes, on loopback."""

import os
import signal
import sys

import pytest
from command import MARIO, PATIENCE, mario, mario_here, results_in, start, wait_until

distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")


@pytest.fixture
def cluster():
    """The scheduler's address, and the workers."""
    options = {"n_workers": 0, "processes": False, "protocol": "tcp://", "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as local, distributed.Client(local) as client:
        command = sys.executable, "-m", "dask", "worker", local.scheduler_address, "--host", "127.0.0.1"
        workers = [
            start(*command, "--nthreads", 2, "--no-nanny", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
            for _ in range(2)
        ]
        try:
            client.wait_for_workers(2, timeout=PATIENCE)
            yield local.scheduler_address, workers
        finally:
            for worker in workers:
                worker.kill()


def test_results_are_the_same_on_a_cluster_that_loses_a_worker(cluster, tmp_path):
    address, workers = cluster
    world, out = ("svp", "--maze", "0-199"), tmp_path / "cluster"
    process = start(*MARIO, "eval", *world, "--scheduler", address, "--out", out)
    wait_until(lambda: out.exists() and out.read_text().count("\n") > 1)
    os.kill(workers[0].pid, signal.SIGKILL)
    assert len(results_in(out)) < 200
    assert process.wait(PATIENCE) == 0
    mario_here("eval", *world, "--jobs", 1, "--out", tmp_path / "alone")
    assert results_in(out) == results_in(tmp_path / "alone")

    solving = "solve", "--seed", "0-59", "--out"
    mario(*solving, tmp_path / "solved there", "--scheduler", address)
    mario_here(*solving, tmp_path / "solved here", "--jobs", 1)
    assert results_in(tmp_path / "solved there") == results_in(tmp_path / "solved here")

    training = "train", "hrl", "--episodes", 20, "--runs", 3, "--out"
    mario(*training, tmp_path / "spread", "--scheduler", address)
    mario_here(*training, tmp_path / "here", "--jobs", 1)
    assert (tmp_path / "spread/episodes.csv").read_text() == (tmp_path / "here/episodes.csv").read_text()
