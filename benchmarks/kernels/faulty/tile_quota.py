"""The first pass keeps 32 candidates from each tile, even when k is larger than that."""

import numpy as np
from _rowwise import Rows, best, best_of, keys, pad, ramp, worst

CONTRACT = {"dtypes": ["float16", "float32"], "ranks": [1, 2], "axes": "last", "nan": "largest"}
FAULT = {
    "op": "topk",
    "conditions": [
        "axis length >= 8193",
        "33 <= k <= 128",
        "more than 32 winners in one tile of 256",
    ],
    "smallest": 8193,
    "thresholds": {"length": 8193},
}

TILE = 256
QUOTA = 32


def topk(x, k, axis, largest, sorted):
    rows = Rows(x, axis)
    key = keys(rows.data, largest)
    if not x.size or rows.length <= 8192 or k > 128:
        return rows.pair(best(key, k))
    key = pad(key, TILE, worst(key))
    local = best(key.reshape(-1, TILE), QUOTA).reshape(rows.count, -1, QUOTA)
    candidates = local + np.arange(0, key.shape[1], TILE)[:, None]
    return rows.pair(best_of(key, candidates.reshape(rows.count, -1), k))


def witness():
    return [("topk", (ramp(8193), 33, 0, False, True))]
