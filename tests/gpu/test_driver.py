"""Finding GPUs, and surviving their faults. All but the last test use a stand-in for the driver."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, cli, python, write_kernel

from tiebreak.harness.targets import resolve
from tiebreak.harness.worker import Worker
from tiebreak.suites.case import Call, Case

START = 'import ctypes\ncuda = ctypes.CDLL("libcuda.so.1")\ncuda.cuInit(0)'


@pytest.fixture
def driver(builds, monkeypatch):
    """Gives child processes a driver with so many GPUs."""
    library = builds / "libcuda.so.1"
    if not library.exists():
        source = Path(__file__).parent / "host" / "driver.cpp"
        subprocess.run(["g++", "-shared", "-fPIC", source, "-o", library], check=True)
    monkeypatch.setenv("LD_LIBRARY_PATH", str(builds), prepend=os.pathsep)
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    return lambda count: monkeypatch.setenv("GPUS", str(count))


@pytest.mark.parametrize(
    ("count", "reason"),
    [(0, "sees no GPU"), (-1, "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH"), (-2, "crashed")],
)
def test_without_a_gpu_the_reason_is_given(driver, count, reason):
    driver(count)
    listed = cli("targets").stdout
    assert reason in listed and re.search("^reference:cuda .* no GPU$", listed, re.MULTILINE)


def test_asking_for_a_gpu_that_is_not_there_is_status_2(driver):
    driver(0)
    ended = cli("run", "-t", "reference:cuda", "--jobs", "1")
    assert (ended.returncode, "sees no GPU" in " ".join(ended.stderr.split())) == (2, True)


def test_the_gpu_check_says_why_it_cannot_run(driver, tmp_path):
    driver(0)
    ended = python(ROOT / "benchmarks" / "gpu_check.py", "--out", tmp_path / "out")
    assert (ended.returncode, "sees no GPU" in ended.stderr) == (2, True)
    assert not (tmp_path / "out").exists()


def test_gpus_are_named(driver):
    driver(2)
    listed = cli("targets").stdout
    assert "2 x Stand-in GPU" in listed and "no GPU" not in listed


def assert_fault_is_one_crash(kernel):
    cases = [Case(np.arange(4, dtype=np.float32), Call("topk", k)) for k in (1, 2, 3)]
    with Worker(resolve(kernel)) as worker:
        assert not worker.greeting.forks
        replies = worker.call(cases, lambda _: 60, 60)
        assert [reply.status for reply in replies] == ["ok", "crash"]
        assert "CUDA_ERROR_ILLEGAL_ADDRESS" in replies[1].message
        assert worker.call(cases[2:], lambda _: 60, 60)[0].status == "ok"


def test_a_worker_is_replaced_after_a_fault(driver, tmp_path):
    driver(1)
    assert_fault_is_one_crash(write_kernel(tmp_path, "if k == 2: cuda.cause_fault()", top=START))


def test_a_worker_that_never_starts_cuda_still_forks(driver, tmp_path):
    driver(1)
    with Worker(resolve(write_kernel(tmp_path))) as worker:
        assert worker.greeting.forks


def test_a_worker_is_replaced_after_a_fault_on_cupy(on_cupy, tmp_path):
    top = """
    import cupy
    cupy.zeros(1)
    store = cupy.RawKernel('extern "C" __global__ void store(int* p) { *p = 1; }', "store")
    """
    assert_fault_is_one_crash(
        write_kernel(tmp_path, "if k == 2: store((1,), (1,), (64,))", top=top)
    )
