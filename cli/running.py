"""`run` and `show`."""

from collections.abc import Mapping
from pathlib import Path

from rich.text import Text

from ..harness.run import run
from ..harness.settings import Settings
from ..harness.targets import named_paths
from .progress import Display
from .terminal import ERR, complain, say


def run_and_summarise(specs: list[str], settings: Settings) -> int:
    paths = named_paths(specs)
    ERR.print(Text(f"tiebreak: {settings.profile} profile, seed {settings.seed}", "dim"))
    with Display() as display:
        folder = run(specs, settings, [display])
    return summarise(folder, paths)


def summarise(folder: Path, kernel_paths: Mapping[str, str], in_full: bool = False) -> int:
    from ..reports.summary import summary  # pandas is not needed until now
    from ..reports.tables import load

    tables = load(folder)
    say(summary(tables, kernel_paths, in_full))
    for problem in tables.run.problems:
        complain(problem)
    return tables.run.exit_status
