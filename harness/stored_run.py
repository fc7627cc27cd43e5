"""Opening a run folder. It holds data only: nothing that it names is executed."""

import json
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .errors import TiebreakError
from .validation import first_problem, refuse_if_huge

FORMAT = 1
RUNS = Path("tiebreak-runs")
RECORD = "run.json"
RESULTS = "results.parquet"


def is_news(finding: dict[str, Any]) -> bool:
    """Without a baseline, every finding is."""
    return finding.get("status") != "known"


def from_baseline(record: dict[str, Any], key: str) -> list[dict[str, Any]]:
    """What a run's record lists as `fixed`, `unconfirmed` or `refused`."""
    return (record["baseline"] or {}).get(key, [])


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
    def head(self) -> dict[str, Any]:
        """What the record says of the run as a whole."""
        parts = ("format", "complete", "ending", "targets", "skipped", "findings")
        return {key: value for key, value in self.record.items() if key not in parts}

    @property
    def news(self) -> list[dict[str, Any]]:
        """The findings that no baseline excuses."""
        return list(filter(is_news, self.findings))

    @property
    def refused(self) -> list[dict[str, Any]]:
        """The calls that were answered when the baseline was accepted, and now are not."""
        return from_baseline(self.record, "refused")

    def file(self, name: str) -> Path:
        """One of the run's own files. A link out of the folder is not followed."""
        path = self.folder / name
        if not (path.is_file() and path.resolve().is_relative_to(self.folder.resolve())):
            raise TiebreakError(f"{path} is missing, or is a link out of its run folder.")
        return path

    @property
    def problems(self) -> list[str]:
        """Why this run did not do its job, if it did not."""
        if self.record["ending"] == "interrupted":
            command = f"tiebreak run --resume {shlex.quote(str(self.folder))}"
            return [f"the run was interrupted; what was finished is stored. Go on with: {command}"]
        problems = [f"{gap}." for gap in self.record.get("gaps", ())]
        problems += [each["reason"] for each in self.record["skipped"] if each["error"]]
        failed = {each["target"] for each in (*self.findings, *self.refused)}
        idle = [t for t in self.targets if not t["checks"] and t["name"] not in failed]
        if self.record["named"] or len(idle) == len(self.targets):
            problems += [f"{target['name']}: {_why_idle(target)}" for target in idle]
        return problems

    @property
    def exit_status(self) -> int:
        return 2 if self.problems else 1 if self.news or self.refused else 0


def _why_idle(target: dict[str, Any]) -> str:
    if target["verdicts"].get("unsupported"):
        return "it refused every call, so nothing was judged. Check its contract's domain."
    return "no case fits both its domain and these options, so nothing was judged."


def open_run(folder: str | Path) -> StoredRun:
    path = Path(folder) / RECORD
    try:
        refuse_if_huge(path)
        record = json.loads(path.read_bytes())
    except OSError as error:
        raise TiebreakError(f"cannot read {path}: {error.strerror}. Name a run folder.") from None
    except (ValueError, RecursionError) as error:
        raise TiebreakError(f"{path} is damaged: {error}.") from None
    if not isinstance(record, dict) or "format" not in record:
        raise TiebreakError(f"{path} is damaged: it is not the record of a run.")
    if record["format"] != FORMAT:
        raise TiebreakError(
            f"{path} has format {record['format']!r}, and this tiebreak reads {FORMAT}. Upgrade it."
        )
    if problem := _damage(record):
        raise TiebreakError(f"{path} is damaged: {problem}.")
    return StoredRun(Path(folder), record)


def _damage(record: dict[str, Any]) -> str | None:
    from pydantic import ValidationError

    from ..reference_impl.ops import OPS
    from .judge import RULES
    from .record_schema import RECORD_SCHEMA

    try:
        RECORD_SCHEMA.validate_python(record)
    except ValidationError as error:
        return first_problem(error)
    names = {target["name"] for target in record["targets"]}
    for finding in record["findings"]:
        for key, known in (("target", names), ("op", OPS), ("rule", RULES)):
            if finding[key] not in known:
                return f"finding {finding['id']} has the unknown {key} {finding[key]!r}"
    return None
