"""Order keys and ranking along an axis, under each rule that a contract can choose."""

import numpy as np

FLOATS = ["float16", "bfloat16", "float32", "float64"]
INTEGERS = ["int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"]

rng = np.random.default_rng()


def bits(x):
    return x.view(f"u{x.itemsize}")


def magnitude(x):
    """The bits of a float array without their sign."""
    return bits(x) & (np.iinfo(bits(x).dtype).max >> 1)


def infinity(x):
    """The bits of +inf in `x`'s dtype, which are also the mask of its exponent."""
    return bits(np.array(np.inf, x.dtype))


def is_float(x):
    return x.dtype.kind not in "iu"


def is_nan(x):
    return magnitude(x) > infinity(x) if is_float(x) else np.zeros(x.shape, bool)


def keys(x, descending, nan="largest", zeros="equal"):
    """Unsigned integers of `x`'s width. The smallest key comes first in the output."""
    raw = bits(x)
    sign = raw.dtype.type(1 << (8 * x.itemsize - 1))
    top = np.iinfo(raw.dtype).max
    if not is_float(x):
        key = raw ^ sign if x.dtype.kind == "i" else raw.copy()
        return ~key if descending else key
    key = np.where(raw >= sign, ~raw, raw | sign)
    if zeros == "equal":
        key[magnitude(x) == 0] = sign
    if nan != "by-sign":
        key[is_nan(x)] = 0 if nan == "last" and descending else top
    return ~key if descending else key


def order(key, axis, ties="lower-index-first"):
    """The argsort of `key`, with ties `lower-index-first`, `higher-index-first` or `random`."""
    length = key.shape[axis]
    if ties == "higher-index-first":
        return length - 1 - order(np.flip(key, axis), axis)
    if ties == "random":
        visit = rng.permutation(length)
        return visit[order(key.take(visit, axis), axis)]
    if key.itemsize == 8:
        return np.argsort(key, axis=axis, kind="stable")
    packed = np.moveaxis(key, axis, -1).astype(np.uint64, order="C") << np.uint64(32)
    packed |= np.arange(length, dtype=np.uint64)
    packed.sort()
    return np.moveaxis((packed & np.uint64(0xFFFFFFFF)).astype(np.int64), -1, axis)


def random_unless(stable):
    return "lower-index-first" if stable else "random"


def first(index, k, axis):
    return index.take(np.arange(k), axis)


def shuffled(index, axis):
    return index.take(rng.permutation(index.shape[axis]), axis)


def take(x, index, axis):
    return np.take_along_axis(x, index, axis)


def scatter(like, index, source, axis):
    out = np.zeros(like.shape, source.dtype)
    np.put_along_axis(out, index, source, axis)
    return out
