"""The listener that stores a run as it goes, so that whatever ends it loses at most seconds."""

import contextlib
import time
from datetime import UTC, datetime
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, NoReturn

from .baseline.file import Baseline
from .baseline.packing import pack
from .errors import TiebreakError
from .events import Event, Finished, Judged, Recalled, Refused, Sighted, Skipped, Started
from .findings.ledger import Finding
from .findings.record import record_of, write_files
from .machine import describe_machine
from .results import UNPLANNED, Result
from .results_file import as_table
from .run_folder import RunFolder, refuse_if_taken
from .run_state import RunState
from .settings import STORED_OPTIONS, Settings
from .stored_run import is_news
from .target import Target
from .text import scrub

_SAVE_SECONDS = 2.0


def new_state(
    settings: Settings, targets: list[Target], named: bool, baseline: Baseline | None
) -> RunState:
    refuse_if_taken(settings.out)
    head = {
        "seed": settings.seed,
        "tiebreak": version("tiebreak"),
        "began": datetime.now(UTC).isoformat(timespec="seconds"),
        "seconds": 0.0,
        "options": {name: getattr(settings, name) for name in STORED_OPTIONS},
        "shard": settings.shard,
        "requested": [target.name for target in targets],
        "named": named,
        "plan": "",
        "machine": describe_machine(),
        "baseline": None if baseline is None else {},
    }
    return RunState(head, baseline)


class RunWriter:
    def __init__(self, state: RunState, out: Path | None, folder: RunFolder | None = None) -> None:
        """A `folder` is given to resume. A new one is made only when a target has loaded."""
        self.state, self._out, self.folder = state, out, folder
        self._saved = time.monotonic()
        self._clock = self._saved - state.head["seconds"]
        self._waiting: list[Result] = []
        self._running: tuple[Started, float] | None = None
        """The present target, and when it would have started if it had never been stopped."""

    def __call__(self, event: Event) -> None:
        name = event.target.name
        if isinstance(event, Judged):
            self._waiting += (each for each in event.results if each.serial != UNPLANNED)
            if time.monotonic() > self._saved + _SAVE_SECONDS:
                self._save()
        elif isinstance(event, Started):
            self._start(event)
        elif isinstance(event, Sighted):
            self._sighted(event)
        elif isinstance(event, Recalled):
            entry, recalled = event.entry, self.state.targets[name]["recalled"]
            facts = {"id": entry.id, "op": entry.op, "summary": entry.what}
            recalled[:] = [each for each in recalled if each["id"] != entry.id]
            recalled.append(facts | {"outcome": event.outcome})
        elif isinstance(event, Refused):
            calls = [call | {"why": scrub(call["why"])} for call in event.calls]
            self.state.targets[name]["refused"] = calls
        elif isinstance(event, Finished):
            self._save()
            self.state.targets[name] |= {
                "finished": event.whole,
                "out_of_time": event.out_of_time,
                "behaviours": event.behaviours,
                "answered": pack(event.answered) if event.answered else "",
            }
            self._save()
            self._running = None
        elif isinstance(event, Skipped):
            reason = scrub(event.reason, 700)
            self.state.skipped.append({"name": name, "reason": reason, "error": event.is_error})

    def has_news(self) -> bool:
        refusals = any(target["refused"] for target in self.state.targets.values())
        return refusals or any(map(is_news, self.state.findings()))

    def close(self, ending: str) -> Path | None:
        """Finish the folder and return it, or None if no target ever started."""
        if self.folder is None:
            return None
        with contextlib.closing(self.folder):
            self._save()
            if ending != "interrupted":
                self.folder.parts.join(self.state.ledger.aliases)
                self.folder.save(self.state.record(ending))
        return self.folder.path

    def nothing_ran(self, ending: str) -> NoReturn:
        reasons = [each["reason"] for each in self.state.skipped]
        raise TiebreakError("\n".join(reasons) or f"the run was {ending} before it began.")

    def _start(self, event: Started) -> None:
        began = datetime.fromisoformat(self.state.head["began"])
        self.folder = self.folder or RunFolder.new(self._out, began)
        if event.target.name not in self.state.targets:
            self.state.adopt(_target_record(event))
        target = self.state.targets[event.target.name]
        if target["revision"] != event.revision:
            raise TiebreakError(
                f"{target['name']} was {target['revision']} when this run began, and is now "
                f"{event.revision}. Start a new run."
            )
        self._running = event, time.monotonic() - target["seconds"]
        self._save()

    def _sighted(self, event: Sighted) -> None:
        assert self.folder is not None and self._running is not None
        sighting, target, ledger = event.sighting, event.target, self.state.ledger
        if sighting.secondary:
            ledger.add_symptom(target.name, sighting.known)
        else:
            greeting = self._running[0].greeting
            record = record_of(sighting, target, greeting)
            record["found_after"] = round(time.monotonic() - self._clock, 2)
            finding = Finding(record, sighting.trial.case, [sighting.known, *sighting.others])
            if ledger.is_smallest(finding):
                self.folder.draft(record, partial(write_files, sighting, target, greeting, record))
            ledger.add(finding)
        self.folder.save(self.state.record("interrupted"))

    def _save(self) -> None:
        assert self.folder is not None
        self._saved = time.monotonic()
        self.state.head["seconds"] = round(self._saved - self._clock, 2)
        if self._running is not None:
            name, since = self._running[0].target.name, self._running[1]
            self.state.targets[name]["seconds"] = round(self._saved - since, 2)
            results, self._waiting = self._waiting, []
            if results:
                self.folder.parts.add(self.state.count(name, as_table(name, results)))
        self.folder.save(self.state.record("interrupted"))


def _target_record(event: Started) -> dict[str, Any]:
    target, greeting, domains = event.target, event.greeting, event.domains
    return {
        "name": target.name,
        "family": target.family,
        "version": greeting.version,
        "revision": event.revision,
        "kernel_file": target.path is not None,
        "threads": greeting.threads,
        "seconds": 0.0,
        "finished": False,
        "out_of_time": False,
        "planned": event.planned,
        "dtypes": {op: domain.dtypes for op, domain in domains.items()},
        "layouts": list(dict.fromkeys(k for d in domains.values() for k in d.possible_layouts)),
        "contract": greeting.contract_data,
        "behaviours": [],
        "answered": "",
        "recalled": [],
        "refused": [],
    }
