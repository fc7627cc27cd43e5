"""Order short rows by counting, for each element, those that come before it."""

import numpy as np

from ..dtypes import Array
from .codes import Code, load_keys
from .jit import Kernel
from .results import put, wanted
from .vectors import (
    WORD,
    above,
    below,
    first_bits,
    increment,
    lanes,
    load,
    lowest_bit,
    not_below,
    splat,
    stack_word,
    store,
)

LONGEST = WORD


@Kernel
def order_by_ranking(rows: Array, code: Code, origin: Array, values: Array, indices: Array) -> None:
    n, k, step = rows.shape[1], wanted(values, indices), lanes(rows)
    keys, ranks = stack_word(rows), stack_word(rows)
    for r in range(len(rows)):
        for i in range(0, n, step):
            store(keys, i, load_keys(rows[r], i, code))
        picked = 0
        for i in range(0, n, step):
            own, count = load(keys, i), splat(rows, 0)
            # A tie counts against the lanes that stand after it.
            for j in range(i):
                count = increment(not_below(own, keys[j]), count)
            for j in range(i, min(i + step, n)):
                key = keys[np.uint64(j)]
                count = increment(above(own, key) | not_below(own, key) & -2 << (j - i), count)
            for j in range(i + step, n):
                count = increment(above(own, keys[np.uint64(j)]), count)
            store(ranks, i, count)
            picked |= below(count, k) << i
        picked &= first_bits(n)
        for _ in range(k):
            j = lowest_bit(picked)
            put(rows, origin, r, j, ranks[j], values, indices)
            picked &= picked - 1
