"""Order keys: each dtype mapped to unsigned integers whose order is the op's order.

The same code serves NumPy and CuPy arrays.
"""

import numpy as np

from .dtypes import INFINITY_BITS, SIGNED_OF_SIZE, Array, bits


def order_keys(x: Array, descending: bool = False) -> Array:
    """Return a new array of keys that ascend in output order. `x` has rank 1 or more.

    Both zeros share one key. All NaNs share one too, beyond that of +inf: all ones when
    ascending, zero when descending.
    """
    raw = bits(x)
    sign = 1 << (8 * x.itemsize - 1)
    infinity = INFINITY_BITS.get(x.dtype)
    if infinity is None:
        flip = sign if x.dtype.kind == "i" else 0
        return raw ^ (flip ^ (2 * sign - 1) if descending else flip)
    keys = raw & (sign - 1)
    nan = keys > infinity
    negative = (x.view(SIGNED_OF_SIZE[x.itemsize]) >> (8 * x.itemsize - 1)).view(raw.dtype)
    keys ^= negative
    keys -= negative
    keys ^= sign - 1 if descending else sign
    nan_key = 0 if descending else 2 * sign - 1
    if type(keys) is np.ndarray:
        keys[nan] = nan_key
    else:  # To assign through a mask, CuPy would wait for the device to count it.
        np.copyto(keys, nan_key, where=nan)
    return keys
