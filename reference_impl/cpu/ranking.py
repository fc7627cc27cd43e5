"""Order short rows by counting, for each element, the keys below its own. No branch on data."""

import numpy as np

from ..dtypes import Array
from .codes import Code, load_keys
from .jit import Kernel
from .results import put, wanted
from .vectors import above, increment, lanes, load, splat, store

LONGEST = 64


def order_by_ranking(rows: Array, code: Code, origin: Array, values: Array, indices: Array) -> None:
    keys, ranks = np.empty((2, LONGEST), rows.dtype)
    seen, order = np.empty((2, LONGEST), np.int8)
    _rank(rows, code, keys, ranks, seen, order, origin, values, indices)


@Kernel
def _rank(
    rows: Array,
    code: Code,
    keys: Array,
    ranks: Array,
    seen: Array,
    order: Array,
    origin: Array,
    values: Array,
    indices: Array,
) -> None:
    n = rows.shape[1]
    for r in range(len(rows)):
        for i in range(0, n, lanes(rows)):
            store(keys, i, load_keys(rows[r], i, code))
        for i in range(0, n, lanes(rows)):
            own, count = load(keys, i), splat(rows, 0)
            for j in range(n):
                count = increment(above(own, keys[j]), count)
            store(ranks, i, count)
        # Ties have one rank, and take the places from there on in index order.
        store(seen, 0, splat(seen, 0))
        for j in range(n):
            rank = np.uint8(ranks[j])
            order[np.uint8(rank + seen[rank])] = j
            seen[rank] += 1
        for j in range(wanted(values, indices)):
            put(rows, origin, r, order[j], j, values, indices)
