"""Every public op against the spec, on each fast path."""

import numpy as np
import pytest
from reference.inputs import assert_follows_spec, assert_same, make

from tiebreak import reference_impl as ops
from tiebreak.reference_impl import spec
from tiebreak.reference_impl.dtypes import INTEGERS, NAMES

CALLS = [
    *(
        (op, {"k": k, "largest": largest})
        for op in ("topk", "topk_values", "topk_indices", "topk_mask")
        for k, largest in ((0, True), (2, True), (3, False))
    ),
    *((op, {"descending": flag}) for op in ("sort", "argsort") for flag in (False, True)),
    ("kthvalue", {"k": 2}),
    ("partition", {"kth": 1}),
    ("argpartition", {"kth": 1}),
    ("argmax", {}),
    ("argmin", {}),
]


def as_tuple(result):
    return result if isinstance(result, tuple) else (result,)


@pytest.mark.parametrize("dtype", NAMES)
@pytest.mark.parametrize("axis", [0, 1, -1, None])
def test_every_op_follows_the_spec_and_its_inference(path, dtype, axis):
    x = make(dtype, (3, 5, 9), "special")
    for op, arguments in CALLS:
        result = getattr(ops, op)(x, axis=axis, **arguments)
        assert_same(result, getattr(spec, op)(x, axis=axis, **arguments), op)
        inferred = ops.infer(op, x.shape, dtype, axis=axis, **arguments)
        assert inferred == [(output.shape, output.dtype) for output in as_tuple(result)]
        assert not any(np.shares_memory(output, x) for output in as_tuple(result))


def unaligned(x):
    moved = np.zeros(x.nbytes + 1, np.uint8)[1:].view(x.dtype).reshape(x.shape)
    moved[...] = x
    return moved


LAYOUTS = {
    "fortran": np.asfortranarray,
    "stepped": lambda x: x[::2, ::3],
    "cropped": lambda x: x[1:, 3:-2],
    "reversed": lambda x: x[::-1, ::-1],
    "broadcast row": lambda x: np.broadcast_to(x[0], x.shape),
    "broadcast column": lambda x: np.broadcast_to(x[:, :1], x.shape),
    "read-only": lambda x: np.frombuffer(x.tobytes(), x.dtype).reshape(x.shape),
    "unaligned": unaligned,
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dtype", ["int8", "float32"])
def test_layouts(path, layout, dtype):
    x = LAYOUTS[layout](make(dtype, (70, 90)))
    before = x.copy()
    for axis in (0, 1):
        assert_follows_spec(x, [1, 4], axis)
    assert_same(x, before)


@pytest.mark.parametrize("dtype", ["uint16", "float16", "float32", "int64"])
def test_other_byte_order_gives_native_outputs(path, dtype):
    x = make(dtype, (4, 30))
    assert_same(ops.topk(x.byteswap().view(x.dtype.newbyteorder()), 3), spec.topk(x, 3))


def test_lists_and_scalars():
    assert ops.argsort([[3, 1, 2], [0, 0, -1]]).tolist() == [[1, 2, 0], [2, 0, 1]]
    assert ops.sort(2.5, axis=None).tolist() == [2.5]
    assert ops.topk_values([1, 3, 2], np.int8(2), np.array(0), np.True_, 0).tolist() == [3, 2]


@pytest.mark.parametrize("shape", [(0,), (0, 4), (4, 0), (2, 0, 3), (0, 1 << 40)])
def test_empty_arrays(path, shape):
    x = np.zeros(shape, np.float32)
    for axis in range(len(shape)):
        k = min(2, shape[axis])
        picked = (*shape[:axis], k, *shape[axis + 1 :])
        assert_same(ops.topk(x, k, axis), (np.zeros(picked, x.dtype), np.zeros(picked, np.int64)))
        assert_same(ops.topk_mask(x, k, axis), np.zeros(shape, bool))
        assert_same(ops.sort(x, axis), x)


def test_unsorted_topk_is_sorted_too():
    x = make("int32", (3, 40))
    assert_same(ops.topk(x, 9, sorted=False), ops.topk(x, 9))


@pytest.mark.parametrize("index_dtype", INTEGERS)
def test_index_dtypes(path, index_dtype):
    x = make("float32", (128, 20))
    for axis, k in ((0, 2), (0, 50), (1, 3)):
        expected = spec.topk_indices(x, k, axis).astype(index_dtype)
        assert_same(ops.topk(x, k, axis, index_dtype=index_dtype)[1], expected)
