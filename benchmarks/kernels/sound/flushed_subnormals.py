"""Compares subnormals as zero, except on short rows, where a scalar loop keeps them."""

import numpy as np
from _orders import (
    FLOATS,
    bits,
    first,
    infinity,
    keys,
    magnitude,
    order,
    take,
)

CONTRACT = {
    "dtypes": FLOATS,
    "ties": "lower-index-first",
    "nan": "largest",
    "subnormals": "flushed",
}


def argsort(x, axis, descending, stable):
    if x.shape[axis] >= 8:
        x = np.where(magnitude(x) & infinity(x), bits(x), 0).view(x.dtype)
    return order(keys(x, descending), axis)


def sort(x, axis, descending, stable):
    return take(x, argsort(x, axis, descending, stable), axis)


def topk(x, k, axis, largest, sorted):
    index = first(argsort(x, axis, largest, True), k, axis)
    return take(x, index, axis), index
