"""Shapes that between them take every route through the tuned kernels, and what must come out."""

import numpy as np
from reference.inputs import assert_same, make

from tiebreak import reference_impl as ops

# Rows, their length, and k. Lengths fall just off tiles, and most leave later rows unaligned.
ROUTES = {
    "tiny": (40, 13, 5),
    "short warp": (5, 256, 32),
    "warp": (3, 1501, 7),
    "one best": (2, 4608, 1),
    "split warps": (2, 8197, 31),
    "warp sort": (2, 203, 100),
    "short block sort": (1, 777, 777),
    "block sort": (1, 2048, 1500),
    "block select": (2, 4099, 33),
    "split select": (1, 70_001, 1200),
    "shortlist": (2, 40_003, 70),
    "radix sort": (2, 4500, 4400),
}
PATTERNS = ("bits", "special", "ties", "close", "rising", "falling", "constant")


def make_rows(dtype, shape, pattern, seed=0):
    if pattern == "constant":
        return np.resize(make(dtype, (1,), "special", seed), shape)
    if pattern in ("rising", "falling"):
        return ops.sort(make(dtype, shape, "bits", seed), descending=pattern == "falling")
    return make(dtype, shape, pattern, seed)


def assert_agrees(place, function, *arguments, **options):
    """The GPU's answer is the CPU's, bit for bit."""
    shown = [(a.dtype, a.shape) if isinstance(a, np.ndarray) else a for a in arguments]
    found = place.call(function, *arguments, **options)
    assert_same(found, function(*arguments, **options), (function.__name__, shown, options))
