"""The part of a run that comparing it needs. It all comes from run.json."""

import sys
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from ..harness.behaviours.probes import Probe
from ..harness.errors import TiebreakError
from ..harness.stored_run import RECORD, StoredRun, from_baseline
from .behaviours import probe_of

Record = dict[str, Any]
Readings = dict[tuple[Probe, str, int, int], str]
"""What was seen, by probe, dtype, length and k."""


@dataclass(frozen=True)
class Snapshot:
    began: datetime
    record: Record
    """run.json without its targets and findings."""
    targets: list[Record]
    findings: list[Record]
    readings: dict[str, Readings]

    def findings_of(self, target: Record) -> list[Record]:
        return [finding for finding in self.findings if finding["target"] == target["name"]]

    def baseline(self, key: str) -> list[Record]:
        return from_baseline(self.record, key)


def snapshot(run: StoredRun) -> Snapshot:
    try:
        began = datetime.fromisoformat(run.record["began"]).astimezone(UTC)
    except (ValueError, OverflowError):
        raise TiebreakError(f"{run.folder / RECORD} is damaged: 'began' is not a time.") from None
    return Snapshot(
        began,
        _without(run.record, "targets", "findings"),
        [
            _without(target, "contract", "behaviours", "answered", "recalled")
            for target in run.targets
        ],
        [_without(finding, "picture", "calls", "seen") for finding in run.findings],
        {target["name"]: _readings(target) for target in run.targets},
    )


def _without(record: Record, *keys: str) -> Record:
    return {key: value for key, value in record.items() if key not in keys}


def _readings(target: Record) -> Readings:
    return {
        (probe, sys.intern(behaviour["dtype"]), seen["n"], seen["k"]): sys.intern(seen["saw"])
        for behaviour in target["behaviours"]
        for probe in [probe_of(behaviour)]
        for seen in behaviour["seen"]
    }
