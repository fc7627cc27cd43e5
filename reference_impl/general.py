"""The general path: stable selection on order keys, in array operations alone.

Vectorised sorts are not stable. Packing each key above its index makes all elements distinct, so
that any sort of the packed words gives the stable order.
"""

import numpy as np

from .dtypes import Array

_TINY = 512  # Up to this many elements, the cost is the number of array operations.
_SHORT_ROW = 8
_BLOCK = 1 << 16  # Rows are taken in blocks of about this many elements, which stay in cache.


def first_indices(keys: Array, k: int) -> Array:
    """Return the int64 indices of the `k` smallest keys of each row, in stable order.

    `keys` is a 2-D array of unsigned integers, and `0 <= k <= keys.shape[1]`.
    """
    rows, n = keys.shape
    if k == 1:
        return keys.argmin(axis=1).astype(np.int64, copy=False).reshape(rows, 1)
    if keys.size <= _TINY or n <= _SHORT_ROW:
        return keys.argsort(axis=1, kind="stable")[:, :k].astype(np.int64, order="C", copy=False)
    if rows == 1 and k:
        return _first(keys, k)
    indices = np.empty((rows, k), np.int64, like=keys)
    if k:
        step = max(1, _BLOCK // n)
        for start in range(0, rows, step):
            indices[start : start + step] = _first(keys[start : start + step], k)
    return indices


def take(rows: Array, indices: Array) -> Array:
    """Return `rows[r, indices[r, j]]` for every `r` and `j`."""
    if len(rows) == 1:
        return rows.take(indices)
    count, n = rows.shape
    return rows.take(indices + np.arange(count, like=rows)[:, None] * n)


def _first(keys: Array, k: int) -> Array:
    n = keys.shape[1]
    key_bits = 8 * keys.itemsize
    if key_bits > 16 and (key_bits > 32 or n <= _BLOCK):  # a long row of those packs as it is
        keys = keys - keys.min()
        key_bits = int(keys.max()).bit_length()
    spare = 64 - (n - 1).bit_length()
    if key_bits <= spare:
        return _first_packed(keys, k, key_bits)
    if 2 * k <= n:
        chosen = _chosen(keys, k)
        return take(chosen, _first(take(keys, chosen), k))
    # The leading bits nearly always decide. Where they do not, sort by digits, lowest first.
    order = _first_packed(keys >> (key_bits - spare), n, spare)
    ordered = take(keys, order)
    if (ordered[:, 1:] < ordered[:, :-1]).any():
        order = _first_packed(keys & ((1 << spare) - 1), n, spare)
        order = take(order, _first(take(keys >> spare, order), k))
    return np.ascontiguousarray(order[:, :k])


def _first_packed(keys: Array, k: int, key_bits: int) -> Array:
    n = keys.shape[1]
    index_bits = (n - 1).bit_length()
    packed: Array = keys.astype(np.uint32 if key_bits + index_bits <= 32 else np.uint64)
    packed <<= index_bits
    packed |= np.arange(n, dtype=np.min_scalar_type(n), like=keys)
    if 2 * k <= n and n > 256:
        packed.partition(k - 1, axis=1)
        packed = packed[:, :k].copy()
    packed.sort(axis=1)
    packed &= (1 << index_bits) - 1
    indices = packed.view(np.int64) if packed.itemsize == 8 else packed
    return indices[:, :k].astype(np.int64, order="C", copy=False)


def _chosen(keys: Array, k: int) -> Array:
    """The indices of the `k` first keys of each row, in index order."""
    cut = np.partition(keys, k - 1, axis=1)[:, k - 1 : k]
    chosen = keys <= cut
    surplus = chosen.sum(axis=1, keepdims=True) - k
    if surplus.any():
        tied = keys == cut
        seen = tied.cumsum(axis=1)
        chosen &= ~tied | (seen <= seen[:, -1:] - surplus)
    return np.flatnonzero(chosen).reshape(-1, k) % keys.shape[1]
