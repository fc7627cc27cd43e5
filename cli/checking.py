"""`check`."""

from collections.abc import Iterator

from rich.text import Text

from ..harness.check import Checked, check
from ..harness.errors import TiebreakError
from ..harness.findings.evidence import show_call
from ..harness.findings.promise import promise_words
from ..harness.judge import RULES
from ..harness.settings import check_timeout
from ..harness.text import printable
from ..reports.lines import labelled, shown
from ..suites.case import Case
from .terminal import say

_FREEDOMS = {
    "ties": "it takes equal elements in another order",
    "unsorted": "it need not sort its result",
    "nan": "it ranks NaN differently",
    "zeros": "it tells -0.0 from 0.0",
    "subnormals": "it counts subnormals as zero",
    "bits": "the sign of a zero or the bits of a NaN differ",
}


def check_and_tell(case: Case, specs: list[str], timeout: float | None) -> int:
    check_timeout(timeout)
    say([Text(f"{show_call(case)}, x = {case.dtype} of shape {case.x.shape}"), Text()])
    results = []
    for checked in check(case, specs, timeout):
        results.append(checked)
        say(_tell(checked, case))
    groups: dict[int, list[str]] = {}
    for checked in results:
        if checked.answer:
            groups.setdefault(checked.answer, []).append(checked.target.name)
    if len(groups) > 1:
        sides = " | ".join(", ".join(names) for names in groups.values())
        say([Text(), Text(printable(f"{len(groups)} different answers: {sides}"), "bold")])
    elif groups and len(names := next(iter(groups.values()))) > 1:
        say([Text(), Text(printable(f"One answer from {', '.join(names)}."), "bold")])
    if any(checked.verdict.fails for checked in results):
        return 1
    if not groups or (specs and not all(checked.answer for checked in results)):
        idle = ", ".join(checked.target.name for checked in results if not checked.answer)
        widen = " To ask about the same values in float32, add --dtype float32."
        hint = widen if case.dtype in ("float16", "bfloat16") else " Choose other targets with -t."
        raise TiebreakError(f"no output was judged on {idle}.{hint}")
    return 0


def _tell(checked: Checked, case: Case) -> Iterator[Text]:
    name, rule, _ = checked.verdict
    if checked.verdict.fails:
        outcome = (f"NOT ALLOWED: {RULES[rule]}", "bold red")
    elif name == "divergence":
        outcome = (f"differs from the reference, as allowed: {_FREEDOMS[rule]}", "yellow")
    elif name == "pass":
        outcome = ("same as the reference", "green")
    else:
        outcome = (("refuses, as allowed: " if name == "unsupported" else "") + checked.note, "dim")
    title = printable(checked.target.title(checked.version))
    yield Text.assemble((title, "bold"), ": ", outcome)
    if checked.where is None or checked.smallest is None:
        return
    due = "due" if checked.verdict.fails else "reference"
    facts = {}
    if checked.rows:
        other, reordered = checked.rows
        facts["rows"] = (
            f"of {case.rows:,}, {other:,} have other elements, and {reordered:,} the same ones in "
            "another order"
        )
    facts |= {
        "where": checked.where["input"],
        "got": checked.where["got"],
        due: checked.where["due"],
    }
    if checked.promise:
        facts["promise"] = promise_words(checked.promise)
    yield from labelled(facts)
    small = shown(checked.smallest)
    yield Text("  smallest part that shows it:")
    yield from labelled({"input": small["input"], "got": small["got"], due: small["due"]}, "    ")
