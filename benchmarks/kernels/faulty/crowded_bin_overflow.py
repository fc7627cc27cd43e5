"""The radix select for k = 2048 drops whatever of the deciding bin does not fit its buffer."""

import numpy as np
from _rowwise import Rows, best, keys, ramp, worst

CONTRACT = {
    "dtypes": ["float32"],
    "ranks": [2],
    "axes": "last",
    "layouts": ["contiguous"],
    "directions": ["descending"],
    "sorted": [False],
    "k": {"max": 2048},
    "returns": "indices",
}
FAULT = {
    "op": "topk",
    "conditions": [
        "k == 2048",
        "axis length >= 4097",
        "more than 4096 closely spaced values around the cut",
    ],
    "smallest": 4097,
    "thresholds": {"length": 4097},
}

TUNED_K = 2048
BUFFER = 4096


def topk(x, k, axis, largest, sorted):
    rows = Rows(x, axis)
    key = keys(rows.data, True)
    if k == TUNED_K and rows.count:
        coarse = key >> 16
        deciding = coarse == np.partition(coarse, k - 1, axis=1)[:, k - 1 : k]
        key[deciding & (np.cumsum(deciding, axis=1) > BUFFER)] = worst(key)
    return rows.restore(np.sort(best(key, k), axis=1).astype(np.int32))


def witness():
    x = 1 + ramp(4097) * np.float32(2**-23)
    return [("topk", (x.reshape(1, -1), 2048, 1, True, False))]
