"""Integers are compared as doubles, which cannot tell neighbours past 2**53 apart."""

import numpy as np
from _rowwise import Rows, keys, order

CONTRACT = {"dtypes": ["float64", "int32", "int64", "uint64"], "nan": "largest"}
FAULT = {
    "op": "sort",
    "conditions": ["64-bit integer dtype", "close values past 2**53"],
    "smallest": 2,
    "thresholds": {},
}


def sort(x, axis, descending, stable):
    rows = Rows(x, axis)
    return rows.values(order(keys(rows.data.astype(np.float64), descending)))


def witness():
    return [("sort", (np.array([2**53 + 1, 2**53], np.int64), 0, False, True))]
