"""Failures that wait to be explained, grouped by op and symptom."""

from collections import defaultdict
from collections.abc import Sequence

from .findings.known import Known
from .findings.sighting import Sighting
from .results import Result
from .tasks import Investigated, Suspect

Group = tuple[str, ...]
"""An op and a symptom."""
_MOST_WAITING = 400
_MOST_ELEMENTS = 1 << 23
_FRUITLESS_SHARE = 0.08
_FRUITLESS_SECONDS = 1.0
_PATIENCE = 4


class Docket:
    def __init__(self, known: Sequence[Known], patient: bool) -> None:
        """It is `patient` where no clock ends the run, so that no clock decides what is found."""
        self.known = list(known)
        self._patience = _PATIENCE if patient else 1
        self._waiting: dict[Group, list[Suspect]] = defaultdict(list)
        self._open: set[Group] = set()
        self._fruitless: dict[Group, float] = defaultdict(float)

    @property
    def has_hung(self) -> bool:
        groups = [*self._open, *(group for group, each in self._waiting.items() if each)]
        return any("timeout" in group[:3] for group in groups) or any(
            known.rule == "timeout" for known in self.known
        )

    def add(self, suspects: list[Suspect]) -> list[Result]:
        """Returns the results of those for which there is no room: they stay unreduced."""
        dropped = []
        for suspect in suspects:
            self._waiting[_group(suspect)].append(suspect)
        for group in set(map(_group, suspects)):
            waiting = self._waiting[group]
            waiting.sort(key=lambda suspect: (suspect.near, suspect.trial.case.x.size))
            elements = sum(suspect.trial.case.x.size for suspect in waiting)
            while len(waiting) > _MOST_WAITING or (elements > _MOST_ELEMENTS and len(waiting) > 2):
                elements -= waiting[-1].trial.case.x.size
                dropped.append(_unreduced(waiting.pop()))
        return dropped

    def take(self, elapsed: float, only_new: bool) -> tuple[Group, list[Suspect]] | None:
        """A group worth a lane's time. One whose op and rule have no finding yet always is."""
        found = {(known.op, *known.symptom) for known in self.known}
        allowance = self._patience * _FRUITLESS_SECONDS + _FRUITLESS_SHARE * elapsed
        rules = {group[:3] for group in found}

        def is_worth(group: Group, waiting: list[Suspect]) -> bool:
            if group[:3] not in rules:
                return not only_new or any(suspect.confirmed for suspect in waiting)
            return not only_new and self._fruitless[group[:3]] < allowance

        ready = [
            group
            for group, waiting in self._waiting.items()
            if waiting and group not in self._open and is_worth(group, waiting)
        ]
        if not ready:
            return None
        group = min(ready, key=lambda group: (group in found, self._fruitless[group[:3]]))
        self._open.add(group)
        return group, self._waiting.pop(group)

    def close(self, group: Group, done: Investigated) -> list[Result]:
        self._open.remove(group)
        ids = {known.id for known in self.known}
        if all(sighting.id in ids for sighting in done.sightings):
            self._fruitless[group[:3]] += done.inquiry_seconds
        self.learn(done.sightings)
        return done.results + self.add(done.left)

    def learn(self, sightings: Sequence[Sighting]) -> None:
        self.known += [known for each in sightings for known in (each.known, *each.others)]

    def abandon(self) -> list[Result]:
        left = [_unreduced(suspect) for waiting in self._waiting.values() for suspect in waiting]
        self._waiting.clear()
        return left


def _group(suspect: Suspect) -> Group:
    return suspect.trial.case.call.op, *suspect.trial.symptom


def _unreduced(suspect: Suspect) -> Result:
    if suspect.result.verdict == "timeout" and not suspect.confirmed:
        return suspect.result._replace(verdict="not-run", rule="slow")
    return suspect.result
