"""Between NumPy and CuPy arrays, keeping strides, alignment and the surrounding memory."""

from __future__ import annotations

from typing import Any

import cupy
import numpy as np


def call_with_cupy(function: Any, x: Any, *arguments: Any, **options: Any) -> Any:
    """Call `function` on a device copy of all the memory under `x`, and copy that back after."""
    if not isinstance(x.base, np.ndarray):
        x = x.copy()[...]
    host = x.base.ravel("K").view(np.uint8)
    skew = host.ctypes.data % 64
    device = cupy.empty(skew + host.size, np.uint8)[skew:]
    device.set(host)
    start = device.data + (x.ctypes.data - host.ctypes.data)
    view = cupy.ndarray(x.shape, x.dtype, start, x.strides)
    others = [cupy.asarray(a) if isinstance(a, np.ndarray) else a for a in arguments]
    result = function(view, *others, **options)
    host[...] = device.get()
    if isinstance(result, (tuple, list)):
        return [cupy.asnumpy(r) for r in result]
    return None if result is None else cupy.asnumpy(result)
