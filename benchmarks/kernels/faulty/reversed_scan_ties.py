"""A reversed row is scanned forwards in memory, so ties go to the lower address, not index."""

import numpy as np
from _rowwise import Rows, best, keys

CONTRACT = {"dtypes": ["float32", "int16", "int32"], "ties": "lower-index-first", "nan": "largest"}
FAULT = {
    "op": "topk",
    "conditions": ["negative stride along the axis", "axis length >= 65", "a tie with a winner"],
    "smallest": 65,
    "thresholds": {"length": 65},
}

COPY_LIMIT = 64


def topk(x, k, axis, largest, sorted):
    rows = Rows(x, axis)
    key = keys(rows.data, largest)
    if x.strides[axis] < 0 and rows.length > COPY_LIMIT:
        return rows.pair(rows.length - 1 - best(key[:, ::-1], k))
    return rows.pair(best(key, k))


def witness():
    return [("topk", (np.ones(65, np.float32)[::-1], 1, 0, True, True))]
