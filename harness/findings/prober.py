"""Asking one question of many cases: does this one show the same failure?"""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ...suites.case import Case, array_digest, identities
from ...suites.domain import Domain
from ...suites.profiles import DEAR_COMPILATION
from ..trials import Bench, Trial
from .known import PROBE_SECONDS, Known, lethal

HANG_AGAIN_SECONDS = 0.7
HANG_SECONDS = 0.04
_FREE_COMPILATIONS = {False: 500, True: 60}
"""How many a prober may make with its clock stopped, by whether they are dear."""


class OutOfTime(Exception):
    pass


def no_history(case: Case) -> Sequence[Case]:
    return ()


@dataclass
class Prober:
    bench: Bench
    first: Trial
    deadline: float
    known: Sequence[Known] = ()
    avoid: bool = False
    """Whether to keep out of the triggers of known findings that look the same."""
    earlier: Callable[[Case], Sequence[Case]] = no_history
    fresh: bool = False
    tries: int = 1

    def __post_init__(self) -> None:
        self.rule = self.first.verdict.rule
        self.domain: Domain = self.bench.contract[self.first.case.call.op].domain
        self.invalid = self.domain.refusal_due(self.first.case)
        self._answers: dict[int, bool | None] = {}
        self.thrifty = self.bench.compile_seconds >= DEAR_COMPILATION
        """Whether to ask only what tells one kind of trigger from another."""
        self._free = _FREE_COMPILATIONS[self.thrifty]
        alike = [each for each in self.known if self.avoid and each.looks_like(self.first)]
        self._avoided = [each.trigger for each in alike if not each.trigger.holds(self.first.case)]

    def but(self, **changes: Any) -> "Prober":
        return replace(self, **changes)

    def run(self, case: Case, brief: float | None = None) -> Trial:
        if self.fresh:
            self.bench.worker.renew()
        compiles = self.bench.must_compile(case)
        trial = self.bench.replay(case, self.earlier(case), self.tries, brief)
        if compiles and self._free and trial.reply.status != "timeout":
            self._free -= 1
            self.deadline += trial.reply.seconds
        return trial

    def is_same(self, trial: Trial) -> bool:
        return trial.symptom == self.first.symptom

    def always(self, case: Case, times: int) -> bool:
        """A hang has been confirmed at length by now, which is too dear to repeat."""
        brief = HANG_AGAIN_SECONDS if self.rule == "timeout" else None
        return all(self.is_same(self.run(case, brief)) for _ in range(times))

    def find(self, cases: Iterable[Case], anew: bool = False) -> Trial | bool | None:
        """The first of these cases to show the failure.

        False if some were answered rightly and none showed it; None if none could tell. True
        stands for a trial that was made before, unless a trial is wanted `anew`.
        """
        answer = None
        for case in cases:
            if time.monotonic() > self.deadline:
                raise OutOfTime
            if not self._may_try(case):
                continue
            key = identities(case, array_digest(case.x))[1]
            if key not in self._answers or (anew and self._answers[key]):
                trial = self.run(case, HANG_SECONDS if self.rule == "timeout" else PROBE_SECONDS)
                self._answers[key] = self._read(trial)
                if self._answers[key]:
                    return trial
            if self._answers[key]:
                return True
            if self._answers[key] is False:
                answer = False
        return answer

    def shows(self, cases: Iterable[Case]) -> bool | None:
        answer = self.find(cases)
        return None if answer is None else answer is not False

    def _may_try(self, case: Case) -> bool:
        if self.invalid or self.domain.refusal_due(case):
            return self.domain.refusal_due(case) == self.invalid
        if case not in self.domain or any(trigger.holds(case) for trigger in self._avoided):
            return False
        killer = lethal(case, self.domain, self.known)
        return killer is None or killer.rule == self.rule

    def _read(self, trial: Trial) -> bool | None:
        if not self.is_same(trial):
            return False if trial.verdict.name in ("pass", "divergence") else None
        return True
