"""The engine: it puts every lane on one target after another, and tells its listeners."""

import math
import time
from collections.abc import Sequence

from .contract import narrowed
from .docket import Docket, Group
from .errors import TiebreakError
from .events import Finished, Judged, Listener, Loading, Sighted, Skipped, Started
from .lanes import Lanes
from .schedule import Schedule
from .settings import Settings
from .target import Target
from .tasks import BlockDone, Investigated
from .worker import Greeting

_SLOWEST_SHARE = 1 / 12
_SLOWEST_UNTIMED = 120.0
_GRACE_SECONDS = 2.5
_LATE_SECONDS = 3.5
_EXPLAINING_SHARE = 0.45


class Engine:
    def __init__(self, settings: Settings, lanes: Lanes, emit: Listener) -> None:
        self.settings, self.plan, self.lanes, self.emit = settings, settings.plan, lanes, emit
        self.stopped = False
        """Whether `fail_fast` has ended the run."""

    def run(self, targets: Sequence[Target], named: bool) -> None:
        for target in targets[1:]:  # so that a broken kernel file is told before any time is spent
            if target.path:
                self._open(target, None)
        spent = 0.0
        for number, target in enumerate(targets):
            seconds = self.settings.seconds_for_next(len(targets) - number, spent)
            self.emit(Loading(target))
            try:
                greeting = self._open(target, seconds)
            except TiebreakError as error:
                if named and number == 0:
                    raise
                self.emit(Skipped(target, str(error), named or not isinstance(error, NothingToRun)))
                continue
            spent += self._run_target(target, greeting, seconds)
            if self.stopped:
                return

    def _open(self, target: Target, seconds: float | None) -> Greeting:
        slowest = _SLOWEST_UNTIMED if seconds is None else max(1.0, seconds * _SLOWEST_SHARE)
        greeting = self.lanes.everywhere("open", target, self.plan, self.settings.timeout, slowest)
        if not narrowed(greeting.contract, self.plan.ops, self.plan.dtypes):
            contract = greeting.contract
            dtypes = dict.fromkeys(d for terms in contract.values() for d in terms.domain.dtypes)
            raise NothingToRun(
                f"{target.name} has nothing to run with these ops and dtypes. "
                f"It has {', '.join(contract)}, on {', '.join(dtypes) or 'no dtype they take'}."
            )
        return greeting

    def _run_target(self, target: Target, greeting: Greeting, seconds: float | None) -> float:
        domains = narrowed(greeting.contract, self.plan.ops, self.plan.dtypes)
        quotas = self.plan.quotas(domains)
        planned = {band.name: quota for band, quota in quotas.items()}
        self.emit(Started(target, greeting, domains, planned, seconds))
        schedule, docket, started = Schedule(quotas), Docket(), time.monotonic()
        groups: dict[int, Group] = {}
        explaining = 0.0
        while not self.stopped:
            elapsed = time.monotonic() - started
            left = math.inf if seconds is None else seconds - elapsed
            working = elapsed * self.settings.jobs
            for lane in self.lanes.idle():
                testing = left > 0 and not schedule.exhausted
                # Explaining a flood of failures must not take the time for finding others.
                swamped = testing and explaining > _EXPLAINING_SHARE * working + _GRACE_SECONDS
                if not swamped and (taken := docket.take(elapsed, left < -_GRACE_SECONDS)):
                    groups[lane], suspects = taken
                    budget = min(self.plan.profile.reduce_seconds, max(left, 0) + _LATE_SECONDS)
                    self.lanes.submit(lane, "investigate", suspects, docket.known, budget)
                elif testing:
                    block = schedule.take(lane)
                    self.lanes.submit(lane, "run", block, docket.known, docket.has_hung, left)
            if not self.lanes.busy:
                break
            lane, done = self.lanes.next_answer()
            if isinstance(done, BlockDone):
                schedule.finish(lane, done.block, done.rest, done.seconds)
                self.emit(Judged(target, done.results + docket.add(done.suspects)))
            else:
                explaining += done.inquiry_seconds
                self._settle(target, docket, groups[lane], done)
        self.emit(Judged(target, docket.abandon()))
        elapsed = time.monotonic() - started
        short = not (schedule.exhausted or self.plan.endless or self.stopped)
        behaviours = []
        if not self.stopped:
            self.lanes.submit(0, "observe", self.plan.profile.reduce_seconds / 3)
            behaviours = self.lanes.next_answer()[1]
        self.emit(Finished(target, elapsed, short, behaviours))
        return elapsed

    def _settle(self, target: Target, docket: Docket, group: Group, done: Investigated) -> None:
        for sighting in done.sightings:
            self.emit(Sighted(target, sighting))
        self.emit(Judged(target, docket.close(group, done)))
        self.stopped = self.settings.fail_fast and bool(done.sightings)


class NothingToRun(TiebreakError):
    pass
