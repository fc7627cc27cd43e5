"""Leftover columns of the strided path find their slab with the output's stride.

Along an inner axis, columns are handled 64 at a time. The epilogue for the rest steps from one
outer slab to the next by k lines where the input has n.
"""

import math

import numpy as np
from _rowwise import as_rows, best, keys, results

CONTRACT = {
    "dtypes": ["float32", "float64", "int32"],
    "ties": "lower-index-first",
    "nan": "largest",
}
FAULT = {
    "op": "topk",
    "conditions": [
        "C-contiguous, with the dimensions before the axis multiplying to 2 or more",
        "the dimensions after the axis multiply to over 64, and not to a multiple of 64",
        "k <= 16 and k < axis length",
    ],
    "smallest": 260,
    "thresholds": {},
}

COLUMNS = 64
MAX_K = 16


def load_columns(x, k, axis):
    outer, n = math.prod(x.shape[:axis]), x.shape[axis]
    lines = x.reshape(outer * n, -1)
    inner = lines.shape[1]
    body = inner - inner % COLUMNS
    loaded = np.empty((outer, n, inner), x.dtype)
    slab, line = np.arange(outer)[:, None], np.arange(n)
    loaded[:, :, :body] = lines[slab * n + line, :body]
    loaded[:, :, body:] = lines[slab * k + line, body:]
    return as_rows(loaded, 1)


def topk(x, k, axis, largest, sorted):
    axis %= x.ndim
    wide = math.prod(x.shape[axis + 1 :]) >= COLUMNS
    by_column = x.size and x.flags.c_contiguous and wide and k <= MAX_K
    rows = load_columns(x, k, axis) if by_column else as_rows(x, axis)
    return results(x, axis, rows, best(keys(rows, largest), k))


def witness():
    x = np.arange(260, dtype=np.float32).reshape(2, 2, 65)
    return [("topk", (x, 1, 1, True, True))]
