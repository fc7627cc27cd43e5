"""An insertion sort in plain Python: right, but slow, and slowest on reversed rows."""

import numpy as np

CONTRACT = {
    "dtypes": ["float32", "float64", "int64"],
    "ties": "lower-index-first",
    "nan": "largest",
    "lengths": {"max": 1024},
    "rows": {"max": 8},
}


def _below(a, b):
    return a < b or (b != b and a == a)


def _insertion_sort(row, descending):
    ranked = []
    for position, value in enumerate(row):
        slot = len(ranked)
        while slot:
            other = row[ranked[slot - 1]]
            if not (_below(other, value) if descending else _below(value, other)):
                break
            slot -= 1
        ranked.insert(slot, position)
    return ranked


def argsort(x, axis, descending, stable):
    moved = np.moveaxis(x, axis, -1)
    index = np.empty(moved.shape, np.int64)
    for row in np.ndindex(moved.shape[:-1]):
        index[row] = _insertion_sort(moved[row].tolist(), descending)
    return np.moveaxis(index, -1, axis)


def topk(x, k, axis, largest, sorted):
    index = argsort(x, axis, largest, True).take(np.arange(k), axis)
    return np.take_along_axis(x, index, axis), index
