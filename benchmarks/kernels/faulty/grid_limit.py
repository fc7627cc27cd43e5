"""One block serves each row, and the grid is clamped to 65535 blocks with no loop over the rest."""

import numpy as np
from _rowwise import Rows, best, keys, take

CONTRACT = {"dtypes": ["float32", "int64"], "ranks": [2], "axes": "last", "k": {"max": 64}}
FAULT = {
    "op": "topk",
    "conditions": ["rows >= 65536"],
    "smallest": 65536,
    "thresholds": {"rows": 65536},
}

MAX_GRID = 65535


def topk(x, k, axis, largest, sorted):
    rows = Rows(x, axis)
    values = np.zeros((rows.count, k), x.dtype)
    index = np.zeros((rows.count, k), np.int64)
    launched = rows.data[:MAX_GRID]
    index[:MAX_GRID] = best(keys(launched, largest), k)
    values[:MAX_GRID] = take(launched, index[:MAX_GRID])
    return values, index


def witness():
    return [("topk", (np.ones((65536, 1), np.float32), 1, 1, True, True))]
