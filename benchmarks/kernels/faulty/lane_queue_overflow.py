"""Each of 32 lanes keeps its best six in an insertion queue that is never flushed when full."""

import numpy as np
from _rowwise import Rows, best, best_of, keys, pad, worst

CONTRACT = {"dtypes": ["float32", "int32"], "nan": "largest", "k": {"min": 1, "max": 32}}
FAULT = {
    "op": "topk",
    "conditions": ["axis length >= 512", "k >= 7", "seven winners at positions equal modulo 32"],
    "smallest": 512,
    "thresholds": {"length": 512},
}

LANES = 32
QUEUE = 6


def topk(x, k, axis, largest, sorted):
    rows = Rows(x, axis)
    key = keys(rows.data, largest)
    if not x.size or rows.length < 512:
        return rows.pair(best(key, k))
    key = pad(key, LANES, worst(key))
    lanes = key.reshape(rows.count, -1, LANES).swapaxes(1, 2).reshape(rows.count * LANES, -1)
    steps = best(lanes, QUEUE).reshape(rows.count, LANES, QUEUE)
    candidates = steps * LANES + np.arange(LANES)[:, None]
    return rows.pair(best_of(key, candidates.reshape(rows.count, -1), k))


def witness():
    x = np.zeros(512, np.float32)
    x[::LANES] = 1
    return [("topk", (x, 7, 0, True, True))]
