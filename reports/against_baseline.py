"""The lines of a summary that only a baseline gives: what is known, fixed and newly refused."""

from collections.abc import Iterator
from typing import Any

from rich.text import Text

from ..harness.stored_run import StoredRun, from_baseline
from ..harness.text import printable
from .lines import count, labelled

WHY_UNCONFIRMED = "it is flaky, is from another machine, or is now refused or fails otherwise"
_GONE = {
    "fixed": ("Fixed", "bold green", ""),
    "unconfirmed": ("Not reproduced", "bold", f" ({WHY_UNCONFIRMED})"),
}


def against_baseline(run: StoredRun) -> Iterator[Text]:
    if run.record["baseline"] is None:
        return
    if run.findings:
        known, found = len(run.findings) - len(run.news), count(len(run.findings), "finding")
        yield Text(f"The baseline knows {known} of this run's {found}.")
    for key, (label, style, caveat) in _GONE.items():
        for each in from_baseline(run.record, key):
            what = f"{each['id']} {each['target']} {each['op']}: {each['summary']}{caveat}"
            yield Text.assemble((f"{label}: ", style), printable(what))
    refusals: dict[tuple[str, str], list[dict[str, Any]]] = {}
    for each in run.refused:
        refusals.setdefault((each["target"], each["op"]), []).append(each)
    for (target, op), calls in refusals.items():
        what = f"{target} {op}: {count(len(calls), 'sampled call')} that used to work"
        dtypes = ", ".join(dict.fromkeys(each["dtype"] for each in calls))
        yield Text()
        yield Text.assemble(("newly refused ", "bold red"), (printable(what), "bold"))
        yield from labelled({"dtypes": dtypes, "such as": calls[0]["call"], "why": calls[0]["why"]})
