"""What a target's name on the command line means."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from importlib import metadata, util
from pathlib import Path

from .catalogue import BUILT_IN, FRAMEWORKS
from .devices import why_no_gpu
from .errors import TiebreakError, unknown
from .target import Target

ENTRY_POINTS = "tiebreak.adapters"


def named_targets() -> dict[str, Target]:
    """The built-in targets, and those that installed packages register."""
    plugged = metadata.entry_points(group=ENTRY_POINTS)
    return BUILT_IN | {p.name: Target(p.name, p.module) for p in plugged if p.name not in BUILT_IN}


def resolve(spec: str | Path) -> Target:
    if isinstance(spec, Path) or "/" in spec or Path(spec).suffix[1:].isalpha():
        path = Path(spec).expanduser()
        if path.is_file() and path.suffix != ".py":
            raise TiebreakError(f"{spec} is not Python. Name a .py kernel file that calls it.")
        if not path.is_file():
            raise TiebreakError(
                f"there is no kernel file {str(spec)!r}. Give the path of a .py file."
            )
        return Target(path.name, path=path.absolute(), search_path=tuple(map(str, sys.path)))
    targets = BUILT_IN if spec in BUILT_IN else named_targets()
    if spec not in targets:
        raise unknown("target", spec, [*targets, "a kernel file such as ./kernel.py"])
    target = targets[spec]
    if target.device == "cuda" and (reason := why_no_gpu()):
        raise TiebreakError(f"target {spec!r} needs a GPU, and {reason}.")
    if not target.installed:
        missing = next(name for name in target.needs if not util.find_spec(name))
        raise TiebreakError(
            f"target {spec!r} needs the package {missing}, which is not installed. "
            f"In tiebreak's checkout, run: {target.install_command}"
        )
    return target


def resolve_all(specs: Sequence[str | Path]) -> list[Target]:
    """The named targets, or with none named the installed frameworks.

    Kernel files come first, so that one which does not load is told at once.
    """
    if not specs:
        return [target for target in FRAMEWORKS if target.installed]
    targets = list(dict.fromkeys(resolve(spec) for spec in specs))
    paths = [target.path for target in targets if target.path]
    targets = [replace(t, name=_short_name(t.path, paths)) if t.path else t for t in targets]
    return sorted(targets, key=lambda target: target.path is None)


def named_paths(specs: Sequence[str | Path]) -> dict[str, str]:
    """How to name, with -t, each of these targets that a stored run may not choose by itself."""
    given = {resolve(spec).path: str(spec) for spec in specs}
    return {
        target.name: given[target.path] if target.path else target.name
        for target in resolve_all(specs)
        if not target.built_in
    }


def _short_name(path: Path, paths: list[Path]) -> str:
    """The fewest trailing parts that tell `path` from the others."""
    depth = 1
    while sum(other.parts[-depth:] == path.parts[-depth:] for other in paths) > 1:
        depth += 1
    return "/".join(path.parts[-depth:])
