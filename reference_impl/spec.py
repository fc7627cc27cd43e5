"""The plain spec: every op in terms of Python's stable `sorted`.

It is slow, checks no arguments, and shares no code with the fast paths, which are tested against
it. The functions have the same names and meanings as the public ones.
"""

from typing import Any

import numpy as np

from .dtypes import Array

Axis = int | None


def _sort_key(element: Any) -> tuple[bool, Any]:
    """NaNs rank above every number, and tie. Python already takes -0.0 and 0.0 as equal."""
    is_nan = element != element
    return (is_nan, 0 if is_nan else element)


def _along(x: Array, axis: Axis) -> tuple[Array, int]:
    return (x.reshape(-1), 0) if axis is None else (x, axis)


def argsort(x: Array, axis: Axis = -1, descending: bool = False) -> Array:
    x, axis = _along(x, axis)
    rows = np.moveaxis(x, axis, -1)
    order = np.empty(rows.shape, np.int64)
    for r in np.ndindex(rows.shape[:-1]):
        keys = [_sort_key(element) for element in rows[r].tolist()]
        # With `reverse`, `sorted` still keeps ties in their original order.
        order[r] = sorted(range(len(keys)), key=keys.__getitem__, reverse=descending)
    return np.moveaxis(order, -1, axis)


def sort(x: Array, axis: Axis = -1, descending: bool = False) -> Array:
    return np.take_along_axis(x, argsort(x, axis, descending), axis)


def topk_indices(x: Array, k: int, axis: Axis = -1, largest: bool = True) -> Array:
    return argsort(x, axis, largest).take(range(k), axis)


def topk_values(x: Array, k: int, axis: Axis = -1, largest: bool = True) -> Array:
    return sort(x, axis, largest).take(range(k), axis)


def topk(x: Array, k: int, axis: Axis = -1, largest: bool = True) -> tuple[Array, Array]:
    return topk_values(x, k, axis, largest), topk_indices(x, k, axis, largest)


def topk_mask(x: Array, k: int, axis: Axis = -1, largest: bool = True) -> Array:
    return _placed(True, topk_indices(x, k, axis, largest), axis, np.zeros(x.shape, bool))


def kthvalue(x: Array, k: int, axis: Axis = -1) -> tuple[Array, Array]:
    return sort(x, axis).take(k - 1, axis), argsort(x, axis).take(k - 1, axis)


def partition(x: Array, kth: int, axis: Axis = -1) -> Array:
    return sort(x, axis)


def argpartition(x: Array, kth: int, axis: Axis = -1) -> Array:
    return argsort(x, axis)


def argmax(x: Array, axis: Axis = -1) -> Array:
    return argsort(x, axis, descending=True).take(0, axis)


def argmin(x: Array, axis: Axis = -1) -> Array:
    return argsort(x, axis).take(0, axis)


def topk_grad(x: Array, k: int, cotangent: Array, axis: Axis = -1, largest: bool = True) -> Array:
    return _placed(cotangent, topk_indices(x, k, axis, largest), axis, np.zeros(x.shape, x.dtype))


def sort_grad(x: Array, cotangent: Array, axis: Axis = -1, descending: bool = False) -> Array:
    return _placed(cotangent, argsort(x, axis, descending), axis, np.zeros(x.shape, x.dtype))


def kthvalue_grad(x: Array, k: int, cotangent: Array, axis: Axis = -1) -> Array:
    index = argsort(x, axis).take([k - 1], axis)
    return _placed(cotangent.reshape(index.shape), index, axis, np.zeros(x.shape, x.dtype))


def partition_grad(x: Array, kth: int, cotangent: Array, axis: Axis = -1) -> Array:
    return sort_grad(x, cotangent, axis)


def _placed(elements: Any, indices: Array, axis: Axis, zeros: Array) -> Array:
    target, axis = _along(zeros, axis)
    np.put_along_axis(target, indices, elements, axis)
    return zeros
