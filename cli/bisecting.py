"""`bisect`."""

from pathlib import Path

from rich.text import Text

from ..harness.releases.bisection import Step, bisect
from ..harness.replay import find
from ..harness.settings import check_timeout
from ..harness.text import printable
from .terminal import say

_OUTCOMES = {True: ("shows it", "red"), False: ("does not", "green"), None: ("passed over", "dim")}


def bisect_and_tell(
    finding: str, run: Path | None, good: str, bad: str, timeout: float | None
) -> int:
    check_timeout(timeout)
    stored, record = find(finding, run)
    name = str(record.get("target")).partition("@")[0]

    def tell(step: Step) -> None:
        note = f": {printable(step.note)}" if step.note else ""
        say([Text.assemble(f"{name} {step.version:<9} ", _OUTCOMES[step.shows], note)])

    before, after, passed_over = bisect(stored, record, good, bad, timeout, tell)
    now, then, change = ("with", "without", "come") if after.shows else ("without", "with", "gone")
    first = "first release that could be tried" if passed_over else "first release"
    lines = [
        Text(),
        Text(printable(f"{name} {after.version} is the {first} {now} {finding}."), "bold"),
    ]
    if passed_over:
        lines.append(Text(f"It may have {change} earlier, in {' or '.join(passed_over)}."))
    say([*lines, Text(f"The last release {then} it is {before.version}.")])
    return 0
