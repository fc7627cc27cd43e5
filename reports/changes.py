"""What each run changed. What a run did not test or observe is carried over, and is no change."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from ..harness.behaviours.probes import Probe
from .absence import Held
from .behaviours import at_sizes, title_of
from .snapshot import Readings, Record, Snapshot

KINDS = {
    "new": "New",
    "spread": "Spread",
    "refused": "Now refused",
    "fixed": "Fixed",
    "changed": "Changed",
    "behaviour": "Behaviour",
    "unconfirmed": "Not seen, but not shown fixed",
    "target": "Target",
}
"""The heading of each kind of change, in the order in which they are told."""
BAD_NEWS = ("new", "spread", "refused")


class Change(NamedTuple):
    kind: str
    target: str
    what: str
    detail: str = ""
    id: str = ""


@dataclass
class Line:
    """One target through the runs, whichever of its releases each of them tested."""

    target: Record
    last_run: int = -1
    held: dict[str, Held] = field(default_factory=dict)
    fixed: dict[str, tuple[Held, Snapshot]] = field(default_factory=dict)
    readings: Readings = field(default_factory=dict)
    runs: list[tuple[Snapshot, Record, list[Change]]] = field(default_factory=list)


class Ledger:
    def __init__(self) -> None:
        self.lines: list[Line] = []
        self._runs = 0

    def add(self, run: Snapshot, cells: pd.DataFrame | None = None) -> list[Change]:
        """Take in the next run. Its `cells`, if given, say more exactly what it tested."""
        changes = []
        for target in run.targets:
            line = self._line_of(target, run)
            own = [
                *_target_changes(line, target),
                *_finding_changes(line, run, target, cells),
                *_behaviour_changes(line, run.readings[target["name"]], target["name"]),
            ]
            own = own if self._runs else []
            line.target, line.last_run = target, self._runs
            line.runs.append((run, target, own))
            changes += own
        for line in self.lines:
            if line.last_run == self._runs - 1:
                changes.append(Change("target", line.target["name"], "not tested in this run"))
        self._runs += 1
        return in_order(changes)

    def _line_of(self, target: Record, run: Snapshot) -> Line:
        names = [each["name"] for each in run.targets]
        kin = [
            line
            for line in self.lines
            if line.target["family"] == target["family"]
            and (line.target["name"] == target["name"] or line.target["name"] not in names)
        ]
        if not kin:
            self.lines.append(Line(target))
            return self.lines[-1]
        return max(kin, key=lambda line: (line.target["name"] == target["name"], line.last_run))


def in_order(changes: list[Change]) -> list[Change]:
    return sorted(changes, key=lambda change: list(KINDS).index(change.kind))


def _target_changes(line: Line, target: Record) -> Iterator[Change]:
    if not line.runs:
        yield Change("target", target["name"], "tested for the first time")
    elif line.target["version"] != target["version"]:
        before, now = (each["version"] or "none" for each in (line.target, target))
        yield Change("target", target["name"], f"version {now}, was {before}")


def _finding_changes(
    line: Line, run: Snapshot, target: Record, cells: pd.DataFrame | None
) -> Iterator[Change]:
    found = {finding["id"]: finding for finding in run.findings_of(target)}
    fresh = {(f["op"], f["rule"]): f["id"] for f in found.values() if f["id"] not in line.held}

    def about(kind: str, finding: Record, detail: str) -> Change:
        what = f"{finding['op']}: {finding['summary']}"
        return Change(kind, target["name"], what, detail, finding["id"])

    for identity, held in list(line.held.items()):
        if identity in found:
            continue
        heir = fresh.get((held.finding["op"], held.finding["rule"]))
        doubt = held.doubt(run, target, cells, heir)
        if doubt is None:
            line.fixed[identity] = line.held.pop(identity), run
            yield about("fixed", held.finding, held.finding["trigger"])
        elif not held.missing:
            yield about("unconfirmed", held.finding, doubt)
        held.missing = True
    for identity, finding in found.items():
        before = line.held.get(identity)
        if before is None:
            again = "back after it was fixed; " if line.fixed.pop(identity, None) else ""
            yield about("new", finding, again + finding["trigger"])
        elif dtypes := _new_dtypes(before, finding):
            yield about("spread", finding, f"now on {', '.join(dtypes)} too")
        elif finding.get("status") == "spread" and before.finding.get("status") != "spread":
            yield about("spread", finding, finding.get("news", ""))
        elif finding["trigger"] != before.finding["trigger"]:
            yield about(
                "changed", finding, f"{finding['trigger']}; was: {before.finding['trigger']}"
            )
        since, failed_on = (before.since, before.failed_on) if before else (run.began, set())
        line.held[identity] = Held(finding, run, target, since, {*failed_on, *finding["dtypes"]})


def _new_dtypes(before: Held, finding: Record) -> list[str]:
    tested = before.target["dtypes"].get(finding["op"], ())
    return [d for d in finding["dtypes"] if d in tested and d not in before.failed_on]


def _behaviour_changes(line: Line, readings: Readings, name: str) -> Iterator[Change]:
    lengths: dict[tuple[Probe, str, str], list[int]] = {}
    for key, now in readings.items():
        if (before := line.readings.get(key, now)) != now:
            lengths.setdefault((key[0], before, now), []).append(key[2])
    line.readings |= readings
    for (probe, before, now), at in lengths.items():
        what = f"{probe.op} {probe.variant}".strip() + f": {title_of(probe)}"
        yield Change("behaviour", name, what, f"{now}, was {before} ({at_sizes(at)})")
