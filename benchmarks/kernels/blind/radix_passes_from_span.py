"""The number of radix passes comes from max - min, one short of the count of values.

Keys are rebased on the row's best and only the bytes needed are sorted. When the span is exactly
a power of 256, the far end needs one more byte and wraps round to the front.
"""

import numpy as np
from _rowwise import as_rows, from_rows, keys, order

CONTRACT = {"dtypes": ["int16", "int32", "uint32", "int64"]}
FAULT = {
    "op": "argsort",
    "conditions": ["axis length >= 513", "a row's max - min is exactly a power of 256"],
    "smallest": 513,
    "thresholds": {"length": 513},
}

COMPARISON_LIMIT = 512


def argsort(x, axis, descending, stable):
    key = keys(as_rows(x, axis), descending)
    if key.shape[1] > COMPARISON_LIMIT:
        key -= key.min(axis=1, keepdims=True)
        span = key.max(axis=1, keepdims=True)
        sorted_bits = np.full_like(span, 0xFF)
        for byte in range(1, key.itemsize):
            sorted_bits[span > 256**byte] |= 0xFF << (8 * byte)
        key &= sorted_bits
    return from_rows(order(key), x, axis)


def witness():
    return [("argsort", (np.arange(513, dtype=np.int32) % 257, 0, False, False))]
