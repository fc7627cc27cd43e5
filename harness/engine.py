"""The engine: it puts every lane on one target after another, and tells its listeners."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from ..suites.domain import compile_seconds
from .campaign import Campaign, Progress
from .contract import narrowed
from .errors import TiebreakError
from .events import Listener, Loading, Skipped
from .lanes import Crew
from .settings import Settings
from .target import Target
from .worker import Greeting

if TYPE_CHECKING:
    from .baseline.file import Baseline

_SLOWEST_SHARE = 1 / 12
_SLOWEST_UNTIMED = 120.0


class Engine:
    def __init__(
        self,
        settings: Settings,
        lanes: Crew,
        emit: Listener,
        has_news: Callable[[], bool],
        baseline: "Baseline | None",
    ) -> None:
        self.settings, self.plan, self.lanes, self.emit = settings, settings.plan, lanes, emit
        self._has_news, self._baseline = has_news, baseline
        self.stopped = False
        """Whether `fail_fast` has ended the run."""

    def run(self, targets: Sequence[Target], named: bool, before: Mapping[str, Progress]) -> None:
        """`before` says how far each target had come, if the run is resumed."""
        for target in targets[1:]:  # so that a broken kernel file is told before any time is spent
            if target.path:
                self._open(target, None)
        spent = 0.0
        for number, target in enumerate(targets):
            progress = before.get(target.name, Progress())
            if progress.finished:
                spent += progress.seconds
                continue
            seconds = self.settings.seconds_for_next(len(targets) - number, spent)
            self.emit(Loading(target))
            try:
                greeting = self._open(target, seconds)
            except TiebreakError as error:
                if (named and len(targets) == 1) or (target.path and number == 0):
                    raise
                self.emit(Skipped(target, str(error), named or not isinstance(error, NothingToRun)))
                continue
            campaign = Campaign(self.settings, self.lanes, self.emit, target, greeting, progress)
            stretch = self.plan.profile.stretch(compile_seconds(campaign.domains))
            stretch = 1 if self.settings.time else stretch
            spent += (
                campaign.run(seconds and seconds * stretch, self._baseline, self._stop) / stretch
            )
            if self.stopped:
                return

    def _stop(self) -> bool:
        self.stopped = self.settings.fail_fast and self._has_news()
        return self.stopped

    def _open(self, target: Target, seconds: float | None) -> Greeting:
        slowest = _SLOWEST_UNTIMED if seconds is None else max(1.0, seconds * _SLOWEST_SHARE)
        greeting = self.lanes.open(target, self.plan, self.settings.timeout, slowest)
        if not narrowed(greeting.contract, self.plan.ops, self.plan.dtypes):
            contract = greeting.contract
            dtypes = dict.fromkeys(d for terms in contract.values() for d in terms.domain.dtypes)
            raise NothingToRun(
                f"{target.name} has nothing to run with these ops and dtypes. "
                f"It has {', '.join(contract)}, on {', '.join(dtypes) or 'no dtype they take'}."
            )
        return greeting


class NothingToRun(TiebreakError):
    pass
