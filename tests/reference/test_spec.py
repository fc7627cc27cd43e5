"""The spec against answers written out in full."""

import numpy as np
from reference.inputs import assert_same

from tiebreak.reference_impl import spec

X = np.array([1.0, np.nan, -0.0, np.inf, 0.0, -np.nan, 1.0, -np.inf])


def test_nan_ranks_largest_and_ties_keep_index_order_in_both_directions():
    assert spec.argsort(X).tolist() == [7, 2, 4, 0, 6, 3, 1, 5]
    assert spec.argsort(X, descending=True).tolist() == [1, 5, 3, 0, 6, 2, 4, 7]


def test_values_are_the_inputs_own_bits():
    assert_same(spec.sort(X), X[[7, 2, 4, 0, 6, 3, 1, 5]])


def test_selections_are_slices_of_the_order():
    assert_same(spec.topk(X, 4), (X[[1, 5, 3, 0]], np.array([1, 5, 3, 0])))
    assert spec.topk_mask(X, 2, largest=False).nonzero()[0].tolist() == [2, 7]
    assert spec.kthvalue(X, 3)[1] == 4
    assert (spec.argmax(X), spec.argmin(X)) == (1, 7)
    assert spec.argmin(np.array([np.nan, np.nan])) == 0


def test_axes():
    x = np.array([[3, 1], [2, 4]])
    assert spec.sort(x, 0).tolist() == [[2, 1], [3, 4]]
    assert spec.argsort(x, None).tolist() == [1, 2, 0, 3]


def test_integers_beyond_float_precision():
    assert spec.argmax(np.array([2**64 - 2, 2**64 - 1], np.uint64)) == 1


def test_gradient_returns_each_cotangent_to_its_source():
    gradient = spec.topk_grad(np.array([5.0, 7.0, 5.0]), 2, np.array([10.0, 20.0]))
    assert gradient.tolist() == [20.0, 10.0, 0.0]
