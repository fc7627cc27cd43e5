"""The options of a run, checked once for the command line and the Python API alike."""

import math
import re
import secrets
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..reference_impl.dtypes import NAMES
from ..reference_impl.ops import OPS
from ..suites.profiles import MAX_ELEMENTS, PROFILES
from .errors import TiebreakError, unknown
from .machine import usable_cores
from .plan import Plan, Shard

_MAX_JOBS = 256
_DEFAULT_JOBS = 4
_MAX_SHARDS = 4096
PLAN_OPTIONS = ("profile", "ops", "dtypes", "cases", "time", "max_elements", "timeout")
STORED_OPTIONS = (*PLAN_OPTIONS, "jobs")


def check_range(option: str, value: object, low: float, high: float = math.inf) -> None:
    """Refuse a value outside `low` to `high`, or with a fraction where `low` has none."""
    whole = isinstance(low, int)
    fine = isinstance(value, int if whole else int | float) and low <= value <= high
    if value is not None and (not fine or value == math.inf or isinstance(value, bool)):
        bounds = f"of at least {low}" if high == math.inf else f"from {low} to {high}"
        raise TiebreakError(f"{option} must be a {'whole ' * whole}number {bounds}, not {value!r}.")


def check_timeout(seconds: float | None) -> None:
    check_range("--timeout", seconds, 0.001)


def _shard(given: str | Sequence[int]) -> Shard:
    text = "/".join(map(str, given)) if isinstance(given, list | tuple) else str(given)
    parts = re.fullmatch(r"(\d{1,9})/(\d{1,9})", text.strip())
    if not parts or not 1 <= int(parts[1]) <= int(parts[2]) <= _MAX_SHARDS:
        raise TiebreakError(
            f"--shard must be I/N, with I from 1 to N and N up to {_MAX_SHARDS}, not {text!r}."
        )
    return int(parts[1]), int(parts[2])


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
    baseline: Path | None = None
    shard: Shard | None = None
    """Also taken as text, such as "2/4"."""
    cluster: str | None = None

    def __post_init__(self) -> None:
        for what, given, known in (("op", "ops", OPS), ("dtype", "dtypes", NAMES)):
            names = getattr(self, given)
            names = [names] if isinstance(names, str) else names
            if not isinstance(names, Collection):
                raise TiebreakError(f"{given} must be a list of names, not {names!r}.")
            for name in names:
                if not isinstance(name, str) or name not in known:
                    raise unknown(what, name, known)
            object.__setattr__(self, given, tuple(name for name in known if name in names))
        if not isinstance(self.profile, str) or self.profile not in PROFILES:
            raise unknown("profile", self.profile, PROFILES)
        check_range("--seed", self.seed, 0)
        check_range("--cases", self.cases, 1)
        check_range("--time", self.time, 0.001)
        check_timeout(self.timeout)
        check_range("--max-elements", self.max_elements, 1, MAX_ELEMENTS)
        check_range("--jobs", self.jobs, 1, _MAX_JOBS)
        if not isinstance(self.fail_fast, bool):
            raise TiebreakError(f"fail-fast must be true or false, not {self.fail_fast!r}.")
        if not isinstance(self.cluster, str | None):
            raise TiebreakError(f"cluster must be an address, not {self.cluster!r}.")
        for name in ("out", "baseline"):
            if not isinstance(path := getattr(self, name), str | Path | None):
                raise TiebreakError(f"{name} must be a path, not {path!r}.")
            object.__setattr__(self, name, Path(path).expanduser() if path else None)
        object.__setattr__(self, "shard", None if self.shard is None else _shard(self.shard))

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
