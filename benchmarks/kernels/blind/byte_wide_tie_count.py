"""Each 256-element tile counts its ties with the k-th value in one byte.

A tile of nothing but ties reports none, so the next tile reuses its output slots. Any tie will
do, which hides this until so many are needed that the last slots stay unwritten.
"""

import numpy as np
from _rowwise import as_rows, best, keys, kth, results, tiled

CONTRACT = {
    "dtypes": ["float16", "bfloat16", "float32", "int8", "int32"],
    "ties": "any",
    "nan": "largest",
}
FAULT = {
    "op": "topk",
    "conditions": [
        "axis length >= 8193",
        "k >= 257",
        "an aligned run of 256 copies of the k-th value",
        "ties past that run are needed too",
    ],
    "smallest": 8193,
    "thresholds": {"length": 8193, "k": 257},
}

TILE = 256
SINGLE_BLOCK = 8192


def topk(x, k, axis, largest, sorted):
    rows = as_rows(x, axis)
    count, n = rows.shape
    key = keys(rows, largest)
    if n <= SINGLE_BLOCK or k == 0:
        return results(x, axis, rows, best(key, k))

    edge = kth(key, k)
    clear = (key < edge).sum(axis=1, dtype=np.int32)[:, None]
    picks = np.where(np.arange(k) < clear, best(key, k), 0)

    tied = tiled(key == edge, TILE, False)
    counts = tied.sum(axis=2, dtype=np.uint8)
    starts = clear + np.cumsum(counts, axis=1, dtype=np.int32) - counts
    slot = starts[:, :, None] + np.cumsum(tied, axis=2, dtype=np.int32) - 1
    stored = tied & (slot < k)
    row, position = np.nonzero(stored.reshape(count, tied.shape[1] * TILE))
    picks[row, slot[stored]] = position
    return results(x, axis, rows, picks)


def witness():
    x = np.zeros(8193, np.float32)
    x[TILE : 2 * TILE + 1] = 1
    return [("topk", (x, 257, 0, True, True))]
