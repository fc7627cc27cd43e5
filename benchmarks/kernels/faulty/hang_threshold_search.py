"""The search for a bound that exactly k elements pass never ends if a tie spans the cut."""

import numpy as np
from _rowwise import Rows, best, keys, worst

CONTRACT = {"dtypes": ["float32", "int32"], "nan": "largest"}
FAULT = {
    "op": "topk",
    "conditions": ["not sorted", "axis length >= 257", "a tie across the cut"],
    "smallest": 257,
    "thresholds": {"length": 257},
}


def topk(x, k, axis, largest, sorted):
    rows = Rows(x, axis)
    key = keys(rows.data, largest)
    if sorted or k == 0 or rows.length <= 256:
        return rows.pair(best(key, k))
    low = np.zeros((rows.count, 1), np.int64)
    high = low + worst(key)
    while True:
        bound = (low + high) // 2
        passing = key <= bound
        count = passing.sum(axis=1, keepdims=True)
        if (count == k).all():
            return rows.pair(passing.nonzero()[1].reshape(rows.count, k))
        low = np.where(count < k, bound + 1, low)
        high = np.where(count > k, bound - 1, high)


def witness():
    return [("topk", (np.ones(257, np.float32), 1, 0, True, False))]
