"""Sizes worth trying, and the sets of sizes that a target accepts."""

from dataclasses import dataclass
from random import Random

UNBOUNDED = 2**62

# Decimal thresholds, tile multiples and the vocabularies of widely served language models.
ROUND = sorted(
    {m * 10**e for m in (1, 2, 5) for e in range(1, 8)}
    | {3 << e for e in range(1, 24)}
    | {30522, 32000, 50257, 128256, 151936, 200064, 256000}
)
_ROUND_BY_OCTAVE = [[r for r in ROUND if r.bit_length() - 1 == j] or [1 << j] for j in range(40)]

SIZE_KINDS = (
    *("power", "power", "power+1", "power+1", "power-1"),
    *("past", "past", "round", "multiple", "between", "between", "between"),
)


def size_in_octave(octave: int, kind: str, rng: Random) -> int:
    """A size of the given kind at or above 2**octave and, edges aside, below twice that."""
    low = 1 << octave
    if kind == "power":
        return low
    if kind == "power+1":
        return low + 1 if octave else 1
    if kind == "power-1":
        return 2 * low - 1
    if kind == "past":
        return low + rng.randrange(min(low, 1 << rng.randrange(2, 10)))
    if kind == "round":
        return rng.choice(_ROUND_BY_OCTAVE[octave]) + rng.choice((0, 0, 1, -1)) * (octave > 2)
    size = low + rng.randrange(low)
    return size & -(1 << rng.randint(octave // 3, octave)) if kind == "multiple" else size


K_KINDS = (
    *("zero", "one", "one", "few", "few", "few", "all", "all", "near-all", "fraction", "fraction"),
    *("power",) * 5,
    *("high-power", "high-power", "edge", "edge", "edge", "edge", "edge", "uniform"),
)


def k_of_kind(kind: str, n: int, limit: int, rng: Random) -> int:
    """A `k` for an axis of length `n`, at most `limit`."""
    limit = min(n, limit)
    if kind == "zero" and n > 4096:  # does no work, so says little that a short row cannot
        kind = "edge"
    if kind == "zero" or limit == 0:
        return 0
    top = limit.bit_length() - 1
    if kind == "one":
        k = 1
    elif kind == "few":
        k = rng.randint(2, 10)
    elif kind == "all":
        k = limit
    elif kind == "near-all":
        k = limit - rng.choice((1, 1, 2, 3))
    elif kind == "fraction":
        k = n // rng.choice((2, 2, 3, 4, 8, 16, 64)) + rng.choice((-1, 0, 0, 1))
    elif kind == "power":
        k = 1 << rng.randint(min(top, 2), min(top, 12))
    elif kind == "high-power":  # where selection kernels reach their largest supported k
        k = 1 << max(0, min(top, 11) - rng.choice((0, 0, 1, 2)))
    elif kind == "edge":
        k = size_in_octave(rng.randint(min(top, 2), top), rng.choice(SIZE_KINDS), rng)
    else:
        k = rng.randint(1, limit)
    return k if 1 <= k <= limit else rng.randint(1, limit)


@dataclass(frozen=True)
class SizeSet:
    """The values that a rank, length, row count or `k` may take."""

    low: int = 0
    high: int = UNBOUNDED
    step: int = 1
    members: tuple[int, ...] | None = None

    def __contains__(self, size: int) -> bool:
        if self.members is not None:
            return size in self.members
        return self.low <= size <= self.high and size % self.step == 0

    def at_least(self, size: int) -> int | None:
        """The least member that is `size` or more."""
        if self.members is not None:
            return next((m for m in self.members if m >= size), None)
        size = -(-max(size, self.low) // self.step) * self.step
        return size if size <= self.high else None

    def at_most(self, size: int) -> int | None:
        """The greatest member that is `size` or less."""
        if self.members is not None:
            return next((m for m in reversed(self.members) if m <= size), None)
        size = min(size, self.high) // self.step * self.step
        return size if size >= self.low else None

    def near(self, size: int, limit: int, rng: Random) -> int | None:
        """`size` if it is a member up to `limit`, else another: often an edge, never always."""
        if size in self and size <= limit:
            return size
        least, most = self.at_least(0), self.at_most(limit)
        if least is None or most is None:
            return None
        if size > most and rng.random() < 0.7:
            octave = max(0, most.bit_length() - rng.choice((1, 2, 2, 3, 4)))
            size = size_in_octave(octave, rng.choice(SIZE_KINDS), rng)
        if size < least and rng.random() < 0.7:
            size += least
        return self.at_least(min(size, most))
