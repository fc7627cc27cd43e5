import socket
import time

import psutil
import pytest
from support import cli


@pytest.fixture
def cluster(require, monkeypatch):
    require("distributed")
    from distributed import LocalCluster

    monkeypatch.setenv("PAUSE", "0.003")
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        yield cluster


def lanes_of(cluster):
    return [p for each in cluster.workers.values() for p in psutil.Process(each.pid).children()]


def test_a_cluster_that_loses_a_worker_equals_one_process(plan, cluster):
    process = plan.start(*plan.options, "--cluster", cluster.scheduler_address)
    assert len(lanes_of(cluster)) == 2
    psutil.Process(cluster.workers[0].pid).kill()
    assert process.wait() == 1, process.stderr.read()
    assert plan.outcome("run") == plan.whole
    time.sleep(0.2)
    assert not lanes_of(cluster)


def test_a_scheduler_that_is_not_there_is_named():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = "tcp://{}:{}".format(*ours.getsockname())
        ended = cli("run", "-t", "numpy", "--cluster", address)
    assert ended.returncode == 2 and f"cannot reach a Dask scheduler at {address}" in ended.stderr
