"""Longer rows are partitioned in what is meant to be a copy, but is `x` if its rows are dense."""

from _rowwise import Rows, best, keys, ramp, take

CONTRACT = {"dtypes": ["int32", "int64", "uint32"], "returns": "values"}
FAULT = {
    "op": "topk",
    "conditions": ["rows contiguous in memory", "axis length >= 200", "0 < k < axis length"],
    "smallest": 200,
    "thresholds": {"length": 200},
}


def topk(x, k, axis, largest, sorted):
    rows = Rows(x, axis)
    work = rows.data
    if rows.length >= 200 and 0 < k < rows.length:
        work.partition(rows.length - k if largest else k - 1, axis=1)
        work = work[:, -k:] if largest else work[:, :k]
    return rows.restore(take(work, best(keys(work, largest), k)))


def witness():
    return [("topk", (ramp(200, "int32")[::-1].copy(), 1, 0, True, True))]
