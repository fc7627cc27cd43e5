"""Indices ride through the sort in the values' dtype, and float16 cannot hold 2049."""

import numpy as np
from _rowwise import Rows, keys, order

CONTRACT = {"dtypes": ["float16", "float32", "float64"], "lengths": {"max": 1 << 24}}
FAULT = {
    "op": "argsort",
    "conditions": ["float16", "axis length >= 2050"],
    "smallest": 2050,
    "thresholds": {"length": 2050},
}


def argsort(x, axis, descending, stable):
    rows = Rows(x, axis)
    with np.errstate(over="ignore", invalid="ignore"):
        payload = np.arange(rows.length).astype(x.dtype)
        return rows.restore(payload[order(keys(rows.data, descending))].astype(np.int64))


def witness():
    return [("argsort", (np.zeros(2050, np.float16), 0, False, True))]
