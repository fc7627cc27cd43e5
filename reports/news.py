"""What a run has to tell, for the renderings that lead with it."""

from typing import Any

from ..harness.stored_run import StoredRun
from .lines import count


def is_news(finding: dict[str, Any]) -> bool:
    """Without a baseline, every finding is."""
    return finding.get("status") != "known"


def from_baseline(run: StoredRun, key: str) -> list[dict[str, Any]]:
    """The `fixed`, `unconfirmed` or `refused` entries. There are none without a baseline."""
    return (run.record.get("baseline") or {}).get(key, [])


def headline(run: StoredRun) -> str:
    if run.record.get("baseline") is None:
        return count(len(run.findings), "finding") if run.findings else "No findings"
    statuses = [finding.get("status") for finding in run.findings]
    parts = {
        count(statuses.count("new"), "new finding"): statuses.count("new"),
        f"{statuses.count('spread')} spread": statuses.count("spread"),
    }
    refused = len(from_baseline(run, "refused"))
    parts[f"{count(refused, 'call')} now refused"] = refused
    return ", ".join(words for words, number in parts.items() if number) or "Nothing new"


def caveats(run: StoredRun) -> list[str]:
    """Why the run says less than a whole one would."""
    notes = [f"Problem: {problem}" for problem in run.problems]
    if run.record["ending"] == "fail-fast":
        notes.append("The run stopped at its first finding.")
    if shard := run.record.get("shard"):
        notes.append(f"This is only shard {shard[0]} of {shard[1]}.")
    return notes
