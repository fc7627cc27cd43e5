"""Indices travel beside the values in 16 bits, whatever the length of the row."""

import numpy as np
from _rowwise import Rows, best, keys, ramp

CONTRACT = {"dtypes": ["float16", "float32", "int32"], "nan": "largest"}
FAULT = {
    "op": "topk",
    "conditions": ["axis length >= 65537", "a winner past position 65535"],
    "smallest": 65537,
    "thresholds": {"length": 65537},
}


def topk(x, k, axis, largest, sorted):
    rows = Rows(x, axis)
    values, index = rows.pair(best(keys(rows.data, largest), k))
    return values, index.astype(np.uint16).astype(np.int64)


def witness():
    return [("topk", (ramp(65537), 1, 0, True, True))]
