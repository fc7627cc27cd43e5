"""Ranks floats by their bits: NaNs by sign and then by payload, and -0.0 below +0.0."""

from _orders import (
    FLOATS,
    first,
    keys,
    order,
    take,
)

CONTRACT = {"dtypes": FLOATS, "ties": "lower-index-first", "nan": "by-sign", "zeros": "ordered"}


def argsort(x, axis, descending, stable):
    return order(keys(x, descending, nan="by-sign", zeros="ordered"), axis)


def sort(x, axis, descending, stable):
    return take(x, argsort(x, axis, descending, stable), axis)


def topk(x, k, axis, largest, sorted):
    index = first(argsort(x, axis, largest, True), k, axis)
    return take(x, index, axis), index
