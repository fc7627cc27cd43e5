"""Bad arguments raise an error that names the argument and the value."""

import numpy as np
import pytest

from tiebreak import reference_impl as ops

X = np.zeros((2, 3), np.float32)


@pytest.mark.parametrize(
    ("op", "arguments", "error", "message"),
    [
        ("topk", {"k": 4}, ValueError, "k must be from 0 to 3.*got 4"),
        ("topk", {"k": -1}, ValueError, "k .*got -1"),
        ("topk", {"k": 1.0}, TypeError, "k .*got 1.0"),
        ("topk", {"k": True}, TypeError, "k .*got True"),
        ("topk", {"k": [1]}, TypeError, r"k .*got \[1\]"),
        ("topk", {"k": 1, "largest": "no"}, TypeError, "largest .*got 'no'"),
        ("topk", {"k": 1, "sorted": 2}, ValueError, "sorted .*got 2"),
        ("topk", {"k": 1, "index_dtype": "float32"}, TypeError, "index_dtype .*got 'float32'"),
        ("topk", {"k": 1, "index_dtype": "wide"}, TypeError, "index_dtype .*got 'wide'"),
        ("topk_mask", {"k": 7, "axis": None}, ValueError, "k .*length 6; got 7"),
        ("sort", {"axis": 2}, ValueError, "axis .*rank 2; got 2"),
        ("sort", {"axis": -3}, ValueError, "axis .*got -3"),
        ("sort", {"axis": (0, 1)}, TypeError, r"axis .*got \(0, 1\)"),
        ("argsort", {"descending": None}, TypeError, "descending .*got None"),
        ("kthvalue", {"k": 0}, ValueError, "k must be from 1 to 3.*got 0"),
        ("partition", {"kth": 3}, ValueError, "kth must be from 0 to 2.*got 3"),
        ("argmax", {"k": 1}, TypeError, "argument '?k"),
        ("topk", {}, TypeError, "argument:? '?k"),
    ],
)
def test_op_and_inference_refuse_alike(op, arguments, error, message):
    with pytest.raises(error, match=message):
        getattr(ops, op)(X, **arguments)
    with pytest.raises(error, match=message):
        ops.infer(op, X.shape, X.dtype, **arguments)


@pytest.mark.parametrize(
    ("x", "error", "message"),
    [
        (np.zeros(2, complex), TypeError, "dtype of x .*got complex128"),
        (["a"], TypeError, "dtype of x .*U1"),
        (None, TypeError, "dtype of x .*got object"),
        ([[1], [2, 3]], ValueError, r"x must be a rectangular array; got \[\[1\]"),
        (np.ma.array([1, 2], mask=[0, 1]), TypeError, "x must have no masked"),
        (3.0, ValueError, "axis .*rank 0; got -1"),
        ([], ValueError, "argmax needs a non-empty axis"),
    ],
)
def test_bad_input(x, error, message):
    with pytest.raises(error, match=message):
        ops.argmax(x)


@pytest.mark.parametrize(("dtype", "n"), [("int8", 128), ("uint8", 256), ("int16", 32768)])
def test_an_index_is_never_wrapped(dtype, n):
    assert ops.argmax(np.arange(n), index_dtype=dtype) == n - 1
    with pytest.raises(ValueError, match=f"index_dtype .*length {n + 1}; got {dtype}"):
        ops.argmin(np.arange(n + 1), index_dtype=dtype)


def test_inference_needs_no_data():
    assert ops.infer("argmax", (7, 1 << 40), "int8") == [((7,), np.int64)]
    with pytest.raises(ValueError, match="index_dtype"):
        ops.infer("argmax", (7, 1 << 40), "int8", index_dtype="int32")


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        (("median", (3,), "int8"), ValueError, "op .*got 'median'"),
        (("sort", 3, "int8"), TypeError, "shape .*got 3"),
        (("sort", (-1,), "int8"), ValueError, r"shape .*got \(-1,\)"),
        (("sort_grad", (3,), "int8"), TypeError, "dtype .*got 'int8'"),
    ],
)
def test_bad_inference(arguments, error, message):
    with pytest.raises(error, match=message):
        ops.infer(*arguments)
