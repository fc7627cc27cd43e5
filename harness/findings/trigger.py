"""A trigger: all that a case was seen to need for a fault to show."""

from dataclasses import dataclass

from ...suites.case import Case
from .conditions import Condition, Needs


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
        return frozenset(kinds - {""})

    @property
    def words(self) -> str:
        parts = [f"invalid call ({self.invalid})"] if self.invalid else []
        parts += [condition.words for condition in self.conditions if condition.words]
        return "; ".join([*parts, *self.notes]) or "no special condition"
