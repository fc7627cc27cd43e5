"""The vector loop compares unsigned integers with the signed instruction."""

import numpy as np
from _rowwise import Rows, keys

CONTRACT = {
    "dtypes": ["float32", "int32", "uint8", "uint32"],
    "ties": "lower-index-first",
    "nan": "largest",
}
FAULT = {
    "op": "argmax",
    "conditions": ["unsigned dtype", "axis length >= 32", "values on both sides of the top bit"],
    "smallest": 32,
    "thresholds": {"length": 32},
}


def argmax(x, axis):
    rows = Rows(x, axis)
    compared = rows.data
    if x.dtype.kind in "iu" and rows.length >= 32:
        compared = compared.view(f"i{x.itemsize}")
    return keys(compared, True).argmin(axis=1).reshape(rows.batch)


def witness():
    x = np.zeros(32, np.uint8)
    x[1] = 128
    return [("argmax", (x, 0))]
