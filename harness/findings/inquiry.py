"""From one unexplained failure to sightings: reproduce it, reduce it, survey it, name it."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from ...suites.case import Case
from ..trials import Bench, Trial
from . import edits
from .known import Known
from .nature import MOST_TRIES, always, establish, is_cheap_to_renew
from .prober import Prober
from .reducer import Reducer
from .sighting import Sighting, coarse_kind, finding_id
from .survey import survey
from .trigger import Trigger

_REDUCING_SHARE = 0.6


class Inquiry:
    def __init__(self, bench: Bench, known: Sequence[Known], seconds: float) -> None:
        self.bench, self.known, self.seconds = bench, known, seconds

    def run(self, trial: Trial, history: Callable[[], list[Case]] = list) -> list[Sighting]:
        """At least one sighting, the last of which is of this very failure."""
        if trial.verdict.rule == "timeout":
            self.seconds *= 2
        start = Prober(self.bench, trial, time.monotonic() + self.seconds, self.known)
        nature, prober = establish(start, history)
        if prober is None:
            trigger = Trigger(dtypes=(trial.case.dtype,), notes=("seen once, and not again",))
            return [self._sighting(trial, trigger, nature, tries=MOST_TRIES)]
        sighting = self._explain(prober, nature)
        familiar = any(k.id == sighting.id and k.looks_like(trial) for k in self.known)
        if familiar and nature == "steady" and not sighting.trigger.holds(trial.case):
            # Reducing slid into a known fault. Keep out of it, to see if this is another.
            apart = self._explain(replace(prober, avoid=True, _answers={}), nature)
            kind = sighting.trigger.kind
            alike = (kind and kind <= apart.trigger.kind) or apart.id == sighting.id
            return [replace(apart, id=sighting.id) if alike else apart]
        return self._deeper_fault(sighting) or [sighting]

    def _explain(self, prober: Prober, nature: str) -> Sighting:
        start = time.monotonic()
        prober.deadline = start + _REDUCING_SHARE * self.seconds
        reducer = Reducer(prober, prober.first)
        reduced = reducer.reduce()
        if not self._stands(prober, reducer.trial):
            if nature == "steady" and not prober.fresh and self.bench.worker.greeting.forks:
                # Earlier probes left something behind. Give each a clean process.
                return self._explain(replace(prober, fresh=True, _answers={}), nature)
            reducer, reduced = Reducer(prober, prober.first), False
        trial = reducer.trial
        prober.deadline = time.monotonic() + (1 - _REDUCING_SHARE) * self.seconds
        prober.deadline = max(prober.deadline, start + self.seconds)
        trigger = survey(prober, trial.case, reducer.stages, reduced)
        earlier = self._smaller_history(prober, trial)
        tries = min(MOST_TRIES, 20 * prober.tries) if nature == "flaky" else 1
        return self._sighting(trial, trigger, nature, earlier, tries)

    def _stands(self, prober: Prober, trial: Trial) -> bool:
        """Whether the reduced case fails by itself, in a clean process and given time."""
        if trial is prober.first:
            return True
        if is_cheap_to_renew(self.bench):
            self.bench.worker.renew()
        return always(replace(prober, tries=4 * prober.tries - 3), trial.case, 1)

    def _smaller_history(self, prober: Prober, trial: Trial) -> tuple[Case, ...]:
        """Halve each earlier call for as long as the failure stays."""
        calls, until = list(prober.earlier(trial.case)), time.monotonic() + self.seconds / 4
        for number in range(len(calls)):
            for dim in range(calls[number].x.ndim):
                while (size := calls[number].x.shape[dim]) > 1 and time.monotonic() < until:
                    half = next(edits.resized(calls[number], dim, (size + 1) // 2))
                    fewer = [*calls[:number], half, *calls[number + 1 :]]
                    probe = replace(prober, earlier=lambda _, fewer=fewer: fewer)  # type: ignore[misc]
                    if half not in self.bench.contract[half.call.op].domain or not always(
                        probe, trial.case, 1
                    ):
                        break
                    calls = fewer
        return tuple(calls)

    def _deeper_fault(self, sighting: Sighting) -> list[Sighting]:
        """A wrong comparison misorders the picks, and with a lower k picks wrongly. That is one
        fault, and it is named for the wrong selection."""
        case, _, verdict = sighting.trial
        if (verdict.rule, case.op.picks, sighting.nature) != ("order", "first", "steady"):
            return []
        domain = self.bench.contract[case.call.op].domain
        lower = (edits.with_call(case, k=k) for k in range(1, min(case.call.k, 9)))
        trials = (self.bench.replay(other, brief=1.0) for other in lower if other in domain)
        wrong = next((trial for trial in trials if trial.verdict.rule == "selection"), None)
        if wrong is None:
            return []
        deeper = self._explain(Prober(self.bench, wrong, 0, self.known), "steady")
        if not deeper.trigger.kind >= sighting.trigger.kind - {"sorted=True"}:
            return []
        return [deeper, replace(sighting, id=deeper.id, secondary=True)]

    def _sighting(
        self,
        trial: Trial,
        trigger: Trigger,
        nature: str,
        earlier: tuple[Case, ...] = (),
        tries: int = 1,
    ) -> Sighting:
        name, op = self.bench.worker.target.name, trial.case.call.op
        identity = finding_id(name, op, trial.verdict.rule, coarse_kind(trigger, nature))
        return Sighting(identity, trial, trigger, nature, earlier, tries)
