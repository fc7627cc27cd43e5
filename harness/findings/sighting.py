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

    @property
    def known(self) -> Known:
        return Known(
            self.id, self.trial.case.call.op, self.trial.symptom, self.trigger, self.nature
        )


def coarse_kind(trigger: Trigger, nature: str) -> str:
    return " ".join(sorted(trigger.kind)) if nature == "steady" else nature


def finding_id(target: str, op: str, rule: str, kind: str) -> str:
    return xxhash.xxh3_64_hexdigest(f"{target}|{op}|{rule}|{kind}".encode())[:6]
