"""Each lane's private queue is shallower than k.

Lanes stride through the row and keep their best eight, which is only enough while the winners
are spread over the lanes.
"""

import numpy as np
from _rowwise import as_rows, best, keys, results, take, tiled, worst

CONTRACT = {"dtypes": ["float16", "float32", "int32"], "ties": "any", "nan": "largest"}
FAULT = {
    "op": "topk",
    "conditions": [
        "axis length >= 513",
        "9 <= k <= 32",
        "nine winners at positions equal modulo 64",
    ],
    "smallest": 513,
    "thresholds": {"length": 513},
}

LANES = 64
DEPTH = 8
MAX_K = 32


def topk(x, k, axis, largest, sorted):
    rows = as_rows(x, axis)
    key = keys(rows, largest)
    if k > MAX_K or key.shape[1] < LANES * DEPTH:
        return results(x, axis, rows, best(key, k))
    steps = tiled(key, LANES, worst(key))
    queues = best(steps.transpose(0, 2, 1), DEPTH) * LANES + np.arange(LANES)[:, None]
    pool = np.sort(queues.reshape(len(key), LANES * DEPTH), axis=1)
    padded = steps.reshape(len(key), steps.shape[1] * LANES)
    return results(x, axis, rows, take(pool, best(take(padded, pool), k)))


def witness():
    x = np.zeros(513, np.float32)
    x[::LANES] = 1
    return [("topk", (x, 9, 0, True, True))]
