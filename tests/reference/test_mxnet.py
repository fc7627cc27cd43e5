import numpy as np
import pytest
from reference.inputs import assert_same, make

from tiebreak.reference_impl import spec
from tiebreak.reference_impl.dialects import mxnet

X = np.array([[4, 9, 1], [7, 2, 7]], np.int32)


def test_defaults():
    assert_same(mxnet.topk(X), np.array([[1], [0]], np.float32))
    assert_same(mxnet.sort(X), np.array([[1, 4, 9], [2, 7, 7]], np.int32))
    assert_same(mxnet.argsort(X), np.array([[2, 0, 1], [1, 0, 2]], np.float32))


@pytest.mark.parametrize("axis", [0, -1, None])
@pytest.mark.parametrize("is_ascend", [False, True])
@pytest.mark.parametrize("k", [2, 0, -3])
def test_each_return_type_and_its_inference(path, axis, is_ascend, k):
    x = make("float16", (4, 6), "special")
    count = k if k > 0 else x.size if axis is None else x.shape[axis]
    values, indices = spec.topk(x, count, axis, not is_ascend)
    expected = {
        "value": (values,),
        "indices": (indices.astype("uint8"),),
        "both": (values, indices.astype("uint8")),
        "mask": (spec.topk_mask(x, count, axis, not is_ascend).astype(x.dtype),),
    }
    for ret_typ, outputs in expected.items():
        options = {"axis": axis, "k": k, "ret_typ": ret_typ, "is_ascend": is_ascend, "dtype": "u1"}
        assert_same(mxnet.topk(x, **options), outputs if ret_typ == "both" else outputs[0])
        inferred = mxnet.infer("topk", x.shape, x.dtype, **options)
        assert inferred == [(output.shape, output.dtype) for output in outputs]


def test_rank_0_and_empty_arrays():
    assert mxnet.sort(np.float32(2), axis=None).tolist() == [2]
    assert mxnet.topk(np.zeros((0, 3)), k=2).shape == (0, 2)
    assert mxnet.argsort(np.zeros((3, 0))).shape == (3, 0)


@pytest.mark.parametrize(
    ("dtype", "n"), [("uint8", 256), ("float16", 2049), ("float32", 2**24 + 1), ("int32", 2**31)]
)
def test_index_capacity(dtype, n):
    assert mxnet.infer("argsort", (n,), "int8", dtype=dtype) == [((n,), dtype)]
    for ret_typ in ("value", "mask"):
        assert mxnet.infer("topk", (n + 1,), "int8", dtype=dtype, ret_typ=ret_typ)[0][1] == "int8"
    for ret_typ in ("indices", "both"):
        with pytest.raises(ValueError, match=f"dtype .*got {dtype}"):
            mxnet.infer("topk", (n + 1,), "int8", dtype=dtype, ret_typ=ret_typ)


@pytest.mark.parametrize(
    ("op", "x", "options", "error"),
    [
        ("sort", X.astype("float16"), {}, TypeError),
        ("argsort", X.astype("float16"), {}, TypeError),
        ("topk", X.astype("int16"), {"k": 9}, TypeError),
        ("topk", X, {"ret_typ": "value", "dtype": "int8", "k": 9}, TypeError),
        ("topk", X, {"k": 1.0}, TypeError),
        ("topk", X, {"axis": 0.0}, TypeError),
        ("sort", X, {"k": 1}, TypeError),
        ("topk", X, {"k": 4}, ValueError),
        ("topk", X[:, :0], {}, ValueError),
        ("topk", X, {"ret_typ": "values"}, ValueError),
        ("sort", X, {"axis": 2}, ValueError),
        ("sort", X[0, 0], {}, ValueError),
    ],
)
def test_op_and_inference_refuse_alike(op, x, options, error):
    with pytest.raises(error):
        getattr(mxnet, op)(x, **options)
    with pytest.raises(error):
        mxnet.infer(op, x.shape, x.dtype, **options)


@pytest.mark.parametrize("ret_typ", ["value", "both"])
def test_backward_writes_or_adds(ret_typ):
    out_grad, in_grad = np.array([[10], [20]], X.dtype), np.ones_like(X)
    written = mxnet.topk_backward(X, out_grad, in_grad="ignored", ret_typ=ret_typ)
    assert_same(written, np.array([[0, 10, 0], [20, 0, 0]], X.dtype))
    added = mxnet.topk_backward(X, out_grad, req="add", in_grad=in_grad, ret_typ=ret_typ)
    assert_same(added, written + 1)
    assert (in_grad == 1).all()


def test_sort_backward_undoes_the_sort():
    assert_same(mxnet.sort_backward(X, mxnet.sort(X, None, False), axis=None, is_ascend=False), X)


def test_indices_and_masks_have_no_gradient():
    assert_same(mxnet.topk_backward(X, X[:, :1]), np.zeros_like(X))
    assert_same(mxnet.topk_backward(X, X, ret_typ="mask"), np.zeros_like(X))
    added = mxnet.argsort_backward(X, X, req="add", in_grad=X)
    assert_same(added, X)
    assert not np.shares_memory(added, X)


@pytest.mark.parametrize(
    ("options", "error", "name"),
    [
        ({"req": "null"}, ValueError, "req"),
        ({"req": "add"}, ValueError, "in_grad"),
        ({"req": "add", "in_grad": X[0]}, ValueError, "in_grad"),
        ({"req": "add", "in_grad": X.astype("int64")}, TypeError, "in_grad"),
        ({"out_grad": X[0]}, ValueError, "out_grad"),
        ({"out_grad": X.astype("float32")}, TypeError, "out_grad"),
    ],
)
def test_backward_refusals(options, error, name):
    with pytest.raises(error, match=name):
        mxnet.sort_backward(X, **{"out_grad": X} | options)
