"""The job summary. Whatever a target or a user wrote stands in a code span, where it is inert."""

import re
from collections.abc import Iterator
from typing import Any

from ...harness.stored_run import StoredRun, from_baseline, is_news
from ...harness.text import printable
from ..changes import KINDS
from ..history import History
from ..lines import count, shown
from ..news import caveats, headline

_MOST_LISTED = 30
_LONGEST_SPAN = 500
"""Together these keep it under the 1 MiB that GitHub shows."""
_FROM_BASELINE = {"fixed": "Fixed", "unconfirmed": "Not reproduced, but not shown fixed"}


def code(text: str) -> str:
    text = printable(text)[:_LONGEST_SPAN].replace("|", r"\x7c")  # which would end a table's cell
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    gap = " " * ("`" in text)
    return f"{fence}{gap}{text}{gap}{fence}" if text else ""


def job_summary(history: History) -> str:
    run = history.latest.run
    checks = count(sum(target["checks"] for target in run.targets), "check")
    blocks = [
        f"## tiebreak: {headline(run)}{', but the run is not whole' if run.problems else ''}",
        f"{checks} on {count(len(run.targets), 'target')}, seed {code(str(run.record['seed']))}.",
        *(f"> {code(caveat)}" for caveat in caveats(run)[:_MOST_LISTED]),
        *_news(run),
        _table(run),
    ]
    known = [f"{_title(f)} {code(f.get('reason') or '')}" for f in run.findings if not is_news(f)]
    changes = [
        f"{KINDS[c.kind]}: {code(f'{c.id} {c.target} {c.what}')} {code(c.detail)}"
        for c in history.changes
    ]
    for title, items in (("Known findings", known), ("Changes since the run before", changes)):
        if items:
            blocks += [f"<details><summary>{title} ({len(items)})</summary>", _listed(items)]
            blocks += ["</details>"]
    return "\n\n".join(blocks) + "\n"


def _news(run: StoredRun) -> Iterator[str]:
    sections = {
        "Findings": [_in_full(finding) for finding in run.news],
        "Now refused": [code("{target} {dtype} {call}: {why}".format(**e)) for e in run.refused],
        **{
            title: [*map(_title, from_baseline(run.record, k))]
            for k, title in _FROM_BASELINE.items()
        },
    }
    for title, items in sections.items():
        if items:
            yield from (f"### {title}", _listed(items))


def _title(finding: dict[str, Any]) -> str:
    return code(f"{finding['id']} {finding['target']} {finding['op']}: {finding['summary']}")


def _in_full(finding: dict[str, Any]) -> str:
    facts = {"news": finding.get("news"), "when": finding["trigger"], **shown(finding)}
    lines = (f"  - {label}: {code(fact)}" for label, fact in facts.items() if fact)
    return "\n".join([f"**{_title(finding)}**", *lines])


def _listed(items: list[str]) -> str:
    more = [f"and {len(items) - _MOST_LISTED} more, on the site"] * (len(items) > _MOST_LISTED)
    return "\n".join(f"- {item}".rstrip() for item in items[:_MOST_LISTED] + more)


def _table(run: StoredRun) -> str:
    rows = ["| Target | Version | Checks | Findings | News |", "|-|-|-:|-:|-:|"]
    for target in run.targets:
        own = [finding for finding in run.findings if finding["target"] == target["name"]]
        tested = target["checks"] or own
        counts = f"{len(own)} | {sum(map(is_news, own))}" if tested else "not tested | not tested"
        names = f"{code(target['name'])} | {code(target['version'])}"
        rows.append(f"| {names} | {target['checks']:,} | {counts} |")
    return "\n".join(rows)
