"""The general path on a GPU: CuPy's stable argsort, on order keys.

No step reads a result back, so unlike the CPU's general path it takes no shortcut by the data.
"""

from typing import Any

import numpy as np

from ..calls import Call
from ..dtypes import Array, bits
from ..keys import order_keys
from .device import Gpu


def first_of_rows(
    gpu: Gpu,
    rows: Array,
    call: Call,
    descending: bool,
    values: bool,
    index_dtype: np.dtype[Any] | None,
) -> list[Array]:
    """The picked values' bits, their indices or both, each as a new (rows, picked) array."""
    xp, keys, n = gpu.xp, order_keys(rows, descending), rows.shape[1]
    if call.depth == 1:  # CuPy's argmin promises nothing about ties.
        is_least = keys == keys.min(axis=1, keepdims=True)
        order = xp.where(is_least, xp.arange(n), n).min(axis=1, keepdims=True)
    else:
        # Only a 1-D array gets Thrust's radix sort.
        order = (keys[0] if len(keys) == 1 else keys).argsort(kind="stable").reshape(keys.shape)
        if call.picked < n:
            order = order[:, call.depth - call.picked : call.depth].copy()
    outputs = [xp.take_along_axis(bits(rows), order, 1)] if values else []
    return outputs if index_dtype is None else [*outputs, order.astype(index_dtype, copy=False)]


def put(gpu: Gpu, target: Array, indices: Array, source: Array | None) -> None:
    """Write `source`, or ones, at `indices` along the middle axis."""
    gpu.xp.put_along_axis(target, indices, 1 if source is None else source, 1)
