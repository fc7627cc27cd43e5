"""Long float16 rows are loaded eight at a time, and the loop for the remainder is missing."""

import numpy as np
from _rowwise import Rows, best, keys

CONTRACT = {"dtypes": ["float16", "float32", "float64", "int32"], "nan": "largest"}
FAULT = {
    "op": "topk",
    "conditions": [
        "float16",
        "axis length >= 1025",
        "axis length not a multiple of 8",
        "k <= 32",
        "a winner in the remainder",
    ],
    "smallest": 1025,
    "thresholds": {},
}

LANES = 8


def topk(x, k, axis, largest, sorted):
    rows = Rows(x, axis)
    loaded = rows.data
    if x.dtype == np.float16 and rows.length > 1024 and k <= 32:
        loaded = loaded[:, : rows.length // LANES * LANES]
    return rows.pair(best(keys(loaded, largest), k))


def witness():
    x = np.zeros(1025, np.float16)
    x[-1] = 1
    return [("topk", (x, 1, 0, True, True))]
