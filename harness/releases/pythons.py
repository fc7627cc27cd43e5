"""The Pythons that a release may be installed on."""

import json
import os
import sys
from functools import cache
from pathlib import Path

from .uv import uv

OLDEST = 9
"""The oldest Python 3 that a worker runs on."""


@cache
def pythons() -> dict[str, str]:
    """For each minor release, what `uv venv --python` should be given, in order of preference.

    Ours comes first, then the others that are installed, then those that uv would download.
    """
    found: dict[int, str] = {}
    for each in json.loads(uv("python", "list", "--output-format=json")):
        minor, kind = each["version_parts"]["minor"], (each["implementation"], each["variant"])
        if kind == ("cpython", "default") and each["version"].replace(".", "").isdigit():
            found[minor] = found.get(minor) or each["path"] or ""
    # uv sees only the pyenv version that is selected.
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    for path in sorted(pyenv.glob("versions/3.*[0-9]/bin/python")):
        found[int(path.parts[-3].split(".")[1])] = str(path)
    ours = sys.version_info.minor
    found[ours] = sys.executable
    order = sorted(found, key=lambda minor: (not found[minor], abs(minor - ours), minor))
    return {f"3.{minor}": found[minor] or f"3.{minor}" for minor in order if minor >= OLDEST}
