"""Every op, gradient and dialect takes and returns a GPU's arrays, and agrees with the CPU."""

import numpy as np
import pytest
from gpu.routes import assert_agrees, make_rows
from reference.inputs import assert_same

from tiebreak import reference_impl as ops
from tiebreak.reference_impl.cuda import general
from tiebreak.reference_impl.cuda.paths import VARIABLE
from tiebreak.reference_impl.dialects import cann, mxnet, nd4j, nnapi, popart
from tiebreak.reference_impl.dtypes import DTYPES, FLOATS, NAMES


def numbers(dtype, shape, seed=0):
    return np.random.default_rng(seed).integers(1, 99, shape).astype(DTYPES[dtype])


@pytest.mark.parametrize("dtype", NAMES)
@pytest.mark.parametrize("axis", [0, 1, -1, None])
def test_forward_ops(place, gpu_path, dtype, axis):
    x = make_rows(dtype, (3, 40, 4), "special")
    for function in (ops.topk, ops.topk_mask, ops.kthvalue, ops.partition, ops.argpartition):
        assert_agrees(place, function, x, 2, axis)
    for function in (ops.sort, ops.argsort, ops.argmax, ops.argmin):
        assert_agrees(place, function, x, axis)


@pytest.mark.parametrize("index_dtype", ["uint8", "int16", "int32", "uint32", "uint64"])
def test_index_dtypes(place, gpu_path, index_dtype):
    assert_agrees(place, ops.argsort, make_rows("int8", (2, 256), "ties"), index_dtype=index_dtype)


@pytest.mark.parametrize("batch", [1, 100])  # The second leaves one row over.
def test_the_general_path_in_batches_of_rows(place, monkeypatch, batch):
    monkeypatch.setenv(VARIABLE, "general")
    monkeypatch.setattr(general, "BATCH", batch)
    x = make_rows("float16", (7, 50), "special")
    for function in (ops.topk, ops.topk_values, ops.topk_indices, ops.kthvalue):
        for k in (1, 9, 50):
            assert_agrees(place, function, x, k)


def test_empty_and_scalar_inputs(place, gpu_path):
    for shape, k in (((0, 5), 2), ((3, 0), 0), ((3, 5), 0)):
        x = np.ones(shape, np.float32)
        assert_agrees(place, ops.topk, x, k)
        assert_agrees(place, ops.topk_mask, x, k)
        assert_agrees(place, ops.topk_grad, x, k, x[:, :k], out=x.copy(), accumulate=True)
    assert_agrees(place, ops.kthvalue, np.array(2.5), 1, None)
    assert_agrees(place, ops.kthvalue_grad, np.array(2.5), 1, np.array(3, np.float16), None)


def test_views_are_read_in_place_and_left_alone(place, gpu_path):
    x = make_rows("bfloat16", (6, 70), "bits")
    there = place.send(x)
    for view in (lambda a: a.T, lambda a: a[::-2, ::-1], lambda a: a[1:], lambda a: a[2, 1:]):
        assert_same(tuple(map(place.back, ops.topk(view(there), 5))), ops.topk(view(x), 5))
    assert_same(place.back(there), x)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("axis", [0, 1])
def test_gradients(place, gpu_path, dtype, axis):
    x, whole = make_rows(dtype, (40, 5), "special"), make_rows(dtype, (40, 5), "bits")
    assert_agrees(place, ops.topk_grad, x, 3, whole.take(range(3), axis), axis)
    assert_agrees(place, ops.kthvalue_grad, x, 3, whole.take(0, axis), axis)
    assert_agrees(place, ops.partition_grad, x, 3, numbers("int16", x.shape), axis)
    for accumulate in (False, True):
        out = numbers(dtype, x.shape, 1)
        there, cotangent = place.send(out), numbers("float64", x.shape) / 7
        result = ops.sort_grad(place.send(x), cotangent, axis, out=there, accumulate=accumulate)
        assert result is there
        assert_same(
            place.back(there), ops.sort_grad(x, cotangent, axis, out=out, accumulate=accumulate)
        )


@pytest.mark.parametrize("dtype", ["int8", "float32"])
def test_dialects(place, gpu_path, dtype):
    x, other = make_rows(dtype, (3, 50), "ties"), numbers(dtype, (3, 50))
    assert_agrees(place, cann.top_k_v2, x, 2, dim=0)
    assert_agrees(place, nnapi.topk_v2, x, 40)
    assert_agrees(place, nd4j.top_k, x, 7, needSort=False)
    assert_agrees(place, popart.sort, x, 0, 1)
    assert_agrees(place, popart.sort_grad, x, other)
    assert_agrees(place, mxnet.sort, x, None)
    assert_agrees(place, mxnet.argsort, x, dtype="float16")
    for ret_typ in ("value", "indices", "both", "mask"):
        assert_agrees(place, mxnet.topk, x, k=4, ret_typ=ret_typ)
    for backward in (mxnet.sort_backward, mxnet.argsort_backward):
        assert_agrees(place, backward, x, other)
        assert_agrees(place, backward, x, other, req="add", in_grad=other[::-1])


def test_bad_calls_are_refused_as_on_the_cpu(place):
    x = np.ones(4, np.float32)
    there = place.send(x)
    with pytest.raises(ValueError, match="k must be from 0 to 4"):
        ops.topk(there, 5)
    with pytest.raises(TypeError, match="the dtype of x"):
        ops.sort(place.send(x.astype(np.complex64)))
    with pytest.raises(TypeError, match="cotangent must be on the host"):
        ops.sort_grad(x, there)
    with pytest.raises(TypeError, match="out must be a CuPy array"):
        ops.sort_grad(there, there, out=x)


def test_the_general_path_is_the_default(host, on_host, monkeypatch):
    monkeypatch.delenv(VARIABLE, raising=False)
    gpu, x = host(), np.arange(9)
    on_host.call(ops.argmax, x)
    assert (ops.get_gpu_path(), gpu.launched) == ("general", [])
    monkeypatch.setenv(VARIABLE, "tuned")
    on_host.call(ops.argmax, x)
    assert gpu.launched
    monkeypatch.setenv(VARIABLE, "fast")
    with pytest.raises(ValueError, match=f"{VARIABLE} must be one of general, tuned; got 'fast'"):
        on_host.call(ops.argmax, x)
    with pytest.raises(ValueError, match="path must be one of"):
        ops.set_gpu_path("fast")
