"""Rows are padded to a power of two with -inf, and the padding wins ties with a real -inf."""

import numpy as np
from _rowwise import Rows, best, keys, pad, take

CONTRACT = {
    "dtypes": ["float16", "float32"],
    "nan": "largest",
    "directions": ["descending"],
    "lengths": {"max": 1024},
}
FAULT = {
    "op": "topk",
    "conditions": ["axis length not a power of two", "-inf in a row", "k reaches the -inf"],
    "smallest": 3,
    "thresholds": {},
}


def topk(x, k, axis, largest, sorted):
    rows = Rows(x, axis)
    lanes = pad(rows.data, 1 << max(rows.length - 1, 0).bit_length(), -np.inf)
    # The exchanges favour the higher lane on a tie.
    index = lanes.shape[1] - 1 - best(keys(lanes, True)[:, ::-1], k)
    return rows.restore(take(lanes, index)), rows.restore(index)


def witness():
    return [("topk", (np.array([1, 2, -np.inf], np.float32), 3, 0, True, True))]
