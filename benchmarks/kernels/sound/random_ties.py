"""Breaks ties afresh on each call, and shuffles whatever has no promised order."""

import numpy as np
from _orders import (
    FLOATS,
    INTEGERS,
    first,
    keys,
    order,
    random_unless,
    rng,
    scatter,
    shuffled,
    take,
)

CONTRACT = {"dtypes": FLOATS + INTEGERS, "ties": "any", "nan": "largest"}


def _rank(x, axis, descending):
    return order(keys(x, descending), axis, "random")


def topk(x, k, axis, largest, sorted):
    index = first(_rank(x, axis, largest), k, axis)
    if not sorted:
        index = shuffled(index, axis)
    return take(x, index, axis), index


def topk_mask(x, k, axis, largest):
    index = first(_rank(x, axis, largest), k, axis)
    return scatter(x, index, np.ones(index.shape, bool), axis)


def argsort(x, axis, descending, stable):
    return order(keys(x, descending), axis, random_unless(stable))


def sort(x, axis, descending, stable):
    return take(x, argsort(x, axis, descending, stable), axis)


def kthvalue(x, k, axis):
    index = _rank(x, axis, False).take([k - 1], axis)
    return take(x, index, axis).squeeze(axis), index.squeeze(axis)


def argpartition(x, kth, axis):
    places = np.arange(x.shape[axis])
    rng.shuffle(places[:kth])
    rng.shuffle(places[kth:][1:])
    return _rank(x, axis, False).take(places, axis)


def partition(x, kth, axis):
    return take(x, argpartition(x, kth, axis), axis)


def argmax(x, axis):
    return first(_rank(x, axis, True), 1, axis).squeeze(axis)


def argmin(x, axis):
    return first(_rank(x, axis, False), 1, axis).squeeze(axis)
