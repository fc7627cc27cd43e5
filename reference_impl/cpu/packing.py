"""Stable order from an unstable sort: pack each key above its index, and sort the words.

A 64-bit key may not fit beside an index. Then its leading bits are sorted first, and any run
that they leave out of order is sorted again by the remaining bits.
"""

import numpy as np

from ..dtypes import Array
from .codes import Code, key_of
from .jit import Kernel, inlined
from .results import put, wanted
from .scans import extremes
from .sorting import sort_in_place
from .threads import pieces, spread

_INSERTION = 64  # The longest run that is sorted by insertion.


def order_by_packing(rows: Array, code: Code, origin: Array, values: Array, indices: Array) -> None:
    n, k = rows.shape[1], wanted(values, indices)
    index_bits = (n - 1).bit_length()
    centre = dropped = 0
    if rows.itemsize == 8:
        low, high = _span(rows.reshape(-1), code)
        centre = (low + high + 1) // 2
        dropped = max(0, (high - low).bit_length() + index_bits - 64)
    word = np.int32 if rows.itemsize == 2 else np.int64
    in_place = indices.shape == rows.shape and indices.dtype == word
    words = indices if in_place else np.empty(rows.shape, word)
    layout = (centre, dropped, index_bits)
    spread(
        lambda part: _pack(rows, code, layout, part.start, part.stop, words),
        pieces(n, words.itemsize),
    )
    sort_in_place(words)
    if dropped:
        runs = np.empty((rows.size // _INSERTION, 3), np.int64)
        for r, start, stop in runs[: _repair(rows, code, layout, k, words, runs)].tolist():
            words[r, start:stop].sort()
    spread(
        lambda part: _unpack(
            rows, words, index_bits, part.start, part.stop, origin, values, indices
        ),
        pieces(k, words.itemsize),
    )


@Kernel
def _span(row: Array, code: Code) -> tuple[int, int]:
    return extremes(row, code)


@Kernel
def _pack(
    rows: Array, code: Code, layout: tuple[int, int, int], start: int, stop: int, words: Array
) -> None:
    centre, dropped, index_bits = layout
    for r in range(len(rows)):
        for i in range(start, stop):
            key = key_of(rows[r, np.uint64(i)], code)
            words[r, np.uint64(i)] = (key - centre) >> dropped << index_bits | i


@Kernel
def _repair(
    rows: Array, code: Code, layout: tuple[int, int, int], k: int, words: Array, runs: Array
) -> int:
    """Repack runs of equal leading bits by their other bits. List the long unsorted ones."""
    centre, dropped, index_bits = layout
    count = 0
    for r in range(len(rows)):
        row = words[r]
        start = 0
        while start < k:
            stop = start + 1
            while stop < len(row) and (row[stop] ^ row[start]) >> index_bits == 0:
                stop += 1
            if stop - start > 1:
                run = row[start:stop]
                ordered, previous = True, 0
                for j in range(len(run)):
                    i = run[j] & ((1 << index_bits) - 1)
                    rest = (key_of(rows[r, np.uint64(i)], code) - centre) & ((1 << dropped) - 1)
                    run[j] = rest << index_bits | i
                    ordered &= previous <= rest
                    previous = rest
                if not ordered and len(run) <= _INSERTION:
                    _insertion_sort(run)
                elif not ordered:
                    runs[count, 0], runs[count, 1], runs[count, 2] = r, start, stop
                    count += 1
            start = stop
    return count


@inlined
def _insertion_sort(run: Array) -> None:
    for j in range(1, len(run)):
        word = run[j]
        while j and run[j - 1] > word:
            run[j] = run[j - 1]
            j -= 1
        run[j] = word


@Kernel
def _unpack(
    rows: Array,
    words: Array,
    index_bits: int,
    start: int,
    stop: int,
    origin: Array,
    values: Array,
    indices: Array,
) -> None:
    mask = (1 << index_bits) - 1
    for r in range(len(rows)):
        for j in range(start, stop):
            put(rows, origin, r, words[r, np.uint64(j)] & mask, j, values, indices)
