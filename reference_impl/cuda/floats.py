"""Sums and casts that keep subnormals, and round as the CPU does.

CuPy compiles every kernel to flush float32 subnormals to zero, and converts to float16 by way of
float32. Its float64 arithmetic is exact, so these work in float64 and convert by the bits.
"""

from typing import Any

import ml_dtypes
import numpy as np

from ..dtypes import DTYPES, INFINITY_BITS, UNSIGNED_OF_SIZE, Array, bits

_DOUBLE = DTYPES["float64"]
_MANTISSA, _BIAS = 52, 1023


def add(xp: Any, a: Array, b: Array) -> Array:
    """Rounding twice is harmless here: float64 has over twice the precision of the others."""
    if a.dtype not in INFINITY_BITS or a.dtype == _DOUBLE:
        return a + b
    return _narrow(xp, _widen(xp, a) + _widen(xp, b), a.dtype)


def cast(xp: Any, x: Array, dtype: np.dtype[Any]) -> Array:
    """Integers or floats, as the float type `dtype`."""
    if x.dtype == dtype:
        return x
    flat = bits(x).reshape(-1).view(x.dtype)
    if x.dtype not in INFINITY_BITS:
        wide = flat.astype(_DOUBLE)
        if x.itemsize == 8 and dtype != _DOUBLE:  # Round to odd first, so as not to round twice.
            odd = (flat | ((flat & 0x7FF) + 0x7FF)) >> 11 << 11
            wide = xp.where(abs(wide) < 2.0**53, wide, odd.astype(_DOUBLE))
    else:
        wide = flat if x.dtype == _DOUBLE else _widen(xp, flat)
    return (wide if dtype == _DOUBLE else _narrow(xp, wide, dtype)).reshape(x.shape)


def _format(dtype: np.dtype[Any]) -> tuple[int, int, int]:
    """The place of the sign, the bits of mantissa, and the exponent's bias."""
    info = ml_dtypes.finfo(dtype)
    return 8 * dtype.itemsize - 1, int(info.nmant), int(info.maxexp) - 1


def _widen(xp: Any, x: Array) -> Array:
    sign, mantissa, bias = _format(x.dtype)
    raw = bits(x).astype(np.uint64)
    magnitude = raw & ((1 << sign) - 1)
    moved = magnitude << (_MANTISSA - mantissa)
    normal = moved + ((_BIAS - bias) << _MANTISSA)
    subnormal = bits(magnitude.astype(_DOUBLE) * 2.0 ** (1 - bias - mantissa))
    finite = xp.where(magnitude < 1 << mantissa, subnormal, normal)
    wide = xp.where(magnitude < INFINITY_BITS[x.dtype], finite, moved | INFINITY_BITS[_DOUBLE])
    return (wide | (raw >> sign << 63)).view(_DOUBLE)


def _narrow(xp: Any, x: Array, dtype: np.dtype[Any]) -> Array:
    sign, mantissa, bias = _format(dtype)
    dropped, infinity = _MANTISSA - mantissa, INFINITY_BITS[dtype]
    magnitude, least_normal = bits(x) & ((1 << 63) - 1), (_BIAS + 1 - bias) << _MANTISSA
    to_even = magnitude + ((1 << (dropped - 1)) - 1) + ((magnitude >> dropped) & 1)
    normal = xp.minimum((to_even - ((_BIAS - bias) << _MANTISSA)) >> dropped, infinity)
    steps = xp.minimum(magnitude, least_normal).view(_DOUBLE) * 2.0 ** (bias - 1 + mantissa)
    number = xp.where(magnitude < least_normal, xp.rint(steps).astype(np.uint64), normal)
    nan = ((magnitude >> dropped) & ((1 << mantissa) - 1)) | (infinity | 1 << (mantissa - 1))
    narrow = xp.where(magnitude > INFINITY_BITS[_DOUBLE], nan, number) | (bits(x) >> 63 << sign)
    return narrow.astype(UNSIGNED_OF_SIZE[dtype.itemsize]).view(dtype)
