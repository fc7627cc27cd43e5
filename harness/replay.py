"""Replaying a stored finding, on its own target or another."""

import zipfile
from pathlib import Path
from typing import Any, NamedTuple

from ..suites.case import Case
from .adapting import adapted
from .errors import TiebreakError, unknown
from .findings.evidence import evidence, show_call, show_input
from .findings.nature import MOST_TRIES
from .judge import Verdict
from .stored_case import load_cases
from .stored_run import RECORD, RUNS, StoredRun, open_run
from .targets import Target, is_built_in, resolve, spec_to_suggest
from .trials import Bench
from .worker import Worker


class Replayed(NamedTuple):
    target: Target
    version: str
    verdict: Verdict
    evidence: dict[str, str]
    copied: bool
    """Whether this target could not be given the input's layout."""
    lost: list[str]
    """The options that it could not be given."""


def find(
    identity: str, folder: Path | None, spec: str | None = None
) -> tuple[StoredRun, dict[str, Any]]:
    """The finding with this id: in `folder`, or else here or in the newest run that has it.

    Where several releases in a run have it, that of `spec` comes first.
    """
    folders = [folder] if folder else [Path(), *sorted(RUNS.glob("*"), reverse=True)]
    seen: list[str] = []
    for each in folders:
        if folder or (each / RECORD).exists():
            run = open_run(each)
            for finding in sorted(run.findings, key=lambda f: f.get("target") != spec):
                if finding.get("id") == identity:
                    return run, finding
                seen.append(str(finding.get("id")))
    if seen:
        raise unknown("finding", identity, list(dict.fromkeys(seen))[:20])
    if folder:
        raise TiebreakError(f"the run in {folder} has no findings.")
    raise TiebreakError(f"no run under {RUNS}/ has a finding. Name its folder with --run.")


def stored_calls(run: StoredRun, finding: dict[str, Any]) -> tuple[list[Case], Case, int]:
    """The earlier calls that a finding needs, its own call, and how often to try that."""
    try:
        *earlier, case = load_cases(run.folder / finding["inputs"], finding["calls"])
        return earlier, case, min(int(finding["tries"]), MOST_TRIES)
    except (OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile) as error:
        where = run.folder / str(finding.get("inputs", RECORD))
        raise TiebreakError(f"{where} is missing or damaged: {error}.") from None


def replay(
    run: StoredRun, finding: dict[str, Any], spec: str | None, timeout: float | None
) -> Replayed:
    earlier, case, tries = stored_calls(run, finding)
    name = str(finding.get("target"))
    if spec is None and not is_built_in(name):
        raise TiebreakError(
            f"this finding is on {name}, and a stored run never chooses code to execute. "
            f"Name it yourself, as in: -t {spec_to_suggest(name)}"
        )
    target = resolve(spec or name)
    with Worker(target) as worker:
        contract = worker.greeting.contract
        given = adapted(case, contract)
        if given is None:
            raise TiebreakError(
                f"{target.name} cannot express {show_call(case)} on {show_input(case)}."
            )
        before = [each for each in (adapted(c, contract) for c in earlier) if each is not None]
        trial = Bench(worker, timeout).replay(given, before, tries)
        seen = evidence(trial, contract[case.call.op])
    lost = [name for name, value in case.call.options if (name, value) not in given.call.options]
    copied = given.layout != case.layout
    return Replayed(target, worker.greeting.version, trial.verdict, seen, copied, lost)
