"""Off the last axis, the backward pass gathers through the permutation instead of scattering."""

import numpy as np
from _rowwise import Rows, keys, order, ramp

CONTRACT = {"dtypes": ["float32", "float64"], "nan": "largest"}
FAULT = {
    "op": "sort_grad",
    "conditions": ["axis not the last", "a permutation that is not its own inverse"],
    "smallest": 3,
    "thresholds": {},
}


def sort_grad(x, axis, descending, stable, cotangent):
    rows = Rows(x, axis)
    index = order(keys(rows.data, descending))
    incoming = Rows(cotangent, axis)
    if axis % x.ndim == x.ndim - 1:
        return rows.scatter(index, incoming.data)
    return incoming.values(index)


def witness():
    x = np.array([[2], [3], [1]], np.float32)
    return [("sort_grad", (x, 0, False, True, ramp(3).reshape(3, 1)))]
