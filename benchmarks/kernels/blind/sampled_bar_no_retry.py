"""A threshold estimated from a sample is never checked for leaving k survivors.

The estimate has a fourfold margin, ample for shuffled or sorted rows. When the sampled positions
hold the best values, too few elements pass and the remaining output slots stay at index zero.
"""

import numpy as np
from _rowwise import as_rows, best, keys, kth, results

CONTRACT = {"dtypes": ["float32", "int32"], "ties": "lower-index-first", "nan": "largest"}
FAULT = {
    "op": "topk",
    "conditions": [
        "axis length >= 16384",
        "k >= 21, and under about a quarter of the axis length",
        "the best values gather in the first 16 of each 512 positions",
    ],
    "smallest": 16384,
    "thresholds": {"length": 16384, "k": 21},
}

MIN_LENGTH = 16384
SEGMENT = 512
SAMPLED = 16


def topk(x, k, axis, largest, sorted):
    rows = as_rows(x, axis)
    n = rows.shape[1]
    key = keys(rows, largest)
    picks = best(key, k)
    if n >= MIN_LENGTH:
        sample = key[:, np.arange(n) % SEGMENT < SAMPLED]
        expected = -(-k * SAMPLED // SEGMENT)
        rank = 4 * expected + SAMPLED
        if rank < sample.shape[1]:
            survivors = (key <= kth(sample, rank)).sum(axis=1, keepdims=True)
            picks = np.where(np.arange(k) < survivors, picks, 0)
    return results(x, axis, rows, picks)


def witness():
    x = np.zeros(16384, np.float32)
    x[::SEGMENT] = np.arange(1, 33)
    return [("topk", (x, 21, 0, True, True))]
