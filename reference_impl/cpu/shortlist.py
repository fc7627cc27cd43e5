"""Reduce each row to a shortlist, little longer than k, that holds its first k elements.

Deal the row into a few times k groups. The k-th best of the groups' minima has at least k elements
at or before it, and seldom many more. One read finds that bound, and a second visits only the
stretches that reach it. Where too many elements pass, the cut is sought in the row itself.
"""

import numpy as np

from ..dtypes import Array
from .codes import Code, Coding, load_keys
from .jit import Kernel, helper
from .scans import STRETCH, compare, find_cut
from .vectors import (
    VECTOR_BYTES,
    WORD,
    ceiling,
    count_bits,
    frozen,
    lanes,
    least,
    load,
    lowest_bit,
    minimum,
    prefetch,
    splat,
    store,
)


def shortlist_length(k: int) -> int:
    """Some slack spares the last passes of the search for the cut."""
    return k + k // 16 + 3


def shortlist(rows: Array, coding: Coding, k: int) -> tuple[Array, Array]:
    """Return each row's shortlist in index order, and the int32 indices of its elements.

    Spare places at the end hold a value that comes last, so they are never among the first `k`.
    """
    count, n = rows.shape
    per_vector = VECTOR_BYTES // rows.itemsize
    vectors = max(-(-2 * k // per_vector), min(8, n // (16 * per_vector))) | 1
    groups = vectors * per_vector if 3 * vectors * per_vector <= n else 0
    kept = np.empty((count, shortlist_length(k)), rows.dtype)
    origin = np.empty(kept.shape, np.int32)
    minima = np.empty(groups, rows.dtype)
    floors = np.empty(-(-n // (STRETCH * per_vector)), rows.dtype)
    passed = np.empty(3 * k + 2 * WORD if groups else 0, rows.dtype)
    places = np.empty(len(passed), np.int32)
    _shortlist(rows, coding.code, coding.worst, k, minima, floors, passed, places, kept, origin)
    return kept, origin


@Kernel
def _shortlist(
    rows: Array,
    code: Code,
    worst: int,
    k: int,
    minima: Array,
    floors: Array,
    passed: Array,
    places: Array,
    kept: Array,
    origin: Array,
) -> None:
    most = kept.shape[1]
    for r in range(len(rows)):
        source = rows[r]
        count = -1
        if len(minima):
            _fold(source, code, minima, floors)
            bound = find_cut(frozen(minima), (-1, ceiling(rows), 0), k, most)[0]
            count = _collect(source, code, bound, k, floors, passed, places)
            if count >= 0:
                source = frozen(passed[:count])
        cut, quota = ceiling(rows), most
        if len(source) > most:
            cut, quota = find_cut(source, code, k, most)
        length = _collect(source, code, cut, quota, floors[:0], kept[r], origin[r])
        if count >= 0:
            for j in range(length):
                origin[r, j] = places[origin[r, j]]
        for j in range(length, most):
            kept[r, j] = worst


@helper
def _fold(row: Array, code: Code, minima: Array, floors: Array) -> None:
    """Find the least key of each interleaved group, and of each stretch."""
    step, top = lanes(row), splat(row, ceiling(row))
    for group in range(0, len(minima), step):
        store(minima, group, top)
    group = 0
    for stretch in range(len(floors)):
        start = stretch * STRETCH * step
        low = top
        for i in range(start, min(start + STRETCH * step, len(row)), step):
            prefetch(row, i)
            keys = load_keys(row, i, code)
            low = minimum(low, keys)
            store(minima, group, minimum(load(minima, group), keys))
            group = group + step if group + step < len(minima) else 0
        floors[stretch] = least(low)


@helper
def _collect(
    row: Array, code: Code, cut: int, quota: int, floors: Array, kept: Array, places: Array
) -> int:
    """Copy out the elements that a cut admits. Return their number, or -1 if they do not fit."""
    count = 0
    stretch = STRETCH * lanes(row)
    for first in range(0, len(row), stretch):
        if len(floors):
            floor = floors[first // stretch]
            if floor > cut or (floor == cut and quota == 0):
                continue
        for start in range(first, min(first + stretch, len(row)), WORD):
            admitted, tied = compare(row, start, code, cut)
            if count_bits(tied) <= quota:
                admitted |= tied
                quota -= count_bits(tied)
            else:
                while quota:
                    admitted |= tied & -tied
                    tied &= tied - 1
                    quota -= 1
            if count + count_bits(admitted) > len(kept):
                return -1
            while admitted:
                i = np.uint64(start + lowest_bit(admitted))
                kept[np.uint64(count)] = row[i]
                places[np.uint64(count)] = i
                count += 1
                admitted &= admitted - 1
    return count
