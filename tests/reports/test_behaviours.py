"""Behaviours are read rightly from kernels that are known to have them."""

import time

import pytest
from support import ROOT, write_kernel

from tiebreak.harness.behaviours import observe
from tiebreak.harness.contract import narrowed
from tiebreak.harness.targets import resolve_all
from tiebreak.harness.trials import Bench
from tiebreak.harness.worker import Worker

SOUND = ROOT / "benchmarks/kernels/sound"


def observed(spec, seconds=60, max_elements=1024):
    """Each topic's first probe."""
    with Worker(*resolve_all([spec])) as worker:
        bench = Bench(worker)
        records = observe(bench, narrowed(bench.contract, (), ()), seconds, max_elements)
    return {record["topic"]: record for record in reversed(records)}


def saw(record):
    return [seen["saw"] for seen in record["seen"]]


@pytest.mark.parametrize(
    ("kernel", "due"),
    [
        ("total_order.py", {"nan": "by its sign", "zeros": "-0 below +0", "subnormals": "kept"}),
        ("higher_index_first.py", {"ties": "higher index first", "zeros": "equal"}),
        ("random_ties.py", {"ties": "no fixed order"}),
        ("random_tie_gradients.py", {"gradient": "no fixed order"}),
    ],
)
def test_sound_kernels(kernel, due):
    found = observed(SOUND / kernel)
    assert {topic: saw(found[topic])[1:] for topic in due} == {t: [w] * 2 for t, w in due.items()}
    assert not any(seen["broken"] for record in found.values() for seen in record["seen"])


def test_numpy_is_asked_what_lies_outside_its_contract():
    found = observed("numpy")
    assert (saw(found["scalar"]), saw(found["empty"])) == (["raises"], ["empty result"])
    assert saw(found["nan"]) == [found["nan"]["promised"]] * 3 == ["above +inf"] * 3
    assert found["nan"]["url"].startswith("https://numpy.org/")
    assert found["nan"]["unseen"] == "beyond --max-elements"


def test_a_broken_promise_is_shown_at_the_size_where_it_breaks(tmp_path):
    fault = """
    if n > 8: indices = n - 1 - best(np.flip(x, axis), k, axis, largest)
    if not sorted: indices = np.sort(indices, axis)
    x = np.where(abs(x) < 1e-38, 0 * x, x)
    """
    found = observed(write_kernel(tmp_path, fault, {"ties": "lower-index-first"}))
    assert saw(found["ties"]) == ["lower index first", "higher index first", "higher index first"]
    assert [seen["broken"] for seen in found["ties"]["seen"]] == [False, True, True]
    assert found["ties"]["promised"] == "lower index first"
    assert saw(found["subnormals"]) == ["flushed to zero"] * 3
    assert saw(found["unsorted"]) == ["in index order"] * 3


def test_a_kernel_gets_only_calls_inside_its_domain(tmp_path):
    contract = {"ranks": [2], "axes": "first", "lengths": {"min": 32, "multiple_of": 32}, "k": [2]}
    contract |= {"rows": [3], "dtypes": ["int32"]}
    fault = "assert (x.ndim, axis, n % 32, k, x.size) == (2, 0, 0, 2, 3 * n)"
    found = observed(write_kernel(tmp_path, fault, contract))
    assert [(seen["n"], seen["saw"]) for seen in found["ties"]["seen"]] == [
        (32, "lower index first"),
        (64, "lower index first"),
    ]
    unseen = {found[topic]["unseen"] for topic in ("k-zero", "k-above-n", "scalar", "empty")}
    assert (unseen, found["nan"]["unseen"]) == ({"outside its domain"}, "no dtype to show it")


def test_crashes_errors_and_nonsense_are_observations(tmp_path):
    fault = """
    if k == 0: os.kill(os.getpid(), signal.SIGSEGV)
    if k > n or x.size == 0: raise ValueError
    if np.isnan(x).any(): return x[:k], indices + 10**6
    if not sorted: return None
    """
    found = observed(write_kernel(tmp_path, fault, {"refuses": ["k-above-n"]}))
    assert [saw(found[topic])[0] for topic in ("k-zero", "empty", "nan", "unsorted")] == [
        *("crashes", "raises", "malformed result", "malformed result")
    ]
    assert saw(found["k-above-n"]) == [found["k-above-n"]["promised"]] == ["raises"]
    assert saw(found["ties"]) == ["lower index first"] * 3


def test_a_target_that_hangs_costs_only_the_time_given(tmp_path):
    started = time.monotonic()
    found = observed(write_kernel(tmp_path, "time.sleep(1000)"), seconds=0.5)
    assert time.monotonic() - started < 10
    assert not any(record["seen"] for record in found.values())
    assert (found["ties"]["unseen"], found["nan"]["unseen"]) == ("no reply in time", "out of time")


@pytest.mark.parametrize(("shift", "due"), [(0.0, "lower index first"), (0.5, "malformed result")])
def test_float_indices_are_read_if_they_are_whole(tmp_path, shift, due):
    fault = f"return np.take_along_axis(x, indices, axis), indices + {shift}"
    assert set(saw(observed(write_kernel(tmp_path, fault))["ties"])) == {due}
