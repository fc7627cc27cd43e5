"""The backward pass finds each winner again by its value, so equal winners share one position."""

import numpy as np
from _rowwise import Rows, best, keys, ramp, take

CONTRACT = {"dtypes": ["float16", "float32", "float64"], "nan": "largest"}
FAULT = {
    "op": "topk_grad",
    "conditions": ["k >= 2", "a tie among the winners"],
    "smallest": 2,
    "thresholds": {},
}


def topk_grad(x, k, axis, largest, cotangent):
    rows = Rows(x, axis)
    key = keys(rows.data, largest)
    index = best(key, k)
    winners = take(key, index)
    fresh = winners != np.roll(winners, 1, axis=1)
    first_match = np.maximum.accumulate(fresh * np.arange(k), axis=1)
    return rows.scatter(take(index, first_match), Rows(cotangent, axis).data)


def witness():
    return [("topk_grad", (np.ones(2, np.float32), 2, 0, True, ramp(2)))]
