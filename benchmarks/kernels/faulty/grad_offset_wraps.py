"""The scatter picks 16-bit offsets by the length of a row, but they index the whole array."""

import numpy as np
from _rowwise import Rows, best, keys, ramp

CONTRACT = {"dtypes": ["bfloat16", "float32"], "nan": "largest", "axes": "last"}
FAULT = {
    "op": "topk_grad",
    "conditions": ["axis length <= 256", "more than 65536 elements"],
    "smallest": 65537,
    "thresholds": {},
}


def topk_grad(x, k, axis, largest, cotangent):
    rows = Rows(x, axis)
    offsets = best(keys(rows.data, largest), k) + rows.length * np.arange(rows.count)[:, None]
    dx = np.zeros(x.size, x.dtype)
    dx[offsets.astype(np.uint16 if rows.length <= 256 else np.int64)] = Rows(cotangent, axis).data
    return dx.reshape(x.shape)


def witness():
    x = ramp(65537).reshape(-1, 1)
    return [("topk_grad", (x, 1, 1, True, x.copy()))]
