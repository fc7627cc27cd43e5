"""The core under every op on a GPU: bring the axis last, take ranks by either path, put back.

Elements move only as unsigned integers, so no conversion can change their bits.
"""

from typing import Any

import numpy as np

from ..calls import Call
from ..dtypes import INT64, Array, bits
from . import floats, general, tuned
from .device import Gpu
from .paths import get_gpu_path


def select(
    gpu: Gpu,
    x: Array,
    call: Call,
    descending: bool,
    values: bool,
    index_dtype: np.dtype[Any] | None,
    ordered: bool = True,
) -> list[Array]:
    """As `dispatch.select`. Without `ordered`, each row's picks may come in any order."""
    outer, n, inner = call.lanes
    dtypes = [d for d in (x.dtype if values else None, index_dtype) if d is not None]
    if not (x.size and call.picked):
        return [gpu.xp.empty((outer, call.picked, inner), dtype) for dtype in dtypes]
    dense, raws = gpu.xp.ascontiguousarray, bits(x)
    if inner > 1:
        raws = raws.reshape(call.lanes).transpose(0, 2, 1)
    rows = dense(raws).reshape(outer * inner, n).view(x.dtype)
    if _is_tuned(call):
        found = tuned.first_of_rows(gpu, rows, call, descending, values, index_dtype, ordered)
    else:
        found = general.first_of_rows(gpu, rows, call, descending, values, index_dtype)
    if inner > 1:
        found = [dense(each.reshape(outer, inner, -1).transpose(0, 2, 1)) for each in found]
    return [each.reshape(outer, -1, inner).view(dtype) for each, dtype in zip(found, dtypes)]


def mark(gpu: Gpu, x: Array, call: Call, descending: bool) -> Array:
    """As `dispatch.mark`."""
    (indices,) = select(gpu, x, call, descending, False, INT64, ordered=False)
    mask = gpu.xp.zeros(call.lanes, bool)
    _put(gpu, call, mask, indices, None)
    return mask


def scatter(
    gpu: Gpu, x: Array, call: Call, descending: bool, cotangent: Array, onto: Array | None
) -> Array:
    """As `gradients.scatter`."""
    xp = gpu.xp
    (indices,) = select(gpu, x, call, descending, False, INT64)
    placed = xp.ascontiguousarray(bits(cotangent)).reshape(indices.shape).view(x.dtype)
    if onto is None:
        gradient = xp.zeros(call.lanes, bits(x).dtype)
    else:
        gradient = bits(onto).copy(order="C").reshape(call.lanes)
        if indices.size:
            placed = floats.add(xp, xp.take_along_axis(gradient, indices, 1).view(x.dtype), placed)
    _put(gpu, call, gradient, indices, bits(xp.ascontiguousarray(placed)))
    return gradient.reshape(x.shape).view(x.dtype)


def _put(gpu: Gpu, call: Call, target: Array, indices: Array, source: Array | None) -> None:
    if indices.size:
        (tuned.put if _is_tuned(call) else general.put)(gpu, target, indices, source)


def _is_tuned(call: Call) -> bool:
    return get_gpu_path() == "tuned" and tuned.suits(call)
