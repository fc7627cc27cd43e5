"""Cut an array into blocks of contiguous rows, and share them among threads."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..dtypes import SIGNED_OF_SIZE, Array
from .codes import coding_of
from .nth import find_nth, mark_first
from .results import NO_ORIGIN
from .rows import first_of_rows
from .threads import available, spread
from .transpose import copy

_BLOCK_BYTES = 1 << 19  # Scratch for one block, which should stay in the second-level cache.
_SCAN_BYTES = 1 << 22  # The most input in one block, where it needs little scratch.
_LINE_BYTES = 64
_LONG_ROW_BYTES = 1 << 21

_Solver = Callable[..., None]
_Output = tuple[Array, np.dtype[Any]]  # An array, and the dtype in which kernels write it.


def fill_ranks(lanes: Array, depth: int, descending: bool, values: Array, indices: Array) -> None:
    """Fill the outputs with the ranks up to `depth`: all of them, or the last alone.

    All arrays are (outer, length, inner). An output that is not wanted has length 0.
    """
    coding = coding_of(lanes.dtype, descending)
    picked = max(values.shape[1], indices.shape[1])

    def solve(rows: Array, values: Array, indices: Array) -> None:
        if picked < depth:
            find_nth(rows, coding.code, depth, NO_ORIGIN, values, indices)
        else:
            first_of_rows(rows, coding, values, indices)

    signed = SIGNED_OF_SIZE[lanes.itemsize]
    outputs = [(values.view(signed), signed), (indices, SIGNED_OF_SIZE[8])]
    scratch = picked * (8 if indices.shape[1] else lanes.itemsize)
    _run(solve, lanes.view(signed), outputs, scratch)


def fill_mask(lanes: Array, k: int, descending: bool, mask: Array) -> None:
    """Set `mask` true at the first `k` of each row, and false elsewhere."""
    code = coding_of(lanes.dtype, descending).code
    _run(
        lambda rows, out: mark_first(rows, code, k, out),
        lanes.view(SIGNED_OF_SIZE[lanes.itemsize]),
        [(mask.view(np.int8), SIGNED_OF_SIZE[1])],
        lanes.shape[1],
    )


def _run(solve: _Solver, lanes: Array, outputs: list[_Output], scratch: int) -> None:
    """Call `solve(rows, *outputs)` on every block. Each row needs `scratch` bytes."""
    source = _as_rows(lanes)
    outputs = [(_as_rows(array), dtype) for array, dtype in outputs]
    row_bytes = source.shape[2] * source.itemsize
    step = max(1, min(_BLOCK_BYTES // scratch, _SCAN_BYTES // row_bytes))

    def solve_rows(rows: Array, targets: list[Array]) -> None:
        blocks = [slice(start, start + step) for start in range(0, len(rows), step)]
        _share(lambda b: solve(rows[b], *(target[b] for target in targets)), blocks, row_bytes)

    def solve_tile(tile: tuple[slice, slice]) -> None:
        part = source[tile]
        rows = _staged(part, part.dtype)
        if rows is not part:
            copy(part, rows)
        targets = [array[tile] for array, _ in outputs]
        staged = [_staged(target, dtype) for target, (_, dtype) in zip(targets, outputs)]
        solve_rows(_flat(rows), [_flat(array) for array in staged])
        for array, target in zip(staged, targets):
            if array is not target:
                copy(array, target)

    if _is_ready(source, source.dtype) and all(_is_ready(*output) for output in outputs):
        solve_rows(_flat(source), [_flat(array) for array, _ in outputs])
    else:
        _share(solve_tile, _tiles(source, max(row_bytes, scratch)), row_bytes)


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
    count = max(1, _BLOCK_BYTES // row_bytes)
    if source.strides[1] == source.itemsize:
        per_line = _LINE_BYTES // source.itemsize
        count = max(per_line, count - count % per_line)
    layers = max(1, count // inner) if row_bytes * inner <= _BLOCK_BYTES else 1
    return [
        (slice(a, a + layers), slice(b, b + count))
        for a in range(0, outer, layers)
        for b in range(0, inner, count)
    ]


def _as_rows(lanes: Array) -> Array:
    """View (outer, length, inner) with the ordered axis last, and the rows next to it."""
    return lanes.transpose((2, 0, 1) if lanes.shape[2] == 1 else (0, 2, 1))


def _is_ready(array: Array, dtype: np.dtype[Any]) -> bool:
    return array.dtype == dtype and array.flags.c_contiguous and array.flags.aligned


def _staged(array: Array, dtype: np.dtype[Any]) -> Array:
    """The array itself if kernels can use it, or else an empty one that they can."""
    return array if _is_ready(array, dtype) else np.empty(array.shape, dtype)


def _flat(array: Array) -> Array:
    return array.reshape(array.shape[0] * array.shape[1], array.shape[2])
