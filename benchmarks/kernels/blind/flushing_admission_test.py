"""The test that admits elements to the queue flushes subnormals to zero.

The first tile seeds the queue with exact integer keys. Later elements must beat its k-th value
in a floating-point comparison, and that one instruction runs in flush-to-zero mode.
"""

import numpy as np
from _rowwise import as_rows, best, keys, results, take, worst

CONTRACT = {
    "dtypes": ["bfloat16", "float32"],
    "ties": "lower-index-first",
    "nan": "largest",
    "subnormals": "kept",
}
FAULT = {
    "op": "topk",
    "conditions": [
        "axis length >= 2049",
        "k <= 32",
        "the k-th best of the first 2048 is zero or subnormal",
        "a later winner is zero or subnormal too",
    ],
    "smallest": 2049,
    "thresholds": {"length": 2049},
}

TILE = 2048
MAX_K = 32


def flushed(rows):
    bits = rows.view(f"u{rows.itemsize}")
    exponent = (bits >> (8 * rows.itemsize - 9)) & 0xFF
    return (bits * (exponent != 0)).view(rows.dtype)


def topk(x, k, axis, largest, sorted):
    rows = as_rows(x, axis)
    key = keys(rows, largest)
    if rows.shape[1] > TILE and 0 < k <= MAX_K:
        compared = keys(flushed(rows), largest)
        bar = take(compared, best(key[:, :TILE], k)[:, -1:])
        key[:, TILE:][compared[:, TILE:] >= bar] = worst(key)
    return results(x, axis, rows, best(key, k))


def witness():
    x = np.zeros(2049, np.float32)
    x[-1] = 1e-40
    return [("topk", (x, 1, 0, True, True))]
