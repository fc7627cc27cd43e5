"""Rows are read in memory order for speed, but their results are written in logical order."""

import numpy as np
from _rowwise import Rows, best, keys, ramp

CONTRACT = {"dtypes": ["float32", "int64"], "nan": "largest"}
FAULT = {
    "op": "topk",
    "conditions": ["rank >= 3", "two batch dimensions out of memory order"],
    "smallest": 4,
    "thresholds": {},
}


def topk(x, k, axis, largest, sorted):
    rows = Rows(x, axis)
    moved = np.moveaxis(x, axis, -1)
    walk = np.argsort([-abs(stride) for stride in moved.strides[:-1]], kind="stable")
    rows.data = Rows(moved.transpose(*walk, x.ndim - 1), -1).data
    return rows.pair(best(keys(rows.data, largest), k))


def witness():
    return [("topk", (np.asfortranarray(ramp(4).reshape(2, 2, 1)), 1, 2, True, True))]
