"""The k-th element of each row, and the mask of the first k, without sorting or scratch."""

from ..dtypes import Array
from .codes import Code, key_of
from .jit import Kernel, helper
from .results import put
from .scans import compare, find_cut
from .vectors import WORD, count_bits, lowest_bit


@helper
def _locate(row: Array, code: Code, k: int) -> int:
    key, quota = find_cut(row, code, k, k)
    start = 0
    while True:
        tied = compare(row, start, code, key)[1]
        if count_bits(tied) >= quota:
            break
        quota -= count_bits(tied)
        start += WORD
    for _ in range(quota - 1):
        tied &= tied - 1
    return start + lowest_bit(tied)


@Kernel
def find_nth(rows: Array, code: Code, k: int, origin: Array, values: Array, indices: Array) -> None:
    for r in range(len(rows)):
        put(rows, origin, r, _locate(rows[r], code, k), 0, values, indices)


@Kernel
def mark_first(rows: Array, code: Code, k: int, mask: Array) -> None:
    for r in range(len(rows)):
        row = rows[r]
        last = _locate(row, code, k)
        cut = key_of(row[last], code)
        for i in range(len(row)):
            key = key_of(row[i], code)
            mask[r, i] = (key < cut) | ((key == cut) & (i <= last))
