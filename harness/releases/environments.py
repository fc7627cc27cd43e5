"""The cache of environments. One is built aside, and renamed into place only once it works."""

import contextlib
import fcntl
import logging
import shutil
import subprocess
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from packaging.utils import canonicalize_version

from ..errors import TiebreakError
from ..processes import variables
from ..target import Target
from .recipe import Recipe, recipes
from .uv import UvError, home, uv

_MOST_INSTALLS = 3
_IMPORT_SECONDS = 300
_UNFINISHED = ".unfinished"
_log = logging.getLogger(__name__)


def folder_of(target: Target, version: str) -> Path:
    """Modes that need the same packages share an environment."""
    own, *others = target.packages
    return home() / "+".join([f"{own}@{canonicalize_version(version)}", *others])


def environment(target: Target, version: str) -> Path:
    """The Python of an environment that holds this release, built now if need be."""
    folder = folder_of(target, version)
    python, title = folder / "bin" / "python", f"{target.packages[0]} {version}"
    if python.exists():
        return python
    unfinished = folder.with_name(folder.name + _UNFINISHED)
    try:
        _sweep()
        with _locked(folder.name) as lock:
            if not python.exists():
                _log.warning("Building an environment for %s. It is kept in %s", title, folder)
                try:
                    _build(unfinished, target, version, lock)
                    shutil.rmtree(folder, ignore_errors=True)  # its Python was uninstalled
                    unfinished.rename(folder)
                finally:
                    shutil.rmtree(unfinished, ignore_errors=True)
    except (UvError, OSError) as error:
        raise TiebreakError(f"cannot install {title}: {str(error).rstrip('.')}.") from None
    except KeyboardInterrupt:
        _log.warning("Interrupted while installing %s. Nothing half made is kept.", title)
        raise
    return python


@contextlib.contextmanager
def _locked(name: str, wait: bool = True) -> Iterator[int]:
    (locks := home() / ".locks").mkdir(exist_ok=True)
    with (locks / name).open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield file.fileno()


def _sweep() -> None:
    """Remove what killed builds have left."""
    for left in home().glob(f"*{_UNFINISHED}"):
        with contextlib.suppress(BlockingIOError), _locked(left.stem, wait=False):
            shutil.rmtree(left, ignore_errors=True)


def _build(folder: Path, target: Target, version: str, lock: int) -> None:
    problems = []
    try:
        for recipe in islice(recipes(target.packages, version), _MOST_INSTALLS):
            _install(folder, recipe, lock)
            if not (problem := _import_problem(folder, target)):
                return
            problems.append(f"on Python {recipe.minor} it installs but does not import: {problem}")
    except UvError:
        if not problems:
            raise
    raise UvError(problems[0])


def _install(folder: Path, recipe: Recipe, lock: int) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    uv("venv", "--no-project", "--relocatable", "--python", recipe.python, folder, holding=(lock,))
    install = ("pip", "install", "--python", str(folder), *recipe.options, "-r", "-")
    uv(*install, "--no-deps", given=recipe.pins, holding=(lock,))
    numpy = next(line for line in recipe.pins.splitlines() if line.startswith("numpy=="))
    with contextlib.suppress(UvError):  # without it, only bfloat16 goes untested
        uv(*install, given=f"{numpy}\nml_dtypes", holding=(lock,))


def _import_problem(folder: Path, target: Target) -> str:
    source = f"import {', '.join(('numpy', *target.needs))}"
    try:
        done = subprocess.run(
            [folder / "bin" / "python", "-I", "-c", source],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            env=variables(dict(target.environment)),
            timeout=_IMPORT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return f"no answer in {_IMPORT_SECONDS} s"
    last_words = done.stderr.strip().rpartition("\n")[2]
    return (last_words or f"exit status {done.returncode}") if done.returncode else ""
