"""A trigger: all that a case was seen to need for a fault to show."""

from dataclasses import dataclass

from ...suites.case import Case
from .conditions import INCIDENTAL, Condition, Needs, Span

SOME_VALUES = "only with some values"
UNEXPLORED = "not fully reduced or explored in the time allowed"


@dataclass(frozen=True)
class Trigger:
    conditions: tuple[Condition, ...] = ()
    dtypes: tuple[str, ...] = ()
    """Those in which the fault was seen."""
    notes: tuple[str, ...] = ()
    invalid: str | None = None
    """The kind of invalid call that it takes, if it takes one."""

    def holds(self, case: Case) -> bool:
        by_cost = sorted(self.conditions, key=lambda condition: isinstance(condition, Needs))
        return all(condition.holds(case) for condition in by_cost)

    def covers(self, other: "Trigger") -> bool:
        """Whether this trigger asks no more than the other does."""
        theirs = {condition.name: condition for condition in other.conditions}
        return self.invalid == other.invalid and all(
            not own.words or (own.name in theirs and own.covers(theirs[own.name]))  # type: ignore[arg-type]
            for own in self.conditions
        )

    @property
    def needs(self) -> set[str]:
        return {condition.name for condition in self.conditions if isinstance(condition, Needs)}

    @property
    def kind(self) -> frozenset[str]:
        """What stays the same across seeds, machines and releases."""
        kinds = {condition.kind for condition in self.conditions} | {self.invalid or ""}
        kinds -= {""}
        # These often ride along with another condition, on some seeds and not on others.
        if self.needs & {"subnormal", "values"}:
            kinds -= {"zero", "negative-zero", "extreme"}
        if self.needs & {"subnormal", "values"} or SOME_VALUES in self.notes:
            kinds -= {"float", "integer", "dtype"}
        if "layout" in kinds:
            kinds -= {"axis", "rank"}
        weak = (
            {"negative", "tie"} if self.needs - {"negative", "tie"} or "length" in kinds else set()
        )
        return frozenset(kinds - weak)

    def has_sizes_of(self, other: "Trigger") -> bool:
        """Whether both start at the very same thresholds, which points to one path in the code."""

        def thresholds(trigger: Trigger) -> dict[str, int]:
            spans = (c for c in trigger.conditions if isinstance(c, Span))
            return {span.name: span.low for span in spans if span.kind and span.low > INCIDENTAL}

        return bool(thresholds(self)) and thresholds(self) == thresholds(other)

    @property
    def words(self) -> str:
        parts = [f"invalid call ({self.invalid})"] if self.invalid else []
        parts += [condition.words for condition in self.conditions if condition.words]
        return "; ".join([*parts, *self.notes]) or "no special condition"
