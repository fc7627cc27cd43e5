"""A project's own settings: [tool.tiebreak] in the nearest pyproject.toml."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .errors import TiebreakError
from .settings import Settings
from .validation import read_toml, refuse_unknown_keys

_KEYS = (
    *("targets", "ops", "dtypes", "profile", "seed", "cases", "time", "max-elements", "timeout"),
    *("fail-fast", "jobs", "baseline", "cluster"),
)
_BUDGETS = ("cases", "time", "profile")


def project_settings() -> tuple[list[str], dict[str, Any]]:
    """Its targets, and the rest as arguments of `Settings`. Paths start at its folder."""
    files = (folder / "pyproject.toml" for folder in (Path.cwd(), *Path.cwd().parents))
    path = next((file for file in files if file.is_file()), None)
    if path is None:
        return [], {}
    path = Path(*[".."] * (len(Path.cwd().parts) - len(path.parent.parts)), path.name)
    tool = read_toml(path).get("tool")
    table = tool.get("tiebreak", {}) if isinstance(tool, dict) else {}
    try:
        if not isinstance(table, dict):
            raise TiebreakError("it must be one table.")
        refuse_unknown_keys({key.replace("_", "-"): None for key in table}, _KEYS)
        options = {key.replace("-", "_"): value for key, value in table.items()}
        targets = options.pop("targets", [])
        targets = [targets] if isinstance(targets, str) else targets
        if not isinstance(targets, list) or not all(isinstance(each, str) for each in targets):
            raise TiebreakError(f"targets must be a list of names, not {targets!r}.")
        if baseline := Settings(**options).baseline:
            options["baseline"] = path.parent / baseline
    except TiebreakError as error:
        raise TiebreakError(f"{path}, [tool.tiebreak]: {error}") from None
    return [_from(path.parent, target) for target in targets], options


def overridden(usual: Mapping[str, Any], given: Mapping[str, Any]) -> Settings:
    """A budget that is given replaces the project's, of whatever kind."""
    budget = any(name in given for name in _BUDGETS)
    kept = {name: v for name, v in usual.items() if not (budget and name in ("cases", "time"))}
    if given.get("shard") is not None and "seed" not in {*kept, *given}:
        raise TiebreakError("--shard needs --seed, so that every shard has the same plan.")
    return Settings(**kept | dict(given))


def _from(folder: Path, target: str) -> str:
    name, at, where = target.partition("@")
    name, where = (
        f"{folder}/{part.removeprefix('./')}" if is_path and part[0] not in "/~" else part
        for part, is_path in ((name, name.endswith(".py")), (where, "/" in where))
    )
    return name + at + where
