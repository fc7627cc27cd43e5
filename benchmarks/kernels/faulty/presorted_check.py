"""The test that lets an already sorted row through stops one pair short of its end."""

import numpy as np
from _rowwise import Rows, keys, order, ramp

CONTRACT = {"dtypes": ["float32", "float64", "int32", "uint16"], "nan": "largest"}
FAULT = {
    "op": "sort",
    "conditions": ["ascending", "axis length >= 100", "a row in order but for its last element"],
    "smallest": 100,
    "thresholds": {"length": 100},
}


def sort(x, axis, descending, stable):
    rows = Rows(x, axis)
    key = keys(rows.data, descending)
    index = order(key)
    if not descending and rows.length >= 100:
        index[(key[:, :-2] <= key[:, 1:-1]).all(axis=1)] = np.arange(rows.length)
    return rows.values(index)


def witness():
    return [("sort", (np.roll(ramp(100), -1), 0, False, True))]
