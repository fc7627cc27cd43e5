"""A run's findings, gathered so that the order in which they were seen does not matter."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from pydantic import TypeAdapter

from ...reference_impl.dtypes import NAMES
from ...suites.case import Case
from ..text import printable
from .features import SPECIAL
from .known import Known
from .record import trigger_words
from .symptoms import WRONG_ANSWERS

SEEN = TypeAdapter(list[Known])
"""Sightings' triggers, to and from plain data."""


@dataclass
class Finding:
    record: dict[str, Any]
    """That of its smallest sighting."""
    case: Case
    seen: list[Known]
    """Every sighting, the smallest first."""

    @property
    def key(self) -> tuple[str, str]:
        return self.record["target"], self.record["id"]

    @property
    def own(self) -> list[Known]:
        return [known for known in self.seen if not known.secondary]

    @property
    def size(self) -> tuple[int, int, str]:
        words = self.seen[0].trigger.words
        return self.case.x.size, len(words), words

    def include(self, seen: Iterable[Known]) -> None:
        self.seen = list(dict.fromkeys([*self.seen, *seen]))

    def absorbs(self, other: "Finding") -> bool:
        """Whether the other is this fault of certain values, met under further conditions.

        A NaN that upsets a comparison breaks one rule after another as rows grow, and a reducer
        may come to rest at any of those places.
        """
        mine, theirs = self.seen[0], other.seen[0]
        if other is self or (self.key[0], mine.op) != (other.key[0], theirs.op):
            return False
        if {mine.nature, theirs.nature} != {"steady"} or theirs.rule not in WRONG_ANSWERS:
            return False
        graver = mine.rule in WRONG_ANSWERS[: WRONG_ANSWERS.index(theirs.rule)]
        for trigger in (known.trigger for known in self.own):
            if graver:
                alike = trigger.needs & set(SPECIAL) and trigger.kind <= theirs.trigger.kind
            else:
                narrower = trigger.kind < theirs.trigger.kind
                alike = mine.rule == theirs.rule and trigger.needs and narrower
            if alike and trigger.holds(other.case):
                return True
        return False

    def as_record(self, dtypes: Iterable[str]) -> dict[str, Any]:
        """`dtypes` are those of the failing cases that it explains."""
        seen = {*dtypes, *(dtype for known in self.seen for dtype in known.trigger.dtypes)}
        others = [known for known in reversed(self.seen) if known.rule != self.record["rule"]]
        return self.record | {
            "dtypes": [name for name in NAMES if name in seen],
            "trigger": trigger_words(self.own),
            "also": {known.rule: printable(known.trigger.words) for known in others},
            "seen": SEEN.dump_python(self.seen, mode="json"),
        }


class Ledger:
    def __init__(self) -> None:
        self.findings: dict[tuple[str, str], Finding] = {}

    @property
    def aliases(self) -> dict[tuple[str, str], str]:
        """For a target and the id of a finding that was absorbed, the id that stands for it."""
        return {
            (target, known.id): identity
            for (target, identity), finding in self.findings.items()
            for known in finding.seen
            if (target, known.id) not in self.findings
        }

    def is_smallest(self, finding: Finding) -> bool:
        old = self.findings.get(finding.key)
        return old is None or finding.size < old.size

    def add(self, finding: Finding) -> None:
        """A finding, or one more sighting of it. The smaller one's record is kept."""
        if old := self.findings.get(finding.key):
            found_after = min(each.record["found_after"] for each in (old, finding))
            finding, larger = sorted((old, finding), key=lambda each: each.size)
            finding.record["found_after"] = found_after
            finding.include(larger.seen)
        self.findings[finding.key] = finding
        for other in list(self.findings.values()):
            if wider := next((f for f in self.findings.values() if f.absorbs(other)), None):
                wider.include(replace(known, secondary=True) for known in other.seen)
                del self.findings[other.key]

    def add_symptom(self, target: str, known: Known) -> None:
        key = target, self.aliases.get((target, known.id), known.id)
        self.findings[key].include([known])
