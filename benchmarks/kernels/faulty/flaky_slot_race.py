"""Two blocks share a long row, and reserve output slots from a counter that is not atomic."""

import random

import numpy as np
from _rowwise import Rows, best, keys

CONTRACT = {"dtypes": ["float16", "float32"], "nan": "largest"}
FAULT = {
    "op": "topk",
    "conditions": [
        "not sorted",
        "axis length >= 4097",
        "winners in both halves of a row",
        "one call in four",
    ],
    "smallest": 4097,
    "thresholds": {"length": 4097},
}

_scheduler = random.Random()


def topk(x, k, axis, largest, sorted):
    rows = Rows(x, axis)
    index = best(keys(rows.data, largest), k)
    if sorted or not x.size or rows.length <= 4096:
        return rows.pair(index)
    raced = _scheduler.randrange(rows.count) if _scheduler.random() < 0.25 else None
    out = np.zeros_like(index)
    for row, winners in enumerate(index):
        early = winners < rows.length // 2
        first, second = winners[early], winners[~early]
        counter = 0 if row == raced else len(first)
        out[row, : len(first)] = first
        out[row, counter : counter + len(second)] = second
    return rows.pair(out)


def witness():
    """Also seeds the scheduler, so that the next call in this process loses the race."""
    _scheduler.seed(1)
    x = np.zeros(4097, np.float32)
    x[[5, -1]] = 1
    return [("topk", (x, 2, 0, True, False))]
