"""The rules of ND4J, PopART, CANN and NNAPI, and the dtypes of every dialect."""

from itertools import product

import numpy as np
import pytest
from reference.inputs import assert_same, make

from tiebreak.reference_impl import spec
from tiebreak.reference_impl.dialects import cann, mxnet, nd4j, nnapi, popart
from tiebreak.reference_impl.dtypes import INTEGERS, NAMES

X = np.array([[5, 8, 5, 9], [3, 3, 3, 1]], np.int32)
CANN_TYPES = [*INTEGERS, "float16", "bfloat16", "float32"]
MXNET_TYPES = ["float32", "float64", "int8", "uint8", "int32", "int64"]


@pytest.mark.parametrize(
    ("first_value", "accepted"),
    [
        (lambda x: mxnet.topk(x, ret_typ="value"), [*MXNET_TYPES, "float16"]),
        (lambda x: mxnet.sort(x, is_ascend=False)[:1], MXNET_TYPES),
        (lambda x: nd4j.top_k(x)[0], NAMES),
        (lambda x: popart.sort(x, descending=1)[0][:1], [*INTEGERS, "float16", "float32"]),
        (lambda x: cann.top_k_v2(x, 1)[0], CANN_TYPES),
        (lambda x: nnapi.topk_v2(x, 1)[0], ["float16", "float32", "int32", "uint8", "int8"]),
    ],
)
def test_dtypes(first_value, accepted):
    for dtype in [*NAMES, "complex64"]:
        x = np.array([0, 1, 0]).astype(dtype)
        if dtype in accepted:
            assert_same(first_value(x), x[1:2])
        else:
            with pytest.raises(TypeError, match=dtype):
                first_value(x)


def test_nd4j_orders_by_value_or_by_index():
    assert_same(nd4j.top_k(X, np.array(3)), spec.topk(X, 3))
    values, indices = nd4j.top_k(X, 3, needSort=False)
    assert_same(values, X[[[0], [1]], indices])
    assert_same(indices, np.array([[0, 1, 3], [0, 1, 2]]))
    assert nd4j.top_k(X[:0], 2, needSort=False)[1].shape == (0, 2)


@pytest.mark.parametrize(("axis", "descending", "stable"), [*product((0, -1), (0, True), (0, 1))])
def test_popart_is_stable_in_both_directions(axis, descending, stable):
    x = make("int16", (20, 20), "ties")
    values, indices = popart.sort(x, axis, descending, stable)
    assert_same((values, indices), spec.topk(x, 20, axis, bool(descending)))
    gradient = popart.sort_grad(x, indices.astype(x.dtype), axis, descending, stable)
    assert_same(gradient, np.indices(x.shape, x.dtype)[axis])


def test_popart_sorts_an_empty_axis():
    assert_same(popart.sort(X[:, :0]), (X[:, :0], np.zeros((2, 0), np.int64)))


@pytest.mark.parametrize(
    ("dtype", "k_type", "index_dtype"), [*product(CANN_TYPES, ("i4", "i8"), ("int32", "int64"))]
)
def test_cann_combinations(dtype, k_type, index_dtype):
    x = make(dtype, (6, 3))
    values, indices = spec.topk(x, 4, 0, largest=False)
    for k in (np.array(4, k_type), np.array(4, k_type)[()]):
        result = cann.top_k_v2(x, k, False, -2, False, index_dtype)
        assert_same(result, (values, indices.astype(index_dtype)))


def test_cann_codes_ranks_and_empty_outputs():
    assert cann.top_k_v2(X, 1, indices_dtype=3)[1].dtype == np.int32
    assert cann.top_k_v2(X, 1, indices_dtype=9)[1].dtype == np.int64
    assert_same(cann.top_k_v2(X, 0), (X[:, :0], X[:, :0]))
    assert cann.top_k_v2(X[:0], 2)[0].shape == (0, 2)
    assert cann.top_k_v2(X.reshape((1,) * 7 + (8,)), 1)[1].item() == 3


def test_nnapi_puts_the_higher_index_first():
    values, indices = nnapi.topk_v2(X, 3)
    assert_same(values, np.array([[9, 8, 5], [3, 3, 3]], np.int32))
    assert_same(indices, np.array([[3, 1, 2], [2, 1, 0]], np.int32))
    zeros = np.array([0.0, -0.0], np.float32)
    assert_same(nnapi.topk_v2(zeros, 2)[0], zeros[::-1])


def test_nnapi_feature_levels():
    dtypes = ["float16", "float32", "int32", "uint8", "int8"]
    assert [nnapi.min_feature_level(X.astype(dtype)) for dtype in dtypes] == [3, 3, 3, 3, 4]


@pytest.mark.parametrize(
    ("function", "arguments", "error", "name"),
    [
        (nd4j.top_k, (X, 0), ValueError, "k"),
        (nd4j.top_k, (X, 5), ValueError, "k"),
        (nd4j.top_k, (X, 1.5), TypeError, "k"),
        (nd4j.top_k, (X[0, 0],), ValueError, "rank"),
        (popart.sort, (X, None), TypeError, "axis"),
        (popart.sort, (X, -3), ValueError, "axis"),
        (popart.sort, (X[0, 0],), ValueError, "rank 0"),
        (popart.sort, (X, 0, 2), ValueError, "descending"),
        (popart.sort, (X, 0, 0, -1), ValueError, "stable"),
        (popart.sort_grad, (X, X[0]), ValueError, "out_grad"),
        (popart.sort_grad, (X, X.astype("int8")), TypeError, "out_grad"),
        (cann.top_k_v2, (X, -1), ValueError, "k"),
        (cann.top_k_v2, (X, 5), ValueError, "k"),
        (cann.top_k_v2, (X, np.int16(1)), TypeError, "k"),
        (cann.top_k_v2, (X, np.array([1])), TypeError, "k"),
        (cann.top_k_v2, (X, 1, True, 2), ValueError, "dim"),
        (cann.top_k_v2, (X, 1, True, None), TypeError, "dim"),
        (cann.top_k_v2, (X, 9, True, 0, True, 4), TypeError, "indices_dtype"),
        (cann.top_k_v2, (X, 1, True, 0, True, "uint32"), TypeError, "indices_dtype"),
        (cann.top_k_v2, (X[0, 0], 1), ValueError, "rank"),
        (cann.top_k_v2, (X.reshape((1,) * 8 + (8,)), 1), ValueError, "rank"),
        (nnapi.topk_v2, (X, 0), ValueError, "k"),
        (nnapi.topk_v2, (X, 5), ValueError, "k"),
        (nnapi.topk_v2, (X[:0], 1), ValueError, "length 0"),
        (nnapi.topk_v2, (X[0, 0], 1), ValueError, "rank"),
        (nnapi.min_feature_level, (X.astype("int64"),), TypeError, "dtype"),
    ],
)
def test_refusals(function, arguments, error, name):
    with pytest.raises(error, match=rf"\b{name}\b"):
        function(*arguments)
