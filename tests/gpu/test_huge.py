"""Over 65,535 rows and over 2^31 elements, against the CPU's answer for a small like input.

The host runs the same checks at a small size.
"""

import numpy as np
import pytest
from gpu.routes import make_rows
from reference.inputs import assert_same

from tiebreak import reference_impl as ops
from tiebreak.reference_impl.cuda import device

KS = (1, 32, 2048)


@pytest.fixture
def room(place):
    """Whether to run at full size, given the GiB that would take."""

    def has(gibibytes):
        if place.kind.__module__.startswith("cupy"):
            import cupy

            cupy.get_default_memory_pool().free_all_blocks()
            if cupy.cuda.Device().mem_info[0] < gibibytes << 30:
                pytest.skip(f"needs {gibibytes} GiB on the GPU")
            return True
        return False

    return has


def test_many_rows(place, gpu_path, room):
    """Copies of an odd number of rows, so that an offset which wraps lands on another row."""
    copies, rows, n = (256, 257, 1 << 15) if room(16) else (2, 3, 4200)
    block = make_rows("int8", (rows, n), "bits")
    there = place.send(block)
    x = device.gpu_of(there).xp.empty((copies, rows, n), np.int8)
    x[...] = there
    calls = [(ops.topk, (k,)) for k in KS]
    calls += [(ops.kthvalue, (n // 2,)), (ops.topk_mask, (100,)), (ops.sort, ())]
    for function, arguments in calls:
        found, due = function(x, *arguments), function(block, *arguments)
        for output, one in zip(found, due) if isinstance(due, tuple) else [(found, due)]:
            assert (output.shape, output.dtype) == ((copies, *one.shape), one.dtype)
            assert place.back((output == place.send(one)).all()), (function.__name__, arguments)


def test_one_long_row(place, gpu_path, room):
    """Zeros, but for some places at both ends and between. The CPU gets only those places."""
    n = (1 << 31) + 4099 if room(56 if gpu_path == "general" else 12) else 40_003
    between = np.random.default_rng(0).integers(0, n, 3000)
    places = np.unique(np.concatenate([np.arange(max(KS)), between, np.arange(n - 3000, n)]))
    short = make_rows("uint8", places.shape, "bits") >> 1
    short[-1] = 255
    there = place.send(short)
    x = device.gpu_of(there).xp.zeros((n,), np.uint8)
    x[place.send(places)] = there
    for k in KS:
        values, indices = ops.topk(short, k)
        assert_same(tuple(map(place.back, ops.topk(x, k))), (values, places[indices]), k)
    value, index = ops.kthvalue(short, len(short) - 99)
    assert_same(tuple(map(place.back, ops.kthvalue(x, n - 99))), (value, places[index]))
    first = ops.sort(x, descending=True)[: len(short)]
    assert_same(place.back(first), ops.sort(short, descending=True))
