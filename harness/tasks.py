"""What lanes hand back to the engine."""

from dataclasses import dataclass, field
from typing import NamedTuple

from .findings.sighting import Sighting
from .plan import Block
from .results import Result
from .trials import Trial


class Suspect(NamedTuple):
    """A failure that no finding is known to explain."""

    result: Result
    trial: Trial
    history: tuple[Block, ...]
    confirmed: bool
    """False if a timeout was only under a brief limit."""
    near: bool
    """Whether only its sizes keep it out of a known trigger. Others are likelier to be news."""


@dataclass
class BlockDone:
    block: Block
    rest: Block | None = None
    results: list[Result] = field(default_factory=list)
    suspects: list[Suspect] = field(default_factory=list)
    seconds: float = 0.0


@dataclass
class Investigated:
    results: list[Result] = field(default_factory=list)
    """Those of the suspects that are now settled."""
    sightings: list[Sighting] = field(default_factory=list)
    left: list[Suspect] = field(default_factory=list)
    inquiry_seconds: float = 0.0
