"""Sort values without indices: sort the keys, and turn them back into elements.

Only zeros and NaNs share a key while differing in bits, so those are copied from the input.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..dtypes import Array
from .codes import Code, Coding, decode, load_keys
from .counting import sort_keys_by_counting, suits_counting
from .jit import Kernel
from .scans import compare
from .sorting import sort_in_place
from .threads import pieces, spread
from .vectors import (
    WORD,
    count_bits,
    equal,
    first_bits,
    lanes,
    load,
    lowest_bit,
    prefetch,
    store,
)


def sort_values(rows: Array, coding: Coding, values: Array) -> None:
    """Fill `values` with the first elements of each row."""
    code, lossy = coding.code, coding.is_float
    own_keys = not coding.is_float and not code[2]
    if suits_counting(rows):
        sort_keys_by_counting(rows, code, values)
    else:
        keys = values if values.shape == rows.shape else np.empty_like(rows)
        lossy = any(_map(_copy if own_keys else _encode, rows, code, keys))
        sort_in_place(keys)
        if keys is not values:
            values[...] = keys[:, : values.shape[1]]
    if not own_keys:
        _map(_decode, values, code, values)
    if lossy:
        _restore(rows, code, values)


def _map(kernel: Callable[..., Any], source: Array, code: Code, target: Array) -> list[Any]:
    """Run an elementwise kernel, on several threads if the arrays are large."""
    source, target = source.ravel(), target.ravel()
    parts = pieces(len(source), source.itemsize)
    if len(parts) == 1:
        return [kernel(source, code, target)]
    return spread(lambda part: kernel(source[part], code, target[part]), parts)


def _copy(row: Array, code: Code, keys: Array) -> None:
    keys[...] = row


@Kernel
def _encode(row: Array, code: Code, keys: Array) -> bool:
    """Write the keys, and tell whether decoding them would change any element."""
    changed = 0
    for i in range(0, len(row), lanes(row)):
        prefetch(row, i)
        vector = load_keys(row, i, code)
        same = equal(decode(vector, code), load(row, i))
        changed |= ~same & first_bits(min(len(row) - i, lanes(row)))
        store(keys, i, vector)
    return changed != 0


@Kernel
def _decode(keys: Array, code: Code, row: Array) -> None:
    for i in range(0, len(keys), lanes(keys)):
        store(row, i, decode(load(keys, i), code))


@Kernel
def _restore(rows: Array, code: Code, values: Array) -> None:
    """Overwrite the sorted zeros and NaNs with the input's own, in index order."""
    _, nan, flip = code
    for r in range(len(rows)):
        row = rows[r]
        for key in (flip, nan ^ flip):
            rank = found = 0
            for start in range(0, len(row), WORD):
                before, tied = compare(row, start, code, key)
                rank += count_bits(before)
                found |= tied
            for start in range(0, len(row) if found else 0, WORD):
                tied = compare(row, start, code, key)[1]
                while tied and rank < values.shape[1]:
                    values[r, rank] = row[start + lowest_bit(tied)]
                    rank += 1
                    tied &= tied - 1
