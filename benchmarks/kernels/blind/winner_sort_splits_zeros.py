"""The radix sort that orders a large set of winners tells -0.0 from +0.0.

Selection, the small sorting network and the whole-row sort all treat the zeros as ties. Only
winners too many for the network come out with their zeros grouped by sign, not by index.
"""

import numpy as np
from _rowwise import as_rows, best, keys, order, results, take

CONTRACT = {
    "dtypes": ["float16", "float32", "float64"],
    "ties": "lower-index-first",
    "nan": "largest",
}
FAULT = {
    "op": "topk",
    "conditions": [
        "513 <= k < axis length",
        "sorted=True",
        "zeros of both signs among the winners",
    ],
    "smallest": 514,
    "thresholds": {"length": 514, "k": 513},
}

NETWORK = 512


def topk(x, k, axis, largest, sorted):
    rows = as_rows(x, axis)
    picks = best(keys(rows, largest), k)
    if sorted and NETWORK < k < rows.shape[1]:
        picks = take(picks, order(keys(take(rows, picks), largest, zeros="ordered")))
    return results(x, axis, rows, picks)


def witness():
    x = np.arange(514, dtype=np.float32)
    x[:3] = -1.0, -0.0, 0.0
    return [("topk", (x, 513, 0, True, True))]
