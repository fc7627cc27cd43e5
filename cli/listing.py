"""`targets`."""

from collections import Counter
from importlib import metadata

from rich.text import Text

from ..harness.devices import gpus
from ..harness.target import Target
from ..harness.targets import ENTRY_POINTS, named_targets
from ..harness.text import printable
from .terminal import say


def list_targets() -> None:
    rows = [("target", "version", "device", "")]
    for name, target in named_targets().items():
        device = target.device if target.built_in else "-"
        rows.append((name, _version(target), device, _state(target)))
    widths = [max(len(row[column]) for row in rows) for column in range(3)]
    for number, row in enumerate(rows):
        line = "  ".join(printable(cell).ljust(width) for cell, width in zip(row, [*widths, 0]))
        say([Text(line.rstrip(), "bold" if number == 0 else "")])
    found = ", ".join(f"{count} x {name}" for name, count in Counter(gpus().names).items())
    hints = (
        "Another release is a target too: tiebreak run -t numpy@1.26.4",
        "So is your own kernel: tiebreak run -t ./kernel.py",
    )
    say([Text(), Text(printable(f"GPUs: {found or f'none, as {gpus().why_none}'}"))])
    say([Text(hint, "dim") for hint in hints])


def _state(target: Target) -> str:
    if target.device == "cuda" and gpus().why_none:
        return "no GPU"
    if target.release:
        return "gets an environment of its own on first use"
    if not target.installed:
        return f"not installed; in the checkout: {target.install_command}"
    is_gpu_mode = target.device == "cuda" and ":" in target.name and target.packages
    return "ready, if this build has CUDA" if is_gpu_mode else "ready"


def _version(target: Target) -> str:
    if not target.built_in:
        points = metadata.entry_points(group=ENTRY_POINTS, name=target.name)
        return next(point.dist.version for point in points if point.dist)
    if target.release or not target.installed:
        return target.release or "-"
    if not target.packages:
        return metadata.version("tiebreak")
    # The module may come from another build than the usual one, such as cupy-cuda12x.
    module = target.needs[0]
    usual = (
        d.version for n in (target.packages[0], module) for d in metadata.distributions(name=n)
    )
    if version := next(usual, None):
        return version
    return next(map(metadata.version, metadata.packages_distributions().get(module, ())), "?")
