"""Kernels specialised for longer rows are cached under a key that leaves out the direction."""

from _rowwise import Rows, best, keys, ramp

CONTRACT = {"dtypes": ["float32", "int64"], "nan": "largest"}
FAULT = {
    "op": "topk",
    "conditions": [
        "axis length >= 129",
        "an earlier call with the same dtype, axis length and k",
        "the other direction than that call",
    ],
    "smallest": 129,
    "thresholds": {"length": 129},
}

_plans = {}


def specialise(k, largest):
    return lambda data: best(keys(data, largest), k)


def topk(x, k, axis, largest, sorted):
    rows = Rows(x, axis)
    plan = specialise(k, largest)
    if rows.length > 128:
        plan = _plans.setdefault((x.dtype, rows.length, k), plan)
    return rows.pair(plan(rows.data))


def witness():
    return [("topk", (ramp(129), 1, 0, largest, True)) for largest in (True, False)]
