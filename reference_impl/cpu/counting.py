"""Counting sort, for 8-bit rows and long 16-bit ones."""

import numpy as np

from ..dtypes import Array
from .codes import Code, key_of
from .jit import Kernel, inlined
from .results import put, wanted
from .threads import pieces, spread
from .vectors import ceiling, lanes, splat, store


def suits_counting(rows: Array) -> bool:
    """Whether the rows are long enough to repay a sweep over every possible key."""
    return rows.itemsize == 1 or (rows.itemsize == 2 and rows.shape[1] > 1 << 16)


def order_by_counting(
    rows: Array, code: Code, origin: Array, values: Array, indices: Array
) -> None:
    parts = pieces(rows.shape[1], rows.itemsize)
    if len(parts) == 1:
        _order_rows(rows, code, np.empty(256**rows.itemsize, np.int32), origin, values, indices)
        return
    counts = _count(rows, code, parts)
    # A part's first element with some key comes after all lower keys, and that key's earlier parts.
    totals = counts.sum(axis=0, dtype=np.int32)
    ranks = counts.cumsum(axis=0, dtype=np.int32) - counts
    ranks += totals.cumsum(axis=1, dtype=np.int32) - totals

    def place(p: int) -> None:
        _place_part(rows, code, parts[p].start, parts[p].stop, ranks[p], origin, values, indices)

    spread(place, range(len(parts)))


def sort_keys_by_counting(rows: Array, code: Code, keys: Array) -> None:
    """Fill `keys` with the first keys of each row, in order."""
    counts = _count(rows, code, pieces(rows.shape[1], rows.itemsize))
    _repeat(rows, counts.sum(axis=0, dtype=np.int32) if len(counts) > 1 else counts[0], keys)


def _count(rows: Array, code: Code, parts: list[slice]) -> Array:
    """How often each key occurs, by part and row."""
    counts = np.zeros((len(parts), len(rows), 256**rows.itemsize), np.int32)
    spread(
        lambda p: _tally_part(rows, code, parts[p].start, parts[p].stop, counts[p]),
        range(len(parts)),
    )
    return counts


@inlined
def _bucket(row: Array, i: int, code: Code) -> np.uint64:
    return np.uint64(key_of(row[np.uint64(i)], code) - ~ceiling(row))


@inlined
def _tally(row: Array, code: Code, counts: Array) -> None:
    for i in range(len(row)):
        counts[_bucket(row, i, code)] += 1


@inlined
def _place(
    rows: Array,
    code: Code,
    r: int,
    start: int,
    stop: int,
    ranks: Array,
    origin: Array,
    values: Array,
    indices: Array,
) -> None:
    row, k = rows[r], wanted(values, indices)
    for i in range(start, stop):
        bucket = _bucket(row, i, code)
        rank = ranks[bucket]
        ranks[bucket] = rank + 1
        if rank < k:
            put(rows, origin, r, i, rank, values, indices)


@Kernel
def _order_rows(
    rows: Array, code: Code, counts: Array, origin: Array, values: Array, indices: Array
) -> None:
    for r in range(len(rows)):
        for bucket in range(len(counts)):
            counts[bucket] = 0
        _tally(rows[r], code, counts)
        rank = 0
        for bucket in range(len(counts)):
            counts[bucket], rank = rank, rank + counts[bucket]
        _place(rows, code, r, 0, rows.shape[1], counts, origin, values, indices)


@Kernel
def _tally_part(rows: Array, code: Code, start: int, stop: int, counts: Array) -> None:
    for r in range(len(rows)):
        _tally(rows[r, start:stop], code, counts[r])


@Kernel
def _place_part(
    rows: Array,
    code: Code,
    start: int,
    stop: int,
    ranks: Array,
    origin: Array,
    values: Array,
    indices: Array,
) -> None:
    for r in range(len(rows)):
        _place(rows, code, r, start, stop, ranks[r], origin, values, indices)


@Kernel
def _repeat(rows: Array, counts: Array, keys: Array) -> None:
    for r in range(len(rows)):
        out = keys[r]
        start = 0
        for bucket in range(counts.shape[1]):
            stop = min(start + counts[r, bucket], len(out))
            # The last vector runs past `stop`, into places that later keys overwrite.
            key = splat(rows, bucket + ~ceiling(rows))
            store(out, start, key)
            for i in range(start + lanes(rows), stop, lanes(rows)):
                store(out, i, key)
            start = stop
