"""Vectorised passes over one row, shared by the kernels."""

from ..dtypes import Array
from .codes import Code, load_keys
from .jit import helper, inlined
from .vectors import (
    WORD,
    above,
    below,
    ceiling,
    choose,
    count_bits,
    equal,
    first_bits,
    greatest,
    lanes,
    least,
    maximum,
    minimum,
    splat,
)

STRETCH = 16  # The vectors that share one minimum, so that a later pass can skip them.


@inlined
def compare(row: Array, start: int, code: Code, key: int) -> tuple[int, int]:
    """Masks of the keys below `key` and equal to it, among `WORD` elements from `start`."""
    before = tied = 0
    left = len(row) - start
    for offset in range(0, WORD, lanes(row)):
        if offset < left:
            keys = load_keys(row, start + offset, code)
            before |= below(keys, key) << offset
            tied |= equal(keys, key) << offset
    return before, tied & first_bits(left)


@helper
def extremes(row: Array, code: Code) -> tuple[int, int]:
    """The smallest and the largest key."""
    low, high = splat(row, ceiling(row)), splat(row, ~ceiling(row))
    for i in range(0, len(row), lanes(row)):
        keys = load_keys(row, i, code)
        low = minimum(low, keys)
        high = choose(first_bits(len(row) - i), maximum(high, keys), high)
    return least(low), greatest(high)


@helper
def find_cut(row: Array, code: Code, k: int, most: int) -> tuple[int, int]:
    """Return a key and a quota that admit the first `k` elements, and `most` at most.

    An element is admitted if its key is below the cut, or is one of the first `quota` equal to
    it. With `most == k`, the last of those is the k-th element.

    Each pass counts the keys up to a pivot and moves one end of the bracket to a key that occurs.
    At least every second pass halves the bracket, so the width of a key bounds the passes.
    """
    low, high = extremes(row, code)
    under, through = 0, len(row)  # How many keys are below `low`, and not above `high`.
    halve = False
    while low < high and (through > most or most == k):
        half = (high >> 1) - (low >> 1)
        pivot = low + half
        if not halve:
            share = ((k + most) / 2 - under) / (through - under)
            pivot = low + int(half * min(share, 0.999)) + int(half * min(share, 0.999))
        pivot = min(pivot, high - 1)
        halve = not halve
        left, right = splat(row, low), splat(row, high)
        count = 0
        for i in range(0, len(row), lanes(row)):
            keys = load_keys(row, i, code)
            beyond = above(keys, pivot)
            count += lanes(row) - count_bits(beyond)
            left = choose(beyond, left, maximum(left, keys))
            right = choose(beyond, minimum(right, keys), right)
        if count >= k:
            high, through = greatest(left), count
        else:
            low, under = least(right), count
    return high, k - under
