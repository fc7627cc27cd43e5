"""Stored behaviours in words, and how those of two targets compare."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from ..harness.behaviours.probes import Probe
from ..harness.behaviours.record import Behaviour, Seen


class Subject(NamedTuple):
    title: str
    asks: str


SUBJECTS = {
    "ties": Subject("Tie order", "Which of several equal elements are chosen, and in what order."),
    "nan": Subject("NaN", "Where NaNs of either sign rank among the numbers."),
    "zeros": Subject("Signed zeros", "Whether -0.0 ties with +0.0, and keeps its sign."),
    "subnormals": Subject("Subnormals", "Whether the tiniest floats are ranked as numbers."),
    "unsorted": Subject("sorted=False", "The order of the result when none is asked for."),
    "k-zero": Subject("k = 0", "Asking for nothing."),
    "k-above-n": Subject("k > n", "Asking for more than the axis holds."),
    "empty": Subject("Empty input", "No rows for top-k, and no elements for the other ops."),
    "scalar": Subject("0-d input", "An input with no axis."),
    "index-dtype": Subject("Index dtype", "The dtype of the indices, by default."),
    "gradient": Subject("Gradient at ties", "Which of several equal elements get the cotangent."),
}


def probe_of(behaviour: Behaviour) -> Probe:
    return Probe(behaviour["topic"], behaviour["op"], behaviour["variant"])


def title_of(probe: Probe) -> str:
    return SUBJECTS[probe.topic].title if probe.topic in SUBJECTS else probe.topic


def at_sizes(lengths: list[int]) -> str:
    return f"n = {', '.join(map(str, lengths))}"


@dataclass(frozen=True)
class Observed:
    record: Behaviour

    @property
    def readings(self) -> dict[str, list[int]]:
        """Each thing that was seen, with the lengths at which it was."""
        readings: dict[str, list[int]] = {}
        for seen in self.record["seen"]:
            readings.setdefault(seen["saw"], []).append(seen["n"])
        return readings

    @property
    def broken(self) -> bool:
        return any(seen["broken"] for seen in self.record["seen"])

    @property
    def leading(self) -> str:
        """The reading to show where there is room for one: a broken one, or the commonest."""
        readings, broken = self.readings, {s["saw"] for s in self.record["seen"] if s["broken"]}
        return max(readings, key=lambda words: (words in broken, len(readings[words])))

    def beside(self, other: "Observed") -> list[tuple[Seen, Seen]]:
        """The observations of both, at each size that both have."""
        theirs = {seen["step"]: seen for seen in other.record["seen"]}
        return [(s, theirs[s["step"]]) for s in self.record["seen"] if s["step"] in theirs]


def observed(target: dict[str, Any]) -> dict[Probe, Observed]:
    return {probe_of(behaviour): Observed(behaviour) for behaviour in target["behaviours"]}
