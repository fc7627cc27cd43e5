"""The options of a run, checked once for the command line and the Python API alike."""

import math
import os
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..reference_impl.dtypes import NAMES
from ..reference_impl.ops import OPS
from ..suites.profiles import MAX_ELEMENTS, PROFILES
from .errors import TiebreakError, unknown
from .plan import Plan

_MAX_JOBS = 256
_DEFAULT_JOBS = 4


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def check_range(option: str, value: object, low: float, high: float = math.inf) -> None:
    """Refuse a value outside `low` to `high`, or with a fraction where `low` has none."""
    whole = isinstance(low, int)
    fine = isinstance(value, int if whole else int | float) and low <= value <= high
    if value is not None and (not fine or value == math.inf):
        bounds = f"of at least {low}" if high == math.inf else f"from {low} to {high}"
        raise TiebreakError(f"{option} must be a {'whole ' * whole}number {bounds}, not {value!r}.")


@dataclass(frozen=True)
class Settings:
    ops: Sequence[str] = ()
    dtypes: Sequence[str] = ()
    profile: str = "quick"
    seed: int = field(default_factory=lambda: secrets.randbelow(10**6))
    cases: int | None = None
    time: float | None = None
    max_elements: int | None = None
    timeout: float | None = None
    fail_fast: bool = False
    jobs: int = field(default_factory=lambda: min(usable_cores(), _DEFAULT_JOBS))
    out: Path | None = None

    def __post_init__(self) -> None:
        for what, given, known in (("op", "ops", OPS), ("dtype", "dtypes", NAMES)):
            names = getattr(self, given)
            names = [names] if isinstance(names, str) else names
            for name in names:
                if name not in known:
                    raise unknown(what, name, known)
            object.__setattr__(self, given, tuple(name for name in known if name in names))
        if self.profile not in PROFILES:
            raise unknown("profile", self.profile, PROFILES)
        check_range("--seed", self.seed, 0)
        check_range("--cases", self.cases, 1)
        check_range("--time", self.time, 0.001)
        check_range("--timeout", self.timeout, 0.001)
        check_range("--max-elements", self.max_elements, 1, MAX_ELEMENTS)
        check_range("--jobs", self.jobs, 1, _MAX_JOBS)

    @property
    def plan(self) -> Plan:
        profile = PROFILES[self.profile]
        return Plan(
            self.seed,
            profile,
            self.max_elements or profile.max_elements,
            tuple(self.ops),
            tuple(self.dtypes),
            self.cases,
            endless=self.time is not None and self.cases is None,
        )

    def seconds_for_next(self, targets_left: int, spent: float) -> float | None:
        """The next target's share of the time that is left. None if only `cases` ends it."""
        profile = PROFILES[self.profile]
        if self.time is not None:
            return max(self.time - spent, self.time / 10) / targets_left
        if self.cases is not None:
            return None
        left = max(profile.total_seconds - spent, profile.total_seconds / 10)
        return min(profile.seconds, left / targets_left)
