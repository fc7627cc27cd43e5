"""The first element of each row, in one read."""

from ..dtypes import Array
from .codes import Code, load_keys, load_whole_keys
from .jit import Kernel, inlined
from .results import put
from .scans import STRETCH
from .vectors import below, ceiling, equal, lanes, least, lowest_bit, minimum, prefetch, splat


@Kernel
def find_best(rows: Array, code: Code, origin: Array, values: Array, indices: Array) -> None:
    n, step = rows.shape[1], lanes(rows)
    if n <= step:
        for r in range(len(rows)):
            keys = load_keys(rows[r], 0, code)
            put(rows, origin, r, lowest_bit(equal(keys, least(keys))), 0, values, indices)
    elif n <= 2 * step:
        for r in range(len(rows)):
            head, tail = load_whole_keys(rows[r], 0, code), load_whole_keys(rows[r], n - step, code)
            best = least(minimum(head, tail))
            in_head, in_tail = equal(head, best), equal(tail, best)
            at = lowest_bit(in_head) if in_head else n - step + lowest_bit(in_tail)
            put(rows, origin, r, at, 0, values, indices)
    elif code[0] == -1:
        integer = (-1, ceiling(rows), code[2])  # As constants, these fold away.
        for r in range(len(rows)):
            put(rows, origin, r, _best_of_long(rows[r], integer), 0, values, indices)
    else:
        for r in range(len(rows)):
            put(rows, origin, r, _best_of_long(rows[r], code), 0, values, indices)


@inlined
def _best_of_long(row: Array, code: Code) -> int:
    """Find the first stretch that holds the least key, and then the key within it."""
    n, step = len(row), lanes(row)
    best, at, start = ceiling(row), 0, 0
    while start + STRETCH * step < n:
        low = splat(row, best)
        for i in range(STRETCH):
            prefetch(row, start + i * step)
            low = minimum(low, load_whole_keys(row, start + i * step, code))
        if below(low, best):
            best, at = least(low), start
        start += STRETCH * step
    low = last = load_whole_keys(row, n - step, code)
    for i in range(start, n - step, step):
        prefetch(row, i)
        low = minimum(low, load_whole_keys(row, i, code))
    if least(low) < best:
        best, at = least(low), start
    while at < n - step:
        tied = equal(load_whole_keys(row, at, code), best)
        if tied:
            return at + lowest_bit(tied)
        at += step
    return n - step + lowest_bit(equal(last, best))
