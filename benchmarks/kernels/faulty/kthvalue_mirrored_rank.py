"""A rank in the last quarter is sought from the other end, with a mirror that is off by one."""

from _rowwise import Rows, keys, order, ramp, take

CONTRACT = {"dtypes": ["float32", "int64"], "nan": "largest"}
FAULT = {
    "op": "kthvalue",
    "conditions": [
        "axis length >= 300",
        "k above three quarters of the length",
        "the value of rank k - 1 differs",
    ],
    "smallest": 300,
    "thresholds": {"length": 300},
}


def kthvalue(x, k, axis):
    rows = Rows(x, axis)
    mirrored = rows.length >= 300 and 4 * k > 3 * rows.length
    place = rows.length - (k - 1) if mirrored else k - 1
    index = order(keys(rows.data, mirrored))[:, place : place + 1]
    return take(rows.data, index).reshape(rows.batch), index.reshape(rows.batch)


def witness():
    return [("kthvalue", (ramp(300), 300, 0))]
