"""Failures that wait to be explained, grouped by op and broken rule."""

from collections import defaultdict

from .findings.known import Known
from .results import Result
from .tasks import Investigated, Suspect

Group = tuple[str, str]
_MOST_WAITING = 400
_MOST_ELEMENTS = 1 << 23
_FRUITLESS_SHARE = 0.08
_FRUITLESS_SECONDS = 1.0


class Docket:
    def __init__(self) -> None:
        self.known: list[Known] = []
        self._waiting: dict[Group, list[Suspect]] = defaultdict(list)
        self._open: set[Group] = set()
        self._fruitless: dict[Group, float] = defaultdict(float)

    @property
    def has_hung(self) -> bool:
        groups = [*self._open, *(group for group, each in self._waiting.items() if each)]
        return any(rule == "timeout" for _, rule in groups) or any(
            known.rule == "timeout" for known in self.known
        )

    def add(self, suspects: list[Suspect]) -> list[Result]:
        """Returns the results of those for which there is no room: they stay unreduced."""
        dropped = []
        for suspect in suspects:
            self._waiting[suspect.result.op, suspect.result.rule].append(suspect)
        for group in {(suspect.result.op, suspect.result.rule) for suspect in suspects}:
            waiting = self._waiting[group]
            waiting.sort(key=lambda suspect: (suspect.near, suspect.trial.case.x.size))
            elements = sum(suspect.trial.case.x.size for suspect in waiting)
            while len(waiting) > _MOST_WAITING or (elements > _MOST_ELEMENTS and len(waiting) > 2):
                elements -= waiting[-1].trial.case.x.size
                dropped.append(_unreduced(waiting.pop()))
        return dropped

    def take(self, elapsed: float, only_new: bool) -> tuple[Group, list[Suspect]] | None:
        """A group worth a lane's time. One with no finding yet always is."""
        found = {(known.op, known.rule) for known in self.known}
        allowance = _FRUITLESS_SECONDS + _FRUITLESS_SHARE * elapsed
        ready = [
            group
            for group, waiting in self._waiting.items()
            if waiting and group not in self._open
            if (group not in found and (not only_new or any(s.confirmed for s in waiting)))
            or (not only_new and self._fruitless[group] < allowance)
        ]
        if not ready:
            return None
        group = min(ready, key=lambda group: (group in found, self._fruitless[group]))
        self._open.add(group)
        return group, self._waiting.pop(group)

    def close(self, group: Group, done: Investigated) -> list[Result]:
        self._open.remove(group)
        ids = {known.id for known in self.known}
        if all(sighting.id in ids for sighting in done.sightings):
            self._fruitless[group] += done.inquiry_seconds
        self.known += [sighting.known for sighting in done.sightings]
        return done.results + self.add(done.left)

    def abandon(self) -> list[Result]:
        left = [_unreduced(suspect) for waiting in self._waiting.values() for suspect in waiting]
        self._waiting.clear()
        return left


def _unreduced(suspect: Suspect) -> Result:
    if suspect.result.verdict == "timeout" and not suspect.confirmed:
        return suspect.result._replace(verdict="not-run", rule="slow")
    return suspect.result
