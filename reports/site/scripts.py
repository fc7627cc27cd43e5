"""A finding's script, and the inputs that it loads, as they are published."""

import re
from typing import Any

from ...harness.errors import TiebreakError
from ...harness.stored_run import RECORD, StoredRun

_KERNEL_PATH = re.compile(
    r"^(path = Path\(sys\.argv\[1\] if sys\.argv\[1:\] else ).*(\)\.resolve\(\))$", re.M
)


def script_of(run: StoredRun, finding: dict[str, Any]) -> str:
    """Where a kernel file lay is left out: the script takes it from the working folder."""
    try:
        script = _read(run, finding["script"]).decode()
    except UnicodeDecodeError:
        raise TiebreakError(
            f"{run.folder / finding['script']} is damaged: it is not text."
        ) from None
    return _KERNEL_PATH.sub(lambda line: f"{line[1]}{finding['target']!r}{line[2]}", script)


def inputs_of(run: StoredRun, finding: dict[str, Any], script: str) -> bytes | None:
    """The file that the script needs beside it, if it needs one."""
    return _read(run, finding["inputs"]) if '.with_suffix(".npz")' in script else None


def _read(run: StoredRun, name: str) -> bytes:
    path = run.folder / name
    if "\0" in name or not path.resolve().is_relative_to(run.folder.resolve()):
        raise TiebreakError(f"{run.folder / RECORD} is damaged: {name!r} is outside its folder.")
    if not path.is_file() or not path.stat().st_size:
        raise TiebreakError(f"{path} is missing or empty.")
    return path.read_bytes()
