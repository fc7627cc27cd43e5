"""A large descending sort negates the caller's array in place, and 0 - x does not undo itself.

The indices are right and the array compares equal afterwards, but each -0.0 in it has become
+0.0 and each signalling NaN a quiet one.
"""

import numpy as np
from _rowwise import as_rows, from_rows, is_last, keys, order

CONTRACT = {"dtypes": ["float32", "float64"], "nan": "last"}
FAULT = {
    "op": "argsort",
    "conditions": [
        "descending",
        "C-contiguous, along the last axis",
        "2**18 or more elements",
        "a -0.0 or a signalling NaN",
    ],
    "smallest": 262144,
    "thresholds": {},
}

COPY_LIMIT = 2**18


def argsort(x, axis, descending, stable):
    rows = as_rows(x, axis)
    if not (descending and x.size >= COPY_LIMIT and x.flags.c_contiguous and is_last(x, axis)):
        return from_rows(order(keys(rows, descending, "last")), x, axis)
    with np.errstate(invalid="ignore"):
        np.subtract(0, rows, out=rows)
        positions = order(keys(rows, False, "last"))
        np.subtract(0, rows, out=rows)
    return from_rows(positions, x, axis)


def witness():
    x = np.ones((512, 512), np.float32)
    x[3, 5] = -0.0
    return [("argsort", (x, 1, True, True))]
