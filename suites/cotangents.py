"""The cotangent of a gradient case: finite, normal, non-zero and as distinct as can be.

Distinct values let the judge read a selection back from the gradient. In a row longer than the
dtype has values, equal ones stand side by side, which keeps that reading exact.
"""

import ml_dtypes
import numpy as np

from ..reference_impl.dtypes import INFINITY_BITS, UNSIGNED_OF_SIZE, Array, bits
from .case import Case, from_rows

# A prime, so that multiplying by it permutes the residues of every count used below.
_SCRAMBLE = 2654435761


def cotangent_rows(case: Case) -> Array:
    dtype, rows = case.x.dtype, case.rows
    count = max(0, case.op.count(case.length, case.call.k))
    serial = np.arange(rows * count, dtype=np.uint64).reshape(rows, count)
    if case.call.plain_cotangent and serial.size <= 256:
        return (serial + 1).astype(np.float32).astype(dtype)
    width, fraction = 8 * dtype.itemsize, ml_dtypes.finfo(dtype).nmant
    one = int(bits(np.ones(1, dtype))[0])
    # Magnitudes near 1 while those suffice, and all the normal ones after that.
    first, magnitudes = one - (2 << fraction), 4 << fraction
    if serial.size > 2 * magnitudes:
        first, magnitudes = 1 << fraction, INFINITY_BITS[dtype] - (1 << fraction)
    if count > 2 * magnitudes:
        serial = serial % count * (2 * magnitudes) // count + serial // count
    code = (serial + 1) * (_SCRAMBLE if width < 64 else _SCRAMBLE**2) % (2 * magnitudes)
    raw = (code >> 1) + first | (code & 1) << (width - 1)
    return raw.astype(UNSIGNED_OF_SIZE[dtype.itemsize]).view(dtype)


def cotangent(case: Case) -> Array:
    rows = cotangent_rows(case)
    if case.dim is not None:
        rows = from_rows(rows, case.x.shape, case.dim)
    return rows.reshape([max(0, length) for length in case.picked_shape])
