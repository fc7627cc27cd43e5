"""Copy between layouts, in square tiles transposed in registers where the layouts are crossed."""

from math import prod
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from ..dtypes import Array
from .jit import Kernel, StridedKernel
from .threads import pieces, spread
from .vectors import I32, I64, emits, lanes, load, store

LINE_BYTES = 64
_SMALL = 4096
_TILE = 8
_PANEL_ROWS, _PANEL_BYTES = 32, 512


def copy(source: Array, target: Array) -> None:
    """`target[...] = source`, for 3-D arrays."""
    size = source.itemsize
    if source.strides[2] == size == target.strides[1]:
        source, target = source.swapaxes(1, 2), target.swapaxes(1, 2)
    crossed = source.strides[1] == size == target.strides[2]
    if not crossed or source.dtype != target.dtype or source.size < _SMALL:
        np.copyto(target, source, casting="unsafe")
        return
    axis = 1 if source.shape[1] > source.shape[2] else 2
    parts = pieces(source.shape[axis], source.nbytes // source.shape[axis])
    regions = [(slice(None),) * axis + (part,) for part in parts]

    def copy_region(region: tuple[slice, ...]) -> None:
        panel = aligned_empty((1, _PANEL_ROWS, _PANEL_BYTES // size), source.dtype)
        _transpose(source[region], panel, target[region])

    spread(copy_region, regions)


def aligned_empty(shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
    """An empty array that starts on a cache line."""
    memory = np.empty(prod(shape) * dtype.itemsize + LINE_BYTES, np.uint8)
    return np.ndarray(shape, dtype, memory, _to_next_line(memory))


@Kernel
def _to_next_line(memory: Array) -> int:
    return int(-np.int64(memory.ctypes.data) % LINE_BYTES)


@StridedKernel
def _transpose(source: Array, panel: Array, target: Array) -> None:
    """Copy from an array that is contiguous along axis 1 to one that is along axis 2.

    Tiles go through a small panel, so that the target is written in long runs. Short writes to
    rows that lie a power of two apart would evict each other from the cache.
    """
    _, rows, columns = panel.shape
    for a in range(len(source)):
        for top in range(0, source.shape[1], rows):
            for left in range(0, source.shape[2], columns):
                part = source[a:, top : top + rows, left : left + columns]
                _, height, width = part.shape
                tall, wide = height - height % _TILE, width - width % _TILE
                for j in range(0, wide, _TILE):
                    for i in range(0, tall, _TILE):
                        _copy_tile(part, panel, i, j)
                for i in range(height):
                    line, out = panel[0, i], target[a, top + i, left : left + width]
                    for j in range(wide if i < tall else 0, width):
                        line[np.uint64(j)] = part[0, i, np.uint64(j)]
                    for j in range(0, width, lanes(line)):
                        store(out, j, load(line, j))


@intrinsic
def _copy_tile(_: Any, source: Any, target: Any, i: Any, j: Any) -> Any:
    """Copy the tile whose corner is at `[0, i, j]`."""
    line = ir.VectorType(ir.IntType(source.dtype.bitwidth), _TILE)
    half = _TILE // 2
    zips = [
        ir.VectorType(I32, _TILE)([start + n // 2 + n % 2 * _TILE for n in range(_TILE)])
        for start in (0, half)
    ]

    def address(builder: Any, array: Any, index: list[Any], axis: int, step: int) -> Any:
        offset = I64(0)
        for d, position in enumerate(index, 1):
            position = builder.add(position, I64(step if d == axis else 0))
            stride = builder.extract_value(array.strides, d)
            offset = builder.add(offset, builder.mul(position, stride))
        start = builder.bitcast(array.data, ir.IntType(8).as_pointer())
        return builder.bitcast(builder.gep(start, [offset]), line.as_pointer())

    def build(builder: Any, source: Any, target: Any, *corner: Any) -> None:
        lines = [
            builder.load(address(builder, source, list(corner), 2, n), align=1, typ=line)
            for n in range(_TILE)
        ]
        # Interleaving the first half of the lines with the second, log2(side) times, transposes.
        for _ in range(_TILE.bit_length() - 1):
            pairs = zip(lines[:half], lines[half:])
            lines = [builder.shuffle_vector(*pair, order) for pair in pairs for order in zips]
        for n, value in enumerate(lines):
            builder.store(value, address(builder, target, list(corner), 1, n), align=1)

    return emits(types.none, (source, target, types.int64, types.int64), build)
