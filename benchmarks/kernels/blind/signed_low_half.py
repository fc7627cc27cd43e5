"""The 64-bit comparison, built from 32-bit ones, treats the low halves as signed.

Only the in-register network for middling lengths uses it. Small values and widely scattered
values both sort correctly: the high halves must tie while bit 31 differs.
"""

import numpy as np
from _rowwise import as_rows, from_rows, keys, order, take

CONTRACT = {"dtypes": ["int32", "uint32", "int64", "uint64"]}
FAULT = {
    "op": "sort",
    "conditions": [
        "64-bit dtype",
        "65 <= axis length <= 256",
        "two values with equal high halves that differ in bit 31",
    ],
    "smallest": 65,
    "thresholds": {},
}

INSERTION = 64
NETWORK = 256


def sort(x, axis, descending, stable):
    rows = as_rows(x, axis)
    key = keys(rows, descending)
    if x.itemsize == 8 and INSERTION < rows.shape[1] <= NETWORK:
        high, low = (key >> 32).astype(np.uint32), key.astype(np.uint32).view(np.int32)
        positions = order(keys(low, False))
        positions = take(positions, order(take(high, positions)))
    else:
        positions = order(key)
    return from_rows(take(rows, positions), x, axis)


def witness():
    return [("sort", (np.arange(65, dtype=np.int64) + (2**31 - 32), 0, False, False))]
