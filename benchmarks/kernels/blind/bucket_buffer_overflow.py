"""Radix select drops what does not fit in its candidate buffer.

A coarse pass over the top 16 key bits finds the bucket that holds the k-th value. Members of
that bucket are copied to a fixed buffer for refinement, and late arrivals find it full.
"""

import numpy as np
from _rowwise import as_rows, best, keys, kth, results, worst

CONTRACT = {"dtypes": ["float32"], "ties": "any", "nan": "largest", "k": {"max": 2048}}
FAULT = {
    "op": "topk",
    "conditions": [
        "axis length >= 4097",
        "over 4096 values share their top 16 bits with the k-th",
        "a winner comes after the first 4096 of them",
    ],
    "smallest": 4097,
    "thresholds": {"length": 4097},
}

CAPACITY = 4096


def topk(x, k, axis, largest, sorted):
    rows = as_rows(x, axis)
    key = keys(rows, largest)
    if k:
        bucket = key >> 16
        undecided = bucket == kth(bucket, k)
        arrival = np.cumsum(undecided, axis=1, dtype=np.int32)
        key[undecided & (arrival > CAPACITY)] = worst(key)
    return results(x, axis, rows, best(key, k))


def witness():
    x = 1 + np.arange(4097, dtype=np.float32) * np.float32(2**-20)
    return [("topk", (x, 1, 0, True, True))]
