"""Going on with a run that was stopped."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .campaign import Progress
from .errors import TiebreakError
from .events import Listener
from .results_file import by_target
from .run import baseline_of, crew, drive
from .run_folder import RunFolder
from .run_state import RunState, stored_finding
from .settings import PLAN_OPTIONS, Settings
from .store import RunWriter
from .stored_run import StoredRun, open_run
from .target import Target
from .targets import is_built_in, resolve_all


def resumed_settings(
    run: StoredRun, given: Mapping[str, Any], usual: Mapping[str, Any]
) -> Settings:
    """The run's own, with what is `given` now or is `usual` for the rest."""
    if run.record["complete"]:
        raise TiebreakError(f"the run in {run.folder} is complete, so there is nothing to resume.")
    if run.record["ending"] == "partial":
        raise TiebreakError(f"{run.folder} was merged. Resume its shards, and merge them again.")
    own = run.record["options"] | {"seed": run.record["seed"], "shard": run.record["shard"]}
    then = Settings(**own | {"out": run.folder})
    now = Settings(**{**usual, **own, "out": run.folder, **given})
    for name in (*PLAN_OPTIONS, "seed", "shard", "out"):
        if getattr(now, name) != getattr(then, name):
            raise TiebreakError(f"a resumed run keeps its own {name}. Leave that option out.")
    if (run.record["baseline"] is None) != (now.baseline is None):
        had = "no baseline, so it cannot take one" if now.baseline else "a baseline: name it again"
        raise TiebreakError(f"the run in {run.folder} had {had}.")
    return now


def resume(
    folder: Path, specs: Sequence[str | Path], settings: Settings, listeners: Sequence[Listener]
) -> Path:
    with crew(settings) as lanes, contextlib.closing(RunFolder(folder)) as held:
        run = open_run(folder)
        targets = _targets(run, specs)
        state = RunState(run.head, baseline_of(settings))
        for record in run.findings:
            state.ledger.add(stored_finding(run, record))
        before = dict(_progress(run, state))
        return drive(lanes, RunWriter(state, folder, held), settings, targets, listeners, before)


def _targets(run: StoredRun, specs: Sequence[str | Path]) -> list[Target]:
    requested = run.record["requested"]
    targets = {target.name: target for target in (resolve_all(specs) if specs else ())}
    if strangers := [name for name in targets if name not in requested]:
        raise TiebreakError(f"{strangers[0]} is not a target of this run: {', '.join(requested)}.")
    for name in (name for name in requested if name not in targets):
        if not is_built_in(name):
            raise TiebreakError(
                f"a stored run never chooses code to execute, so name {name} again with -t."
            )
        (targets[name],) = resolve_all([name])
    return [targets[name] for name in requested]


def _progress(run: StoredRun, state: RunState) -> Iterator[tuple[str, Progress]]:
    """Count the stored results into `state`, which run.json may have been a moment behind."""
    for target in run.targets:
        name = target["name"]
        state.adopt(target)
        serials = defaultdict(list)
        for table in by_target(run.folder, name):
            state.count(name, table)
            for band in () if target["finished"] else pc.unique(table["band"]).to_pylist():
                of_band = pc.equal(table["band"], pa.scalar(band))
                serials[band].append(table["serial"].filter(of_band).to_numpy())
        found = (each for key, each in state.ledger.findings.items() if key[0] == name)
        known = [known for finding in found for known in finding.seen]
        stored = {band: np.sort(np.concatenate(parts)) for band, parts in serials.items()}
        yield name, Progress(target["finished"], target["seconds"], stored, known)
