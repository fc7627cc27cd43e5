"""Vector loads ignore the low address bits, and only the row pitch is checked for alignment."""

import ctypes

import numpy as np
from _rowwise import Rows, best, keys, ramp

CONTRACT = {"dtypes": ["float32", "int32"], "axes": "last", "layouts": ["contiguous", "offset"]}
FAULT = {
    "op": "topk",
    "conditions": ["data not 16-byte aligned", "axis length >= 128", "axis length a multiple of 4"],
    "smallest": 128,
    "thresholds": {},
}

VECTOR_BYTES = 16


def vector_load(data):
    address = data.ctypes.data & -VECTOR_BYTES
    return np.frombuffer(ctypes.string_at(address, data.nbytes), data.dtype).reshape(data.shape)


def topk(x, k, axis, largest, sorted):
    rows = Rows(x, axis)
    if x.size and rows.length >= 128 and rows.length * x.itemsize % VECTOR_BYTES == 0:
        rows.data = vector_load(rows.data)
    return rows.pair(best(keys(rows.data, largest), k))


def witness():
    memory = ramp(136)
    start = -memory.ctypes.data % VECTOR_BYTES // memory.itemsize + 1
    return [("topk", (memory[start : start + 128], 1, 0, True, True))]
