"""One target's turn: replay what a baseline knows, run the plan, and explain what fails."""

import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ..reference_impl.dtypes import Array
from .contract import narrowed
from .docket import Docket, Group
from .events import Finished, Judged, Listener, Recalled, Refused, Sighted, Started
from .findings.known import Known
from .findings.sighting import Sighting
from .lanes import Crew
from .machine import describe_machine, machine_kind
from .plan import blocks, planned, without
from .revision import revision
from .schedule import Schedule
from .settings import Settings
from .target import Target
from .tasks import BlockDone
from .worker import Greeting

if TYPE_CHECKING:
    from .baseline.file import Baseline

_GRACE_SECONDS = 2.5
_LATE_SECONDS = 3.5
_EXPLAINING_SHARE = 0.45
_REFUND_SHARE = 1 / 6
"""How much longer a target may get, for time that went on explaining its failures."""
_CHORE_SHARE = 0.05
_TICK_SECONDS = 1.0


@dataclass(frozen=True)
class Progress:
    """How far a target had come when its run was stopped."""

    finished: bool = False
    seconds: float = 0.0
    serials: Mapping[str, Array] = field(default_factory=dict)
    """For each band, the cases that are stored, in order."""
    known: Sequence[Known] = ()


class Campaign:
    def __init__(
        self,
        settings: Settings,
        lanes: Crew,
        emit: Listener,
        target: Target,
        greeting: Greeting,
        progress: Progress,
    ) -> None:
        self.settings, self.plan, self.lanes, self.emit = settings, settings.plan, lanes, emit
        self.target, self.greeting, self.progress = target, greeting, progress
        self.domains = narrowed(greeting.contract, self.plan.ops, self.plan.dtypes)
        self.revision = revision(target, greeting)
        self.docket = Docket(progress.known, patient=settings.cases is not None)

    def run(
        self, seconds: float | None, baseline: "Baseline | None", stop: Callable[[], bool]
    ) -> float:
        """Returns the seconds that it took. `stop` is asked whenever something is found."""
        quotas, shard = self.plan.quotas(self.domains), self.settings.shard
        sizes = {band.name: planned(band, quota, shard) for band, quota in quotas.items()}
        self.emit(Started(self.target, self.greeting, self.revision, self.domains, sizes, seconds))
        schedule = Schedule(
            {
                band: without(blocks(band, quota, shard), self.progress.serials.get(band.name))
                for band, quota in quotas.items()
            }
        )
        chore_seconds = max(self.plan.profile.reduce_seconds / 3, _CHORE_SHARE * (seconds or 0))
        stopped = baseline is not None and any(
            stop() for _ in self._recall(baseline, chore_seconds)
        )
        started = time.monotonic() - self.progress.seconds
        stopped = stopped or any(stop() for _ in self._test(schedule, seconds, started))
        self.emit(Judged(self.target, self.docket.abandon()))
        elapsed = time.monotonic() - started
        short = not (stopped or self.plan.endless or schedule.exhausted)
        chores = [("observe", chore_seconds), ("answered", self.docket.known, chore_seconds)]
        seen = {} if stopped else dict(self.lanes.each(chores))
        self.emit(
            Finished(self.target, elapsed, not stopped, short, seen.get(0, []), seen.get(1, []))
        )
        return elapsed

    def _recall(self, baseline: "Baseline", chore_seconds: float) -> Iterator[None]:
        """Replay the accepted findings and calls that this run's options take in."""
        plan, target, settled = self.plan, self.target, {each.id for each in self.progress.known}
        entries = [
            entry
            for entry in baseline.entries.values()
            if entry.target == target.family and entry.id not in settled
            if (memory := baseline.memories.get(entry.id))
            if plan.asks(memory.cases[-1].call.op, memory.cases[-1].dtype, memory.cases[-1].x.size)
        ]
        budget, here = plan.profile.reduce_seconds, machine_kind(describe_machine())
        calls = (
            (baseline.memories[e.id], self.revision not in e.seen_in, self.docket.known, budget)
            for e in entries
        )
        for number, (outcome, sightings) in self.lanes.each(("recall", *call) for call in calls):
            entry, memory = entries[number], baseline.memories[entries[number].id]
            if outcome == "passes":
                sure = memory.machine == here and memory.seen[0].nature != "flaky"
                outcome = "fixed" if sure else "unconfirmed"
            if sightings or not entry.fixed:
                self.emit(Recalled(target, entry, outcome))
            self.docket.learn(sightings)
            yield from self._tell(sightings)
        specs = baseline.answered_by(target.name, target.family)
        specs = [s for s in specs if plan.asks(s["call"]["op"], s["dtype"], math.prod(s["shape"]))]
        for _, refusals in self.lanes.each([("refused", specs, 4 * chore_seconds)] * bool(specs)):
            self.emit(Refused(target, refusals))
            yield

    def _test(self, schedule: Schedule, seconds: float | None, started: float) -> Iterator[None]:
        lanes, docket, explaining = self.lanes, self.docket, 0.0
        groups: dict[int, Group] = {}
        most_refunded = 0 if self.settings.time else _REFUND_SHARE * (seconds or 0)
        while True:
            elapsed = time.monotonic() - started
            refund = min(explaining / lanes.count, most_refunded)
            left = math.inf if seconds is None else seconds + refund - elapsed
            for lane in lanes.idle():
                testing = left > 0 and not schedule.exhausted
                # Explaining a flood of failures must not take the time for finding others.
                share = _EXPLAINING_SHARE * elapsed * lanes.count + _GRACE_SECONDS
                swamped = testing and explaining > share
                if not swamped and (taken := docket.take(elapsed, left < -_GRACE_SECONDS)):
                    groups[lane], suspects = taken
                    budget = min(self.plan.profile.reduce_seconds, max(left, 0) + _LATE_SECONDS)
                    lanes.submit(lane, "investigate", suspects, docket.known, budget)
                elif testing:
                    block = schedule.take(lane)
                    lanes.submit(lane, "run", block, docket.known, docket.has_hung, left)
            if not lanes.busy:
                return
            lane, done = self._next_answer()
            if isinstance(done, BlockDone):
                schedule.finish(lane, done.block, done.rest, done.seconds)
                self.emit(Judged(self.target, done.results + docket.add(done.suspects)))
            else:
                explaining += done.inquiry_seconds
                told = list(self._tell(done.sightings))
                self.emit(Judged(self.target, docket.close(groups[lane], done)))
                yield from told

    def _next_answer(self) -> tuple[int, Any]:
        while not self.lanes.wait(_TICK_SECONDS):
            self.emit(Judged(self.target, []))  # so that what is finished is stored meanwhile
        return self.lanes.next_answer()

    def _tell(self, sightings: Sequence[Sighting]) -> Iterator[None]:
        for sighting in sightings:
            self.emit(Sighted(self.target, sighting))
        if sightings:
            yield
