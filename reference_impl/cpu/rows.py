"""Choose the algorithm for a block of contiguous rows, by their width, length and k."""

import numpy as np

from ..dtypes import Array
from . import ranking
from .best import find_best
from .codes import Coding
from .counting import order_by_counting, suits_counting
from .packing import order_by_packing
from .presorted import finish_presorted
from .results import NO_ORIGIN, wanted
from .shortlist import shortlist
from .threads import pieces, spread
from .values import sort_values

_SWEEP = 1024  # In shorter 8-bit rows, placing each value costs less than writing each key's run.


def first_of_rows(rows: Array, coding: Coding, values: Array, indices: Array) -> None:
    """Fill the outputs with the first ranks of each row."""
    n, k = rows.shape[1], wanted(values, indices)
    parts = pieces(n, rows.itemsize, 64 * k, one_read=True) if len(rows) == 1 else [slice(0, n)]
    if k == 1 and len(parts) == 1:
        find_best(rows, coding.code, NO_ORIGIN, values, indices)
        return
    if k > 1 and (done := finish_presorted(rows, coding.code, values, indices)):
        if done == len(rows):
            return
        rows, values, indices = rows[done:], values[done:], indices[done:]
    origin = NO_ORIGIN
    if len(parts) > 1:
        rows, origin = _shortlist_in_parts(rows, coding, k, parts)
    elif n > ranking.LONGEST and 2 * k <= n:
        rows, origin = shortlist(rows, coding, k)
    _order(rows, coding, origin, values, indices)


def _shortlist_in_parts(
    row: Array, coding: Coding, k: int, parts: list[slice]
) -> tuple[Array, Array]:
    """Join the shortlists of the parts of one row, each made by its own thread."""

    def make(part: slice) -> tuple[Array, Array]:
        if k == 1:
            kept, origin = np.empty((1, 1), row.dtype), np.empty((1, 1), np.int64)
            find_best(row[:, part], coding.code, NO_ORIGIN, kept, origin)
        else:
            kept, origin = shortlist(row[:, part], coding, k)
        return kept, origin + part.start

    kept, origin = zip(*spread(make, parts))
    return np.concatenate(kept, axis=1), np.concatenate(origin, axis=1, dtype=np.int32)


def _order(rows: Array, coding: Coding, origin: Array, values: Array, indices: Array) -> None:
    n = rows.shape[1]
    values_only = not indices.shape[1]
    if n <= (16 if values_only and rows.itemsize > 1 else ranking.LONGEST):
        ranking.order_by_ranking(rows, coding.code, origin, values, indices)
    elif values_only and (rows.itemsize > 1 or n >= _SWEEP):
        sort_values(rows, coding, values)
    elif suits_counting(rows):
        order_by_counting(rows, coding.code, origin, values, indices)
    else:
        order_by_packing(rows, coding.code, origin, values, indices)
