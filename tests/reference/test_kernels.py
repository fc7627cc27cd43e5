"""The compiled kernels against the spec, on each side of every switch of algorithm."""

import tracemalloc

import numpy as np
import pytest
from reference.inputs import PATTERNS, assert_follows_spec, assert_same, make

from tiebreak import reference_impl as ops
from tiebreak.reference_impl import dispatch, spec
from tiebreak.reference_impl.cpu import blocks
from tiebreak.reference_impl.cpu import threads as pool

WIDTHS = ["int8", "float16", "float32", "int64"]
# Around one and two vectors of each width, ranking's limits, and a stretch.
LENGTHS = [1, 2, 7, 8, 9, 16, 17, 32, 33, 63, 64, 65, 128, 129, 256, 257, 513, 1023, 1024, 1025]


def ks_for(n):
    """Around k = 1, shortlists that ranking can order, grouping, and half of the row."""
    return sorted({k for k in (1, 2, 13, 14, 58, 59, n // 8, n // 2, n // 2 + 1, n) if 0 < k <= n})


@pytest.mark.parametrize("dtype", [*WIDTHS, "bool", "uint16", "bfloat16", "uint32", "float64"])
@pytest.mark.parametrize("pattern", PATTERNS)
def test_row_lengths(kernels, dtype, pattern):
    for n in [*LENGTHS, 5000]:
        assert_follows_spec(make(dtype, (2, n), pattern, seed=n), ks_for(n))


@pytest.mark.parametrize("n", [65536, 65537])
@pytest.mark.parametrize("pattern", ["bits", "special"])
def test_long_16_bit_rows(n, pattern):
    assert_follows_spec(make("float16", (2, n), pattern), [n // 2 + 1])


def test_each_side_of_the_switch_to_kernels():
    for n in (dispatch.KERNEL_ELEMENTS - 1, dispatch.KERNEL_ELEMENTS):
        assert_follows_spec(make("float32", (n,)), [1, 100])


@pytest.mark.parametrize("dtype", WIDTHS)
def test_sorted_rows_among_others(kernels, dtype):
    rows = [make(dtype, (300,), p) for p in ("rising", "falling ties", "falling", "bits", "rising")]
    assert_follows_spec(np.stack(rows), [1, 7, 200])


@pytest.mark.parametrize("dtype", WIDTHS)
def test_a_lone_winner_at_every_position(kernels, dtype):
    for n in (20, 100, 1100):
        x = np.eye(n, dtype=dtype)
        assert_same(ops.argmax(x), np.arange(n))
        assert_same(ops.topk_indices(x, 2)[:, 0], np.arange(n))


@pytest.mark.parametrize("dtype", WIDTHS)
@pytest.mark.parametrize("inner", [2, 3, 4, 7, 8, 17, 70, 515])
def test_other_axes(kernels, dtype, inner):
    for pattern in ("bits", "special", "rising"):
        n = 600 if inner < 20 else 19
        x = np.ascontiguousarray(make(dtype, (2, inner, n), pattern).swapaxes(1, 2))
        assert_follows_spec(x, [1, 8, 9], axis=1, note=pattern)


@pytest.mark.parametrize("dtype", WIDTHS)
@pytest.mark.parametrize("count", [1, 2, 5])
def test_threads_across_and_within_rows(kernels, threads, monkeypatch, dtype, count):
    monkeypatch.setattr(pool, "_PIECE_BYTES", 256)
    for name in ("_BLOCK_BYTES", "_SCAN_BYTES", "_TILE_BYTES", "_LONG_ROW_BYTES"):
        monkeypatch.setattr(blocks, name, 2048)
    threads(count)
    shapes = [((3001,), 0), ((2, 2100), 1), ((90, 70), 1), ((40, 200), 0), ((5, 300, 9), 1)]
    for shape, axis in shapes:
        for pattern in ("bits", "special"):
            x = make(dtype, shape, pattern)
            assert_follows_spec(x, [1, 5, shape[axis] // 2], axis, pattern)


@pytest.mark.parametrize("dtype", ["int8", "bfloat16", "float64"])
def test_one_long_row_at_full_size(threads, dtype):
    threads(2)
    x = np.resize(make(dtype, (50021,)), (1 << 21) + 3)
    order = spec.argsort(x[:50021], descending=True)
    indices = ops.argsort(x, descending=True)
    assert_same(indices[indices < 50021], order)
    assert_same(ops.sort(x, descending=True), x[indices])
    for k in (1, 1000):
        assert_same(ops.topk(x, k), (x[indices[:k]], indices[:k]))


@pytest.mark.parametrize("dtype", WIDTHS)
@pytest.mark.parametrize(("shape", "axis"), [((1 << 18,), 0), ((2048, 130), 1), ((512, 512), 0)])
def test_extra_memory_is_within_three_times_the_input_and_output(dtype, shape, axis):
    x = make(dtype, shape)
    for op in (ops.topk_values, ops.topk_indices, ops.topk_mask):
        for k in (5, shape[axis] // 2, shape[axis]):
            op(x, k, axis)
            tracemalloc.start()
            output = op(x, k, axis)
            held, peak = tracemalloc.get_traced_memory()
            tracemalloc.stop()
            assert peak - held <= 3 * (x.nbytes + output.nbytes), (op.__name__, k)
