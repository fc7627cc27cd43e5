"""Offsets past 2^32, and positions past 2^31.

The host runs only the last blocks of each grid, on arrays that are mostly untouched pages.
"""

import numpy as np
import pytest
from gpu.host.machine import DeviceFault
from gpu.routes import ROUTES, make_rows
from reference.inputs import assert_same

from tiebreak import reference_impl as ops
from tiebreak.reference_impl.calls import resolve
from tiebreak.reference_impl.cuda import tuned as tuned_path
from tiebreak.reference_impl.ops import OPS

LONGEST = (1 << 32) - (1 << 20)


def assert_last_row_agrees(host, function, n, k, **options):
    rows = (1 << 32) // n + 2
    x = host(slices=rows, multiprocessors=rows, **options).xp.zeros((rows, n), np.int16)
    last = np.asarray(x)[-1:]
    last[...] = make_rows("int16", (1, n), "close")
    assert_same(np.asarray(function(x, k))[-1:], function(last, k))


@pytest.mark.parametrize("route", ROUTES)
def test_the_last_row_of_over_2_to_the_32_elements(host, tuned, route):
    _, n, k = ROUTES[route]
    assert_last_row_agrees(host, ops.topk_indices, n, k)


def test_a_mask_of_over_2_to_the_32_elements(host, tuned):
    assert_last_row_agrees(host, ops.topk_mask, 1000, 256)


def test_a_32_bit_offset_would_be_caught(host, tuned):
    def edit(source):
        return source.replace("x + row * length", "x + u32(row * length)")

    with pytest.raises((AssertionError, DeviceFault)):
        assert_last_row_agrees(host, ops.topk_indices, 1501, 7, edit=edit)


def test_the_end_of_the_longest_row(host, tuned):
    x = host(slices=1 << 30).xp.zeros((LONGEST,), np.uint8)
    np.asarray(x)[-40:] = 9
    assert np.asarray(ops.topk_indices(x, 3)).tolist() == [LONGEST - 40 + i for i in range(3)]


def test_a_longer_row_is_left_to_the_general_path():
    calls = [resolve(OPS["argmax"], (n,), 0) for n in (LONGEST, LONGEST + 1)]
    assert [tuned_path.suits(call) for call in calls] == [True, False]
