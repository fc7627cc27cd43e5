"""Launches after the first advance the input by the row's length instead of its pitch.

A grid holds at most 65535 rows, so a taller matrix takes several launches. Each launch honours
the strides, but its base pointer assumes that one row starts where the last one ends.
"""

import numpy as np
from _rowwise import as_rows, best, is_last, keys, results
from numpy.lib.stride_tricks import as_strided

CONTRACT = {
    "dtypes": ["float16", "float32", "int32"],
    "ties": "lower-index-first",
    "nan": "largest",
}
FAULT = {
    "op": "topk",
    "conditions": [
        "rows >= 65536",
        "rank 2, along the last axis",
        "positive strides with a gap between rows",
    ],
    "smallest": 65536,
    "thresholds": {"rows": 65536},
}

MAX_GRID = 65535


def readable_in_place(x, axis):
    if x.ndim != 2 or not is_last(x, axis) or x.size == 0:
        return False
    pitch, step = x.strides
    return step > 0 and pitch >= x.shape[1] * step and pitch % x.itemsize == step % x.itemsize == 0


def launches(x):
    count, n = x.shape
    pitch, step = (stride // x.itemsize for stride in x.strides)
    memory = as_strided(x, ((count - 1) * pitch + (n - 1) * step + 1,), (x.itemsize,))
    for start in range(0, count, MAX_GRID):
        yield as_strided(memory[start * n * step :], (min(MAX_GRID, count - start), n), x.strides)


def topk(x, k, axis, largest, sorted):
    rows = np.concatenate(list(launches(x))) if readable_in_place(x, axis) else as_rows(x, axis)
    return results(x, axis, rows, best(keys(rows, largest), k))


def witness():
    x = np.arange(2 * 65536, dtype=np.float32).reshape(65536, 2)[:, :1]
    return [("topk", (x, 1, 1, True, True))]
