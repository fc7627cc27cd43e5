"""Opening a run folder. It holds data only: nothing that it names is executed."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .errors import TiebreakError

FORMAT = 1
RUNS = Path("tiebreak-runs")
RECORD = "run.json"
RESULTS = "results.parquet"


@dataclass(frozen=True)
class StoredRun:
    folder: Path
    record: dict[str, Any]

    @property
    def findings(self) -> list[dict[str, Any]]:
        return self.record["findings"]

    @property
    def targets(self) -> list[dict[str, Any]]:
        return self.record["targets"]

    @property
    def problems(self) -> list[str]:
        """Why this run did not do its job, if it did not."""
        if self.record["ending"] == "interrupted":
            return ["the run was interrupted; what was finished is stored."]
        problems = [each["reason"] for each in self.record["skipped"] if each["error"]]
        failed = {finding["target"] for finding in self.findings}
        idle = [t for t in self.targets if not t["checks"] and t["name"] not in failed]
        if self.record["named"] or len(idle) == len(self.targets):
            problems += [f"{target['name']}: {_why_idle(target)}" for target in idle]
        return problems

    @property
    def exit_status(self) -> int:
        return 2 if self.problems else 1 if self.findings else 0


def _why_idle(target: dict[str, Any]) -> str:
    if target["verdicts"].get("unsupported"):
        return "it refused every call, so nothing was judged. Check its contract's domain."
    return "no case fits both its domain and these options, so nothing was judged."


def open_run(folder: str | Path) -> StoredRun:
    path = Path(folder) / RECORD
    try:
        record = json.loads(path.read_bytes())
    except OSError as error:
        raise TiebreakError(f"cannot read {path}: {error.strerror}. Name a run folder.") from None
    except ValueError as error:
        raise TiebreakError(f"{path} is damaged: {error}.") from None
    if not isinstance(record, dict) or not {"format", "findings", "targets"} <= set(record):
        raise TiebreakError(f"{path} is damaged: it is not the record of a run.")
    if record["format"] != FORMAT:
        raise TiebreakError(
            f"{path} has format {record['format']!r}, and this tiebreak reads {FORMAT}. Upgrade it."
        )
    return StoredRun(Path(folder), record)
