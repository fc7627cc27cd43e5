"""From one unexplained failure to sightings: reproduce it, reduce it, survey it, name it."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...suites.case import Case
from ..trials import Bench, Trial
from .edges import passing_edges
from .history import as_relative, smaller_history
from .known import Known, attribute
from .nature import MOST_TRIES, establish, is_cheap_to_renew
from .prober import Prober
from .reducer import Reducer
from .sighting import Sighting, coarse_kind, finding_id
from .survey import survey
from .symptoms import graver_symptom, is_symptom_of
from .trigger import Trigger

_REDUCING_SHARE = 0.6
_EDGES_SHARE = 0.1


class Inquiry:
    def __init__(self, bench: Bench, known: Sequence[Known], seconds: float) -> None:
        self.bench, self.known, self.seconds = bench, known, seconds

    def run(self, trial: Trial, history: Iterator[Case]) -> list[Sighting]:
        """At least one sighting, the last of which is of this very failure."""
        if trial.verdict.rule == "timeout":
            self.seconds *= 1.5
        start = Prober(self.bench, trial, time.monotonic() + self.seconds, self.known)
        nature, prober = establish(start, history)
        if prober is None:
            trigger = Trigger(dtypes=(trial.case.dtype,), notes=("seen once, and not again",))
            return [self._sighting(trial, trigger, nature, tries=MOST_TRIES)]
        sighting = self._explain(prober, nature)
        if nature != "steady":
            return [sighting]
        *graver, sighting = self._with_its_fault(sighting)
        familiar = any(known.id == sighting.id and known.looks_like(trial) for known in self.known)
        if not familiar or sighting.trigger.holds(trial.case):
            return [*graver, sighting]
        # Reducing slid into a known fault. Keep out of it, to see whether this is another.
        apart = self._explain(prober.but(known=[*self.known, sighting.known], avoid=True), nature)
        kind, trigger = sighting.trigger.kind, apart.trigger
        if (kind and kind <= trigger.kind) or trigger.has_sizes_of(sighting.trigger):
            apart = replace(apart, id=sighting.id, secondary=sighting.secondary)
        return [*graver, sighting, apart]

    def _explain(self, prober: Prober, nature: str) -> Sighting:
        start = time.monotonic()
        prober.deadline = start + _REDUCING_SHARE * self.seconds
        reducer = Reducer(prober, prober.first)
        reduced = reducer.reduce()
        if (
            nature == "stateful"
            and prober.tries == 1
            and (related := as_relative(prober, reducer.trial))
        ):
            return self._explain(related, nature)
        if not self._stands(prober, reducer.trial):
            if nature == "steady" and not prober.fresh and self.bench.worker.greeting.forks:
                # Earlier probes left something behind. Give each a clean process.
                return self._explain(prober.but(fresh=True), nature)
            reducer, reduced = Reducer(prober, prober.first), False
        trial = reducer.trial
        rest = time.monotonic() + (1 - _REDUCING_SHARE) * self.seconds
        prober.deadline = max(rest, start + self.seconds)
        trigger = survey(prober, trial.case, reducer.stages, reduced)
        earlier = smaller_history(prober, trial.case, self.seconds / 4)
        tries = min(MOST_TRIES, 20 * prober.tries) if nature == "flaky" else prober.tries
        sighting = self._sighting(trial, trigger, nature, earlier, tries)
        if nature != "steady" or prober.thrifty:
            return sighting
        prober.deadline = time.monotonic() + _EDGES_SHARE * self.seconds
        return replace(sighting, edges=passing_edges(prober, trial.case, trigger))

    def _stands(self, prober: Prober, trial: Trial) -> bool:
        """Whether the reduced case fails by itself, in a clean process and given time."""
        if trial is prober.first:
            return True
        if is_cheap_to_renew(self.bench):
            self.bench.worker.renew()
        return prober.but(tries=4 * prober.tries - 3).always(trial.case, 1)

    def _with_its_fault(self, sighting: Sighting) -> list[Sighting]:
        """One fault may break several rules. It is named for the gravest, whichever came first."""
        graver = graver_symptom(self.bench, sighting.trial)
        if graver is None:
            return [sighting]
        identity, _ = attribute(self.bench, graver, self.known)
        found = []
        if identity is None and Prober(self.bench, graver, 0).always(graver.case, 2):
            found = [self._explain(Prober(self.bench, graver, 0, self.known), "steady")]
            identity = found[0].id
        for fault in (*self.known, *(each.known for each in found)):
            if fault.id == identity and is_symptom_of(sighting, fault):
                return [*found, replace(sighting, id=fault.id, secondary=True)]
        return [*found, sighting]

    def _sighting(
        self,
        trial: Trial,
        trigger: Trigger,
        nature: str,
        earlier: tuple[Case, ...] = (),
        tries: int = 1,
    ) -> Sighting:
        name, op = self.bench.worker.target.family, trial.case.call.op
        identity = finding_id(name, op, trial.verdict.rule, coarse_kind(trigger, nature))
        return Sighting(identity, trial, trigger, nature, earlier, tries)
