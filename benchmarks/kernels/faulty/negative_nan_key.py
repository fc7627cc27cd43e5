"""The key transform flips bits by sign and forgets NaN, so a negative NaN ranks below -inf."""

import numpy as np
from _rowwise import Rows, best, keys

CONTRACT = {"dtypes": ["float16", "bfloat16", "float32", "float64"], "nan": "largest"}
FAULT = {
    "op": "topk",
    "conditions": ["a NaN with its sign bit set"],
    "smallest": 2,
    "thresholds": {},
}


def topk(x, k, axis, largest, sorted):
    rows = Rows(x, axis)
    return rows.pair(best(keys(rows.data, largest, nan="by-sign"), k))


def witness():
    return [("topk", (np.array([0, 0xFFC00000], np.uint32).view(np.float32), 1, 0, True, True))]
