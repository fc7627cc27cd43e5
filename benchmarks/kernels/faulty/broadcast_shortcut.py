"""One row stands for all when any batch dimension is broadcast, instead of when all are."""

import numpy as np
from _rowwise import Rows, keys, order, ramp, take

CONTRACT = {"dtypes": ["float32", "float64", "int32"], "nan": "largest"}
FAULT = {
    "op": "sort",
    "conditions": [
        "rank >= 3",
        "a broadcast batch dimension",
        "another batch dimension whose rows differ",
    ],
    "smallest": 4,
    "thresholds": {},
}


def sort(x, axis, descending, stable):
    rows = Rows(x, axis)
    strides = np.moveaxis(x, axis, -1).strides
    if any(stride == 0 for size, stride in zip(rows.batch, strides) if size > 1):
        first = rows.data[:1]
        return rows.restore(take(first, order(keys(first, descending))).repeat(rows.count, 0))
    return rows.values(order(keys(rows.data, descending)))


def witness():
    x = np.lib.stride_tricks.as_strided(ramp(2), (2, 2, 1), (0, 4, 4))
    return [("sort", (x, 2, False, True))]
