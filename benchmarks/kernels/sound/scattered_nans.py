"""Gives each NaN a place of its own among the numbers, and another one on the next call."""

import numpy as np
from _orders import (
    FLOATS,
    first,
    is_nan,
    keys,
    order,
    random_unless,
    rng,
    shuffled,
    take,
)

CONTRACT = {"dtypes": FLOATS, "nan": "unspecified"}


def argsort(x, axis, descending, stable):
    key = keys(x, descending)
    missing = is_nan(x)
    if count := np.count_nonzero(missing):
        anywhere = rng.integers(np.iinfo(key.dtype).max, size=count, dtype=key.dtype)
        beside_another = shuffled(key, axis)[missing]
        key[missing] = np.where(rng.random(count) < 0.5, anywhere, beside_another)
    return order(key, axis, random_unless(stable))


def sort(x, axis, descending, stable):
    return take(x, argsort(x, axis, descending, stable), axis)


def topk(x, k, axis, largest, sorted):
    index = first(argsort(x, axis, largest, False), k, axis)
    return take(x, index, axis), index


def kthvalue(x, k, axis):
    index = argsort(x, axis, False, False).take([k - 1], axis)
    return take(x, index, axis).squeeze(axis), index.squeeze(axis)
