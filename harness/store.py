"""The listener that writes a run folder."""

import json
import time
from collections import Counter
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any, NoReturn

from ..reference_impl.dtypes import NAMES
from .errors import TiebreakError
from .events import Event, Finished, Judged, Sighted, Skipped, Started
from .findings.record import Finding, in_causes
from .machine import describe_machine
from .results_file import ResultsFile
from .settings import Settings
from .stored_run import FORMAT, RECORD, RESULTS, RUNS
from .text import scrub


class RunWriter:
    def __init__(self, settings: Settings, named: bool) -> None:
        self.settings, self.named = settings, named
        self.plan_digest = ""
        self._began, self._clock = datetime.now(UTC), time.monotonic()
        self._folder: Path | None = None
        self._started: dict[str, Started] = {}
        self._targets: dict[str, dict[str, Any]] = {}
        self._skipped: list[dict[str, Any]] = []
        self._findings: dict[str, Finding] = {}
        self._records: dict[str, dict[str, Any]] = {}
        self._failures: Counter[tuple[str | None, str]] = Counter()
        if settings.out is not None:
            _refuse_if_taken(settings.out)

    def __call__(self, event: Event) -> None:
        name = event.target.name
        if isinstance(event, Judged):
            self._count(self._targets[name], event)
        elif isinstance(event, Started):
            self._start(event)
        elif isinstance(event, Sighted):
            self._sighted(event)
        elif isinstance(event, Finished):
            self._targets[name] |= {"seconds": round(event.seconds, 2)}
            self._targets[name] |= {
                "out_of_time": event.out_of_time,
                "behaviours": event.behaviours,
            }
        elif isinstance(event, Skipped):
            self._skipped.append({"name": name, "reason": scrub(event.reason, 700)})
            self._skipped[-1]["error"] = event.is_error

    def close(self, ending: str) -> Path | None:
        """Finish the folder and return it, or None if no target ever started."""
        if self._folder is not None:
            self._results.close()
            self._write_record(ending)
        return self._folder

    def nothing_ran(self, ending: str) -> NoReturn:
        reasons = [each["reason"] for each in self._skipped]
        raise TiebreakError("\n".join(reasons) or f"the run was {ending} before it began.")

    def _start(self, event: Started) -> None:
        if self._folder is None:
            self._folder = self._make_folder()
            self._results = ResultsFile(self._folder / RESULTS)
        name, greeting, domains = event.target.name, event.greeting, event.domains
        self._started[name] = event
        self._targets[name] = {
            "name": name,
            "version": greeting.version,
            "checks": 0,
            "kernel_file": event.target.path is not None,
            "threads": greeting.threads,
            "seconds": None,
            "out_of_time": False,
            "planned": event.planned,
            "verdicts": Counter(),
            "unreduced": 0,
            "behaviours": [],
            "dtypes": {op: domain.dtypes for op, domain in domains.items()},
            "layouts": list(dict.fromkeys(kind for d in domains.values() for kind in d.layouts)),
            "contract": greeting.contract_data,
        }
        self._write_record("interrupted")

    def _count(self, target: dict[str, Any], event: Judged) -> None:
        self._results.add(target["name"], event.results)
        target["verdicts"].update(result.verdict for result in event.results)
        for result in event.results:
            if result.failed:
                self._failures[result.finding, result.dtype] += 1
                target["unreduced"] += result.finding is None

    def _sighted(self, event: Sighted) -> None:
        assert self._folder is not None
        sighting, started = event.sighting, self._started[event.target.name]
        seconds = time.monotonic() - self._clock
        finding = self._findings.setdefault(
            sighting.id, Finding(started.target, started.greeting, seconds)
        )
        finding.sightings.append(sighting)
        self._records[sighting.id] = finding.store(self._folder)
        self._write_record("interrupted")

    def _make_folder(self) -> Path:
        folder, tries = self.settings.out, 0
        try:
            if folder is not None:
                _refuse_if_taken(folder)
                (folder / "repro").mkdir(parents=True)  # fails for the second of two runs at once
                return folder
            while True:
                stamp = f"{self._began:%Y%m%d-%H%M%S}" + (f"-{tries}" if tries else "")
                folder, tries = RUNS / stamp, tries + 1
                try:
                    (folder / "repro").mkdir(parents=True)
                except FileExistsError:
                    if not folder.is_dir():
                        raise
                else:
                    return folder
        except OSError as error:
            raise TiebreakError(
                f"cannot make the run folder {folder}: {error.strerror}. Choose another with --out."
            ) from None

    def _write_record(self, ending: str) -> None:
        assert self._folder is not None
        settings, findings = self.settings, []
        for identity, record in self._records.items():
            hits = {dtype: n for (found, dtype), n in self._failures.items() if found == identity}
            dtypes = [name for name in NAMES if name in hits or name in record["dtypes"]]
            findings.append(record | {"dtypes": dtypes, "failures": sum(hits.values())})
        for name, target in self._targets.items():
            target["checks"] = self._results.checks.get(name, 0)
        options = ("profile", "ops", "dtypes", "cases", "time", "max_elements", "timeout", "jobs")
        record = {
            "format": FORMAT,
            "seed": settings.seed,
            "complete": ending == "done",
            "ending": ending,
            "tiebreak": version("tiebreak"),
            "began": self._began.isoformat(timespec="seconds"),
            "seconds": round(time.monotonic() - self._clock, 2),
            "options": {name: getattr(settings, name) for name in options},
            "named": self.named,
            "plan": self.plan_digest,
            "machine": describe_machine(),
            "targets": list(self._targets.values()),
            "skipped": self._skipped,
            "findings": in_causes(findings),
        }
        draft = self._folder / f"{RECORD}.part"
        draft.write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8")
        draft.replace(self._folder / RECORD)


def _refuse_if_taken(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise TiebreakError(f"{folder} already exists, and is kept. Give --out a new folder.")
