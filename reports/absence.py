"""Whether a finding that a run does not have was fixed, or only not met."""

from dataclasses import dataclass
from datetime import datetime

import pandas as pd

from ..harness.machine import machine_kind
from ..suites.profiles import BANDS, PROFILES
from .against_baseline import WHY_UNCONFIRMED
from .snapshot import Record, Snapshot

# How many failures a run must have been due before having none counts as a fix. Chance alone
# gives none of 5 less than once in a hundred. A release seldom mends itself, so it needs more.
_DUE_IF_CHANGED, _DUE_IF_SAME = 5, 20


@dataclass
class Held:
    """A finding, from the last run that had it."""

    finding: Record
    run: Snapshot
    target: Record
    since: datetime
    failed_on: set[str]
    """The dtypes of every run that had it."""
    due: float = 0.0
    """How often it should have shown in the runs since then."""
    missing: bool = False

    def doubt(
        self, run: Snapshot, target: Record, cells: pd.DataFrame | None, heir: str | None
    ) -> str | None:
        """Why its absence from `run` proves nothing, or None if it is fixed. Adds to `due`.

        `heir` is a new finding of the same op and rule.
        """
        if self._listed(run.baseline("fixed"), target):
            return None
        if heir:
            return f"it may be {heir}, with another trigger"
        if self._listed(run.baseline("unconfirmed"), target):
            return f"it did not replay, but {WHY_UNCONFIRMED}"
        if reason := self._untested(run, target, cells):
            return reason
        if self._same_cases(run, target):
            return None
        failures = self.finding["failures"]
        if self.finding["verdict"] != "violation":  # cases inside its trigger were skipped
            failures += self.target["verdicts"].get("not-run", 0)
        tried = _per_cell(target, "unsupported", "not-run")
        self.due += failures * tried / max(_per_cell(self.target, "unsupported"), 1e-9)
        same = target["revision"] == self.target["revision"]
        if self.due < (_DUE_IF_SAME if same else _DUE_IF_CHANGED):
            return "it is too rare for its absence to prove a fix"
        return None

    def _listed(self, entries: list[Record], target: Record) -> bool:
        return any((e["id"], e["target"]) == (self.finding["id"], target["name"]) for e in entries)

    def _untested(self, run: Snapshot, target: Record, cells: pd.DataFrame | None) -> str | None:
        finding, op = self.finding, self.finding["op"]
        dtypes = [name for name in finding["dtypes"] if name in target["dtypes"].get(op, ())]
        if not dtypes:
            return f"{op} was not tested on its dtypes"
        if not target["finished"] or run.record["ending"] == "fail-fast":
            return "the run did not finish this target"
        largest = _largest(run, target)
        if cells is not None:
            largest = max(cells.loc[(target["name"], op, name), "max_elements"] for name in dtypes)
        if not target["checks"] or largest < finding["elements"]:
            return f"no {op} of its dtypes and size was judged"
        if target["unreduced"]:
            return "some failures were left unexplained"
        before, now = finding.get("machine") or self.run.record["machine"], run.record["machine"]
        if machine_kind(before) != machine_kind(now):
            return "the run was on another kind of machine"
        return None

    def _same_cases(self, run: Snapshot, target: Record) -> bool:
        before, now = self.run.record, run.record
        return (
            all(before[key] == now[key] for key in ("seed", "plan", "shard"))
            and now["complete"]
            and self.finding["nature"] == "steady"
            and self.target["dtypes"] == target["dtypes"]
            and self.target["planned"] == target["planned"]
            and None not in target["planned"].values()
            and not (target["out_of_time"] or target["verdicts"].get("not-run"))
        )


def _per_cell(target: Record, *left_out: str) -> float:
    cases = sum(n for verdict, n in target["verdicts"].items() if verdict not in left_out)
    return cases / max(1, sum(map(len, target["dtypes"].values())))


def _largest(run: Snapshot, target: Record) -> int:
    """About the largest input that was planned."""
    options = run.record["options"]
    profile = PROFILES.get(options["profile"], PROFILES["quick"])
    tops = (2 << band.octaves[-1] for band in BANDS if target["planned"].get(band.name, 0) != 0)
    return min(options["max_elements"] or profile.max_elements, max(tops, default=0))
