"""Whether a finding is news to a baseline."""

from collections.abc import Collection
from typing import Any

from ..findings.causes import upsetting
from ..findings.conditions import Among, Condition, Span
from ..findings.known import Known
from ..findings.ledger import Finding
from ..findings.trigger import UNEXPLORED
from ..targets import is_built_in
from .file import Baseline, Entry


def standing(
    baseline: Baseline, finding: Finding, dtypes: Collection[str], target: dict[str, Any]
) -> dict[str, Any]:
    """Its `status`, with the words that go with it. `target` is its target's record."""
    entry, revision = entry_of(baseline, finding, target["family"]), target["revision"]
    entry = entry or _entry_alike(baseline, finding, dtypes, target)
    moved = [each["id"] for each in target["recalled"] if each["outcome"] == "moved"]
    if entry is None:
        return {"status": "new", "news": "", "reason": "", "link": ""}
    status, news = "spread", ""
    if entry.fixed:
        status, news = "new", f"it is back, after being fixed in {entry.fixed}"
    elif more := entry.unexcused(dtypes):
        news = f"now also in {', '.join(more)}"
    elif any(known.id in moved for known in finding.seen) or (
        # On the very target that was accepted, a wider trigger is only a better look at it.
        revision not in entry.seen_in and _reaches_further(baseline, entry, finding)
    ):
        news = f"it was accepted only for: {entry.when}"
    else:
        status = "known"
    return {"status": status, "news": news, "reason": entry.reason, "link": entry.link}


def entry_of(baseline: Baseline, finding: Finding, family: str) -> Entry | None:
    """Its own entry, or that of a narrower sighting of it."""
    alike = (known.id for known in finding.seen if known.rule == finding.record["rule"])
    entries = (baseline.entries[each] for each in alike if each in baseline.entries)
    return next((entry for entry in entries if entry.target in ("", family)), None)


def _entry_alike(
    baseline: Baseline, finding: Finding, dtypes: Collection[str], target: dict[str, Any]
) -> Entry | None:
    """An entry for the same op and kind of value, accepted on this very release of a framework.

    Such a fault shows in many guises. A kernel gets no such benefit: its code may have changed.
    """
    own = finding.seen[0]
    values = upsetting(own.rule, own.trigger.kind)
    if not (values and is_built_in(target["name"])):
        return None
    for identity, memory in baseline.memories.items():
        entry, then = baseline.entries[identity], memory.seen[0]
        if (
            (entry.target, then.op, entry.fixed) == (target["family"], own.op, "")
            and target["revision"] in entry.seen_in
            and upsetting(then.rule, then.trigger.kind) == values
            and not entry.unexcused(dtypes)
        ):
            return entry
    return None


def _reaches_further(baseline: Baseline, entry: Entry, finding: Finding) -> bool:
    if entry.id not in baseline.memories:
        return False
    accepted = baseline.memories[entry.id].seen
    return not all(any(_within(now, then) for then in accepted) for now in finding.own)


def _within(now: Known, then: Known) -> bool:
    conditions = {condition.name: condition for condition in now.trigger.conditions}
    # Luck, or a survey cut short, can hide a condition or shift a threshold.
    rough = now.nature != "steady" or UNEXPLORED in now.trigger.notes
    return (now.rule, now.trigger.invalid) == (then.rule, then.trigger.invalid) and all(
        _keeps_to(old, conditions[old.name], rough) if old.name in conditions else rough
        for old in then.trigger.conditions
        if old.words and old.name != "dtype" and (old.kind or old.name in conditions)
    )


def _keeps_to(old: Condition, new: Any, rough: bool) -> bool:
    if isinstance(old, Among):
        return rough or not set(new.seen) & set(old.clear)
    if isinstance(old, Span) and rough:
        return 2 * new.low > old.low
    return rough or old.covers(new)
