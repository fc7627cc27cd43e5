"""Every route through the kernels gives the CPU's answer."""

import numpy as np
import pytest
from gpu.host.machine import KERNEL
from gpu.routes import PATTERNS, ROUTES, assert_agrees, make_rows

from tiebreak import reference_impl as ops
from tiebreak.reference_impl import dispatch
from tiebreak.reference_impl.cuda import launches, modules
from tiebreak.reference_impl.dtypes import DTYPES, NAMES, bits
from tiebreak.reference_impl.keys import order_keys

ONE_OF_EACH_WIDTH = ("int8", "bfloat16", "float32", "float64")


@pytest.fixture(autouse=True)
def _without_numba(monkeypatch):
    monkeypatch.setattr(dispatch, "KERNEL_ELEMENTS", 1 << 62)


@pytest.mark.parametrize("dtype", ONE_OF_EACH_WIDTH)
@pytest.mark.parametrize("route", ROUTES)
def test_a_route_on_every_pattern(place, gpu_path, route, dtype):
    rows, n, k = ROUTES[route]
    for seed, pattern in enumerate(PATTERNS):
        x = make_rows(dtype, (rows, n), pattern, seed)
        assert_agrees(place, ops.topk, x, k, largest=seed % 2 == 0)
        assert_agrees(place, (ops.kthvalue, ops.topk_mask, ops.topk_values)[seed % 3], x, k)


def test_the_routes_launch_every_kernel_of_every_module(host, on_host, tuned):
    gpu = host()
    for dtype in ONE_OF_EACH_WIDTH:
        for rows, n, k in ROUTES.values():
            x = make_rows(dtype, (rows, n), "ties")
            assert_agrees(on_host, ops.topk_indices, x, k, index_dtype="int32")
    for dtype in ONE_OF_EACH_WIDTH[1:]:
        x = make_rows(dtype, (3, 9), "bits")
        assert_agrees(on_host, ops.sort_grad, x, x)
    assert_agrees(on_host, ops.topk_mask, x, 2)
    due = {(module, name) for module in modules.ALL for name in KERNEL.findall(module.source())}
    assert set(gpu.launched) == due


@pytest.mark.parametrize(
    ("dtype", "shape", "k", "multiprocessors", "kernel", "times"),
    [
        ("float16", (1, 400_007), 32, 132, "select_in_warps", 3),
        ("uint8", (1, 2_400_001), 520, 132, "group_minima", 3),
        ("int16", (1, 300_007), 4800, 1, "distribute", 2),
        ("uint16", (3, 41_003), 41_003, 1, "distribute", 2),  # Several tiles to a part.
        ("uint8", (1, 600_001), 300_000, 132, "scan_parts", 2),  # Parts in several runs.
        ("int32", (3, 20_011), 99, 1, "select_in_blocks", 1),
        ("uint8", (70_000, 3), 2, 132, "rank_in_threads", 1),
    ],
)
def test_deeper_routes(host, on_host, tuned, dtype, shape, k, multiprocessors, kernel, times):
    gpu = host(multiprocessors=multiprocessors)
    assert_agrees(on_host, ops.topk, make_rows(dtype, shape, "close"), k)
    assert [name for _, name in gpu.launched].count(kernel) == times


@pytest.mark.parametrize("route", ROUTES)
def test_padding_never_wins_a_tie_with_the_last_value(place, tuned, route):
    rows, n, k = ROUTES[route]
    for value, largest in ((-np.inf, True), (np.nan, False)):
        x = np.full((rows, n), value, np.float16)
        x[:, -1] = 1
        assert_agrees(place, ops.topk, x, k, largest=largest)


@pytest.mark.parametrize("dtype", NAMES)
@pytest.mark.parametrize("descending", [False, True])
def test_the_kernels_keys_are_the_cpus(host, on_host, dtype, descending):
    x = np.concatenate([make_rows(dtype, (2000,), "bits"), make_rows(dtype, (200,), "special")])
    if x.itemsize == 2:
        x = np.arange(1 << 16, dtype=np.uint16).view(x.dtype)
    groups = on_host.send(np.repeat(bits(x), 16)[None])
    rows = launches.Rows(host(), groups, None, launches.code_of(DTYPES[dtype], descending))
    keys = on_host.back(launches.group_minima(rows, 4).raws)
    assert np.array_equal(keys[0], order_keys(x, descending))
