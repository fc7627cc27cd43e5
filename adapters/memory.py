"""Placing an input in memory. Scripts carry a copy of this, so that they replay the same bytes."""

from __future__ import annotations

from typing import Any

import numpy as np


def place(x: Any, strides: list[int], offset: int, fill: Any) -> Any:
    """A view equal to `x` with these element strides, `offset` elements past a 64-byte boundary.

    The memory around it and in its gaps holds `fill`.
    """
    size, first, span = x.itemsize, 64 + offset, 129 + offset
    for length, stride in zip(x.shape, strides):
        reach = max(length - 1, 0) * stride
        first, span = first - min(reach, 0), span + abs(reach)
    memory = np.empty(span + 64, x.dtype)
    memory.fill(fill)
    start = -memory.__array_interface__["data"][0] % 64 + first * size
    view = np.ndarray(x.shape, x.dtype, memory, start, [stride * size for stride in strides])
    view[...] = x
    return view
