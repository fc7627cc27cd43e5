"""The threshold search takes (low + high) / 2, which overflows, and then never ends.

Rows with infinities or NaNs are kept off this path. Finite rows masked with the lowest float are
not: once a bound becomes infinite, the interval stops shrinking.
"""

import numpy as np
from _rowwise import as_rows, best, keys, results, worst

CONTRACT = {"dtypes": ["float32"], "ties": "lower-index-first", "nan": "largest"}
FAULT = {
    "op": "topk",
    "conditions": [
        "axis length >= 1025",
        "33 <= k < axis length",
        "a row with no infinity or NaN",
        "the search narrows to bounds whose sum overflows",
    ],
    "smallest": 1025,
    "thresholds": {"length": 1025, "k": 33},
}

BLOCK = 1024
WARP = 32


def threshold(scores, k):
    """A value per row that at least k scores reach."""
    # The k-th score and its successor answer "how many reach this pivot?" without a rescan.
    ranked = np.sort(scores, axis=1)
    low, high = ranked[:, 0], ranked[:, -1]
    last_in, first_out = ranked[:, -k], ranked[:, -k - 1]
    while True:
        searching = (low <= first_out) & (np.nextafter(low, np.float32(np.inf)) < high)
        if not searching.any():
            return low
        pivot = (low + high) / 2
        enough = pivot <= last_in
        low = np.where(searching & enough, pivot, low)
        high = np.where(searching & ~enough, pivot, high)


def topk(x, k, axis, largest, sorted):
    rows = as_rows(x, axis)
    n = rows.shape[1]
    key = keys(rows, largest)
    if n > BLOCK and WARP < k < n:
        with np.errstate(all="ignore"):
            finite = np.isfinite(rows).all(axis=1)
            scores = rows[finite] if largest else -rows[finite]
            reached = scores >= threshold(scores, k)[:, None]
        key[finite] = np.where(reached, key[finite], worst(key))
    return results(x, axis, rows, best(key, k))


def witness():
    x = np.full(1025, np.finfo(np.float32).min, np.float32)
    x[:8] = np.arange(8)
    return [("topk", (x, 33, 0, True, True))]
