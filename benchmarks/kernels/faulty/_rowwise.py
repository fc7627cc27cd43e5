"""Correct building blocks: an array as a matrix of rows, order keys, and stable ranking."""

import math

import numpy as np


class Rows:
    """`x` as a dense matrix with `axis` last. It shares `x`'s memory where `dense` is true."""

    def __init__(self, x, axis):
        moved = np.moveaxis(x, axis, -1)
        self.axis = axis
        self.batch = moved.shape[:-1]
        self.count = math.prod(self.batch)
        self.length = moved.shape[-1]
        self.dense = moved.flags.c_contiguous
        self.data = np.ascontiguousarray(moved).reshape(self.count, self.length)

    def restore(self, matrix):
        """Give a matrix with one line per row the axes of `x`."""
        return np.moveaxis(matrix.reshape(*self.batch, matrix.shape[1]), -1, self.axis)

    def values(self, index):
        return self.restore(take(self.data, index))

    def pair(self, index):
        return self.values(index), self.restore(index)

    def scatter(self, index, matrix):
        """Zeros like `x`, with `matrix` written at `index`."""
        out = np.zeros_like(self.data)
        np.put_along_axis(out, index, matrix, 1)
        return self.restore(out)


def keys(data, descending, nan="largest", zeros="equal"):
    """Unsigned integers of `data`'s width. The smallest key comes first in the output."""
    bits = data.view(f"u{data.itemsize}")
    sign = bits.dtype.type(1 << (8 * data.itemsize - 1))
    if data.dtype.kind == "u":
        key = bits.copy()
    elif data.dtype.kind == "i":
        key = bits ^ sign
    else:
        magnitude = bits & ~sign
        key = np.where(bits >= sign, ~bits, bits | sign)
        if zeros == "equal":
            key[magnitude == 0] = sign
        if nan == "largest":
            key[magnitude > np.array(np.inf, data.dtype).view(bits.dtype)] = worst(key)
    return ~key if descending else key


def worst(key):
    return np.iinfo(key.dtype).max


def pack(key):
    """Keys of up to 32 bits in the high half of a word, their positions in the low half."""
    return key.astype(np.uint64) << np.uint64(32) | np.arange(key.shape[1], dtype=np.uint64)


def positions(packed):
    return (packed & np.uint64(0xFFFFFFFF)).astype(np.int64)


def order(key):
    """The stable argsort of each row."""
    if key.itemsize == 8:
        return np.argsort(key, axis=1, kind="stable")
    return positions(np.sort(pack(key), axis=1))


def best(key, k):
    """The positions of each row's first `k` elements, lower index first among ties."""
    return order(key)[:, :k]


def best_of(key, candidates, k):
    """The first `k` of the candidate positions, earlier candidates first among ties."""
    return take(candidates, best(take(key, candidates), k))


def take(matrix, index):
    return np.take_along_axis(matrix, index, 1)


def pad(matrix, multiple, fill):
    """Lengthen the rows to a multiple of `multiple`."""
    count, length = matrix.shape
    out = np.full((count, length + -length % multiple), fill, matrix.dtype)
    out[:, :length] = matrix
    return out


def ramp(length, dtype="float32"):
    """1, 2, 3 and so on, for witnesses."""
    return np.arange(1, length + 1).astype(dtype)
