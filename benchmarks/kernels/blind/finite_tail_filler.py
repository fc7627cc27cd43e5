"""A short last tile fills its unused candidate slots with the dtype's finite limit.

Every tile hands k candidates to the merge. The filler outranks real infinities and NaNs, so a
heavily masked row returns it, with an index past the end.
"""

import numpy as np
from _rowwise import as_rows, best, keys, results, take, tile_winners

CONTRACT = {
    "dtypes": ["float16", "float32", "float64", "int32"],
    "ties": "lower-index-first",
    "nan": "last",
}
FAULT = {
    "op": "topk",
    "conditions": [
        "floating dtype",
        "axis length > 2048",
        "0 < axis length % 2048 < k <= 128",
        "the k-th value is NaN or the losing infinity",
    ],
    "smallest": 2049,
    "thresholds": {},
}

TILE = 2048
MAX_K = 128


def topk(x, k, axis, largest, sorted):
    rows = as_rows(x, axis)
    count, n = rows.shape
    if n <= TILE or not 0 < k <= MAX_K:
        return results(x, axis, rows, best(keys(rows, largest, "last"), k))
    limits = np.finfo(x.dtype) if x.dtype.kind == "f" else np.iinfo(x.dtype)
    unused = max(k - (n % TILE or TILE), 0)
    filler = np.full((count, unused), limits.min if largest else limits.max, x.dtype)
    rows = np.concatenate([rows, filler], axis=1)
    key = keys(rows, largest, "last")
    pool = tile_winners(key, TILE, k).reshape(count, -(-n // TILE) * k)
    return results(x, axis, rows, take(pool, best(take(key, pool), k)))


def witness():
    x = np.full(2049, -np.inf, np.float32)
    x[7] = 1
    return [("topk", (x, 2, 0, True, True))]
