"""The first element of each row, in one read."""

from ..dtypes import Array
from .codes import Code, load_keys, load_whole_keys
from .jit import Kernel, inlined
from .results import put
from .scans import STRETCH
from .vectors import WORD, below, ceiling, equal, lanes, least, lowest_bit, minimum, prefetch, splat


@Kernel
def find_best(rows: Array, code: Code, origin: Array, values: Array, indices: Array) -> None:
    n, step = rows.shape[1], lanes(rows)
    if n <= step:
        for r in range(len(rows)):
            keys = load_keys(rows[r], 0, code)
            put(rows, origin, r, lowest_bit(equal(keys, least(keys))), 0, values, indices)
    elif n <= 2 * step and 2 * step <= WORD:
        for r in range(len(rows)):
            put(rows, origin, r, _best_of_short(rows[r], code, 2), 0, values, indices)
    elif n <= 4 * step and 4 * step <= WORD:
        for r in range(len(rows)):
            put(rows, origin, r, _best_of_short(rows[r], code, 4), 0, values, indices)
    elif code[0] == -1:
        integer = (-1, ceiling(rows), code[2])  # As constants, these fold away.
        for r in range(len(rows)):
            put(rows, origin, r, _best_of_long(rows[r], integer), 0, values, indices)
    else:
        for r in range(len(rows)):
            put(rows, origin, r, _best_of_long(rows[r], code), 0, values, indices)


@inlined
def _best_of_short(row: Array, code: Code, vectors: int) -> int:
    """Cover the row with a fixed number of vectors, which may overlap, and take no branch."""
    step = lanes(row)
    low = splat(row, ceiling(row))
    for i in range(vectors):
        low = minimum(low, load_whole_keys(row, min(i * step, len(row) - step), code))
    best, tied = least(low), 0
    for i in range(vectors):
        start = min(i * step, len(row) - step)
        tied |= equal(load_whole_keys(row, start, code), best) << start
    return lowest_bit(tied)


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
