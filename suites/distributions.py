"""Which ordinary values a row holds.

Values are made as ascending order keys, where "close together" and "sharing bits" mean the same
for every dtype. Only `RandomState`, whose streams NumPy keeps fixed, and exactly rounded
arithmetic are used, so a seed gives the same bits on any install.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Any

import numpy as np

from ..reference_impl.dtypes import INFINITY_BITS, UNSIGNED_OF_SIZE, Array
from ..reference_impl.keys import order_keys


@dataclass(frozen=True)
class KeySpace:
    """The keys of one dtype's finite values."""

    dtype: np.dtype[Any]
    unsigned: np.dtype[Any]
    width: int
    low: int
    zero: int
    high: int
    is_float: bool

    def values(self, keys: Array) -> Array:
        """The values that have these keys."""
        if self.is_float:
            return np.where(keys < self.zero, -keys, keys ^ self.zero).view(self.dtype)
        return (keys ^ self.zero).view(self.dtype)


@cache
def key_space(dtype: np.dtype[Any]) -> KeySpace:
    width, unsigned = 8 * dtype.itemsize, UNSIGNED_OF_SIZE[dtype.itemsize]
    half = 1 << (width - 1)
    if dtype in INFINITY_BITS:
        finite = INFINITY_BITS[dtype] - 1
        return KeySpace(dtype, unsigned, width, half - finite, half, half + finite, True)
    high = 1 if dtype.kind == "b" else 2 * half - 1
    return KeySpace(dtype, unsigned, width, 0, half if dtype.kind == "i" else 0, high, False)


