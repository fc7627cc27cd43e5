"""Correct building blocks shared by the kernels in this folder.

A kernel flattens its input to rows, maps values to unsigned keys whose smallest is the best,
picks positions in each row, and folds the result back into the caller's shape.
"""

import math

import numpy as np

INFINITY_BITS = {
    "float16": 0x7C00,
    "bfloat16": 0x7F80,
    "float32": 0x7F80_0000,
    "float64": 0x7FF0_0000_0000_0000,
}


def as_rows(x, axis):
    """One C-contiguous row per slice along `axis`. May share memory with `x`."""
    moved = np.moveaxis(x, axis, -1)
    return np.ascontiguousarray(moved).reshape(math.prod(moved.shape[:-1]), moved.shape[-1])


def from_rows(rows, x, axis):
    """Undo `as_rows(x, axis)` for rows of any length."""
    batch = np.moveaxis(x, axis, -1).shape[:-1]
    return np.moveaxis(rows.reshape(*batch, rows.shape[1]), -1, axis)


def is_last(x, axis):
    return axis % x.ndim == x.ndim - 1


def take(rows, positions):
    return np.take_along_axis(rows, positions, axis=-1)


def results(x, axis, rows, picks):
    """The (values, indices) pair for the positions picked in each row."""
    return from_rows(take(rows, picks), x, axis), from_rows(picks, x, axis)


def worst(key):
    """The key that no other ranks after."""
    return key.dtype.type(np.iinfo(key.dtype).max)


def keys(rows, largest, nan="largest", zeros="equal"):
    """Fresh unsigned keys, as wide as the values, that ascend from best to worst."""
    bits = rows.view(f"u{rows.itemsize}")
    width = 8 * rows.itemsize
    top = bits.dtype.type(1 << (width - 1))
    if rows.dtype.name not in INFINITY_BITS:
        key = bits ^ top if rows.dtype.kind == "i" else bits.copy()
        return np.invert(key, out=key) if largest else key

    key = bits & ~top
    is_nan = key > INFINITY_BITS[rows.dtype.name]
    sign = (bits.view(f"i{rows.itemsize}") >> (width - 1)).view(bits.dtype)
    key ^= sign
    if zeros == "equal":
        key -= sign
    key += top
    if nan == "largest":
        key[is_nan] = worst(key)
    if largest:
        np.invert(key, out=key)
    if nan == "last":
        key[is_nan] = worst(key)
    return key


def kth(key, k):
    """Each row's k-th best key, counting from one, as a column."""
    return np.partition(key, k - 1, axis=-1)[..., k - 1 : k]


def best(key, k):
    """Positions of each row's k best keys, best first, and lower position first among ties."""
    n = key.shape[-1]
    if k == 0 or key.size == 0:
        return np.zeros((*key.shape[:-1], k), np.int64)
    if key.itemsize == 8:
        return np.argsort(key, axis=-1, kind="stable")[..., :k]
    packed = key.astype(np.uint64, order="C")
    packed <<= np.uint64(32)
    packed |= np.arange(n, dtype=np.uint64)
    if n > 256 and 4 * k < n:
        packed.partition(k - 1, axis=-1)
        packed = packed[..., :k].copy()
    packed.sort(axis=-1)
    packed &= np.uint64(0xFFFF_FFFF)
    return packed[..., :k].view(np.int64)


def order(key):
    """The stable sorting permutation of each row."""
    return best(key, key.shape[-1])


def tiled(rows, tile, fill):
    """Shape (rows, tiles, tile), with `fill` completing the last tile."""
    count, n = rows.shape
    tiles = -(-n // tile)
    padded = np.full((count, tiles * tile), fill, rows.dtype)
    padded[:, :n] = rows
    return padded.reshape(count, tiles, tile)


def tile_winners(key, tile, k):
    """Row positions of each tile's k best keys, shape (rows, tiles, k). Padding comes last."""
    tiles = tiled(key, tile, worst(key))
    return best(tiles, k) + tile * np.arange(tiles.shape[1])[:, None]


def next_power_of_two(n):
    return 1 << max(n - 1, 0).bit_length()
