"""`accept`."""

from pathlib import Path

from rich.text import Text

from ..harness.baseline.accept import accept
from ..harness.errors import TiebreakError
from ..harness.project import project_settings
from ..harness.stored_run import open_run
from ..harness.text import printable
from ..reports.lines import count
from .terminal import say


def accept_and_tell(folder: Path, path: Path | None, reason: str, link: str) -> None:
    path = path or project_settings()[1].get("baseline")
    if path is None:
        raise TiebreakError("name the file with --baseline, or as baseline in [tool.tiebreak].")
    run = open_run(folder)
    done = accept(run, path, reason, link)
    groups = {"added": done.added, "updated": done.updated, "marked fixed": done.fixed}
    say(
        Text(printable(f"{what} {each['id']} {each['target']} {each['op']}: {each['summary']}"))
        for what, group in groups.items()
        for each in group
    )
    totals = ", ".join(f"{len(group)} {what}" for what, group in list(groups.items())[1:])
    say([Text(printable(f"{path}: {count(len(done.added), 'finding')} added, {totals}."), "bold")])
    if not run.record["complete"]:
        say([Text("The run is incomplete, so the next may find more.", "yellow")])
    if unsampled := ", ".join(t["name"] for t in run.targets if not t["answered"]):
        told = f"It has no sample of the calls that {unsampled} answers, to tell new refusals by."
        say([Text(printable(told), "yellow")])
