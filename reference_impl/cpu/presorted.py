"""Rows that are already in order, or in reverse order, need no sort."""

import numpy as np

from ..dtypes import Array
from .codes import Code, load_keys
from .jit import Kernel, inlined
from .results import wanted
from .vectors import (
    above,
    below,
    equal,
    first_bits,
    highest_bit,
    lanes,
    load,
    prefetch,
    ramp,
    store,
)

_RISING, _FALLING, _FALLING_WITH_TIES = range(3)


def finish_presorted(rows: Array, code: Code, values: Array, indices: Array) -> int:
    """Answer for the leading rows that are monotonic, and return how many there are."""
    trends = np.empty(len(rows), np.int8)
    count = _find_trends(rows, code, trends)
    if count:
        _finish(rows, code, trends[:count], values, indices)
    return count


@Kernel
def _find_trends(rows: Array, code: Code, trends: Array) -> int:
    n = rows.shape[1]
    for r in range(len(rows)):
        row = rows[r]
        rises = falls = ties = 0
        for i in range(0, n - 1, lanes(rows)):
            prefetch(row, i)
            here, after = load_keys(row, i, code), load_keys(row, i + 1, code)
            pairs = first_bits(n - 1 - i)
            rises |= below(here, after) & pairs
            falls |= above(here, after) & pairs
            ties |= equal(here, after) & pairs
            if rises and falls:
                return r
        trends[r] = _RISING if not falls else _FALLING_WITH_TIES if ties else _FALLING
    return len(rows)


@Kernel
def _finish(rows: Array, code: Code, trends: Array, values: Array, indices: Array) -> None:
    n = rows.shape[1]
    for r in range(len(trends)):
        row = rows[r]
        if trends[r] == _RISING:
            _copy_run(row, 0, n, values[r], indices[r])
            continue
        for j in range(values.shape[1]):
            values[r, j] = row[np.uint64(n - 1 - j)]
        for j in range(indices.shape[1]):
            indices[r, j] = n - 1 - j
        # Equal integers are alike, so their order shows only in the indices.
        tied_values = values[r, : 0 if code[0] == -1 else n]
        if trends[r] == _FALLING_WITH_TIES and (indices.shape[1] or len(tied_values)):
            _unreverse_ties(row, code, wanted(values, indices), tied_values, indices[r])


@inlined
def _unreverse_ties(row: Array, code: Code, k: int, values: Array, indices: Array) -> None:
    """Given the outputs of a falling row reversed, put each run of ties back in index order."""
    n, step = len(row), lanes(row)
    stop = 0  # The end of the run being crossed, or 0 between runs.
    for i in range((n - 2) // step * step, -1, -step):
        if not stop and n - i - step > k:
            return
        ties = equal(load_keys(row, i, code), load_keys(row, i + 1, code)) & first_bits(n - 1 - i)
        edges = ties ^ (ties >> 1 & first_bits(step - 1) | (stop > 0) << (step - 1))
        while edges:
            edge = highest_bit(edges)
            edges ^= 1 << edge
            if stop:
                _copy_run(row, i + edge + 1, stop, values[n - stop :], indices[n - stop :])
                stop = 0
            else:
                stop = i + edge + 2
    if stop:
        _copy_run(row, 0, stop, values[n - stop :], indices[n - stop :])


@inlined
def _copy_run(row: Array, start: int, stop: int, values: Array, indices: Array) -> None:
    """Write as much of `row[start:stop]` as the outputs hold."""
    source, run = row[start:stop], indices[: stop - start]
    for j in range(0, min(len(source), len(values)), lanes(row)):
        store(values[: len(source)], j, load(source, j))
    for j in range(0, len(run), lanes(run)):
        store(run, j, ramp(run, start + j))