@dataclass
class Source:
    """What a pattern draws from: single choices from `rng`, arrays from `bulk`."""

    rng: Random
    bulk: np.random.RandomState
    space: KeySpace
    shape: tuple[int, int]
    sign: str

    def below(self, limit: int, shape: tuple[int, ...] | None = None) -> Array:
        """Uniform unsigned integers, as wide as the keys, from 0 to `limit` - 1."""
        return self.bulk.randint(0, limit, shape or self.shape, self.space.unsigned)

    def span(self) -> tuple[int, int]:
        """The least and greatest key of the chosen sign."""
        space = self.space
        if self.sign == "mixed" or space.zero == 0:
            return space.low, space.high
        return (space.low, space.zero - 1) if self.sign == "negative" else (space.zero, space.high)

    def keys_of(self, numbers: Array) -> Array:
        """Keys of float64 numbers of either sign, moved to the chosen sign and into range."""
        space = self.space
        if self.sign != "mixed" or space.zero == 0:
            numbers = np.abs(numbers)
            if self.sign == "negative" and space.zero:
                numbers = -1 - numbers
        if space.is_float:
            limit = 65504.0 if space.dtype == np.float16 else 2.0**127
            return order_keys(numbers.clip(-limit, limit).astype(space.dtype))
        low, high = max(-space.zero, -(2**62)), min(space.high - space.zero, 2**62)
        return order_keys(numbers.clip(low, high).astype(space.dtype))

    def window(self, size: int) -> tuple[int, int]:
        """The first key and the size of a run of neighbouring values, somewhere of interest."""
        rng, space = self.rng, self.space
        low, high = self.span()
        size = min(size, high - low + 1)
        where = rng.random()
        if where < 0.5 and space.is_float:
            start = int(self.keys_of(np.array([rng.uniform(-4, 4) * rng.choice((1, 1, 16))]))[0])
        elif where < 0.4:  # where narrower types wrap, and floats stop counting
            edge = 1 << rng.choice([e for e in (0, 7, 8, 15, 16, 24, 31, 32, 53, 63)
                                    if e < space.width])  # fmt: skip
            negative = self.sign == "negative" or (space.zero > 0 and rng.random() < 0.3)
            start = space.zero + (-edge if negative else edge) - rng.choice((0, size // 2))
        elif where < 0.6:
            start = rng.choice((low, high, space.zero - size // 2))
        else:
            start = rng.randint(low, high)
        if rng.random() < 0.6:  # so that the whole run shares its leading bits
            start &= -(1 << (size - 1).bit_length())
        return max(low, min(start, high - size + 1)), size

    def ranks(self) -> Array:
        """Each row a permutation of 0 to n - 1."""
        rows, n = self.shape
        if rows == 1:
            return self.bulk.permutation(n)[None]
        distinct = self.bulk.random_sample((min(rows, 61), n)).argsort(axis=1, kind="stable")
        return distinct if rows <= 61 else distinct[self.bulk.randint(0, 61, rows, np.int32)]


def _bell(source: Source) -> Array:
    """Like logits: dense in the middle, with thin tails."""
    numbers = source.bulk.random_sample(source.shape)
    numbers -= source.bulk.random_sample(source.shape)
    numbers *= 1 + 3 * numbers * numbers
    scales = (1, 1, 4, 2.0**-12, 4096, 2.0**30) if source.space.is_float else (8, 30, 1000, 2**28)
    scale = min(source.rng.choice(scales), source.space.high / 4)
    return source.keys_of(numbers * (scale if source.space.width > 16 else min(scale, 4096)))


def _distinct(source: Source) -> Array:
    """Whole numbers with no ties, if the dtype has enough; else as few ties as it allows."""
    n, space = source.shape[1], source.space
    exact = {16: 256, 32: 2**24, 64: 2**53}[space.width] if space.is_float else space.high // 2
    if n < exact:
        return source.keys_of(source.ranks() + (-(n // 2) if source.sign == "mixed" else 0.0) + 0.0)
    low, high = source.span()
    return (source.ranks() * (high - low + 1) // n + low).astype(space.unsigned)


def _raw_bits(source: Source) -> Array:
    low, high = source.span()
    return source.below(high - low + 1) + low


def _few(source: Source) -> Array:
    n = source.shape[1]
    count = source.rng.choice((2, 2, 3, 4, 8, 17, max(2, n // 64), max(2, n // 3)))
    pool_source = Source(source.rng, source.bulk, source.space, (1, count), source.sign)
    pool = source.rng.choice((_distinct, _bell, _raw_bits))(pool_source)[0]
    return pool.take(source.bulk.randint(0, count, source.shape, np.int32))


def _constant(source: Source) -> Array:
    return np.full(source.shape, source.window(1)[0], source.space.unsigned)


def _neighbours(source: Source) -> Array:
    """Consecutive values, one step apart."""
    n = source.shape[1]
    start, size = source.window(n)
    ranks = source.ranks()
    return (ranks if size == n else ranks * size // n).astype(source.space.unsigned) + start


def _shared_prefix(source: Source) -> Array:
    """Values that agree in their leading bits, so a radix pass puts them in one bucket."""
    width = source.space.width
    start, size = source.window(1 << source.rng.randint(1, width - width // 4))
    return source.below(size) + start


def _digits(source: Source) -> Array:
    """Values that differ only in one or two fields of bits, anywhere in the word."""
    rng, space = source.rng, source.space
    field = 0
    for _ in range(rng.choice((1, 2, 2))):
        field |= (1 << rng.choice((1, 2, 4, 8))) - 1 << rng.randrange(space.width)
    field &= (1 << space.width) - 1
    keys = source.below(1 << space.width) & field | source.window(1)[0] & ~field
    return keys.clip(*source.span())


def _crowd(source: Source) -> Array:
    """Mostly one value or one tight cluster, among a few that are spread out."""
    rng = source.rng
    crowd = rng.choice((_constant, _shared_prefix, _shared_prefix, _neighbours))(source)
    count = max(1, crowd.size >> rng.choice((1, 2, 4, 6, 10)))
    spread = Source(rng, source.bulk, source.space, (1, count), source.sign)
    crowd.put(source.bulk.randint(0, crowd.size, count), rng.choice((_bell, _raw_bits))(spread))
    return crowd


DISTRIBUTIONS: dict[str, Callable[[Source], Array]] = {
    "distinct": _distinct,
    "bell": _bell,
    "raw-bits": _raw_bits,
    "few-distinct": _few,
    "constant": _constant,
    "neighbours": _neighbours,
    "shared-prefix": _shared_prefix,
    "digits": _digits,
    "crowd": _crowd,
    "ties-at-cut": _bell,  # the ties are made once the cut is known
}
