"""The radix sort for longer rows gives -0.0 and +0.0 different keys, which breaks stability."""

from _rowwise import Rows, keys, order, ramp

CONTRACT = {"dtypes": ["float16", "float32", "float64", "int32"], "nan": "largest"}
FAULT = {
    "op": "argsort",
    "conditions": ["axis length >= 33", "stable", "zeros of both signs"],
    "smallest": 33,
    "thresholds": {"length": 33},
}

INSERTION_LIMIT = 32


def argsort(x, axis, descending, stable):
    rows = Rows(x, axis)
    zeros = "equal" if rows.length <= INSERTION_LIMIT else "ordered"
    return rows.restore(order(keys(rows.data, descending, zeros=zeros)))


def witness():
    x = ramp(33)
    x[:2] = 0.0, -0.0
    return [("argsort", (x, 0, False, True))]
