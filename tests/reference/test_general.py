import numpy as np
import pytest
from reference.inputs import PATTERNS, assert_same, make

from tiebreak.reference_impl import spec
from tiebreak.reference_impl.dtypes import NAMES, UNSIGNED
from tiebreak.reference_impl.general import first_indices
from tiebreak.reference_impl.keys import order_keys

SHAPES = [(0, 9), (3, 0), (1, 512), (1, 513), (80, 8), (80, 9), (3, 256), (3, 257), (70, 1000)]


@pytest.mark.parametrize("dtype", UNSIGNED)
@pytest.mark.parametrize("shape", [*SHAPES, (1, 65536), (1, 65537)], ids=str)
def test_first_indices_are_those_of_a_stable_sort(dtype, shape):
    n = shape[1]
    for pattern in PATTERNS[:4]:
        keys = make(dtype, shape, pattern)
        before, order = keys.copy(), keys.argsort(axis=1, kind="stable")
        for k in {0, min(1, n), min(2, n), n // 2, min(n // 2 + 1, n), n}:
            assert_same(first_indices(keys, k), order[:, :k], (pattern, k))
        assert_same(keys, before)


@pytest.mark.parametrize("dtype", NAMES)
@pytest.mark.parametrize("descending", [False, True])
def test_keys_ascend_in_the_specs_order(dtype, descending):
    x = np.concatenate([make(dtype, (500,)), make(dtype, (100,), "special")])
    order = order_keys(x, descending).argsort(kind="stable")
    assert_same(order, spec.argsort(x, descending=descending))
