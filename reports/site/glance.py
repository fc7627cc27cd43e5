"""The first table of the site: for one op, how each target behaves beside each other one."""

from typing import NamedTuple

from ...harness.behaviours.probes import PROBES, Probe
from .porting import Moves
from .targets import TargetView

_OPS = ("topk", "sort", "argsort", "argmax")


class Glance(NamedTuple):
    op: str
    probes: list[Probe]
    having: list[TargetView]
    lacking: list[TargetView]
    unlike: dict[tuple[str, Probe], list[str]]
    """For a target and a probe, the targets that were seen to behave otherwise."""


def glances(targets: list[TargetView], moves: Moves) -> list[Glance]:
    found = []
    for op in _OPS:
        having = [target for target in targets if op in target.ops]
        probes = [probe for probe in PROBES if probe.op in (op, f"{op}_grad") and _leads(probe)]
        unlike: dict[tuple[str, Probe], list[str]] = {}
        for (source, name), ops in moves.items():
            for move in (ops[each] for each in (op, f"{op}_grad") if each in ops):
                for probe in move.differing:
                    unlike.setdefault((name, probe), []).append(source)
        if having:
            lacking = [target for target in targets if op not in target.ops]
            found.append(Glance(op, probes, having, lacking, unlike))
    return found


def _leads(probe: Probe) -> bool:
    """Top-k has more probes than fit across a screen."""
    return probe.op != "topk" or (
        probe.variant == "largest" and probe.topic not in ("empty", "scalar")
    )
