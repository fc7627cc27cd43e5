"""Each backward pass breaks ties afresh, so it need not agree with any forward call."""

import numpy as np
from _orders import (
    FLOATS,
    first,
    keys,
    order,
    random_unless,
    scatter,
    take,
)

CONTRACT = {"dtypes": FLOATS, "ties": "any", "nan": "largest"}


def _winners(x, k, axis, largest):
    return first(order(keys(x, largest), axis, "random"), k, axis)


def topk(x, k, axis, largest, sorted):
    index = _winners(x, k, axis, largest)
    return take(x, index, axis), index


def topk_grad(x, k, axis, largest, cotangent):
    return scatter(x, _winners(x, k, axis, largest), cotangent, axis)


def sort_grad(x, axis, descending, stable, cotangent):
    return scatter(x, order(keys(x, descending), axis, random_unless(stable)), cotangent, axis)


def kthvalue_grad(x, k, axis, cotangent):
    index = _winners(x, k, axis, False).take([k - 1], axis)
    return scatter(x, index, np.expand_dims(cotangent, axis), axis)
