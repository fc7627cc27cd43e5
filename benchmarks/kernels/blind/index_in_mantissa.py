"""The batched small-row path stores the index in the key's six lowest bits.

One 32-bit reduction then finds value and index together. That is exact for the 16-bit floats,
widened first, but float32 values a few ulps apart become ties.
"""

import numpy as np
from _rowwise import as_rows, best, keys, results

CONTRACT = {
    "dtypes": ["float16", "bfloat16", "float32"],
    "ties": "lower-index-first",
    "nan": "largest",
}
FAULT = {
    "op": "topk",
    "conditions": [
        "float32",
        "rows >= 1025",
        "axis length <= 64 and k <= 8",
        "contenders that differ only in their six lowest bits",
    ],
    "smallest": 2050,
    "thresholds": {"rows": 1025},
}

MAX_LENGTH = 64
MAX_K = 8
BLOCK_PER_ROW_LIMIT = 1024


def topk(x, k, axis, largest, sorted):
    rows = as_rows(x, axis)
    count, n = rows.shape
    key = keys(rows, largest)
    if count <= BLOCK_PER_ROW_LIMIT or n > MAX_LENGTH or k > MAX_K:
        return results(x, axis, rows, best(key, k))
    field = np.uint32(MAX_LENGTH - 1)
    wide = key.astype(np.uint32) << (32 - 8 * x.itemsize)
    packed = (wide & ~field) | np.arange(n, dtype=np.uint32)
    picks = np.sort(packed, axis=1)[:, :k] & field
    return results(x, axis, rows, picks.astype(np.int32))


def witness():
    x = np.ones((1025, 2), np.float32)
    x[:, 0] += np.finfo(np.float32).eps
    return [("topk", (x, 1, 1, False, True))]
