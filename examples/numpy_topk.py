"""A sound kernel: stable top-k and its gradient, on any axis and layout.

tiebreak run -t examples/numpy_topk.py
"""

import numpy as np

CONTRACT = {"dtypes": ["float32", "int64"], "ties": "lower-index-first", "nan": "largest"}


def _indices(x: np.ndarray, k: int, axis: int, largest: bool) -> np.ndarray:
    if largest:  # sorting the reversed axis keeps the lower index first when read backwards
        order = np.argsort(np.flip(x, axis), axis=axis, kind="stable")
        order = np.flip(x.shape[axis] - 1 - order, axis)
    else:
        order = np.argsort(x, axis=axis, kind="stable")
    return order.take(np.arange(k), axis=axis)


def topk(x: np.ndarray, k: int, axis: int, largest: bool, sorted: bool) -> tuple[np.ndarray, ...]:
    indices = _indices(x, k, axis, largest)
    return np.take_along_axis(x, indices, axis), indices


def topk_grad(x: np.ndarray, k: int, axis: int, largest: bool, cotangent: np.ndarray) -> np.ndarray:
    dx = np.zeros(x.shape, x.dtype)
    np.put_along_axis(dx, _indices(x, k, axis, largest), cotangent, axis)
    return dx
