"""The conditions that a trigger is made of.

Each can say whether it holds for a case, offer likenesses of a case for which it does not, put
itself in words, and name its coarse kind, from which a finding's id is made.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from ...reference_impl.dtypes import FLOATS, INTEGERS, NAMES
from ...suites.case import Case
from . import edits
from .facets import facet
from .features import FEATURES, WORDS, has, plain, without

INCIDENTAL = 8
"""Up to here, a least size says only that a fault needs room to show."""

_PHRASES: dict[str, dict[Any, str]] = {
    "descending": {True: "largest first", False: "smallest first"},
    "sorted": {True: "sorted=True", False: "sorted=False"},
    "stable": {True: "stable=True", False: "stable=False"},
    "negative-axis": {True: "a negative axis argument", False: "a non-negative axis argument"},
    "plain-cotangent": {False: "a cotangent beyond small whole numbers", True: "a whole cotangent"},
    "axis": {
        "last": "the last axis",
        "first": "the first of several axes",
        "middle": "a middle axis",
        "flat": "axis=None",
    },
}


@dataclass(frozen=True)
class Among:
    """A facet's values with which the fault was seen, and those with which it was not."""

    name: str
    seen: tuple[Any, ...]
    clear: tuple[Any, ...]

    def holds(self, case: Case) -> bool:
        return any(value not in self.clear for value in facet(self.name).read(case))

    def lifted(self, case: Case) -> Iterator[Case]:
        for value in self.clear:
            yield from facet(self.name).change(case, value)

    def covers(self, other: "Among") -> bool:
        return set(other.seen) <= set(self.seen)

    @property
    def kind(self) -> str:
        if self.name == "dtype":
            if self.clear == ("bool",):  # two values are too few for most faults
                return ""
            floats = {name in FLOATS for name in self.seen}
            return "dtype" if len(floats) > 1 else "float" if floats.pop() else "integer"
        if self.name in ("descending", "sorted", "stable"):
            return f"{self.name}={self.seen[0]}"
        if self.name == "layout" and "contiguous" in self.seen and set(self.clear) == {"broadcast"}:
            return ""
        return self.name

    @property
    def words(self) -> str:
        name, seen, clear = self.name, self.seen, self.clear
        if name == "axis" and set(seen) == {"first", "middle"}:
            return "an axis other than the last"
        if name in _PHRASES:
            return " or ".join(_PHRASES[name][value] for value in seen)
        if name == "rank":
            rising = max(clear) < min(seen) < max(seen)
            return f"rank >= {min(seen)}" if rising else f"rank {_listed(sorted(seen))}"
        if name == "layout":
            if "contiguous" in seen:
                # A broadcast cannot hold most inputs, so passing there says nothing.
                clear = tuple(kind for kind in clear if kind != "broadcast")
                seen = tuple(kind for kind in seen if kind != "broadcast")
                if len(clear) < len(seen):
                    return f"any layout but {_listed(clear)}" if clear else ""
            return f"{_listed(seen)} layout"
        if name == "dtype":
            for group, words in ((FLOATS, "floats"), (INTEGERS, "integers")):
                if set(seen) == set(group):
                    return f"{words} only"
            if len(seen) > 2 * len(clear) + 2:
                return f"not {_listed(clear)}"
            return f"{_listed([n for n in NAMES if n in seen])} only"
        return f"{name}{_listed(seen)}"


def _listed(values: Any) -> str:
    *most, last = map(str, values)
    return f"{', '.join(most)} or {last}" if most else last


@dataclass(frozen=True)
class Needs:
    """A kind of value without which the fault went away."""

    name: str
    """One of FEATURES, or "values" if no renumbering kept the fault."""
    detail: str = ""

    def holds(self, case: Case) -> bool:
        return self.name == "values" or has(case.matrix(), self.name)

    def lifted(self, case: Case) -> Iterator[Case]:
        rows = case.matrix()
        changed = plain(rows, FEATURES) if self.name == "values" else without(rows, self.name)
        if changed is not None:
            yield edits.with_rows(case, changed)

    def covers(self, other: "Needs") -> bool:
        return True

    @property
    def kind(self) -> str:
        return self.name

    @property
    def words(self) -> str:
        return f"needs {self.detail or WORDS[self.name]}"


def row_dim(case: Case) -> int | None:
    """The largest dimension that is not the ordered one."""
    if case.dim is None:
        return None
    others = [dim for dim in range(case.x.ndim) if dim != case.dim]
    return max(others, key=lambda dim: (case.x.shape[dim] == 0, case.x.shape[dim]), default=None)


