"""Choosing a Python and a set of packages that one release works with."""

import os
import platform
import sys
import tomllib
from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple

from packaging.version import Version

from .pythons import pythons
from .uv import UvError, sources, uv

_OLDEST_NUMPY = "numpy>=1.21"
_SETTLING = timedelta(days=30)
"""Dependencies may be this much younger than the release, as some are uploaded after it."""
# Releases before the first version break on a NumPy that their metadata lets in.
_CEILINGS = {
    "jax": ("0.4.26", "numpy<2"),
    "mxnet": ("2", "numpy<1.24"),
    "onnxruntime": ("1.19", "numpy<2"),
    "openvino": ("2024.4", "numpy<2"),
    "paddlepaddle": ("3", "numpy<2"),
    "tensorflow": ("2.18", "numpy<2"),
    "torch": ("2.3", "numpy<2"),
}
_EXTRAS = {"jax": "[cpu]", "mlx": "[cpu]"}
_UNDECLARED = {name: ["setuptools"] for name in ("openvino", "paddlepaddle", "torch")}
_TELEMETRY = "openvino-telemetry"
_PYPI = [("--index-url", "https://pypi.org/simple")]


class Recipe(NamedTuple):
    minor: str
    python: str
    pins: str
    """Every package, as in a requirements file."""
    options: tuple[str, ...]
    """For `uv pip install`."""


def distribution(package: str) -> str:
    """The name that a package goes by on this platform."""
    has_cpu_build = (sys.platform, platform.machine()) == ("linux", "x86_64")
    return package if has_cpu_build else package.removesuffix("-cpu")


def recipes(packages: tuple[str, ...], version: str) -> Iterator[Recipe]:
    """The likeliest first. Raises UvError, with the most telling reason, when there are no more.

    Dependencies are taken as they were when the release came out, which is what it was tested
    with. Where the index has no dates, or those have no wheels, the newest are tried.
    """
    own, *others = map(distribution, packages)
    stem = own.removesuffix("-cpu")
    wanted = [f"{own}{_EXTRAS.get(stem, '')}=={version}", *others, *_UNDECLARED.get(stem, [])]
    wanted.append(_OLDEST_NUMPY)
    if stem in _CEILINGS and Version(version) < Version(_CEILINGS[stem][0]):
        wanted.append(_CEILINGS[stem][1])
    options = ("--only-binary=:all:", *_cpu_build(own))
    no_wheel: list[UvError] = []
    no_solution: list[UvError] = []

    def resolved(minor: str, lines: list[str], failures: list[UvError], *more: str) -> str:
        on = ("--python", sys.executable, "--python-version", minor, "--no-header", "--no-annotate")
        try:
            return uv("pip", "compile", "-", *on, *options, *more, given="\n".join(lines))
        except UvError as error:
            if not error.unsatisfiable:
                raise
            failures.append(error)
            return ""

    def tries(minors: list[str]) -> Iterator[tuple[str, tuple[str, ...]]]:
        undated = []
        for minor in minors:
            if lock := resolved(minor, wanted[:1], no_wheel, "--no-deps", "--format=pylock.toml"):
                undated.append((minor, ()))
                if day := _last_day(lock):
                    yield minor, ("--exclude-newer", day)
                else:
                    yield undated.pop()
        yield from undated

    for installed in (True, False):
        for minor, dated in tries([m for m, path in pythons().items() if (m != path) == installed]):
            if pins := resolved(
                minor, wanted, no_solution, "--no-emit-package", _TELEMETRY, *dated
            ):
                yield Recipe(minor, pythons()[minor], pins, options)
    reason = next(iter(no_solution[-1:] or no_wheel), "no other packages fit")
    tried = ", ".join(sorted(pythons(), key=Version))
    raise UvError(f"{str(reason).rpartition('cause: ')[2].rstrip('.')}. Tried Python {tried}")


def _last_day(lock: str) -> str | None:
    wheels = tomllib.loads(lock)["packages"][0].get("wheels", [])
    times = [wheel["upload-time"] for wheel in wheels if "upload-time" in wheel]
    return (max(times) + _SETTLING).date().isoformat() if times else None


def _cpu_build(package: str) -> list[str]:
    """PyPI's torch brings gigabytes of CUDA. A user who has chosen where to look is left there."""
    if package != "torch" or "UV_TORCH_BACKEND" in os.environ or sources() != _PYPI:
        return []
    return ["--torch-backend=cpu"]
