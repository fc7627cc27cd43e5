"""The already-sorted check compares neighbours inside each block but not across blocks.

A row made of sorted runs that break only at block boundaries is returned as it came.
"""

import numpy as np
from _rowwise import as_rows, from_rows, keys, order, take, tiled, worst

CONTRACT = {"dtypes": ["float32", "float64", "int32"], "nan": "largest"}
FAULT = {
    "op": "sort",
    "conditions": [
        "axis length >= 513",
        "every aligned block of 512 is already in order",
        "the row as a whole is not",
    ],
    "smallest": 513,
    "thresholds": {"length": 513},
}

BLOCK = 512


def sort(x, axis, descending, stable):
    rows = as_rows(x, axis)
    key = keys(rows, descending)
    positions = order(key)
    if rows.shape[1] >= BLOCK:
        blocks = tiled(key, BLOCK, worst(key))
        presorted = (blocks[:, :, :-1] <= blocks[:, :, 1:]).all(axis=(1, 2))
        positions[presorted] = np.arange(rows.shape[1])
    return from_rows(take(rows, positions), x, axis)


def witness():
    return [("sort", (np.arange(513, dtype=np.float32) % BLOCK, 0, False, False))]
