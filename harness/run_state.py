"""All that run.json says of a run, as it is built up: by running, resuming or merging."""

from collections import Counter
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from .baseline.file import Baseline
from .baseline.news import standing
from .errors import TiebreakError
from .findings.causes import in_causes
from .findings.ledger import SEEN, Finding, Ledger
from .judge import FAILING
from .replay import stored_calls
from .results_file import Checks
from .stored_run import FORMAT, RECORD, StoredRun


class RunState:
    def __init__(self, head: dict[str, Any], baseline: Baseline | None = None) -> None:
        self.head, self.baseline = head, baseline
        if baseline is not None:
            head["baseline_digest"] = baseline.digest
        self.targets: dict[str, dict[str, Any]] = {}
        self.skipped: list[dict[str, Any]] = []
        self.ledger = Ledger()
        self._failures: Counter[tuple[str, str | None, str]] = Counter()
        self._checks: tuple[str, Checks] = "", Checks()

    def adopt(self, target: dict[str, Any]) -> None:
        """Take in a target's record. Its counts start again, and come from `count`."""
        self.targets[target["name"]] = target | {"checks": 0, "verdicts": Counter(), "unreduced": 0}

    def count(self, name: str, table: pa.Table) -> pa.Table:
        """Tally results, one target's after another's. Returns them with their checks marked."""
        if self._checks[0] != name:
            self._checks = name, Checks()
        target, checks = self.targets[name], self._checks[1]
        table = checks.mark(table)
        target["checks"] = len(checks)
        for each in pc.value_counts(table["verdict"]).to_pylist():
            target["verdicts"][each["values"]] += each["counts"]
        failed = table.select(["finding", "dtype"]).filter(
            pc.is_in(table["verdict"], pa.array(FAILING))
        )
        self._failures.update((name, row["finding"], row["dtype"]) for row in failed.to_pylist())
        target["unreduced"] += failed["finding"].null_count
        return table

    def findings(self) -> list[dict[str, Any]]:
        aliases, hits = self.ledger.aliases, {key: Counter[str]() for key in self.ledger.findings}
        for (target, found, dtype), count in self._failures.items():
            key = target, aliases.get((target, found or ""), found or "")
            hits.get(key, Counter())[dtype] += count
        records = []
        for key, finding in self.ledger.findings.items():
            record = finding.as_record(hits[key])
            record["failures"] = hits[key].total()
            if self.baseline is not None:
                record |= standing(self.baseline, finding, record["dtypes"], self.targets[key[0]])
            records.append(record)
        return in_causes(records)

    def record(self, ending: str) -> dict[str, Any]:
        return {
            "format": FORMAT,
            **self.head,
            "complete": ending == "done",
            "ending": ending,
            "targets": list(self.targets.values()),
            "skipped": self.skipped,
            "findings": self.findings(),
            "baseline": self._against_baseline() if self.head["baseline"] is not None else None,
        }

    def _against_baseline(self) -> dict[str, list[dict[str, Any]]]:
        shown = {known.id for finding in self.ledger.findings.values() for known in finding.seen}
        told: dict[str, list[dict[str, Any]]] = {"fixed": [], "unconfirmed": [], "refused": []}
        for name, target in self.targets.items():
            told["refused"] += [{"target": name} | each for each in target["refused"]]
            for each in target["recalled"]:
                if each["outcome"] in told and each["id"] not in shown:
                    facts = {key: each[key] for key in ("id", "op", "summary")}
                    told[each["outcome"]].append(facts | {"target": name})
        return told


def stored_finding(run: StoredRun, record: dict[str, Any]) -> Finding:
    try:
        seen = SEEN.validate_python(record["seen"])
    except ValueError:
        seen = []
    if not seen or seen[0].secondary:
        path = run.folder / RECORD
        raise TiebreakError(f"{path} is damaged: the triggers of {record['id']} are unreadable.")
    return Finding(dict(record), stored_calls(run, record)[1], seen)
