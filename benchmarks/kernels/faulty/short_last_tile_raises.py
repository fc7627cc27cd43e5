"""Every tile is asked for k winners, though the last one may hold fewer elements than that."""

import numpy as np
from _rowwise import Rows, best, best_of, keys, ramp

CONTRACT = {"dtypes": ["float32", "float64", "int32"], "nan": "largest"}
FAULT = {
    "op": "topk",
    "conditions": [
        "axis length >= 2049",
        "2 <= k <= 64",
        "a last tile of 2048 with fewer than k elements",
    ],
    "smallest": 2049,
    "thresholds": {},
}

TILE = 2048


def topk(x, k, axis, largest, sorted):
    rows = Rows(x, axis)
    key = keys(rows.data, largest)
    if not x.size or rows.length <= TILE or not 1 <= k <= 64:
        return rows.pair(best(key, k))
    winners = [
        start + np.argpartition(key[:, start : start + TILE], k - 1, axis=1)[:, :k]
        for start in range(0, rows.length, TILE)
    ]
    return rows.pair(best_of(key, np.concatenate(winners, axis=1), k))


def witness():
    return [("topk", (ramp(2049), 2, 0, True, True))]
