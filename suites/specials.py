"""Special values, and how thickly they are sown."""

from functools import cache
from typing import Any

import ml_dtypes
import numpy as np

from ..reference_impl.dtypes import INFINITY_BITS, Array, bits
from .distributions import Source, key_space

SPECIALS = ("none", "extremes", "zeros", "subnormals", "infinities", "nans", "mixed")
DENSITIES = ("one", "few", "some", "half", "most", "all")


@cache
def special_bits(dtype: np.dtype[Any]) -> dict[str, tuple[int, ...]]:
    """The bits of each kind of special value. Integers stand in their nearest likeness."""
    space = key_space(dtype)
    sign = 1 << (space.width - 1)
    if space.is_float:
        infinity, normal = INFINITY_BITS[dtype], 1 << ml_dtypes.finfo(dtype).nmant
        quiet = infinity | normal >> 1
        magnitudes = {
            "extremes": (infinity - 1,),
            "zeros": (0,),
            "subnormals": (1, 2, normal >> 1, normal - 1, normal, 0),
            "infinities": (infinity,),
            "nans": (quiet, quiet, quiet + 1, infinity + 1, sign - 1),
        }
        kinds = {
            kind: tuple(m | s for m in group for s in (0, sign))
            for kind, group in magnitudes.items()
        }
    else:
        ends = (space.low ^ space.zero, space.high ^ space.zero)
        near = (ends[0] + 1, ends[1] - 1)
        middle = (0, 1) if dtype.kind == "b" else (0, 1, 2 * sign - 1, sign, sign - 1)
        kinds = {"extremes": ends, "infinities": ends, "nans": ends + near}
        kinds |= {"zeros": (0,), "subnormals": middle}
    return kinds | {"mixed": tuple(b for group in kinds.values() for b in group)}


def sow(x: Array, special: str, density: str, k: int, source: Source) -> None:
    """Overwrite part of the matrix `x` with special values."""
    rng, bulk, (rows, n) = source.rng, source.bulk, x.shape
    choices = special_bits(x.dtype)[special]
    if special != "mixed" and rng.random() < (0.15 if special == "zeros" else 0.55):
        choices = (rng.choice(choices),)
    pool = np.array(choices, source.space.unsigned)
    raw = bits(x)

    def drawn(*shape: int) -> Array:
        return pool.take(bulk.randint(0, len(pool), shape, np.uint8)) if len(pool) > 1 else pool

    if density == "all":
        raw[...] = drawn(rows, n)
    elif density == "one":
        place = rng.choice((0, n - 1, None, None))
        raw[np.arange(rows), bulk.randint(0, n, rows) if place is None else place] = drawn(rows)
    elif density == "few":
        count = rng.randint(2, 6)
        raw[np.arange(rows)[:, None], bulk.randint(0, n, (rows, count))] = drawn(rows, count)
    elif density == "most":  # like masked logits: often fewer ordinary values remain than k
        left = min(n, rng.choice((1, k // 2, max(k - 1, 0), k, n // 16)))
        spared = np.arange(left) if rng.random() < 0.4 else bulk.randint(0, n, left)
        kept = raw[:, spared]
        raw[...] = drawn(rows, n)
        raw[:, spared] = kept
    elif density == "half" and rng.random() < 0.3:
        start = rng.randrange(n)
        raw[:, start:] = drawn(rows, n - start)
    else:
        hit = bulk.randint(0, 256, x.shape, np.uint8) < (128 if density == "half" else 24)
        np.copyto(raw, drawn(rows, n), where=hit)
