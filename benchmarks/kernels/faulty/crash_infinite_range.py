"""The bucket sort scales by the row's range, and an infinite one trips its bounds assertion."""

import os

import numpy as np
from _rowwise import Rows, keys, order, ramp

CONTRACT = {"dtypes": ["float16", "float32"], "nan": "largest"}
FAULT = {
    "op": "sort",
    "conditions": ["not stable", "axis length >= 600", "an infinity among other values"],
    "smallest": 600,
    "thresholds": {"length": 600},
}

BUCKETS = 256


def buckets(data):
    with np.errstate(all="ignore"):
        wide = data.astype(np.float64)
        missing = np.isnan(wide)
        low = np.where(missing, np.inf, wide).min(axis=1, keepdims=True)
        span = np.where(missing, -np.inf, wide).max(axis=1, keepdims=True) - low
        scaled = np.where(span > 0, (wide - low) / span, 0)
    return np.where(missing, 1, scaled) * (BUCKETS - 1)


def sort(x, axis, descending, stable):
    rows = Rows(x, axis)
    if not stable and rows.length >= 600 and not (buckets(rows.data) < BUCKETS).all():
        os.abort()
    return rows.values(order(keys(rows.data, descending)))


def witness():
    x = ramp(600)
    x[0] = np.inf
    return [("sort", (x, 0, False, False))]
