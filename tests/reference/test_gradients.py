import numpy as np
import pytest
import torch
from reference.inputs import assert_same, make

from tiebreak import reference_impl as ops
from tiebreak.reference_impl import spec
from tiebreak.reference_impl.dtypes import FLOATS

# Each op's arguments, and the same values from torch.
CALLS = [
    ("topk", {"k": 2}, lambda t, axis: t.topk(2, axis).values),
    ("topk", {"k": 3, "largest": False}, lambda t, axis: t.topk(3, axis, False).values),
    ("sort", {}, lambda t, axis: t.sort(axis).values),
    ("sort", {"descending": True}, lambda t, axis: t.sort(axis, True).values),
    ("kthvalue", {"k": 2}, lambda t, axis: t.kthvalue(2, axis).values),
    ("partition", {"kth": 1}, lambda t, axis: t.sort(axis).values),
]
every_call = pytest.mark.parametrize(("op", "arguments", "in_torch"), CALLS)
every_axis = pytest.mark.parametrize("axis", [0, 1, -1, None])
X = np.random.default_rng(0).permutation(60).reshape(3, 4, 5).astype(np.float64)


def values_of(op, x, axis, arguments):
    result = getattr(ops, op)(x, axis=axis, **arguments)
    return result[0] if isinstance(result, tuple) else result


def gradient_of(module, op, x, axis, arguments):
    values = values_of(op, x, axis, arguments)
    cotangent = np.arange(1, values.size + 1).astype(x.dtype).reshape(values.shape)
    return cotangent, getattr(module, f"{op}_grad")(x, cotangent=cotangent, axis=axis, **arguments)


@every_call
@every_axis
def test_against_finite_differences(op, arguments, in_torch, axis):
    cotangent, gradient = gradient_of(ops, op, X, axis, arguments)
    for where in np.ndindex(X.shape):
        step = np.zeros(X.shape)
        step[where] = 0.25  # Too small to change the order, and exact in binary.
        change = values_of(op, X + step, axis, arguments) - values_of(op, X - step, axis, arguments)
        assert gradient[where] == (change * cotangent).sum() / 0.5


@every_call
@every_axis
def test_against_torch(op, arguments, in_torch, axis):
    cotangent, gradient = gradient_of(ops, op, X, axis, arguments)
    tensor = torch.tensor(X, requires_grad=True)
    values = in_torch(tensor.flatten(), 0) if axis is None else in_torch(tensor, axis)
    values.backward(torch.tensor(cotangent))
    assert_same(gradient, tensor.grad.numpy())


@every_call
@pytest.mark.parametrize("dtype", FLOATS)
def test_ties_and_nans_follow_the_spec(path, op, arguments, in_torch, dtype):
    x = make(dtype, (4, 20), "special")
    for axis in (0, 1, None):
        gradient = gradient_of(ops, op, x, axis, arguments)[1]
        assert_same(gradient, gradient_of(spec, op, x, axis, arguments)[1])
        assert ops.infer(f"{op}_grad", x.shape, dtype, axis=axis, **arguments) == [
            (x.shape, x.dtype)
        ]


def test_writing_and_adding_into_a_view():
    memory = np.full(6, -0.0)
    out = memory[::2]
    assert ops.topk_grad([1.0, 3.0, 2.0], 2, [10, 20], out=out, accumulate=True) is out
    ops.topk_grad([1.0, 3.0, 2.0], 1, [5], out=out, accumulate=True)
    assert_same(memory, np.array([-0.0, -0.0, 15, -0.0, 20, -0.0]))
    ops.kthvalue_grad([1.0, 3.0, 2.0], 1, 7, out=out)
    assert_same(out, np.array([7.0, 0, 0]))


def test_out_may_be_the_cotangent():
    cotangent = np.array([10.0, 20.0, 30.0])
    assert ops.sort_grad([3.0, 1.0, 2.0], cotangent, out=cotangent).tolist() == [30, 10, 20]


def test_empty_gradients():
    assert_same(ops.topk_grad(X, 0, np.zeros((3, 4, 0))), np.zeros(X.shape))
    assert_same(ops.sort_grad(X[:0], X[:0]), X[:0])


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"x": X.astype("int32")}, TypeError, "dtype of x .*got int32"),
        ({"cotangent": X[0]}, ValueError, r"cotangent must have shape .*got \(4, 5\)"),
        ({"accumulate": True}, TypeError, "out .*got NoneType"),
        ({"out": X.astype("float32")}, TypeError, "dtype of out .*got float32"),
        ({"out": X[0].copy()}, ValueError, "out must have shape"),
        ({"out": np.broadcast_to(0.0, X.shape)}, ValueError, "out must be writeable"),
    ],
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        ops.sort_grad(**{"x": X, "cotangent": X} | arguments)
