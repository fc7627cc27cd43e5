"""What the engine tells its listeners: the store, the progress display, or a program's own."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from .findings.sighting import Sighting
from .plan import Domains
from .results import Result
from .target import Target
from .worker import Greeting

if TYPE_CHECKING:
    from .baseline.file import Entry


@dataclass(frozen=True)
class Loading:
    target: Target


@dataclass(frozen=True)
class Started:
    target: Target
    greeting: Greeting
    revision: str
    domains: Domains
    planned: dict[str, int | None]
    """Cases for each band, None for no end."""
    seconds: float | None
    """When it will be stopped, if not done."""


@dataclass(frozen=True)
class Judged:
    target: Target
    results: list[Result]


@dataclass(frozen=True)
class Sighted:
    target: Target
    sighting: Sighting


@dataclass(frozen=True)
class Recalled:
    """A baseline's finding was replayed."""

    target: Target
    entry: "Entry"
    outcome: str
    """fails; moved, if it also fails past an edge; fixed; or unconfirmed, if it may not be."""


@dataclass(frozen=True)
class Refused:
    """Calls that were answered when the baseline was accepted, and no longer are."""

    target: Target
    calls: list[dict[str, str]]


@dataclass(frozen=True)
class Finished:
    target: Target
    seconds: float
    whole: bool
    """False if `fail_fast` ended it."""
    out_of_time: bool
    behaviours: list[dict[str, Any]]
    answered: list[dict[str, Any]]


@dataclass(frozen=True)
class Skipped:
    """The target did not load, or has nothing that was asked for."""

    target: Target
    reason: str
    is_error: bool


Event = Loading | Started | Judged | Sighted | Recalled | Refused | Finished | Skipped
Listener = Callable[[Event], None]
