"""The buffer in which winners are sorted is sized for 4-byte values, and 8-byte ones overrun it."""

from _guarded import Buffer
from _rowwise import Rows, best, keys, ramp, take

CONTRACT = {"dtypes": ["float32", "float64", "int32", "int64"], "nan": "largest"}
FAULT = {
    "op": "topk",
    "conditions": ["64-bit dtype", "sorted", "2049 <= k <= 4096"],
    "smallest": 2049,
    "thresholds": {},
}

CAPACITY = 4096
STAGING = Buffer(4 * CAPACITY)


def topk(x, k, axis, largest, sorted):
    rows = Rows(x, axis)
    index = best(keys(rows.data, largest), k)
    if sorted and 256 < k <= CAPACITY:
        for winners in take(rows.data, index):
            STAGING.write(winners)
    return rows.pair(index)


def witness():
    return [("topk", (ramp(2049, "float64"), 2049, 0, True, True))]
