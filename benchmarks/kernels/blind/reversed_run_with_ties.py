"""A row that runs the wrong way is reversed even when it has ties.

The shortcut excludes constant rows but tests the rest with >= where stability needs >.
"""

import numpy as np
from _rowwise import as_rows, from_rows, keys, order

CONTRACT = {"dtypes": ["float16", "float32", "int32", "int64"], "nan": "largest"}
FAULT = {
    "op": "argsort",
    "conditions": [
        "stable=True",
        "axis length >= 256",
        "the whole row is ordered against the requested direction",
        "it has ties but is not constant",
    ],
    "smallest": 256,
    "thresholds": {"length": 256},
}

MIN_LENGTH = 256


def argsort(x, axis, descending, stable):
    key = keys(as_rows(x, axis), descending)
    n = key.shape[1]
    positions = order(key)
    if n >= MIN_LENGTH:
        backwards = (key[:, :-1] >= key[:, 1:]).all(axis=1) & (key[:, 0] > key[:, -1])
        positions[backwards] = np.arange(n)[::-1]
    return from_rows(positions, x, axis)


def witness():
    return [("argsort", (np.arange(256, dtype=np.int32) // 2, 0, True, True))]
