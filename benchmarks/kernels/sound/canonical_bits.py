"""Returns every NaN as the default quiet one, and every zero as +0.0."""

import numpy as np
from _orders import (
    FLOATS,
    first,
    is_nan,
    keys,
    magnitude,
    order,
    take,
)

CONTRACT = {"dtypes": FLOATS, "ties": "lower-index-first", "nan": "largest"}


def _canonical(values):
    values[is_nan(values)] = np.nan
    values[magnitude(values) == 0] = 0
    return values


def topk(x, k, axis, largest, sorted):
    index = first(order(keys(x, largest), axis), k, axis)
    return _canonical(take(x, index, axis)), index


def sort(x, axis, descending, stable):
    return _canonical(take(x, order(keys(x, descending), axis), axis))


def partition(x, kth, axis):
    return sort(x, axis, False, False)
