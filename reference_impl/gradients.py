"""Gradients of the ops that return values: each cotangent goes back to where its value came from.

Every function returns a new array, zero where nothing was picked. With `out=` it fills that array
instead, and with `accumulate=True` it adds to `out`, leaving unpicked positions as they were.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arguments import as_array, as_array_beside, as_dtype, as_flag, check_shape
from .calls import Call, resolve
from .cuda import device, floats, ranks
from .dispatch import select
from .dtypes import FLOATS, INT64, INTEGERS, NAME_OF, Array
from .forward import Axis
from .ops import OPS


def topk_grad(
    x: ArrayLike,
    k: int,
    cotangent: ArrayLike,
    axis: Axis = -1,
    largest: bool = True,
    *,
    out: Array | None = None,
    accumulate: bool = False,
) -> Array:
    """The gradient of `topk`'s values. `cotangent` lines up with the sorted output."""
    return _gradient("topk", x, k, cotangent, axis, as_flag("largest", largest), out, accumulate)


def sort_grad(
    x: ArrayLike,
    cotangent: ArrayLike,
    axis: Axis = -1,
    descending: bool = False,
    *,
    out: Array | None = None,
    accumulate: bool = False,
) -> Array:
    """The gradient of `sort`."""
    descending = as_flag("descending", descending)
    return _gradient("sort", x, 0, cotangent, axis, descending, out, accumulate)


def kthvalue_grad(
    x: ArrayLike,
    k: int,
    cotangent: ArrayLike,
    axis: Axis = -1,
    *,
    out: Array | None = None,
    accumulate: bool = False,
) -> Array:
    """The gradient of `kthvalue`'s value."""
    return _gradient("kthvalue", x, k, cotangent, axis, False, out, accumulate)


def partition_grad(
    x: ArrayLike,
    kth: int,
    cotangent: ArrayLike,
    axis: Axis = -1,
    *,
    out: Array | None = None,
    accumulate: bool = False,
) -> Array:
    """The gradient of `partition`."""
    return _gradient("partition", x, kth, cotangent, axis, False, out, accumulate)


def scatter(
    x: Array, call: Call, descending: bool, cotangent: Array, onto: Array | None = None
) -> Array:
    """Return a new array with `cotangent` placed into zeros, or added to a copy of `onto`.

    The arguments are already checked, and may have any dtype.
    """
    if type(x) is not np.ndarray and (gpu := device.gpu_of(x)):
        return ranks.scatter(gpu, x, call, descending, cotangent, onto)
    (indices,) = select(x, call, descending, values=False, index_dtype=INT64)
    placed = cotangent.reshape(indices.shape)
    if onto is None:
        gradient = np.zeros(call.lanes, x.dtype)
    else:
        gradient = onto.astype(x.dtype, order="C").reshape(call.lanes)
        placed = np.take_along_axis(gradient, indices, axis=1) + placed
    np.put_along_axis(gradient, indices, placed, axis=1)
    return gradient.reshape(x.shape)


def _gradient(
    op: str, x: Any, k: Any, cotangent: Any, axis: Any, descending: bool, out: Any, accumulate: Any
) -> Array:
    x = as_array("x", x, FLOATS)
    call = resolve(OPS[op], x.shape, axis, k)
    cotangent = as_array_beside(x, "cotangent", cotangent, FLOATS + INTEGERS)
    if cotangent.dtype != x.dtype:
        gpu = device.gpu_of(x)
        cotangent = floats.cast(gpu.xp, cotangent, x.dtype) if gpu else cotangent.astype(x.dtype)
    check_shape("cotangent", cotangent, call.shape)
    accumulate = as_flag("accumulate", accumulate)
    if out is None and not accumulate:
        return scatter(x, call, descending, cotangent)
    _check_out(out, x)
    out[...] = scatter(x, call, descending, cotangent, out if accumulate else None)
    return out


def _check_out(out: Any, x: Array) -> None:
    gpu = device.gpu_of(x)
    if not (device.gpu_of(out) if gpu else isinstance(out, np.ndarray)):
        kind = "a CuPy array, as x is," if gpu else "an array"
        raise TypeError(f"out must be {kind} to write or add into; got {type(out).__name__}")
    as_dtype("the dtype of out", out.dtype, [NAME_OF[x.dtype]])
    check_shape("out", out, x.shape)
    if not gpu and not out.flags.writeable:
        raise ValueError("out must be writeable; got a read-only array")
