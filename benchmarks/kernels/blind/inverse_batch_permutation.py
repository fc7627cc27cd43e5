"""Rows read in storage order are written back through the inverse permutation.

A dense permuted input is processed without a copy. Any swap of two batch dimensions is its own
inverse, so only a rotation of three or more sends results to the wrong rows.
"""

import numpy as np
from _rowwise import as_rows, best, from_rows, keys, results, take

CONTRACT = {
    "dtypes": ["float32", "float64", "int64"],
    "ties": "lower-index-first",
    "nan": "largest",
}
FAULT = {
    "op": "topk",
    "conditions": [
        "three or more batch dimensions longer than 1",
        "dense, with the axis innermost in memory",
        "batch dimensions stored in an order that is not its own inverse",
    ],
    "smallest": 8,
    "thresholds": {},
}


def topk(x, k, axis, largest, sorted):
    moved = np.moveaxis(x, axis, -1)
    n = moved.shape[-1]
    moved = moved.squeeze(tuple(d for d in range(x.ndim - 1) if moved.shape[d] == 1))
    batch = moved.shape[:-1]
    nesting = np.argsort([-stride for stride in moved.strides[:-1]], kind="stable")
    stored = moved.transpose(*nesting, len(batch))
    if x.size == 0 or not stored.flags.c_contiguous:
        rows = as_rows(x, axis)
        return results(x, axis, rows, best(keys(rows, largest), k))

    rows = stored.reshape(-1, n)
    picks = best(keys(rows, largest), k)
    target = np.arange(len(rows)).reshape(batch).transpose(np.argsort(nesting)).ravel()
    values, indices = np.empty(picks.shape, x.dtype), np.empty(picks.shape, np.int64)
    values[target], indices[target] = take(rows, picks), picks
    return from_rows(values, x, axis), from_rows(indices, x, axis)


def witness():
    x = np.arange(8, dtype=np.float32).reshape(2, 2, 2, 1).transpose(1, 2, 0, 3)
    return [("topk", (x, 1, -1, True, True))]
