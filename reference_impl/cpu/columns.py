"""A small k along an axis other than the last, in one read and without transposing.

Each lane of a vector follows one column, and keeps its first k so far in order by insertion.
"""

from typing import Any

import numpy as np

from ..dtypes import Array
from .codes import Code, load_keys
from .jit import StridedKernel, inlined
from .threads import pieces, spread
from .transpose import aligned_empty
from .vectors import VECTOR_BYTES, below, ceiling, choose, lanes, load, prefetch, splat, store

_DEEPEST = 8
_PANEL_BYTES = 2048  # The width of the columns that are followed together.


def suits_columns(array: Array, k: int) -> bool:
    """Positions share lanes with keys, so must fit in them; and most lanes must be of use."""
    _, n, inner = array.shape
    return (
        array.itemsize >= 4
        and k <= min(_DEEPEST, n // 2)
        and 2 * inner * array.itemsize >= VECTOR_BYTES
        and array.strides[2] == array.itemsize
        and array.flags.aligned
    )


def first_of_columns(array: Array, code: Code, values: Array, indices: Array) -> None:
    """Fill the outputs with the first ranks along the middle axis."""
    k = values.shape[1] or indices.shape[1]
    axis = 0 if len(array) > 1 else 2

    def solve(part: slice) -> None:
        region = (slice(None),) * axis + (part,)
        keys, places = aligned_empty((2, k, _PANEL_BYTES // array.itemsize), array.dtype)
        _follow(array[region], code, keys, places, values[region], indices[region])

    length = array.shape[axis]
    spread(solve, pieces(length, array.nbytes // length, 1 if axis == 0 else VECTOR_BYTES))


@StridedKernel
def _follow(
    array: Array, code: Code, keys: Array, places: Array, values: Array, indices: Array
) -> None:
    outer, n, inner = array.shape
    k, width = keys.shape
    for a in range(outer):
        for left in range(0, inner, width):
            for j in range(n):
                line, last = array[a, j, left : left + width], min(j, k - 1)
                for i in range(0, len(line), lanes(line)):
                    prefetch(line, i)
                    new = load_keys(line, i, code)
                    if j < k:
                        store(keys[j], i, splat(keys, ceiling(keys)))
                        store(places[j], i, splat(places, j))
                    if below(new, load(keys[last], i)):
                        _insert(keys, places, i, last, new, splat(places, j))
            for rank in range(k):
                for i in range(min(width, inner - left)):
                    place, column = np.uint64(places[rank, i]), np.uint64(left + i)
                    if values.shape[1]:
                        values[a, rank, column] = array[a, place, column]
                    if indices.shape[1]:
                        indices[a, rank, column] = place


@inlined
def _insert(keys: Array, places: Array, i: int, last: int, key: Any, place: Any) -> None:
    """In each lane, put the new element before the first worse one, and move the rest down."""
    moving = 0
    for rank in range(last + 1):
        held_key, held_place = load(keys[rank], i), load(places[rank], i)
        moving |= below(key, held_key)
        store(keys[rank], i, choose(moving, key, held_key))
        store(places[rank], i, choose(moving, place, held_place))
        key, place = choose(moving, held_key, key), choose(moving, held_place, place)
