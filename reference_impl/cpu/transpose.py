"""Copy between layouts, in square tiles transposed in registers where the layouts are crossed."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from ..dtypes import Array
from .jit import StridedKernel
from .threads import pieces, spread
from .vectors import I32, I64, emits

_TILE = 8
_PANEL = 64  # Tiles are visited in panels of this side, so that cache lines are used whole.


def copy(source: Array, target: Array) -> None:
    """`target[...] = source`, for 3-D arrays."""
    size = source.itemsize
    if source.strides[2] == size == target.strides[1]:
        source, target = source.swapaxes(1, 2), target.swapaxes(1, 2)
    if source.dtype != target.dtype or not source.strides[1] == size == target.strides[2]:
        np.copyto(target, source, casting="unsafe")
        return
    axis = 1 if source.shape[1] > source.shape[2] else 2
    parts = pieces(source.shape[axis], source.nbytes // source.shape[axis])
    regions = [(slice(None),) * axis + (part,) for part in parts]
    spread(lambda region: _transpose(source[region], target[region]), regions)


@StridedKernel
def _transpose(source: Array, target: Array) -> None:
    """Copy from an array that is contiguous along axis 1 to one that is along axis 2."""
    count, height, width = source.shape
    tall, wide = height - height % _TILE, width - width % _TILE
    for a in range(count):
        for top in range(0, tall, _PANEL):
            for left in range(0, wide, _PANEL):
                for i in range(top, min(top + _PANEL, tall), _TILE):
                    for j in range(left, min(left + _PANEL, wide), _TILE):
                        _copy_tile(source, target, a, i, j)
        for i in range(height if wide < width else 0):
            for j in range(wide, width):
                target[a, i, np.uint64(j)] = source[a, i, np.uint64(j)]
        for left in range(0, wide, _PANEL):
            for i in range(tall, height):
                for j in range(left, min(left + _PANEL, wide)):
                    target[a, np.uint64(i), np.uint64(j)] = source[a, np.uint64(i), np.uint64(j)]


@intrinsic
def _copy_tile(_: Any, source: Any, target: Any, a: Any, i: Any, j: Any) -> Any:
    line = ir.VectorType(ir.IntType(source.dtype.bitwidth), _TILE)
    half = _TILE // 2
    zips = [
        ir.VectorType(I32, _TILE)([start + n // 2 + n % 2 * _TILE for n in range(_TILE)])
        for start in (0, half)
    ]

    def address(builder: Any, array: Any, index: list[Any], axis: int, step: int) -> Any:
        offset = I64(0)
        for d, position in enumerate(index):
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

    return emits(types.none, (source, target, types.int64, types.int64, types.int64), build)
