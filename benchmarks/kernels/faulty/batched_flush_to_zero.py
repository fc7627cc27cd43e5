"""The float32 kernel for large batches is built with fast maths, which flushes subnormals."""

import numpy as np
from _rowwise import Rows, best, keys

CONTRACT = {"dtypes": ["float16", "float32", "float64"], "nan": "largest"}
FAULT = {
    "op": "topk",
    "conditions": [
        "float32",
        "rows >= 33",
        "axis length >= 16",
        "a subnormal that decides the result",
    ],
    "smallest": 528,
    "thresholds": {"length": 16, "rows": 33},
}

EXPONENT = 0x7F800000


def topk(x, k, axis, largest, sorted):
    rows = Rows(x, axis)
    compared = rows.data
    if x.dtype == np.float32 and rows.count > 32 and rows.length >= 16:
        compared = np.where(compared.view(np.uint32) & EXPONENT, compared, np.float32(0))
    return rows.pair(best(keys(compared, largest), k))


def witness():
    x = np.zeros((33, 16), np.float32)
    x[0, 1] = 1e-40
    return [("topk", (x, 1, 1, True, True))]
