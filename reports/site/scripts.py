"""A finding's script, and the inputs that it loads, as they are published."""

import ast
import re
import zipfile
from typing import Any

from ...harness.errors import TiebreakError
from ...harness.stored_run import StoredRun
from ..public import scrubbed_text

_KERNEL_PATH = re.compile(
    r"^(path = Path\(sys\.argv\[1\] if sys\.argv\[1:\] else ).*(\)\.resolve\(\))$", re.M
)
_FACT = re.compile(r"^# (.*(?:\n#  .*)*)", re.M)


def script_of(run: StoredRun, finding: dict[str, Any]) -> str:
    """Where a kernel file lay is left out: the script takes it from the working folder."""
    path = run.file(finding["script"])
    try:
        script = path.read_text(encoding="utf-8")
        ast.parse(script)
    except (SyntaxError, ValueError, RecursionError):
        script = ""
    if not script:
        raise TiebreakError(f"{path} is damaged: it is not a Python script.")
    script, kernels = _KERNEL_PATH.subn(lambda m: f"{m[1]}{finding['target']!r}{m[2]}", script)
    header, gap, code = script.partition("\n\n")
    return _FACT.sub(_scrubbed_fact, header) + gap + code if kernels else script


def _scrubbed_fact(fact: re.Match[str]) -> str:
    """The header quotes the kernel's own version and promise."""
    text = " ".join(fact[1].replace("\n#", "").split())
    return fact[0] if scrubbed_text(text) == text else f"# {scrubbed_text(text)}"


def inputs_of(run: StoredRun, finding: dict[str, Any], script: str) -> bytes | None:
    """The file that the script needs beside it, if it needs one."""
    if '.with_suffix(".npz")' not in script:
        return None
    path = run.file(finding["inputs"])
    if not zipfile.is_zipfile(path):
        raise TiebreakError(f"{path} is damaged: it is not an archive of arrays.")
    return path.read_bytes()
