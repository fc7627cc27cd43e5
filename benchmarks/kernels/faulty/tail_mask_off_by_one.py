"""The last, partial vector is masked with `<=` for `<`, so one element past the row is read."""

import numpy as np
from _rowwise import Rows, best, keys, ramp, take

CONTRACT = {"dtypes": ["float32", "int32"], "nan": "largest"}
FAULT = {
    "op": "topk",
    "conditions": [
        "rows contiguous in memory",
        "axis length >= 257",
        "axis length not a multiple of 4",
        "the element after a row would win",
    ],
    "smallest": 257,
    "thresholds": {},
}

LANES = 4


def topk(x, k, axis, largest, sorted):
    rows = Rows(x, axis)
    loaded = rows.data
    if x.size and rows.dense and rows.length > 256:
        lanes = np.arange(rows.length + -rows.length % LANES)
        shape = rows.count, np.count_nonzero(lanes <= rows.length)
        strides = rows.length * x.itemsize, x.itemsize
        loaded = np.lib.stride_tricks.as_strided(loaded, shape, strides).copy()
    index = best(keys(loaded, largest), k)
    return rows.restore(take(loaded, index)), rows.restore(index)


def witness():
    return [("topk", (ramp(258)[:257], 1, 0, True, True))]
