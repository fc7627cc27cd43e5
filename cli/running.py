"""`run` and `show`."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from rich.text import Text

from ..harness.project import overridden, project_settings
from ..harness.run import run
from ..harness.stored_run import open_run
from ..harness.targets import named_paths
from .progress import Display
from .terminal import ERR, complain, say


def run_and_summarise(specs: list[str], given: dict[str, Any], stopped: Path | None) -> int:
    """`given` holds the options on the command line, and `stopped` a run to resume."""
    targets, usual = project_settings()
    specs = specs or targets
    if stopped is None:
        settings = overridden(usual, given)
        start = partial(run, specs)
    else:
        from ..harness.resume import resume, resumed_settings

        stored = open_run(stopped)
        settings = resumed_settings(stored, given, usual)
        if specs is targets:  # the project's serve only to find the run's own
            specs = [
                s for name, s in named_paths(specs).items() if name in stored.record["requested"]
            ]
        start = partial(resume, stopped, specs)
    paths = named_paths(specs)
    ERR.print(Text(f"tiebreak: {settings.profile} profile, seed {settings.seed}", "dim"))
    with Display(quiet=settings.baseline is not None) as display:
        folder = start(settings, [display])
    return summarise(folder, paths)


def summarise(folder: Path, kernel_paths: Mapping[str, str], in_full: bool = False) -> int:
    from ..reports.summary import summary  # pandas is not needed until now
    from ..reports.tables import load

    tables = load(folder)
    say(summary(tables, kernel_paths, in_full))
    for problem in tables.run.problems:
        complain(problem)
    return tables.run.exit_status
