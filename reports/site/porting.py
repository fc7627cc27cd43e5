"""What changes when code moves from one target to another."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import permutations
from typing import Any, NamedTuple

from ...harness.behaviours.probes import Probe
from ...harness.behaviours.record import Seen
from ...harness.judge import RULES
from ..tables import Tables
from .targets import TargetView

FREEDOMS = {
    "ties": "equal elements are taken in another order",
    "unsorted": "the order differs where none is promised",
    "nan": "NaNs rank differently",
    "zeros": "signed zeros rank differently",
    "subnormals": "subnormals count as zero",
    "bits": "a zero's sign or a NaN's bits change",
}


class Side(NamedTuple):
    """One target's answer to a small case."""

    call: str
    input: str
    got: str


class Contrast(NamedTuple):
    words: str
    culprit: str
    finding: str | None
    cases: int
    sides: tuple[Side, ...]
    """Both targets' answers, or none if no small case shows it."""
    alone: tuple[str, dict[str, str] | None] | None
    """A target that departs from the reference in this way, and a small case of its own."""


@dataclass
class OpMove:
    """One op, moved from one target to another."""

    offered: bool
    behaviours: dict[Probe, list[tuple[Seen, Seen]]] = field(default_factory=dict)
    """The sizes at which each probe's answers differ, for those that were compared."""
    uncompared: list[Probe] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)
    """The dtypes that the one answers, and the other refuses or does not offer."""
    shared: int = 0
    contrasts: list[Contrast] = field(default_factory=list)

    @property
    def differing(self) -> list[Probe]:
        return [probe for probe, sizes in self.behaviours.items() if sizes]

    @property
    def differ(self) -> int:
        return sum(contrast.cases for contrast in self.contrasts)

    @property
    def state(self) -> str:
        if not self.offered:
            return "absent"
        if self.differing or self.contrasts or self.lost:
            return "differs"
        return "passes" if self.shared else "untested"


Moves = dict[tuple[str, str], dict[str, OpMove]]


def moves(tables: Tables, targets: list[TargetView]) -> Moves:
    """For each ordered pair of targets, each op of the first."""
    found: Moves = {
        (a.name, b.name): {op: _move(a, b, op) for op in a.ops} for a, b in permutations(targets, 2)
    }
    by_op: dict[tuple[Any, ...], OpMove] = defaultdict(lambda: OpMove(False))
    by_op |= {(*pair, op): move for pair, ops in found.items() for op, move in ops.items()}
    for row in tables.differences.to_dict("records"):
        for a, b in permutations((row["a"], row["b"])):
            by_op[a, b, row["op"]].shared = row["shared"]
    explained, rules = tables.results["finding"], tables.results["rule"]
    examples = tables.smallest_examples(["target", "op", "rule"], ["divergence", "violation"])
    for row in tables.contrasts.sort_values("differ", ascending=False).to_dict("records"):
        a, b, culprit = row["a"], row["b"], row["culprit"]
        words = (RULES if culprit else FREEDOMS).get(row["reason"], row["reason"])
        sides = _sides(tables, row["row_a"], row["row_b"]) if row["has_example"] else ()
        finding = explained.iloc[row["row_a" if culprit == a else "row_b"]] if culprit else None
        name = culprit or (a if rules.iloc[row["row_a"]] == row["reason"] else b)
        own = examples.get((name, row["op"], row["reason"]))
        alone = None if sides or own is None else (name, tables.example(own))
        for pair, order in (((a, b), 1), ((b, a), -1)):
            contrast = Contrast(words, culprit, finding, row["differ"], sides[::order], alone)
            by_op[*pair, row["op"]].contrasts.append(contrast)
    return found


def _move(a: TargetView, b: TargetView, op: str) -> OpMove:
    if op not in b.ops:
        return OpMove(offered=False)
    move = OpMove(offered=True)
    move.lost = [
        dtype
        for dtype, cell in a.cells[op].items()
        # One that refuses a dtype may still answer a few calls in it, such as the empty ones.
        if cell["checks"] > cell["unsupported"]
        and b.cells[op][dtype]["state"] in ("refused", "absent")
    ]
    for probe, ours in a.behaviours.items():
        if probe.op == op and ours.record["seen"]:
            if sizes := ours.beside(b.behaviours[probe]) if probe in b.behaviours else []:
                move.behaviours[probe] = [(x, y) for x, y in sizes if x["saw"] != y["saw"]]
            else:
                move.uncompared.append(probe)
    return move


def _sides(tables: Tables, *rows: int) -> tuple[Side, ...]:
    """A target that passed kept no example: it gave what the other's says was due."""
    examples = [tables.example(row) for row in rows]
    told = next(example for example in examples if example)
    return tuple(
        Side(told["call"], told["input"], e["got"] if e else told["due"]) for e in examples
    )
