"""The scratch buffer's padding is filled when it is allocated, and not when it is reused."""

import numpy as np
from _rowwise import Rows, best, keys, ramp, worst

CONTRACT = {"dtypes": ["float32", "int32"], "nan": "largest"}
FAULT = {
    "op": "topk",
    "conditions": [
        "an earlier call left better values in the scratch buffer",
        "axis length >= 513",
        "axis length not a multiple of 512",
        "k <= 64",
    ],
    "smallest": 513,
    "thresholds": {},
}

TILE = 512
_scratch = np.empty(0, np.uint32)


def workspace(count, width):
    global _scratch
    if _scratch.size < count * width:
        _scratch = np.full(count * width, worst(_scratch), np.uint32)
    return _scratch[: count * width].reshape(count, width)


def topk(x, k, axis, largest, sorted):
    rows = Rows(x, axis)
    key = keys(rows.data, largest)
    if rows.length <= TILE or k > 64:
        return rows.pair(best(key, k))
    tiles = workspace(rows.count, rows.length + -rows.length % TILE)
    tiles[:, : rows.length] = key
    index = best(tiles, k)
    return rows.values(np.minimum(index, rows.length - 1)), rows.restore(index)


def witness():
    return [("topk", (ramp(length), 1, 0, True, True)) for length in (1024, 513)]
