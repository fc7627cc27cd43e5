"""Order keys inside kernels: signed integers, computed in registers from an element's bits.

Kernels see every array as signed integers. The dtype and the direction arrive at run time as a
code, so that all dtypes of one width share one compiled kernel.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import intrinsic

from ..dtypes import INFINITY_BITS
from .vectors import I64, Vector, emit_load, emit_whole_load, emits, fit

# The mask of a float's magnitude, the magnitude given to all NaNs, and the bits to flip.
# An integer has a mask of all ones, and is its own magnitude.
Code = tuple[int, int, int]


class Coding(NamedTuple):
    code: Code
    worst: int
    """The bits of an element that no other comes after."""
    is_float: bool


@cache
def coding_of(dtype: np.dtype[Any], descending: bool) -> Coding:
    top = (1 << (8 * dtype.itemsize - 1)) - 1
    flip = -1 if descending else 0
    if dtype in INFINITY_BITS:
        infinity = INFINITY_BITS[dtype]
        return Coding((top, infinity + 1, flip), ~top | infinity if descending else top, True)
    if dtype.kind != "i":
        flip ^= ~top
    return Coding((-1, top, flip), top ^ flip, False)


def _parts(builder: Any, code: Any, kind: Any) -> list[Any]:
    return [fit(builder, builder.extract_value(code, i), kind) for i in range(3)]


def _encode(builder: Any, raw: Any, code: Any, dtype: Any) -> Any:
    mask, nan, flip = _parts(builder, code, raw.type)
    if dtype.bitwidth == 8:  # No float is this narrow.
        return builder.xor(raw, flip)
    magnitude = builder.and_(raw, mask)
    magnitude = builder.select(builder.icmp_signed("<", magnitude, nan), magnitude, nan)
    # Read as signed integers, the negative numbers are exactly those below the negative NaNs.
    lowest = fit(builder, dtype.minval, raw.type)
    is_integer = builder.icmp_signed("<", mask, raw.type(None))
    limit = builder.select(is_integer, lowest, builder.or_(lowest, nan))
    negative = builder.icmp_signed("<", raw, limit)
    number = builder.select(negative, builder.sub(raw.type(None), magnitude), magnitude)
    return builder.xor(number, flip)


@intrinsic
def key_of(_: Any, raw: Any, code: Any) -> Any:
    """The key of one element."""
    return emits(
        types.int64,
        (raw, code),
        lambda builder, value, code: fit(builder, _encode(builder, value, code, raw), I64),
    )


@intrinsic
def load_keys(_: Any, row: Any, start: Any, code: Any) -> Any:
    """The keys of the vector at `row[start]`, with the largest key past the end of `row`."""
    dtype = row.dtype
    vector = Vector(dtype)

    def build(builder: Any, row: Any, start: Any, code: Any) -> Any:
        def convert(raw: Any) -> Any:
            return _encode(builder, raw, code, dtype)

        return emit_load(builder, vector.ir, row, start, dtype.maxval, convert)

    return emits(vector, (row, types.int64, code), build)


@intrinsic
def load_whole_keys(_: Any, row: Any, start: Any, code: Any) -> Any:
    """The keys of a vector that is known to lie inside `row`."""
    dtype = row.dtype
    vector = Vector(dtype)

    def build(builder: Any, row: Any, start: Any, code: Any) -> Any:
        return _encode(builder, emit_whole_load(builder, vector.ir, row, start), code, dtype)

    return emits(vector, (row, types.int64, code), build)


@intrinsic
def decode(_: Any, vector: Any, code: Any) -> Any:
    """The elements that have these keys: +0.0 for either zero, and one NaN for all."""

    def build(builder: Any, keys: Any, code: Any) -> Any:
        mask, _, flip = _parts(builder, code, keys.type)
        number, sign, zero = builder.xor(keys, flip), builder.not_(mask), keys.type(None)
        negative = builder.icmp_signed("!=", builder.and_(number, sign), zero)
        return builder.select(negative, builder.or_(builder.sub(zero, number), sign), number)

    return emits(vector, (vector, code), build)
