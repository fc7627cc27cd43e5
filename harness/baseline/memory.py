"""What a baseline keeps of a finding so that it can be replayed."""

from typing import NamedTuple

from ...suites.case import Case
from ..findings.known import Known


class Memory(NamedTuple):
    cases: list[Case]
    """The earlier calls that it needs, and its own last."""
    tries: int
    seen: tuple[Known, ...]
    edges: tuple[int, ...]
    machine: str
    """A digest of the kind of machine that it showed on."""
