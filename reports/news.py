"""What a run has to tell, for the renderings that lead with it."""

from typing import Any

from ..harness.stored_run import StoredRun, is_news
from .lines import count


def by_importance(findings: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """News first. Findings that look like one cause stay together, the plainest leading."""
    return sorted(
        findings, key=lambda f: (not is_news(f), f["target"], f["cause"], f["id"] != f["cause"])
    )


def headline(run: StoredRun) -> str:
    if run.record["baseline"] is None:
        return count(len(run.findings), "finding") if run.findings else "No findings"
    spread = sum(finding.get("status") == "spread" for finding in run.news)
    parts = {
        count(len(run.news) - spread, "new finding"): len(run.news) - spread,
        f"{spread} spread": spread,
        f"{count(len(run.refused), 'call')} now refused": len(run.refused),
    }
    return ", ".join(words for words, number in parts.items() if number) or "Nothing new"


def problems(run: StoredRun) -> list[str]:
    """Why the run did not do its job, in words that do not say where its folder is."""
    if run.record["ending"] == "interrupted":
        return ["the run was interrupted, and holds only what was finished."]
    return run.problems


def caveats(run: StoredRun) -> list[str]:
    """Why the run says less than a whole one would."""
    notes = [f"This run is not whole: {problem}" for problem in problems(run)]
    if run.record["ending"] == "fail-fast":
        notes.append("The run stopped at its first finding.")
    if shard := run.record["shard"]:
        notes.append(f"This is only shard {shard[0]} of {shard[1]}.")
    return notes
