"""The one core under every op: ranks of the stable order, by the path that suits the size."""

import sys
from functools import cache
from types import ModuleType
from typing import Any

import numpy as np

from .calls import Call
from .cuda import device, ranks
from .dtypes import INT64, Array, bits
from .general import first_indices, take
from .keys import order_keys

KERNEL_ELEMENTS = 1 << 15
"""Inputs of this many elements or more go to the compiled kernels."""


def select(
    x: Array, call: Call, descending: bool, values: bool, index_dtype: np.dtype[Any] | None
) -> list[Array]:
    """Return the picked values, their indices or both, each as (outer, picked, inner)."""
    if type(x) is not np.ndarray and (gpu := device.gpu_of(x)):
        return ranks.select(gpu, x, call, descending, values, index_dtype)
    lanes = x.reshape(call.lanes)
    outer, n, inner = call.lanes
    if _suits_kernels(lanes, call):
        wanted = index_dtype is not None
        found = np.empty((outer, call.picked if values else 0, inner), x.dtype)
        places = np.empty(
            (outer, call.picked if wanted else 0, inner), index_dtype if wanted else INT64
        )
        _kernels().fill_ranks(lanes, call.depth, descending, found, places)
        return [found, places] if values and wanted else [found if values else places]
    if not (lanes.size and call.picked):
        dtypes = [x.dtype if values else None, index_dtype]
        return [np.empty((outer, call.picked, inner), d) for d in dtypes if d is not None]
    rows = lanes.transpose(0, 2, 1).reshape(outer * inner, n)
    order = first_indices(order_keys(rows, descending), call.depth)
    if call.picked < call.depth:
        order = order[:, -call.picked :].copy()
    outputs = [take(bits(rows), order).view(x.dtype)] if values else []
    if index_dtype is not None:
        outputs.append(order.astype(index_dtype, copy=False))
    if inner == 1:
        return [output.reshape(outer, call.picked, 1) for output in outputs]
    return [output.reshape(outer, inner, -1).transpose(0, 2, 1).copy() for output in outputs]


def mark(x: Array, call: Call, descending: bool) -> Array:
    """Return a bool array, as (outer, n, inner), that is true at the picked elements."""
    if type(x) is not np.ndarray and (gpu := device.gpu_of(x)):
        return ranks.mark(gpu, x, call, descending)
    lanes = x.reshape(call.lanes)
    mask = np.zeros(call.lanes, bool)
    if _suits_kernels(lanes, call):
        _kernels().fill_mask(lanes, call.depth, descending, mask)
    elif mask.size:
        (indices,) = select(lanes, call, descending, False, INT64)
        np.put_along_axis(mask, indices, True, axis=1)
    return mask


@cache
def _kernels() -> ModuleType:
    from .cpu import blocks

    return blocks


def _suits_kernels(lanes: Array, call: Call) -> bool:
    # Kernels keep positions in 32 bits, and number the lanes of a mask from its low end.
    return (
        lanes.size >= KERNEL_ELEMENTS
        and call.picked > 0
        and lanes.shape[1] < 1 << 31
        and sys.byteorder == "little"
    )
