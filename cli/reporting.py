"""`diff` and `report`."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from rich.text import Text

from ..harness.errors import TiebreakError
from ..harness.text import printable
from ..reports.changes import BAD_NEWS, KINDS, Change
from ..reports.history import diff, history_of
from ..reports.lines import count
from ..reports.news import caveats
from ..reports.output import write_site
from ..reports.site import site
from .terminal import say

_STYLES = {**dict.fromkeys(BAD_NEWS, "bold red"), "fixed": "bold green"}


def diff_and_tell(old: Path, new: Path) -> int:
    history = diff(old, new)
    say(Text(printable(caveat), "yellow") for caveat in caveats(history.latest.run))
    say(_told(history.changes))
    return int(any(change.kind in BAD_NEWS for change in history.changes))


def _told(changes: list[Change]) -> Iterator[Text]:
    for kind, group in groupby(changes, lambda change: change.kind):
        listed = list(group)
        yield Text(f"{KINDS[kind]} ({len(listed)})", _STYLES.get(kind, "bold"))
        for change in listed:
            yield Text(f"  {printable(f'{change.id} {change.target} {change.what}')}")
            if change.detail:
                yield Text(f"      {printable(change.detail)}", "dim")
    if all(change.kind == "target" for change in changes):
        yield Text("No finding or behaviour has changed.")


def report_and_tell(folders: Sequence[Path], out: Path) -> None:
    history = history_of(folders)
    files = site(history)
    try:
        write_site(files, out)
    except OSError as error:
        raise TiebreakError(f"cannot write to {out}: {error.strerror}.") from None
    runs = count(len(history.runs), "run")
    say([Text(printable(f"Built {out / 'index.html'} from {runs}."))])
