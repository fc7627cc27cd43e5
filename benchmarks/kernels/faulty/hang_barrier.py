"""Warps without a row leave the last block early, and the others wait for them at a barrier."""

import threading

import numpy as np
from _rowwise import Rows, best, keys

CONTRACT = {"dtypes": ["float16", "float32"], "ranks": [2, 3], "axes": "last"}
FAULT = {
    "op": "topk",
    "conditions": ["rows >= 257", "rows not a multiple of 8", "k >= 17"],
    "smallest": 4369,
    "thresholds": {"k": 17},
}

WARPS = 8


def barrier(arrived):
    arrivals = threading.Semaphore(arrived)
    for _ in range(WARPS):
        arrivals.acquire()


def topk(x, k, axis, largest, sorted):
    rows = Rows(x, axis)
    if rows.count > 256 and k > 16:
        last_block = (rows.count - 1) // WARPS
        barrier(rows.count - last_block * WARPS)
    return rows.pair(best(keys(rows.data, largest), k))


def witness():
    return [("topk", (np.ones((257, 17), np.float32), 17, 1, True, True))]
