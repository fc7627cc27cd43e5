"""Prefers the higher index, puts NaNs last in both directions, and refuses invalid calls."""

import numpy as np
from _orders import (
    FLOATS,
    INTEGERS,
    first,
    keys,
    order,
    take,
)

CONTRACT = {
    "dtypes": FLOATS + INTEGERS,
    "ties": "higher-index-first",
    "nan": "last",
    "refuses": ["k-above-n", "k-negative", "axis"],
}


def _rank(x, axis, descending, ties="higher-index-first"):
    if not -x.ndim <= axis < x.ndim:
        raise ValueError(f"axis {axis} is out of range for rank {x.ndim}")
    return order(keys(x, descending, nan="last"), axis, ties)


def topk(x, k, axis, largest, sorted):
    index = _rank(x, axis, largest)
    if not 0 <= k <= x.shape[axis]:
        raise ValueError(f"k = {k} is out of range for length {x.shape[axis]}")
    index = first(index, k, axis)
    if not sorted:
        index = np.flip(index, axis)
    return take(x, index, axis), index


def argsort(x, axis, descending, stable):
    return _rank(x, axis, descending, "lower-index-first" if stable else "higher-index-first")


def sort(x, axis, descending, stable):
    return take(x, argsort(x, axis, descending, stable), axis)


def argmax(x, axis):
    return first(_rank(x, axis, True), 1, axis).squeeze(axis)


def argmin(x, axis):
    return first(_rank(x, axis, False), 1, axis).squeeze(axis)
