"""Sums and casts on a GPU round as the CPU's do, and keep subnormals."""

import numpy as np
import pytest
from gpu.routes import make_rows
from reference.inputs import assert_same

from tiebreak.reference_impl.cuda import device, floats
from tiebreak.reference_impl.dtypes import DTYPES, FLOATS, INTEGERS, bits

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
BFLOAT16 = DTYPES["bfloat16"]
ROUNDS_TWICE = np.array(2**30 + 2**22 + 1).astype(BFLOAT16) == 2**30  # Older ml_dtypes does.


def hard(dtype, seed):
    """Any bits, then many subnormals, then near-halfway points of each narrower float."""
    x = np.concatenate([make_rows(dtype, (4000,), p, seed) for p in ("bits", "special")])
    parts = [x, (bits(x) >> 6).view(x.dtype)]
    for narrower in FLOATS[: FLOATS.index(dtype)] if dtype in FLOATS else ():
        low = hard(narrower, seed)
        high = (bits(low) + 1).view(low.dtype)
        halfway = bits(((low.astype(np.float64) + high.astype(np.float64)) / 2).astype(x.dtype))
        parts += [near.view(x.dtype) for near in (halfway - 1, halfway, halfway + 1)]
    if dtype in INTEGERS and x.itemsize == 8:
        for low in (54, 38):  # Halfway for bfloat16 and for float32, give or take one.
            halfway = (x >> low | 1) << low
            parts += [halfway - 1, halfway, halfway + 1]
    return np.concatenate(parts)


def assert_same_but_for_payloads(place, function, due, *arguments):
    xp = device.gpu_of(place.send(due)).xp
    found = place.call(function, xp, *arguments)
    nan = due != due
    assert np.array_equal(found != found, nan)
    assert_same(found[~nan], due[~nan])


@pytest.mark.parametrize("dtype", FLOATS)
def test_sums(place, dtype):
    a = hard(dtype, 0)
    for b in (hard(dtype, 1), (bits(a) ^ 5).view(a.dtype), -(bits(a) ^ 5).view(a.dtype)):
        assert_same_but_for_payloads(place, floats.add, a + b, a, b)


@pytest.mark.parametrize("source", FLOATS + INTEGERS)
def test_casts(place, source):
    x = hard(source, 0)
    for dtype in map(DTYPES.get, FLOATS):
        if dtype == BFLOAT16 and x.itemsize >= 4 and source != "float32" and ROUNDS_TWICE:
            continue
        assert_same_but_for_payloads(place, floats.cast, x.astype(dtype), x, dtype)
