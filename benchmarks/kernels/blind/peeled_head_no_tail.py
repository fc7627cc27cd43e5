"""The vector path peels a head to reach alignment but has no tail loop.

It is chosen only for lengths that are whole vectors, so no tail seemed possible. Peeling a head
leaves one, and those last elements are never read.
"""

import numpy as np
from _rowwise import as_rows, best, is_last, keys, results

CONTRACT = {
    "dtypes": ["float16", "bfloat16", "float32"],
    "ties": "lower-index-first",
    "nan": "largest",
}
FAULT = {
    "op": "topk",
    "conditions": [
        "contiguous along the last axis but not 16-byte aligned",
        "axis length >= 2048 and a whole number of 16-byte vectors",
        "k <= 64",
        "a winner in the row's last partial vector",
    ],
    "smallest": 2048,
    "thresholds": {},
}

VECTOR_BYTES = 16
MIN_LENGTH = 2048
MAX_K = 64


def topk(x, k, axis, largest, sorted):
    rows = as_rows(x, axis)
    n = rows.shape[1]
    lanes = VECTOR_BYTES // x.itemsize
    in_place = x.flags.c_contiguous and is_last(x, axis)
    read = n
    if in_place and n >= MIN_LENGTH and n % lanes == 0 and k <= MAX_K:
        head = -x.ctypes.data % VECTOR_BYTES // x.itemsize
        read = head + (n - head) // lanes * lanes
    return results(x, axis, rows, best(keys(rows[:, :read], largest), k))


def witness():
    storage = np.zeros(2048 + 8, np.float32)
    start = -storage.ctypes.data % VECTOR_BYTES // 4 + 1
    x = storage[start : start + 2048]
    x[-1] = 1
    return [("topk", (x, 1, 0, True, True))]
