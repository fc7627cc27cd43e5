"""Running uv, on the package indexes that the user has configured for it or for pip."""

import ast
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import platformdirs
from uv import find_uv_bin

from ..errors import TiebreakError

_FROM_PIP = {
    "index-url": "UV_INDEX_URL",
    "extra-index-url": "UV_EXTRA_INDEX_URL",
    "find-links": "UV_FIND_LINKS",
    "cert": "SSL_CERT_FILE",
}
_PIP_SECTIONS = ("global", "install", ":env:")
"""Each overrides those before it."""
_UV_INDEXES = ("UV_INDEX", "UV_DEFAULT_INDEX", "UV_INDEX_URL", "UV_EXTRA_INDEX_URL")
_LONGEST_REASON = 500


class UvError(TiebreakError):
    @property
    def unsatisfiable(self) -> bool:
        """Whether the index answered and lacks what was asked, so that asking less may help."""
        return "No solution found" in str(self)


def home() -> Path:
    """The folder that holds the environments."""
    cache = os.environ.get("TIEBREAK_CACHE") or platformdirs.user_cache_dir("tiebreak")
    folder = Path(cache).expanduser().absolute() / "environments"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TiebreakError(
            f"cannot make {folder}: {error.strerror}. Set TIEBREAK_CACHE to another folder."
        ) from None
    return folder


def uv(*arguments: str | Path, given: str = "", holding: tuple[int, ...] = ()) -> str:
    """What uv prints. `holding` are locks that must last as long as it runs.

    It starts in our own folder, because it would obey a uv.toml in someone else's run.
    """
    settings = _pip_settings()
    offline = arguments[0] == "pip" and settings.get("no-index", "").lower() in ("1", "true", "yes")
    done = subprocess.run(
        [find_uv_bin(), "--color=never", *arguments, *["--no-index"] * offline],
        input=given,
        capture_output=True,
        text=True,
        cwd=home(),
        env=_translated(settings) | os.environ,
        pass_fds=holding,
    )
    if done.returncode:
        reason = done.stderr.rpartition("error: ")[2].partition("hint: ")[0]
        raise UvError(" ".join(reason.split())[:_LONGEST_REASON] or f"uv exited {done.returncode}")
    return done.stdout


def sources() -> list[tuple[str, str]]:
    """Where uv looks for packages: each is an option, such as --find-links, and its place."""
    asked = ("--emit-index-url", "--emit-find-links", "--no-header", "--python", sys.executable)
    lines = uv("pip", "compile", "-", *asked).splitlines()
    return [(line.partition(" ")[0], line.partition(" ")[2]) for line in lines if line]


def _translated(settings: dict[str, str]) -> dict[str, str]:
    """uv does not read pip's settings. Its own index variables take the place of pip's."""
    if any(name in os.environ for name in _UV_INDEXES):
        settings = {key: value for key, value in settings.items() if "index" not in key}
    variables = {name: settings[key] for key, name in _FROM_PIP.items() if key in settings}
    if "UV_FIND_LINKS" in variables:
        variables["UV_FIND_LINKS"] = ",".join(variables["UV_FIND_LINKS"].split())
    if "UV_EXTRA_INDEX_URL" in variables:
        variables["UV_EXTRA_INDEX_URL"] = " ".join(variables["UV_EXTRA_INDEX_URL"].split())
        variables["UV_INDEX_STRATEGY"] = "unsafe-best-match"  # what an extra index means to pip
    return variables


@cache
def _pip_settings() -> dict[str, str]:
    """Empty where there is no pip."""
    command = [sys.executable, "-P", "-m", "pip", "config", "list"]
    listed = subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
    return {
        line[len(section) + 1 :].partition("=")[0]: ast.literal_eval(line.partition("=")[2])
        for section in _PIP_SECTIONS
        for line in listed
        if line.startswith(f"{section}.")
    }
