"""The cotangent of a gradient case: finite, normal, non-zero and as distinct as can be.

Each value encodes its place, so the judge can read a selection back from a gradient. In a row
longer than the dtype has values, neighbours share one, which keeps that reading exact.
"""

from functools import cache
from typing import Any

import ml_dtypes
import numpy as np

from ..reference_impl.dtypes import INFINITY_BITS, UNSIGNED_OF_SIZE, Array, bits
from .case import Case, from_rows

PLAIN_UP_TO = 256
# A prime, so that multiplying by its powers permutes the residues of every modulus used below.
_SCRAMBLE = 2654435761


@cache
def _magnitudes(dtype: np.dtype[Any]) -> tuple[range, range]:
    """The bits of the magnitudes near 1, and of all the normal ones."""
    binade, one = 1 << ml_dtypes.finfo(dtype).nmant, int(bits(np.ones(1, dtype))[0])
    return range(one - 2 * binade, one + 2 * binade), range(binade, INFINITY_BITS[dtype])


class Cotangent:
    """The code between a case's cotangent values and their slots in a row."""

    def __init__(self, case: Case) -> None:
        self.dtype, self.rows = case.x.dtype, case.rows
        self.count = max(0, case.op.count(case.length, case.call.k))
        size = self.rows * self.count
        self._plain = case.call.plain_cotangent and size <= PLAIN_UP_TO
        near, every = _magnitudes(self.dtype)
        self._span = near if size <= 2 * len(near) else every
        self._modulus = 2 * len(self._span)
        self._factor = pow(_SCRAMBLE, 3, self._modulus)
        self._sign = 8 * self.dtype.itemsize - 1
        self.slots = min(self.count, self._modulus)
        """How many different values a row has."""

    def due_slots(self) -> Array:
        places = np.arange(self.count, dtype=np.uint64)
        return places if self.slots == self.count else places * self.slots // self.count

    def _starts(self, rows: Array) -> Array:
        return rows.astype(np.uint64)[:, None] * self.count + 1

    def _reduce(self, codes: Array) -> Array:
        if self._modulus.bit_count() == 1:  # where a product may also have wrapped around
            codes &= self._modulus - 1
        else:
            codes %= self._modulus
        return codes

    def values(self, rows: Array) -> Array:
        """The cotangent of these rows."""
        codes = self._starts(rows) + self.due_slots()
        if self._plain:
            return codes.astype(np.float32).astype(self.dtype)
        codes = self._reduce(codes)
        codes *= self._factor
        codes = self._reduce(codes).astype(UNSIGNED_OF_SIZE[self.dtype.itemsize])
        return ((codes >> 1) + self._span.start | codes << self._sign).view(self.dtype)

    def slots_of(self, values: Array, rows: Array) -> Array:
        """Undo `values`, as uint64. A value that its row does not have gets `slots` or more."""
        if self._plain:
            same = bits(values)[:, :, None] == bits(self.values(rows))[:, None, :]
            return np.where(same.any(axis=2), same.argmax(axis=2), self.slots).astype(np.uint64)
        raw = bits(values)
        magnitude = (raw & (1 << self._sign) - 1) - self._span.start
        foreign = magnitude >= len(self._span)
        codes = (magnitude << 1 | raw >> self._sign).astype(np.uint64)
        codes *= pow(self._factor, -1, self._modulus)
        codes += self._modulus - self._reduce(self._starts(rows))
        codes = self._reduce(codes)
        codes[foreign] = self.slots
        return codes


def cotangent(case: Case) -> Array:
    rows = Cotangent(case).values(np.arange(case.rows))
    if case.dim is not None:
        rows = from_rows(rows, case.x.shape, case.dim)
    return rows.reshape([max(0, length) for length in case.picked_shape])
