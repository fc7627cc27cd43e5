"""The first element of each row, in one read."""

from ..dtypes import Array
from .codes import Code, load_keys
from .jit import Kernel
from .scans import STRETCH, WORD, compare
from .vectors import ceiling, lanes, least, lowest_bit, minimum, splat


@Kernel
def find_best(rows: Array, code: Code, values: Array, indices: Array) -> None:
    n = rows.shape[1]
    stretch = STRETCH * lanes(rows)
    for r in range(len(rows)):
        row = rows[r]
        best, at = ceiling(rows), 0
        for start in range(0, n, stretch):
            low = splat(rows, best)
            if start + stretch <= n:
                whole = row[start:]
                for i in range(0, stretch, lanes(rows)):
                    low = minimum(low, load_keys(whole, i, code))
            else:
                for i in range(start, n, lanes(rows)):
                    low = minimum(low, load_keys(row, i, code))
            key = least(low)
            if key < best:
                best, at = key, start
        while True:
            tied = compare(row, at, code, best)[1]
            if tied:
                break
            at += WORD
        at += lowest_bit(tied)
        if values.shape[1]:
            values[r, 0] = row[at]
        if indices.shape[1]:
            indices[r, 0] = at
