"""`targets`."""

from importlib import metadata

from rich.text import Text

from ..harness.targets import Target, named_targets
from ..harness.text import printable
from .terminal import say

# A framework's distribution need not have its module's name.
_SUFFIXES = ("", "-cpu", "-gpu", "-macos")


def list_targets() -> None:
    rows = [("target", "version", "device", "")]
    for name, target in named_targets().items():
        if target.installed:
            rows.append((name, _version(target), "cpu" if target.built_in else "-", "ready"))
        else:
            rows.append(
                (name, "-", "-", f"not installed; in the checkout: {target.install_command}")
            )
    widths = [max(len(row[column]) for row in rows) for column in range(3)]
    for number, row in enumerate(rows):
        line = "  ".join(printable(cell).ljust(width) for cell, width in zip(row, [*widths, 0]))
        say([Text(line.rstrip(), "bold" if number == 0 else "")])
    say([Text(), Text("Your own kernel is a target too: tiebreak run -t ./kernel.py", "dim")])


def _version(target: Target) -> str:
    if not target.built_in:
        return next(p.dist.version for p in metadata.entry_points(name=target.name) if p.dist)
    stem = target.needs[0] if target.needs else "tiebreak"
    found = (d.version for suffix in _SUFFIXES for d in metadata.distributions(name=stem + suffix))
    return next(found, "?")
