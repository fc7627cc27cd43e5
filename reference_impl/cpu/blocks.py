"""Cut an array into blocks of contiguous rows, and share them among threads."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..dtypes import INT64, SIGNED_OF_SIZE, Array
from .codes import coding_of
from .columns import first_of_columns, suits_columns
from .nth import find_nth, mark_first
from .results import NO_ORIGIN
from .rows import first_of_rows
from .threads import available, spread
from .transpose import LINE_BYTES, aligned_empty, copy

_BLOCK_BYTES = 1 << 19  # Scratch for one block, which should stay in the second-level cache.
_SCAN_BYTES = 1 << 22  # The most input in one block, where it needs little scratch.
_TILE_BYTES = 1 << 20  # Rows that must be copied first are copied this much at a time.
_LONG_ROW_BYTES = 1 << 21

_Solver = Callable[[Array, Array, Array], None]


def fill_ranks(lanes: Array, depth: int, descending: bool, values: Array, indices: Array) -> None:
    """Fill the outputs with the ranks up to `depth`: all of them, or the last alone.

    All arrays are (outer, length, inner). An output that is not wanted has length 0.
    """
    coding = coding_of(lanes.dtype, descending)
    picked = values.shape[1] or indices.shape[1]

    if lanes.shape[2] > 1 and picked == depth and suits_columns(lanes, depth):
        wide = _staged(indices, INT64)
        first_of_columns(_signed(lanes), coding.code, _signed(values), wide)
        if wide is not indices:
            indices[...] = wide
        return

    def solve(rows: Array, values: Array, indices: Array) -> None:
        if picked < depth:
            find_nth(rows, coding.code, depth, NO_ORIGIN, values, indices)
        else:
            first_of_rows(rows, coding, values, indices)

    sorts_values = picked == lanes.shape[1] and not indices.shape[1]
    scratch = picked * (lanes.itemsize if sorts_values else 8)
    _run(solve, lanes, values, indices, scratch if depth > 1 else 0)


def fill_mask(lanes: Array, k: int, descending: bool, mask: Array) -> None:
    """Set `mask` true at the first `k` of each row, and false elsewhere."""
    code = coding_of(lanes.dtype, descending).code
    no_indices = np.empty_like(mask[:, :0], INT64)
    _run(lambda rows, out, _: mark_first(rows, code, k, out), lanes, mask, no_indices, len(mask[0]))


def _run(solve: _Solver, lanes: Array, values: Array, indices: Array, scratch: int) -> None:
    """Solve every row, as signed integers. Each row needs about `scratch` bytes."""
    lanes, values = _signed(lanes), _signed(values)
    if lanes.shape[2] == 1 and indices.dtype is INT64 and _is_ready(lanes):
        _solve_rows(solve, lanes[..., 0], values[..., 0], indices[..., 0], scratch)
        return
    arrays = [_as_rows(array) for array in (lanes, values, indices)]
    row_bytes = lanes.shape[1] * lanes.itemsize

    def solve_tile(tile: tuple[slice, slice]) -> None:
        source, *targets = (array[tile] for array in arrays)
        rows = _staged(source, source.dtype)
        if rows is not source:
            copy(source, rows)
        staged = [_staged(target, dtype) for target, dtype in zip(targets, (values.dtype, INT64))]
        _solve_rows(solve, _flat(rows), _flat(staged[0]), _flat(staged[1]), scratch)
        for array, target in zip(staged, targets):
            if array is not target:
                copy(array, target)

    _share(solve_tile, _tiles(arrays[0], max(row_bytes, scratch, 8)), row_bytes)


def _solve_rows(solve: _Solver, rows: Array, values: Array, indices: Array, scratch: int) -> None:
    row_bytes = rows.shape[1] * rows.itemsize
    if scratch:
        step = min(_BLOCK_BYTES // scratch, _SCAN_BYTES // row_bytes) or 1
    else:  # One read, which is so quick that it takes more of it to repay waking a thread.
        step = 2 * _SCAN_BYTES // row_bytes or 1
    if len(rows) <= step:
        solve(rows, values, indices)
    else:
        blocks = _evenly(len(rows), step)
        _share(lambda block: solve(rows[block], values[block], indices[block]), blocks, row_bytes)


def _share(work: Callable[[Any], None], items: list[Any], row_bytes: int) -> None:
    """Give each thread whole items, unless they are few and their rows long enough to split."""
    if row_bytes >= _LONG_ROW_BYTES and len(items) < available():
        for item in items:
            work(item)
    else:
        spread(work, items)


def _tiles(source: Array, row_bytes: int) -> list[tuple[slice, slice]]:
    """Groups of rows to copy together. Rows that share cache lines stay in one group."""
    outer, inner, _ = source.shape
    # Threads take turns at the interpreter between kernels, so they do better on fewer tiles.
    count = _TILE_BYTES * (1 if available() == 1 else 3) // row_bytes or 1
    unit = LINE_BYTES // source.itemsize if source.strides[1] == source.itemsize else 1
    columns = _evenly(inner, max(count, 2 * unit - 1), unit)
    return [(layers, part) for layers in _evenly(outer, count // inner or 1) for part in columns]


def _evenly(length: int, most: int, unit: int = 1) -> list[slice]:
    """Cut a length into nearly equal slices of about `most`, at multiples of `unit`."""
    count = -(-length // most)
    step = -(-length // (count * unit)) * unit
    return [slice(start, start + step) for start in range(0, length, step)]


def _as_rows(lanes: Array) -> Array:
    """View (outer, length, inner) with the ordered axis last, and the rows next to it."""
    return lanes.transpose((2, 0, 1) if lanes.shape[2] == 1 else (0, 2, 1))


def _signed(array: Array) -> Array:
    return array.view(SIGNED_OF_SIZE[array.itemsize])


def _is_ready(array: Array) -> bool:
    flags = array.flags
    return flags.c_contiguous and flags.aligned


def _staged(array: Array, dtype: np.dtype[Any]) -> Array:
    """The array itself if kernels can use it, or else an empty one that they can."""
    return array if array.dtype == dtype and _is_ready(array) else aligned_empty(array.shape, dtype)


def _flat(array: Array) -> Array:
    return array.reshape(array.shape[0] * array.shape[1], array.shape[2])
