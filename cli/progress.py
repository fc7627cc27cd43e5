"""Live progress on a terminal, and a plain line for each target and finding elsewhere."""

import time

from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeElapsedColumn
from rich.text import Text

from ..harness.events import Event, Finished, Judged, Loading, Sighted, Skipped, Started
from ..harness.judge import RULES
from ..harness.text import printable
from .terminal import ERR


class Display:
    def __init__(self, quiet: bool) -> None:
        """With a baseline it is `quiet` about findings, most of which are known."""
        self._quiet = quiet
        self._bars = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TextColumn("{task.fields[status]}", markup=False),
            TimeElapsedColumn(),
            console=ERR,
            transient=True,
            refresh_per_second=5,
            disable=not ERR.is_terminal,
        )
        self._task = TaskID(0)
        self._found: set[str] = set()
        self._cases, self._since = 0, 0.0

    def __enter__(self) -> "Display":
        self._bars.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bars.disable:
            self._bars.stop()

    def __call__(self, event: Event) -> None:
        name = printable(event.target.name)
        if isinstance(event, Loading):
            self._task = self._bars.add_task(name, total=None, status="loading")
        elif isinstance(event, Started):
            self._started, self._since, self._cases = event, time.monotonic(), 0
            self._found.clear()
        elif isinstance(event, Judged):
            self._cases += len(event.results)
            self._bars.update(self._task, total=1, completed=self._share(), status=self._status())
        elif isinstance(event, Sighted) and event.sighting.id not in self._found:
            self._found.add(event.sighting.id)
            known = event.sighting.known
            if not self._quiet:
                self._note(f"{name}: in {known.op}, {RULES[known.rule]}")
        elif isinstance(event, Finished):
            self._bars.update(self._task, total=1, completed=1)
            self._note(f"{name}: {self._status()} in {event.seconds:.1f} s")
        elif isinstance(event, Skipped):
            self._bars.remove_task(self._task)

    def _note(self, line: str) -> None:
        if self._bars.disable:
            ERR.print(Text(line))

    def _status(self) -> str:
        found = "" if self._quiet else f", {len(self._found)} sighted"
        return f"{self._cases:,} cases{found}"

    def _share(self) -> float:
        planned, seconds = self._started.planned.values(), self._started.seconds
        by_cases = self._cases / (sum(quota or 0 for quota in planned) or float("inf"))
        by_time = (time.monotonic() - self._since) / seconds if seconds else 0
        return min(0.99, max(by_cases, by_time))
