"""A sighting: one failure, reduced and explained. Sightings with one id make a finding."""

from dataclasses import dataclass

import xxhash

from ...suites.case import Case
from ..trials import Trial
from .known import Known
from .trigger import Trigger


@dataclass(frozen=True)
class Sighting:
    id: str
    trial: Trial
    trigger: Trigger
    nature: str = "steady"
    """steady, flaky, or stateful if it needs the earlier calls."""
    earlier: tuple[Case, ...] = ()
    tries: int = 1
    """How many calls a replay should make before it gives up."""
    secondary: bool = False
    """Whether it is another symptom of the fault that the id names."""
    edges: tuple[int, ...] = ()
    """Digests of the calls just outside its trigger that passed."""
    others: tuple[Known, ...] = ()
    """The fault's other triggers, if a baseline remembers some."""

    @property
    def known(self) -> Known:
        op, symptom = self.trial.case.call.op, self.trial.symptom
        return Known(self.id, op, symptom, self.trigger, self.nature, self.secondary)


def coarse_kind(trigger: Trigger, nature: str) -> str:
    return " ".join(sorted(trigger.kind)) if nature == "steady" else nature


def finding_id(target: str, op: str, rule: str, kind: str) -> str:
    return xxhash.xxh3_64_hexdigest(f"{target}|{op}|{rule}|{kind}".encode())[:6]
