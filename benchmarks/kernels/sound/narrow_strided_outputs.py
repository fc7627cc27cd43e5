"""Uses the narrowest unsigned index dtype, and returns outputs in layouts chosen at random."""

import numpy as np
from _orders import (
    FLOATS,
    INTEGERS,
    first,
    keys,
    order,
    rng,
    take,
)

CONTRACT = {"dtypes": FLOATS + INTEGERS, "ties": "lower-index-first", "nan": "largest"}


def _fortran(array):
    return np.asfortranarray(array)


def _reversed(array):
    return np.flip(np.flip(array).copy())


def _stepped(array):
    return array.repeat(2, axis=-1)[..., ::2]


def _unaligned_and_read_only(array):
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


def _odd(array):
    layouts = _fortran, _reversed, _stepped, _unaligned_and_read_only
    return layouts[rng.integers(len(layouts))](array)


def _narrow(index, length):
    # The widest of them is fair too, and is the one that does not mix with int64.
    dtype = np.uint64 if length % 7 == 3 else np.min_scalar_type(max(length - 1, 0))
    return _odd(index.astype(dtype))


def topk(x, k, axis, largest, sorted):
    index = first(order(keys(x, largest), axis), k, axis)
    return _odd(take(x, index, axis)), _narrow(index, x.shape[axis])


def argsort(x, axis, descending, stable):
    return _narrow(order(keys(x, descending), axis), x.shape[axis])


def sort(x, axis, descending, stable):
    return _odd(take(x, order(keys(x, descending), axis), axis))
