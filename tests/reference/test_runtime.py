"""Imports, the thread pool and the compilation cache."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from reference.inputs import assert_same, make

from tiebreak import reference_impl as ops
from tiebreak.reference_impl.cpu.threads import spread

PRELUDE = """
import os, sys, numpy as np
from tiebreak import reference_impl as ops
ops.set_threads(2)
x = np.arange(1 << 21, dtype=np.int32)
"""


def run(script, **environment):
    command = [sys.executable, "-c", PRELUDE + script]
    output = subprocess.check_output(command, env=os.environ | environment, text=True, timeout=120)
    return output.split()


def test_only_a_large_call_imports_numba():
    script = """
from tiebreak.reference_impl import dialects, general, spec
ops.topk(x[:1000], 5), ops.sort(x[:1000])
print("numba" in sys.modules, ops.argmin(x), "numba" in sys.modules)
"""
    assert run(script) == ["False", "0", "True"]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
def test_threads_work_after_a_fork_and_at_exit():
    script = """
import atexit, threading
ops.argmin(x)
if os.fork() == 0:
    print(ops.argmin(x), threading.active_count(), flush=True)
    os._exit(0)
os.wait()
atexit.register(lambda: print(ops.argmax(x) == x[-1]))
"""
    assert run(script) == ["0", "2", "True"]


def test_kernels_compile_when_no_cache_can_be_written():
    script = """
import tempfile, numba
def refuse(*arguments, **options):
    raise PermissionError
tempfile.TemporaryFile = refuse  # How Numba tests each folder.
print(ops.argmax(x) == x[-1])
"""
    assert run(script) == ["True"]


def test_kernels_are_right_without_this_cpus_vector_extensions(tmp_path):
    script = """
y = np.random.default_rng(0).integers(-99, 99, (200, 201)).astype(np.float32)
print(np.array_equal(ops.topk_indices(y, 9), np.argsort(-y, kind="stable")[:, :9]))
"""
    assert run(script, NUMBA_CPU_NAME="generic", NUMBA_CACHE_DIR=str(tmp_path)) == ["True"]


def test_concurrent_callers(threads):
    threads(2)
    inputs = [make("float32", (8, 1 << 15), seed=seed) for seed in range(8)]
    with ThreadPoolExecutor(4) as callers:
        for x, result in zip(inputs, callers.map(ops.argsort, inputs)):
            assert_same(result, ops.argsort(x))


def test_an_error_on_a_pool_thread_reaches_the_caller(threads):
    threads(2)
    both = threading.Barrier(2, timeout=30)

    def work(_):
        both.wait()
        if threading.current_thread() is not threading.main_thread():
            raise MemoryError

    with pytest.raises(MemoryError):
        spread(work, range(2))


def test_thread_count(threads, monkeypatch):
    monkeypatch.setenv("TIEBREAK_THREADS", "3")
    assert ops.get_threads() == 3
    threads(5)
    assert ops.get_threads() == 5
    threads(None)
    monkeypatch.setenv("TIEBREAK_THREADS", "many")
    with pytest.raises(ValueError, match=r"TIEBREAK_THREADS.*many"):
        ops.get_threads()
    with pytest.raises(ValueError, match=r"count.*got 0"):
        threads(0)
