"""The smallest are found as the largest of -x, but the least integer is its own negation."""

import numpy as np
from _rowwise import Rows, best, keys

CONTRACT = {"dtypes": ["float32", "int8", "int32", "int64"]}
FAULT = {
    "op": "topk",
    "conditions": ["signed integer dtype", "smallest", "the dtype's minimum in a row"],
    "smallest": 2,
    "thresholds": {},
}


def topk(x, k, axis, largest, sorted):
    rows = Rows(x, axis)
    return rows.pair(best(keys(rows.data if largest else -rows.data, True), k))


def witness():
    return [("topk", (np.array([-128, 0], np.int8), 1, 0, False, True))]