def measure(case: Case, name: str) -> int:
    if name == "k":
        return case.call.k
    return {"length": case.length, "rows": case.rows, "elements": case.x.size}[name]


def at_size(case: Case, name: str, size: int, focus: int = 0) -> Iterator[Case]:
    """Likenesses of the case whose length, k, rows or elements are `size`, as near as may be."""
    if name == "k":
        return edits.with_k(case, size, focus)
    dim = row_dim(case) if name == "rows" else case.dim
    if name == "rows" and dim is None and case.dim is not None:
        return at_size(edits.raised(case), name, size, focus)
    if dim is None:
        return edits.resized(case, 0, size) if case.x.ndim == 1 and name != "rows" else iter(())
    others = measure(case, name) // case.x.shape[dim] if case.x.shape[dim] else 1
    return edits.resized(case, dim, size // max(others, 1), focus)


@dataclass(frozen=True)
class Span:
    """The sizes at which the fault was seen: from `low`, and up to `high` if it stopped."""

    name: str
    low: int
    high: int | None = None
    modulus: int = 0
    remainder: int | None = None
    """With a modulus: the one remainder that shows it, or None for all but 0."""
    powers: bool = False
    """Whether only powers of two show it."""
    gaps: tuple[int, ...] = ()
    """Sizes in the span that did not show it, in no pattern that was found."""
    implied: bool = False
    """Whether `low` only follows from another condition."""

    def admits(self, size: int) -> bool:
        if size < self.low or (self.high is not None and size > self.high):
            return False
        if not self.modulus:
            return size not in self.gaps and (size.bit_count() == 1 or not self.powers)
        remainder = size % self.modulus
        return remainder != 0 if self.remainder is None else remainder == self.remainder

    def holds(self, case: Case) -> bool:
        return self.admits(measure(case, self.name))

    def lifted(self, case: Case) -> Iterator[Case]:
        now = measure(case, self.name)
        sizes = [now - 1, now - now % self.modulus] if self.modulus else [now + 1] * self.powers
        sizes += [self.low - 1] if self.kind else []
        sizes += [] if self.high is None else [self.high + 1]
        for size in sizes:
            if size > 0 and not self.admits(size):
                yield from islice(at_size(case, self.name, size), 1)

    def covers(self, other: "Span") -> bool:
        higher = self.high is None or (other.high is not None and other.high <= self.high)
        return self.low <= other.low and higher and self.modulus in (0, other.modulus)

    @property
    def kind(self) -> str:
        if self.high is not None and self.high <= 1:
            return f"{self.name}={self.high}"
        least = 1 if self.name == "rows" else INCIDENTAL
        if self.modulus or self.powers:
            return self.name
        if self.low <= least or self.implied:
            return ""
        return self.name if self.high is None or self.low <= INCIDENTAL else f"{self.name}-window"

    @property
    def words(self) -> str:
        label = {"length": "axis length"}.get(self.name, self.name)
        if self.name == "elements" and self.high == 0:
            return "an empty input"
        if self.high == self.low:
            return f"{label} = {self.low}"
        if self.high is not None:
            return f"{label} from {self.low} to {self.high}"
        start = f"{label} >= {self.low}," if self.low > 1 else label
        if self.powers:
            return f"{start} a power of two"
        if self.gaps:
            return f"{start} not at every size"
        if self.modulus:
            if self.modulus == 2 and self.remainder != 0:
                return f"{start} odd"
            relation = {None: "not ", 0: ""}.get(self.remainder, f"{self.remainder} more than ")
            return f"{start} {relation}a multiple of {self.modulus}"
        if self.implied or self.low <= (2 if self.name == "length" else 1):
            return ""
        return f"{label} >= {self.low}"


@dataclass(frozen=True)
class LargeK:
    """`k` must be large beside the axis length: at least `k` when that is `length`."""

    k: int
    length: int
    name: str = "large-k"
    kind: str = "large-k"

    @property
    def _near_all(self) -> bool:
        return self.length - self.k <= 2

    def _least(self, n: int) -> int:
        return n - (self.length - self.k) if self._near_all else (self.k - 1) * n // self.length

    def holds(self, case: Case) -> bool:
        return case.call.k >= self._least(case.length)

    def lifted(self, case: Case) -> Iterator[Case]:
        yield edits.with_call(case, k=self._least(case.length) - 1)

    def covers(self, other: "LargeK") -> bool:
        return self.k * other.length <= other.k * self.length

    @property
    def words(self) -> str:
        if self.k == self.length:
            return "k = axis length"
        if self._near_all:
            return f"k >= axis length - {self.length - self.k}"
        return f"k large beside the axis length (from {self.k} at {self.length})"


Condition = Among | Needs | Span | LargeK
