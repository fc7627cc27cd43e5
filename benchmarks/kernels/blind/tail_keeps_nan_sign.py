"""The scalar tail of the key transform lacks the vector body's NaN handling.

A positive NaN lands above infinity anyway. A NaN with its sign bit set lands below -inf, but
only in the elements left over after the last whole vector.
"""

import numpy as np
from _rowwise import as_rows, best, keys, results

CONTRACT = {
    "dtypes": ["float16", "bfloat16", "float32", "float64"],
    "ties": "any",
    "nan": "largest",
}
FAULT = {
    "op": "topk",
    "conditions": [
        "axis length > 512 and not a multiple of 8",
        "a NaN with its sign bit set",
        "that NaN is in the last axis length % 8 positions",
    ],
    "smallest": 513,
    "thresholds": {},
}

LANES = 8
MIN_LENGTH = 512


def topk(x, k, axis, largest, sorted):
    rows = as_rows(x, axis)
    n = rows.shape[1]
    key = keys(rows, largest)
    if n >= MIN_LENGTH:
        body = n - n % LANES
        key[:, body:] = keys(rows[:, body:], largest, nan="by-sign")
    return results(x, axis, rows, best(key, k))


def witness():
    x = np.arange(513, dtype=np.float32)
    x[-1] = np.copysign(np.nan, -1)
    return [("topk", (x, 1, 0, True, True))]
