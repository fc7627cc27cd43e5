"""Rows that are already in order, or in reverse order, need no sort."""

import numpy as np

from ..dtypes import Array
from .codes import Code, key_of, load_keys
from .jit import Kernel, inlined
from .results import wanted
from .vectors import above, below, equal, first_bits, lanes


@Kernel
def finish_presorted(rows: Array, code: Code, values: Array, indices: Array) -> int:
    """Answer for the leading rows that are monotonic, and return how many there are."""
    n, k = rows.shape[1], wanted(values, indices)
    for r in range(len(rows)):
        row = rows[r]
        rises = falls = ties = 0
        for i in range(0, n - 1, lanes(rows)):
            here, after = load_keys(row, i, code), load_keys(row, i + 1, code)
            pairs = first_bits(n - 1 - i)
            rises |= below(here, after) & pairs
            falls |= above(here, after) & pairs
            ties |= equal(here, after) & pairs
            if rises and falls:
                return r
        if falls and not ties:
            for j in range(values.shape[1]):
                values[r, j] = row[np.uint64(n - 1 - j)]
            for j in range(indices.shape[1]):
                indices[r, j] = n - 1 - j
            continue
        # Copy out runs, last run first: the whole of a rising row, or each tie of a falling one.
        done = 0
        while done < k:
            start = _start_of_tie(row, code, n - done) if falls else 0
            length = min(n - done - start, k - done)
            for j in range(length if values.shape[1] else 0):
                values[r, np.uint64(done + j)] = row[np.uint64(start + j)]
            for j in range(length if indices.shape[1] else 0):
                indices[r, np.uint64(done + j)] = start + j
            done += length
    return len(rows)


@inlined
def _start_of_tie(row: Array, code: Code, stop: int) -> int:
    """Where the run of equal keys that ends at `stop` starts, in a monotonic row."""
    key = key_of(row[stop - 1], code)
    start = stop - 1
    while start >= 32 and key_of(row[start - 32], code) == key:
        start -= 32
    while start and key_of(row[start - 1], code) == key:
        start -= 1
    return start
