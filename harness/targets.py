"""What a target's name on the command line means."""

import os
import re
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from importlib import metadata, util
from pathlib import Path

from .catalogue import BUILT_IN, FRAMEWORKS
from .devices import why_no_gpu
from .errors import TiebreakError, unknown
from .target import Target

ENTRY_POINTS = "tiebreak.adapters"
_VERSION = re.compile(r"\d{1,8}(\.\d{1,8}){0,3}((a|b|rc)\d{1,8})?(\.(post|dev)\d{1,14})?", re.A)
_OWN = "local"
"""Stands in a target's name for the path of the user's own interpreter."""


def named_targets() -> dict[str, Target]:
    """The built-in targets, and those that installed packages register."""
    plugged = metadata.entry_points(group=ENTRY_POINTS)
    return BUILT_IN | {p.name: Target(p.name, p.module) for p in plugged if p.name not in BUILT_IN}


def resolve(spec: str | Path) -> Target:
    """The target, ready to start. For a release, that may mean building its environment."""
    return _ready(parse(spec))


def parse(spec: str | Path) -> Target:
    """What `spec` names. Nothing is installed or executed."""
    if isinstance(spec, Path) or (spec.endswith(".py") and os.path.isfile(spec)):
        return _kernel(spec)
    name, at, where = spec.partition("@")
    if at and name.endswith(".py"):
        return replace(_kernel(name), search_path=(), python=_interpreter(spec, where))
    if "/" in name or Path(name).suffix[1:].isalpha():
        return _kernel(spec)
    targets = BUILT_IN if name in BUILT_IN else named_targets()
    if name not in targets:
        raise unknown("target", name, [*targets, "a kernel file such as ./kernel.py"])
    target = targets[name]
    if not at:
        return target
    if name in BUILT_IN and not target.packages:
        raise TiebreakError(f"{name} is part of tiebreak, so it takes no release or interpreter.")
    if target.packages and is_version(where):
        return replace(target, name=spec, release=where)
    return replace(target, name=f"{name}@{_OWN}", release="", python=_interpreter(spec, where))


def is_version(text: str) -> bool:
    """Whether this is one exact public release, and so can say nothing else to an installer."""
    return _VERSION.fullmatch(text) is not None


def is_built_in(name: object) -> bool:
    """Whether a stored run may choose this target: a built-in one, at most with a release."""
    family, at, version = str(name).partition("@")
    return family in BUILT_IN and (not at or is_version(version))


def spec_to_suggest(name: str) -> str:
    """How a user might name, with -t, a stored run's target that is not built in."""
    if ".py" in name:
        return f"./{name}"
    family, at, _ = name.partition("@")
    return f"{family}@./venv" if at else name


def resolve_all(specs: Sequence[str | Path]) -> list[Target]:
    """The named targets, or with none named the installed frameworks.

    Kernel files come first, so that one which does not load is told at once.
    """
    if not specs:
        return [target for target in FRAMEWORKS if target.installed]
    return sorted(map(_ready, _named_apart(specs)), key=lambda target: target.path is None)


def named_paths(specs: Sequence[str | Path]) -> dict[str, str]:
    """How to name, with -t, each of these targets that a stored run may not choose by itself."""
    return {t.name: str(spec) for t, spec in _named_apart(specs).items() if not t.built_in}


def _named_apart(specs: Sequence[str | Path]) -> dict[Target, str | Path]:
    """Each distinct target, under a name of its own, with the spec that gave it."""
    given = {parse(spec): spec for spec in specs}
    paths = list({target.path for target in given if target.path})
    taken: Counter[str] = Counter()
    named = {}
    for target, spec in given.items():
        name = _short_name(target.path, paths) if target.path else target.name
        taken[name] += 1
        named[replace(target, name=f"{name}-{taken[name]}" if taken[name] > 1 else name)] = spec
    return named


def _kernel(spec: str | Path) -> Target:
    path = Path(spec).expanduser()
    if os.path.isfile(path) and path.suffix != ".py":
        raise TiebreakError(f"{spec} is not Python. Name a .py kernel file that calls it.")
    if not os.path.isfile(path):
        raise TiebreakError(f"there is no kernel file {str(spec)!r}. Give the path of a .py file.")
    return Target(path.name, path=path.absolute(), search_path=tuple(map(str, sys.path)))


def _interpreter(spec: str, where: str) -> Path:
    if "/" not in where:
        raise TiebreakError(
            f"cannot read the target {spec!r}. After the @ comes one release of a framework, as in "
            "numpy@1.26.4, or the path of a Python or its environment, as in numpy@./venv."
        )
    path = Path(os.path.expanduser(where)).absolute()  # following its link would leave a venv
    path = path / "bin" / "python" if os.path.isdir(path) else path
    if not (os.path.isfile(path) and os.access(path, os.X_OK)):
        raise TiebreakError(f"there is no Python at {where!r}. Name one, or its environment.")
    return path


def _ready(target: Target) -> Target:
    if target.device == "cuda" and (reason := why_no_gpu()):
        raise TiebreakError(f"target {target.name!r} needs a GPU, and {reason}.")
    if target.release:
        from .releases.environments import environment

        return replace(target, python=environment(target, target.release))
    if target.python is None and not target.installed:
        missing = next(name for name in target.needs if not util.find_spec(name))
        raise TiebreakError(
            f"target {target.name!r} needs the package {missing}, which is not installed. "
            f"In tiebreak's checkout, run: {target.install_command}"
        )
    return target


def _short_name(path: Path, paths: list[Path]) -> str:
    """The fewest trailing parts that tell `path` from the others."""
    depth = 1
    while sum(other.parts[-depth:] == path.parts[-depth:] for other in paths) > 1:
        depth += 1
    return "/".join(path.parts[-depth:])
