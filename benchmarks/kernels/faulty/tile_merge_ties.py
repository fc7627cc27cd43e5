"""Each tile's winners are merged in ahead of the earlier tiles', so later tiles win ties."""

import numpy as np
from _rowwise import Rows, best, best_of, keys

CONTRACT = {
    "dtypes": ["bfloat16", "float32", "int32"],
    "ties": "lower-index-first",
    "nan": "largest",
}
FAULT = {
    "op": "topk",
    "conditions": ["axis length >= 4097", "k >= 17", "a winner tied across tiles of 4096"],
    "smallest": 4097,
    "thresholds": {"length": 4097, "k": 17},
}

TILE = 4096
REGISTER_K = 16


def topk(x, k, axis, largest, sorted):
    rows = Rows(x, axis)
    key = keys(rows.data, largest)
    if k <= REGISTER_K or rows.length <= TILE:
        return rows.pair(best(key, k))
    winners = []
    for start in range(0, rows.length, TILE):
        winners.insert(0, start + best(key[:, start : start + TILE], k))
    return rows.pair(best_of(key, np.concatenate(winners, axis=1), k))


def witness():
    return [("topk", (np.ones(4097, np.float32), 17, 0, True, True))]
