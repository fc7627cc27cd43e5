"""Counting sort, for 8-bit rows and long 16-bit ones."""

import numpy as np

from ..dtypes import Array
from .codes import Code, key_of
from .jit import Kernel
from .results import put, wanted
from .threads import pieces, spread
from .vectors import ceiling, lanes, splat, store


def suits_counting(rows: Array) -> bool:
    """Whether the rows are long enough to repay a sweep over every possible key."""
    return rows.itemsize == 1 or (rows.itemsize == 2 and rows.shape[1] > 1 << 16)


def order_by_counting(
    rows: Array, code: Code, origin: Array, values: Array, indices: Array
) -> None:
    parts, counts = _count(rows, code)
    # Each count becomes the rank of the first element that it counted.
    by_key = np.ascontiguousarray(counts.transpose(1, 2, 0))
    _accumulate(by_key.reshape(len(rows), -1), by_key.reshape(len(rows), -1))
    counts = np.ascontiguousarray(by_key.transpose(2, 0, 1))

    def place(p: int) -> None:
        _place(rows, code, parts[p].start, parts[p].stop, counts[p], origin, values, indices)

    spread(place, range(len(parts)))


def sort_keys_by_counting(rows: Array, code: Code, keys: Array) -> None:
    """Fill `keys` with the first keys of each row, in order."""
    _, counts = _count(rows, code)
    _repeat(rows, counts.sum(axis=0, dtype=np.int32) if len(counts) > 1 else counts[0], keys)


def _count(rows: Array, code: Code) -> tuple[list[slice], Array]:
    """Split the columns among threads, and count each key by part and row."""
    parts = pieces(rows.shape[1], rows.itemsize)
    counts = np.zeros((len(parts), len(rows), 256**rows.itemsize), np.int32)
    spread(
        lambda p: _tally(rows, code, parts[p].start, parts[p].stop, counts[p]), range(len(parts))
    )
    return parts, counts


@Kernel
def _tally(rows: Array, code: Code, start: int, stop: int, counts: Array) -> None:
    for r in range(len(rows)):
        for i in range(start, stop):
            counts[r, np.uint64(key_of(rows[r, np.uint64(i)], code) - ~ceiling(rows))] += 1


@Kernel
def _accumulate(counts: Array, ranks: Array) -> None:
    for r in range(len(counts)):
        total = 0
        for bucket in range(counts.shape[1]):
            count = counts[r, bucket]
            ranks[r, bucket] = total
            total += count


@Kernel
def _place(
    rows: Array,
    code: Code,
    start: int,
    stop: int,
    ranks: Array,
    origin: Array,
    values: Array,
    indices: Array,
) -> None:
    k = wanted(values, indices)
    for r in range(len(rows)):
        for i in range(start, stop):
            bucket = np.uint64(key_of(rows[r, np.uint64(i)], code) - ~ceiling(rows))
            rank = ranks[r, bucket]
            ranks[r, bucket] = rank + 1
            if rank < k:
                put(rows, origin, r, i, rank, values, indices)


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
