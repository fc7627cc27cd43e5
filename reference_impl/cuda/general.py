"""The general path on a GPU: CuPy's stable argsort, on order keys.

No step reads a result back, so unlike the CPU's general path it takes no shortcut by the data.
"""

from typing import Any

import numpy as np

from ..calls import Call
from ..dtypes import Array, bits
from ..keys import order_keys
from .device import Gpu

BATCH = 1 << 26
"""Rows are taken about this many elements at a time. CuPy's argsort needs 40 bytes for each."""


def first_of_rows(
    gpu: Gpu,
    rows: Array,
    call: Call,
    descending: bool,
    values: bool,
    index_dtype: np.dtype[Any] | None,
) -> list[Array]:
    """The picked values' bits, their indices or both, each as a new (rows, picked) array."""
    step = max(1, BATCH // rows.shape[1])
    if len(rows) <= step:
        return _first_of_batch(gpu.xp, rows, call, descending, values, index_dtype)
    dtypes = [d for d in (bits(rows).dtype if values else None, index_dtype) if d is not None]
    outputs = [gpu.xp.empty((len(rows), call.picked), dtype) for dtype in dtypes]
    for start in range(0, len(rows), step):
        batch = slice(start, start + step)
        found = _first_of_batch(gpu.xp, rows[batch], call, descending, values, index_dtype)
        for output, part in zip(outputs, found):
            output[batch] = part
    return outputs


def put(gpu: Gpu, target: Array, indices: Array, source: Array | None) -> None:
    """Write `source`, or ones, at `indices` along the middle axis."""
    gpu.xp.put_along_axis(target, indices, 1 if source is None else source, 1)


def _first_of_batch(
    xp: Any,
    rows: Array,
    call: Call,
    descending: bool,
    values: bool,
    index_dtype: np.dtype[Any] | None,
) -> list[Array]:
    count, n = rows.shape
    # CuPy keeps its radix sort, and its reduction by the whole device, for 1-D arrays.
    keys = order_keys(rows[0] if count == 1 else rows, descending)
    if call.depth == 1:  # CuPy's argmin promises nothing about ties.
        is_least = keys == keys.min(axis=-1, keepdims=True)
        order = xp.where(is_least, xp.arange(n), n).min(axis=-1, keepdims=True).reshape(count, 1)
    else:
        order = keys.argsort(kind="stable").reshape(count, n)
        if call.picked < n:
            order = order[:, call.depth - call.picked : call.depth].copy()
    outputs = [xp.take_along_axis(bits(rows), order, 1)] if values else []
    return outputs if index_dtype is None else [*outputs, order.astype(index_dtype, copy=False)]
