"""JUnit XML: a suite for each target, and a test for each op and each finding."""

from collections.abc import Iterator
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import pandas as pd

from ...harness.findings.promise import promise_words
from ...harness.judge import FAILING
from ...harness.stored_run import is_news
from ...harness.text import printable
from ..lines import count, shown
from ..news import problems
from ..tables import Tables

_TOTALS = {"failures": "failure", "errors": "error", "skipped": "skipped"}


class _Test(NamedTuple):
    name: str
    outcome: str = ""
    """failure, error or skipped. Empty for a pass."""
    message: str = ""
    lines: tuple[str, ...] = ()


def junit(tables: Tables) -> str:
    run, root = tables.run, Element("testsuites", name="tiebreak")
    for target in run.targets:
        _add_suite(root, target["name"], list(_tests(tables, target)), target["seconds"])
    whole = [_Test(f"problem {n}", "error", words) for n, words in enumerate(problems(run), 1)]
    whole += [
        _Test(s["name"], "skipped", s["reason"]) for s in run.record["skipped"] if not s["error"]
    ]
    if whole:
        _add_suite(root, "tiebreak", whole, 0)
    _total(root, run.record["seconds"])
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, "unicode")}\n'


def _tests(tables: Tables, target: dict[str, Any]) -> Iterator[_Test]:
    name, cells = target["name"], tables.cells.reset_index()
    findings = [finding for finding in tables.run.findings if finding["target"] == name]
    yield from map(_of_finding, findings)
    for entry in tables.run.refused:
        if entry["target"] == name:
            yield _Test(
                f"{entry['dtype']} {entry['call']}", "failure", f"Now refused: {entry['why']}"
            )
    for op in target["dtypes"]:
        if not any(finding["op"] == op for finding in findings):
            yield _of_op(op, cells[(cells["target"] == name) & (cells["op"] == op)])


def _of_op(op: str, cells: pd.DataFrame) -> _Test:
    if failed := int(cells[list(FAILING)].to_numpy().sum()):
        return _Test(op, "skipped", f"No time to reduce {count(failed, 'failing case')}.")
    if cells["checks"].any():
        return _Test(op)
    return _Test(op, "skipped", "Refused." if cells["unsupported"].any() else "Not tested.")


def _of_finding(finding: dict[str, Any]) -> _Test:
    name = f"{finding['op']} {finding['id']}"
    if not is_news(finding):
        return _Test(name, "skipped", f"Known: {finding.get('reason') or finding['summary']}")
    facts = {
        **({"news": finding["news"]} if finding.get("news") else {}),
        "when": finding["trigger"],
        **shown(finding),
        "promise": promise_words(finding["promise"]),
        "script": finding["script"],
    }
    lines = tuple(f"{label}: {fact}" for label, fact in facts.items())
    return _Test(name, "failure", f"{finding['summary']} ({finding['trigger']})", lines)


def _add_suite(root: Element, name: str, tests: list[_Test], seconds: float) -> None:
    suite = SubElement(root, "testsuite", name=printable(name))
    for test in tests:
        case = SubElement(suite, "testcase", classname=printable(name), name=printable(test.name))
        if test.outcome:
            outcome = SubElement(case, test.outcome, message=printable(test.message))
            outcome.text = "\n".join(map(printable, test.lines))
    _total(suite, seconds)


def _total(element: Element, seconds: float) -> None:
    for name, tag in {"tests": "testcase", **_TOTALS}.items():
        element.set(name, str(len(element.findall(f".//{tag}"))))
    element.set("time", str(seconds))
