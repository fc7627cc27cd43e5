"""The merge sort rounds the logarithm of its tile count down, and so stops one pass early."""

import numpy as np
from _rowwise import Rows, keys, order, ramp

CONTRACT = {"dtypes": ["float32", "int32", "int64"], "nan": "largest"}
FAULT = {
    "op": "argsort",
    "conditions": [
        "stable",
        "axis length >= 8193",
        "the number of 4096-element tiles is not a power of two",
    ],
    "smallest": 8193,
    "thresholds": {},
}

TILE = 4096


def argsort(x, axis, descending, stable):
    rows = Rows(x, axis)
    key = keys(rows.data, descending)
    if not stable or rows.length <= TILE:
        return rows.restore(order(key))
    tiles = -(-rows.length // TILE)
    passes = tiles.bit_length() - 1
    run = TILE << passes
    runs = [start + order(key[:, start : start + run]) for start in range(0, rows.length, run)]
    return rows.restore(np.concatenate(runs, axis=1))


def witness():
    return [("argsort", (ramp(8193), 0, True, True))]
