"""What only a GPU can show: streams, graphs and timing."""

import numpy as np
import pytest
from gpu.routes import ROUTES, make_rows
from reference.inputs import assert_same

from tiebreak import reference_impl as ops


@pytest.mark.parametrize("route", ROUTES)
def test_a_call_can_be_captured_in_a_graph_on_cupy(on_cupy, tuned, route):
    """A capture fails on a wait for the device, and misses a launch on another stream."""
    import cupy

    rows, n, k = ROUTES[route]
    x = make_rows("float32", (rows, n), "close")
    with cupy.cuda.Stream(non_blocking=True) as stream:
        there = cupy.zeros_like(cupy.asarray(x))
        ops.topk(there, k)  # Compiles, and fills this stream's pool.
        stream.begin_capture()
        found = ops.topk(there, k)
        graph = stream.end_capture()
        there.set(x)
        graph.launch()
        stream.synchronize()
        assert_same(tuple(map(on_cupy.back, found)), ops.topk(x, k))


@pytest.mark.parametrize(
    "shape", [(1, 1 << 23), (64, 1 << 17), (2048, 4096), (70_000, 120)], ids=str
)
@pytest.mark.parametrize("dtype", ["bfloat16", "float32", "int64"])
def test_a_full_device_gives_one_answer_every_time_on_cupy(on_cupy, tuned, shape, dtype):
    for pattern in ("bits", "ties"):
        x = make_rows(dtype, shape, pattern)
        there, order = on_cupy.send(x), on_cupy.send(ops.argsort(x, descending=True))
        for k in np.minimum([1, 32, 100, 2048, shape[1] // 2, shape[1]], shape[1]).tolist() * 5:
            assert (ops.topk_indices(there, k) == order[:, :k]).all(), (pattern, k)
