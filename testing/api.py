"""Running tiebreak from a program or a test. Importing this is cheap, as pytest always does."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from ..harness.errors import TiebreakError, unknown

if TYPE_CHECKING:
    from ..reports.tables import Tables

TargetLike = str | Path | ModuleType


@dataclass(frozen=True)
class Outcome:
    tables: "Tables"
    _kernel_paths: Mapping[str, str]

    @property
    def folder(self) -> Path:
        return self.tables.run.folder

    @property
    def findings(self) -> list[dict[str, Any]]:
        """The findings, as run.json has them."""
        return self.tables.run.findings

    @property
    def summary(self) -> str:
        from ..reports.summary import summary

        lines = summary(self.tables, self._kernel_paths, in_full=True)
        return "\n".join(line.plain for line in lines)


def run(*targets: TargetLike, **options: Any) -> Outcome:
    """Run as `tiebreak run` does. A target is a name, or a kernel file by path or as its module.

    The options are `ops`, `dtypes`, `profile`, `seed`, `cases`, `time`, `max_elements`, `timeout`,
    `fail_fast`, `baseline`, `shard`, `cluster`, `jobs` and `out`; the project's settings fill in
    the rest. Raises TiebreakError where the command would exit 2.
    """
    from ..harness import run as harness
    from ..harness.project import overridden, project_settings
    from ..harness.settings import Settings
    from ..harness.targets import named_paths
    from ..reports.tables import load

    for name in options:
        if name not in Settings.__dataclass_fields__:
            raise unknown("option", name, Settings.__dataclass_fields__)
    usual_targets, usual = project_settings()
    settings = overridden(usual, {name: v for name, v in options.items() if v is not None})
    specs = [_spec(target) for target in targets or usual_targets]
    tables = load(harness.run(specs, settings))
    if tables.run.record["ending"] == "interrupted":
        raise KeyboardInterrupt
    if tables.run.problems:
        raise TiebreakError("\n".join(tables.run.problems))
    return Outcome(tables, named_paths(specs))


def assert_conforms(*targets: TargetLike, **options: Any) -> Outcome:
    """`run`, and raise AssertionError with the summary on anything that no baseline knows."""
    __tracebackhide__ = True
    outcome = run(*targets, **options)
    if outcome.tables.run.exit_status:
        raise AssertionError(f"tiebreak found faults.\n\n{outcome.summary}")
    return outcome


def _spec(target: object) -> str | Path:
    if isinstance(target, ModuleType) and target.__file__:
        return Path(target.__file__)
    if isinstance(target, str | Path):
        return target
    raise TiebreakError(
        f"a target is a name, a path or a module, not {target!r}. A kernel runs in its own "
        "process, so put the function in a kernel file and pass that."
    )
