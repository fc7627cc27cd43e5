"""Where in a row the values stand. Each arrangement takes keys on which the least wins."""

from collections.abc import Callable

import numpy as np

from ..reference_impl.dtypes import Array
from .distributions import Source


def _best_first(keys: Array, k: int, source: Source) -> Array:
    return np.sort(keys)


def _best_last(keys: Array, k: int, source: Source) -> Array:
    return np.sort(keys)[:, ::-1]


def _either_way(keys: Array, source: Source) -> Array:
    return np.sort(keys)[..., :: source.rng.choice((1, -1))]


def _nearly_sorted(keys: Array, k: int, source: Source) -> Array:
    keys, n, rng = _either_way(keys, source), keys.shape[1], source.rng
    for _ in range(rng.choice((1, 1, 2, 8))):
        a = rng.choice((0, n - 1, rng.randrange(n), rng.randrange(n)))
        b = rng.choice((max(a - 1, 0), rng.randrange(n)))
        keys[:, [a, b]] = keys[:, [b, a]]
    return keys


def _runs(keys: Array, k: int, source: Source) -> Array:
    """Sorted stretches, all one way or in turn up and down."""
    (rows, n), rng = keys.shape, source.rng
    run = rng.choice((max(1, n // 2), 1 << rng.randrange(n.bit_length()), rng.randint(1, n)))
    whole = n // run * run
    runs = _either_way(keys[:, :whole].reshape(rows, -1, run), source)
    if rng.random() < 0.4:
        runs[:, 1::2] = runs[:, 1::2, ::-1].copy()
    keys[:, :whole] = runs.reshape(rows, whole)
    return keys


def _winners_at(places: Array, keys: Array, source: Source) -> Array:
    """Put the best values at `places`, and the others anywhere else."""
    rest = np.ones(keys.shape[1], bool)
    rest[places] = False
    shuffled = [source.bulk.permutation(part) for part in (places, np.flatnonzero(rest))]
    arranged = np.empty_like(keys)
    arranged[:, np.concatenate(shuffled)] = np.sort(keys)
    return arranged


def _winner_count(n: int, k: int, source: Source) -> int:
    return max(1, min(n, source.rng.choice((k, k, k + 1, 2 * k, k // 2, 1))))


def _bunched(keys: Array, k: int, source: Source) -> Array:
    n, rng = keys.shape[1], source.rng
    count = _winner_count(n, k, source)
    start = rng.randint(0, n - count)
    if rng.random() < 0.5:  # across the edge of a tile
        start = max(0, (start & -(1 << rng.randrange(n.bit_length()))) - count // 2)
    return _winners_at(np.arange(start, start + count), keys, source)


def _at_ends(keys: Array, k: int, source: Source) -> Array:
    n = keys.shape[1]
    count = _winner_count(n, k, source)
    behind = source.rng.choice((count, count, count // 2, 0))
    return _winners_at(np.arange(-behind, count - behind) % n, keys, source)


def _strided(keys: Array, k: int, source: Source) -> Array:
    """Winners a power of two apart, so that one lane or thread meets them all."""
    n, rng = keys.shape[1], source.rng
    count = _winner_count(n, k, source)
    widest = min((n // count).bit_length() - 1, 10)
    period = 1 << rng.choice((widest, rng.randint(min(widest, 1), widest)))
    return _winners_at(np.arange(count) * period + _phase(period, source), keys, source)


def _phase(period: int, source: Source) -> int:
    return source.rng.choice((0, 0, period - 1, source.rng.randrange(period)))


def _periodic(keys: Array, k: int, source: Source) -> Array:
    """Rank follows the place within a period, so a regular sample or a lane sees a skewed row."""
    n, rng = keys.shape[1], source.rng
    period = 1 << rng.randint(1, max(1, min(n.bit_length() - 2, 12)))
    grid = np.arange(-(-n // period) * period).reshape(-1, period)
    lanes = np.roll(grid[source.bulk.permutation(len(grid))], -_phase(period, source), axis=1).T
    arranged = np.empty_like(keys)
    arranged[:, lanes[lanes < n]] = np.sort(keys)[:, :: rng.choice((1, 1, 1, -1))]
    return arranged


def tie_at_cut(keys: Array, k: int, source: Source) -> Array:
    """Give one value to a stretch of ranks on both sides of the k-th."""
    n, rng = keys.shape[1], source.rng
    cut = min(max(k, 1), n) - 1
    ranked = np.sort(keys)
    first = max(0, cut - rng.choice((0, 0, 1, 3, cut // 2, cut)))
    last = min(n - 1, cut + rng.choice((1, 1, 2, 9, 70, k, n // 4, n)))
    tied = (keys >= ranked[:, first, None]) & (keys <= ranked[:, last, None])
    return np.where(tied, ranked[:, cut, None], keys)


ARRANGEMENTS: dict[str, Callable[[Array, int, Source], Array]] = {
    "random": lambda keys, k, source: keys,
    "best-first": _best_first,
    "best-last": _best_last,
    "nearly-sorted": _nearly_sorted,
    "runs": _runs,
    "winners-bunched": _bunched,
    "winners-at-ends": _at_ends,
    "winners-strided": _strided,
    "periodic": _periodic,
}
