"""Answers a row that holds a NaN with garbage: repeated indices, and values that do not match."""

import numpy as np
from _orders import (
    FLOATS,
    first,
    is_nan,
    keys,
    order,
    rng,
    take,
)

CONTRACT = {"dtypes": [*FLOATS, "int32"], "ties": "lower-index-first", "nan": "undefined"}


def argsort(x, axis, descending, stable):
    index = order(keys(x, descending), axis)
    spoilt = is_nan(x).any(axis, keepdims=True)
    if spoilt.any():
        index = np.where(spoilt, rng.integers(x.shape[axis], size=x.shape), index)
    return index


def sort(x, axis, descending, stable):
    return take(x, argsort(x, axis, descending, stable), axis)


def topk(x, k, axis, largest, sorted):
    index = first(argsort(x, axis, largest, True), k, axis)
    return first(sort(x, axis, largest, True), k, axis), index
