"""The grid of the reference benchmark."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from tiebreak.reference_impl import sort
from tiebreak.reference_impl.dtypes import DTYPES, Array

SHAPES = [
    ((1, 1 << 24), -1),
    ((64, 131072), -1),
    ((4096, 1024), -1),
    ((65536, 32), -1),
    ((131072, 8), -1),
    ((8192, 200), -1),
    ((1, 50000), -1),
    ((1024, 2048), 0),
    ((16, 4096, 24), 1),
]
TYPES = ["float32", "float16", "bfloat16", "float64", "int32", "int64", "int8"]
PATTERNS = ["random", "sorted", "ties", "reversed"]
DISTINCT = 16  # The values in a tie-heavy input.


class Case(NamedTuple):
    op: str
    shape: tuple[int, ...]
    axis: int
    k: int
    dtype: str
    pattern: str

    @property
    def name(self) -> str:
        shape = "x".join(map(str, self.shape))
        return f"{self.op} {shape} axis={self.axis} k={self.k} {self.dtype} {self.pattern}"


def cases(everything: bool) -> Iterator[Case]:
    """The cross product, or a fixed sample in which the patterns rotate over the other factors.

    The sample keeps every op, shape, k and dtype together: with one pattern of the four for topk,
    and two for the sorts, which have no k to vary.
    """
    for (s, (shape, axis)), (d, dtype), (p, pattern) in product(
        enumerate(SHAPES), enumerate(TYPES), enumerate(PATTERNS)
    ):
        n = shape[axis]
        ks = sorted({k for k in (1, 5, 64, n // 16, n // 2) if 1 <= k <= n // 2})
        for i, k in enumerate(ks):
            if everything or (s + d + i + p) % 4 == 0:
                yield Case("topk", shape, axis, k, dtype, pattern)
        for i, op in enumerate(("argsort", "sort")):
            if everything or (s + d + i + p // 2) % 2 == 0:
                yield Case(op, shape, axis, n, dtype, pattern)


def make_input(shape: tuple[int, ...], axis: int, dtype: str, pattern: str) -> Array:
    """Floats are normally distributed, and integers uniform over their whole range."""
    random = np.random.default_rng(0)
    size = (DISTINCT,) if pattern == "ties" else shape
    if dtype.startswith("int"):
        limits = np.iinfo(dtype)
        x = random.integers(limits.min, limits.max, size, DTYPES[dtype], endpoint=True)
    else:
        x = random.standard_normal(size).astype(DTYPES[dtype])
    if pattern == "ties":
        return x[random.integers(0, DISTINCT, shape, np.uint8)]
    return x if pattern == "random" else sort(x, axis, descending=pattern == "reversed")
