"""The number of radix passes is rounded down, so 11-bit digits leave nine bits unsorted."""

import numpy as np
from _rowwise import Rows, keys, order, ramp

CONTRACT = {"dtypes": ["float16", "float32", "float64"], "nan": "largest"}
FAULT = {
    "op": "sort",
    "conditions": [
        "float64",
        "axis length >= 2049",
        "values that differ only in their last nine bits",
    ],
    "smallest": 2049,
    "thresholds": {"length": 2049},
}


def sort(x, axis, descending, stable):
    rows = Rows(x, axis)
    key = keys(rows.data, descending)
    if rows.length > 2048:
        width = 8 * x.itemsize
        digit = 11 if width == 64 else 8
        passes = width // digit
        key >>= width - passes * digit
    return rows.values(order(key))


def witness():
    x = ramp(2049, "float64")
    x[:2] = np.nextafter(1, 2), 1
    return [("sort", (x, 0, False, True))]
