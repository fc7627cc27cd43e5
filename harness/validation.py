"""Reading TOML that people edit, and saying in a line what is wrong with any checked file."""

import tomllib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .errors import TiebreakError, unknown

if TYPE_CHECKING:
    from pydantic import ValidationError

_MOST_BYTES = 64 << 20


def refuse_if_huge(path: Path) -> None:
    if path.stat().st_size > _MOST_BYTES:
        raise TiebreakError(f"{path} is larger than {_MOST_BYTES >> 20} MB.")


def read_text(path: Path) -> str:
    try:
        refuse_if_huge(path)
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise TiebreakError(f"cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise TiebreakError(f"{path} is not UTF-8. Save it with that encoding.") from None


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise TiebreakError(f"{path} is not valid TOML: {error}.") from None


def refuse_unknown_keys(table: Mapping[str, Any], known: Collection[str]) -> None:
    for key in table:
        if key not in known:
            raise unknown("key", key, known)


def first_problem(error: "ValidationError") -> str:
    problem = error.errors()[0]
    place = ".".join(map(str, problem["loc"])) or "it"
    if problem["type"] == "missing":
        return f"{place} is missing"
    wanted = problem["msg"].removeprefix("Input ")
    return f"{place} {wanted[0].lower()}{wanted[1:]}, not {repr(problem['input'])[:60]}"
