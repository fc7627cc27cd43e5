"""Real worker processes, with kernels that misbehave."""

import os
import signal
import subprocess
import sys
import time
from random import Random

import numpy as np
import psutil
import pytest
from support import write_kernel

from tiebreak.harness.errors import TiebreakError
from tiebreak.harness.targets import resolve
from tiebreak.harness.trials import Bench
from tiebreak.harness.worker import Worker
from tiebreak.suites.case import Call, Case, laid_out
from tiebreak.suites.layouts import CONTIGUOUS, KINDS

THREAD = "import threading; threading.Thread(target=time.sleep, args=[999], daemon=True).start()"


def top(k):
    return Case(np.array([3, 1, 2], np.float32), Call("topk", k, descending=True))


@pytest.fixture
def bench(tmp_path):
    workers = []

    def start(fault="", timeout=None, **parts):
        workers.append(Worker(resolve(write_kernel(tmp_path, fault, **parts))))
        return Bench(workers[-1], timeout)

    yield start
    for worker in workers:
        worker.close()


@pytest.mark.parametrize("threaded", [False, True])
@pytest.mark.parametrize(
    ("fault", "rule", "said"),
    [
        ("os.kill(os.getpid(), signal.SIGSEGV)", "crash", "SIGSEGV in topk (kernel.py, line"),
        ("os.write(2, b'Assertion k failed'); os._exit(3)", "crash", "3; it printed: Assertion k"),
        ("time.sleep(999)", "timeout", "in topk (kernel.py, line"),
        ("sys.exit(0)", "raises", "SystemExit"),
        ("input()", "raises", "EOFError"),
        ("return None", "outputs", "None"),
        ("return np.broadcast_to(x[0], (10**6, 10**6)), indices", "outputs", "(1000000, 1000000)"),
        ("return 'best', indices", "outputs", "str"),
        ("x[0] = 0", "input", ""),
        ("np.lib.stride_tricks.as_strided(x, [4])[3] = 0", "input", ""),
    ],
)
def test_the_call_in_flight_is_blamed_and_the_next_is_served(bench, threaded, fault, rule, said):
    subject = bench(f"if k == 2: {fault}", timeout=0.3, top=THREAD * threaded)
    assert subject.worker.greeting.forks == (sys.platform == "linux" and not threaded)
    before, blamed, *_ = subject.run([top(1), top(2), top(3)])
    assert before.verdict.name == "pass"
    assert blamed.verdict.rule == rule
    assert said in blamed.reply.message
    assert subject.replay(top(3)).verdict.name == "pass"


def test_printing_disturbs_nothing(bench, capfd):
    subject = bench("print('x' * 10**6); os.write(1, bytes(99)); os.write(2, b'!')", top="print(1)")
    assert {trial.verdict.name for trial in subject.run([top(1)] * 20)} == {"pass"}
    assert capfd.readouterr() == ("", "")


def test_a_process_that_leaks_is_replaced_and_no_call_is_lost(bench, caplog):
    subject = bench("KEPT.append(np.ones(40_000_000)); assert len(KEPT) <= 4", top="KEPT = []")
    assert [trial.verdict.name for trial in subject.run([top(1)] * 6)] == ["pass"] * 6
    assert caplog.text.count("may leak memory") == 1


def test_compiling_is_not_a_hang(bench):
    compile_ = (
        "import subprocess; subprocess.run([sys.executable, '-c', 'import time; time.sleep(1)'])"
    )
    assert bench(compile_, timeout=0.1).replay(top(1)).verdict.name == "pass"


