"""Candidates are filtered by a float comparison with a sampled bound, which no NaN passes."""

import numpy as np
from _rowwise import Rows, best, keys, ramp, take, worst

CONTRACT = {"dtypes": ["float32", "float64"], "nan": "largest"}
FAULT = {
    "op": "topk",
    "conditions": ["largest", "axis length >= 2048", "k <= 16", "NaN"],
    "smallest": 2048,
    "thresholds": {"length": 2048},
}

SAMPLE = 256


def topk(x, k, axis, largest, sorted):
    rows = Rows(x, axis)
    key = keys(rows.data, largest)
    if largest and rows.length >= 2048 and 1 <= k <= 16:
        bound = take(rows.data, best(key[:, :SAMPLE], k)[:, -1:])
        with np.errstate(invalid="ignore"):
            key[~(rows.data >= bound)] = worst(key)
    return rows.pair(best(key, k))


def witness():
    x = ramp(2048)
    x[1000] = np.nan
    return [("topk", (x, 1, 0, True, True))]
