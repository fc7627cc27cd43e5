"""The geometry of a target's history, for a template to draw as SVG."""

from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from ..changes import BAD_NEWS, Line
from ..snapshot import Record, Snapshot

WIDTH, HEIGHT = 300, 70


class Mark(NamedTuple):
    x: float
    y: float
    kind: str
    """new, fixed or version."""
    words: str


class Plot(NamedTuple):
    points: list[tuple[float, float]]
    top: int
    last: int
    marks: list[Mark]


def plots(line: Line, first: datetime, last: datetime) -> dict[str, Plot]:
    """Findings and checks in each run that had the target, on the time axis of all runs."""

    def plot(measure: Callable[[Snapshot, Record], int]) -> Plot:
        values = [measure(run, target) for run, target, _ in line.runs]
        top, span = max(1, *values), last - first
        places = [(run.began - first) / span if span else 0.5 for run, _, _ in line.runs]
        points = [
            (round(WIDTH * place, 1), round(HEIGHT * (1 - value / top), 1))
            for place, value in zip(places, values)
        ]
        return Plot(points, top, values[-1], [])

    found = plot(lambda run, target: len(run.findings_of(target)))
    version = line.runs[0][1]["version"]
    for point, (run, target, changes) in zip(found.points, line.runs):
        kinds, day = [change.kind for change in changes], f"{run.began:%Y-%m-%d}"
        if target["version"] != version:
            version = target["version"]
            found.marks.append(Mark(*point, "version", f"{day}: version {version}"))
        if fixed := kinds.count("fixed"):
            found.marks.append(Mark(*point, "fixed", f"{day}: {fixed} fixed"))
        if news := sum(kind in BAD_NEWS for kind in kinds):
            found.marks.append(Mark(*point, "new", f"{day}: {news} new or spread"))
    return {"Findings": found, "Checks": plot(lambda _, target: target["checks"])}