@pytest.mark.parametrize("arrays", ["numpy", "torch"])
def test_layouts_survive_the_trip(bench, require, arrays):
    require(arrays)
    seen = {
        "numpy": "[s // 4 for s in x.strides], x.ctypes.data % 64 // 4",
        "torch": "list(x.stride()), x.data_ptr() % 64 // 4",
    }
    top_ = f"def topk(x, k, axis, largest, sorted): raise ValueError(repr(({seen[arrays]})))"
    subject = bench(contract={"arrays": arrays}, top=top_)
    x = np.arange(24, dtype=np.float32).reshape(2, 3, 4)
    for kind in subject.contract["topk"].domain.layouts:
        layout = CONTIGUOUS.with_kind(kind, x.shape, 1, Random(3))
        message = subject.replay(laid_out(x, Call("topk", 1), layout)).reply.message
        start = layout.offset + 8 * (kind == "reversed")
        assert message == f"ValueError: {(list(layout.strides(x.shape)), start)}"
    assert set(KINDS) - set(subject.contract["topk"].domain.layouts) <= {"reversed"}


def test_the_input_is_surrounded_by_winners(bench):
    subject = bench("raise ValueError(np.lib.stride_tricks.as_strided(x, [4])[3])")
    assert subject.replay(top(1)).reply.message == "ValueError: inf"


def test_a_kernel_imports_its_siblings_and_its_package(tmp_path, bench):
    (tmp_path / "__init__.py").touch()
    (tmp_path / "sibling.py").write_text("NAMES = ['int8']")
    subject = bench(top="import sibling; from .sibling import NAMES; CONTRACT = {'dtypes': NAMES}")
    assert subject.contract["topk"].domain.dtypes == ("int8",)


def test_helpers_and_imports_that_share_an_op_s_name_are_not_ops(bench):
    top_ = "from numpy import argmax, sort\ndef partition(a, lo, hi): pass"
    assert list(bench(top=top_).contract) == ["topk"]


def test_a_contract_may_hold_dtypes_sets_and_ranges(bench):
    contract = "CONTRACT = {'dtypes': (np.float16, np.dtype('i4')), 'ranks': {2}, 'k': range(1, 9)}"
    domain = bench(top=contract).contract["topk"].domain
    assert domain.dtypes == ("int32", "float16")
    assert [k for k in range(20) if k in domain.k] == list(range(1, 9))


@pytest.mark.parametrize(
    ("top_", "said"),
    [
        ("def topk(x, k): pass", "called by position as topk(x, k, axis, largest, sorted)"),
        ("def topk(x, axis, k, largest, sorted): pass", "wrong signature topk(x, axis, k"),
        ("top_k = topk; del topk", "Rename top_k to topk"),
        ("import no_such_module", "No module named 'no_such_module'. Install"),
        ("1 / 0", "(line 20): ZeroDivisionError"),
        ("def", "SyntaxError"),
        (
            "print('k.c:3: error: expected ;'); sys.stdout.flush(); 1 / 0",
            "| k.c:3: error: expected",
        ),
        ("CONTRACTS = CONTRACT; del CONTRACT", "CONTRACTS but no CONTRACT"),
        ("os.abort()", "SIGABRT"),
        ("CONTRACT = {'tie': 'any'}", "Did you mean 'ties'"),
    ],
)
def test_an_unusable_kernel_is_explained(bench, top_, said):
    with pytest.raises(TiebreakError) as caught:
        bench(top=top_)
    assert str(caught.value).startswith("kernel.py: ")
    assert said in str(caught.value)


@pytest.mark.parametrize("sent", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_no_process_outlives_a_run(tmp_path, sent):
    kernel = write_kernel(tmp_path, "open('hanging', 'w'); time.sleep(999)")
    with subprocess.Popen([sys.executable, "-m", "tiebreak.cli", "run", "-t", kernel]) as run:
        until = time.monotonic() + 60
        while not (tmp_path / "hanging").exists() and time.monotonic() < until:
            time.sleep(0.05)
        descendants = psutil.Process(run.pid).children(recursive=True)
        os.kill(run.pid, sent)
    assert len(descendants) >= 3
    assert run.returncode == (-sent if sent == signal.SIGKILL else 2)
    _, alive = psutil.wait_procs(descendants, timeout=5)
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []


def test_a_worker_that_is_killed_before_its_first_call_is_replaced(bench):
    before = set(psutil.Process().children())
    started = bench()
    (worker,) = set(psutil.Process().children()) - before
    worker.kill()
    assert started.replay(top(2)).verdict.name == "pass"
