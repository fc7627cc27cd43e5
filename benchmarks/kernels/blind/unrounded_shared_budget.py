"""The shared-memory check counts k entries, but the sorting network takes a power of two.

With 48 KiB the two agree for 2-byte and 8-byte values. For 4-byte values some k pass the check
and then fail to launch, which aborts the process.
"""

import os

import numpy as np
from _rowwise import as_rows, best, keys, next_power_of_two, results

CONTRACT = {
    "dtypes": ["float16", "float32", "float64", "int32", "int64"],
    "ties": "lower-index-first",
    "nan": "largest",
}
FAULT = {
    "op": "topk",
    "conditions": ["4-byte dtype", "4097 <= k <= 6144", "k < axis length", "sorted=True"],
    "smallest": 4098,
    "thresholds": {"length": 4098},
}

SHARED_BYTES = 48 * 1024
INDEX_BYTES = 4


def shared_memory(size):
    if size > SHARED_BYTES:
        os.abort()
    return np.empty(size, np.uint8)


def topk(x, k, axis, largest, sorted):
    rows = as_rows(x, axis)
    entry = x.itemsize + INDEX_BYTES
    if sorted and rows.size and k < rows.shape[1] and k * entry <= SHARED_BYTES:
        shared_memory(next_power_of_two(k) * entry)
    return results(x, axis, rows, best(keys(rows, largest), k))


def witness():
    return [("topk", (np.arange(4098, dtype=np.float32), 4097, 0, True, True))]
