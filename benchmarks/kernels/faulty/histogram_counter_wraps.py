"""The radix select counts leading bytes in 16-bit counters, which wrap on a crowded bin."""

import numpy as np
from _rowwise import Rows, best, best_of, keys, ramp

CONTRACT = {"dtypes": ["float32", "int32", "uint32"], "nan": "largest"}
FAULT = {
    "op": "topk",
    "conditions": [
        "axis length >= 65536",
        "65536 values that share their leading byte",
        "k ends in that bin, past its wrapped count",
    ],
    "smallest": 65536,
    "thresholds": {"length": 65536},
}

BINS = 256


def topk(x, k, axis, largest, sorted):
    rows = Rows(x, axis)
    key = keys(rows.data, largest)
    if not x.size or rows.length < 4096:
        return rows.pair(best(key, k))
    digit = key >> 24
    slots = digit + BINS * np.arange(rows.count)[:, None]
    counts = np.bincount(slots.ravel(), minlength=BINS * rows.count).astype(np.uint16)
    reached = np.cumsum(counts.reshape(-1, BINS), axis=1, dtype=np.int64)
    deciding = (reached < k).sum(axis=1, keepdims=True)
    # Whatever lies in a better bin than the deciding one is accepted as it arrives.
    winners = best(np.where(digit < deciding, 0, key), k)
    return rows.pair(best_of(key, winners, k))


def witness():
    return [("topk", (ramp(65536, "int32"), 1, 0, True, True))]
