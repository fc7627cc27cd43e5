"""For larger k the cotangent is staged in a float32 buffer, which rounds a float64 one."""

import numpy as np
from _rowwise import Rows, best, keys, ramp

CONTRACT = {"dtypes": ["float16", "float32", "float64"], "nan": "largest"}
FAULT = {
    "op": "topk_grad",
    "conditions": ["float64", "k >= 33", "a cotangent that float32 cannot hold"],
    "smallest": 33,
    "thresholds": {"k": 33},
}


def topk_grad(x, k, axis, largest, cotangent):
    rows = Rows(x, axis)
    incoming = Rows(cotangent, axis).data
    if k > 32:
        with np.errstate(over="ignore", under="ignore"):
            incoming = incoming.astype(np.float32).astype(x.dtype)
    return rows.scatter(best(keys(rows.data, largest), k), incoming)


def witness():
    x = ramp(33, "float64")
    return [("topk_grad", (x, 33, 0, True, x / 7))]
