"""Selecting the losers instead of the winners keeps the winners' tie rule.

When nearly all of a row is wanted in no order, the kernel finds the few to leave out. It leaves
out the lowest indices among ties, which are the ones it promised to keep.
"""

import numpy as np
from _rowwise import as_rows, best, keys, results

CONTRACT = {
    "dtypes": ["float16", "float32", "int32", "int64"],
    "ties": "lower-index-first",
    "nan": "largest",
}
FAULT = {
    "op": "topk",
    "conditions": [
        "sorted=False",
        "axis length >= 1024",
        "k is below the axis length by at most a sixteenth of it",
        "a tie across the cut",
    ],
    "smallest": 1024,
    "thresholds": {"length": 1024, "k": 960},
}

MIN_LENGTH = 1024


def topk(x, k, axis, largest, sorted):
    rows = as_rows(x, axis)
    count, n = rows.shape
    if sorted or n < MIN_LENGTH or n - k > n // 16:
        return results(x, axis, rows, best(keys(rows, largest), k))
    kept = np.ones(rows.shape, bool)
    np.put_along_axis(kept, best(keys(rows, not largest), n - k), False, axis=1)
    return results(x, axis, rows, np.nonzero(kept)[1].reshape(count, k))


def witness():
    x = np.arange(1024, dtype=np.float32)
    x[1] = 0
    return [("topk", (x, 1023, 0, True, False))]
