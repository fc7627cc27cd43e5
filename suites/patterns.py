"""Value patterns: a distribution, an arrangement and special values, chosen independently."""

from random import Random
from typing import Any, NamedTuple

import numpy as np

from ..reference_impl.dtypes import Array
from .arrangements import ARRANGEMENTS, tie_at_cut
from .distributions import DISTRIBUTIONS, Source, key_space
from .specials import DENSITIES, SPECIALS, sow


class Pattern(NamedTuple):
    distribution: str
    sign: str
    arrangement: str
    special: str
    density: str


# One table per field of a pattern. A repeated entry is drawn more often.
PATTERN_TABLES = (
    (*DISTRIBUTIONS, "bell", "few-distinct", "neighbours", "shared-prefix", "ties-at-cut"),
    ("mixed", "mixed", "mixed", "positive", "negative", "negative", "positive"),
    (*ARRANGEMENTS, "random", "random", "random", "random", "winners-at-ends"),
    (*SPECIALS, *("none",) * 7, "infinities", "nans", "zeros"),
    (*DENSITIES, "one", "few", "half", "most", "some"),
)


def fill(
    pattern: Pattern,
    dtype: np.dtype[Any],
    shape: tuple[int, int],
    k: int,
    descending: bool,
    seed: int,
) -> Array:
    """A matrix of rows that follow `pattern`, where the best `k` in that direction win.

    Half the time, the rows after the first try other patterns, so one call tries several.
    """
    rows, n = shape
    x = np.empty(shape, dtype)
    if x.size == 0:
        return x
    rng, bulk = Random(seed), np.random.RandomState(np.random.SFC64(seed))
    groups = min(rows, 2 + x.size.bit_length() ** 2 // 32) if rng.random() < 0.5 else 1
    for group in range(groups):
        part = x[group::groups]
        source = Source(rng, bulk, key_space(dtype), (len(part), n), pattern.sign)
        part[...] = _rows(pattern, k, descending, source)
        pattern = Pattern(*(rng.choice(table) for table in PATTERN_TABLES))
    return x


def _rows(pattern: Pattern, k: int, descending: bool, source: Source) -> Array:
    keys = DISTRIBUTIONS[pattern.distribution](source)
    if descending:
        keys = ~keys
    if pattern.distribution == "ties-at-cut":
        keys = tie_at_cut(keys, k, source)
    keys = ARRANGEMENTS[pattern.arrangement](keys, k, source)
    x = source.space.values(~keys if descending else keys)
    if pattern.special != "none":
        sow(x, pattern.special, pattern.density, k, source)
    return x
