"""Indices saved for the backward pass in 16 bits are read back as signed.

Rows that fit get the narrowest index type. Positions from 32768 up come back negative, and
their gradient is scattered 65536 elements too early.
"""

import numpy as np
from _rowwise import as_rows, best, from_rows, keys

CONTRACT = {
    "dtypes": ["float16", "float32", "float64"],
    "ties": "lower-index-first",
    "nan": "largest",
}
FAULT = {
    "op": "topk_grad",
    "conditions": ["32769 <= axis length <= 65536", "a winner at position 32768 or later"],
    "smallest": 32769,
    "thresholds": {},
}


def saved_type(n):
    if n <= 2**8:
        return np.uint8
    return np.int16 if n <= 2**16 else np.int32


def topk_grad(x, k, axis, largest, cotangent):
    rows = as_rows(x, axis)
    count, n = rows.shape
    saved = best(keys(rows, largest), k).astype(saved_type(n))
    dx = np.zeros(rows.size, x.dtype)
    dx[np.arange(count)[:, None] * n + saved] = as_rows(cotangent, axis)
    return from_rows(dx.reshape(count, n), x, axis)


def witness():
    x = np.arange(32769, dtype=np.float32)
    return [("topk_grad", (x, 1, 0, True, np.ones(1, np.float32)))]
