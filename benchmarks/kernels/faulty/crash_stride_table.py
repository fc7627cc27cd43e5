"""The strided path copies the strides into a table of five entries without checking the rank."""

import numpy as np
from _guarded import Buffer
from _rowwise import Rows, best, keys, ramp

CONTRACT = {"dtypes": ["float32", "int32"], "nan": "largest"}
FAULT = {
    "op": "topk",
    "conditions": ["rank >= 6", "not contiguous"],
    "smallest": 2,
    "thresholds": {},
}

STRIDES = Buffer(5 * 8)


def topk(x, k, axis, largest, sorted):
    if not x.flags.c_contiguous:
        STRIDES.write(np.array(x.strides, np.int64))
    rows = Rows(x, axis)
    return rows.pair(best(keys(rows.data, largest), k))


def witness():
    return [("topk", (ramp(4).reshape(1, 1, 1, 1, 1, 4)[..., ::2], 1, 5, True, True))]
