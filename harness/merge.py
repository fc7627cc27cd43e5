"""Joining the shards of one plan into one run."""

import contextlib
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa

from .errors import TiebreakError
from .results_file import by_target
from .run_folder import RunFolder, refuse_if_taken
from .run_state import RunState, stored_finding
from .stored_run import RESULTS, StoredRun, open_run

_STATUSES = ("known", "spread", "new")
_OUTCOMES = ("fixed", "unconfirmed", "fails", "moved")
"""Where shards disagree, the later one of each of these stands."""


def merge(folders: Sequence[Path], out: Path, partial_is_fine: bool = False) -> Path:
    refuse_if_taken(out)
    shards = [open_run(folder) for folder in folders]
    _refuse_strangers(shards)
    shards.sort(key=lambda shard: shard.record["shard"])
    gaps = _gaps(shards)
    if gaps and not partial_is_fine:
        raise TiebreakError(f"{'; '.join(gaps)}. To merge what there is, add --partial.")
    head = shards[0].head | {"shard": None}
    head["began"] = min(shard.record["began"] for shard in shards)
    head["seconds"] = max(shard.record["seconds"] for shard in shards)
    state, existed = RunState(head), out.exists()
    folder = RunFolder.new(out, datetime.now())
    try:
        with contextlib.closing(folder):
            _merge_targets(shards, state, folder)
            _merge_findings(shards, state, folder)
            folder.parts.join(state.ledger.aliases)
            folder.save(state.record("partial" if gaps else "done") | {"gaps": gaps})
    except BaseException:  # the shards hold everything, so leave no half of a run
        shutil.rmtree(out, ignore_errors=True)
        if existed:
            out.mkdir(exist_ok=True)
        raise
    return out


def _refuse_strangers(shards: Sequence[StoredRun]) -> None:
    first = shards[0]
    for shard in shards:
        if shard.record["shard"] is None:
            raise TiebreakError(f"{shard.folder} is not a shard. Make those with --shard I/N.")
        ours, theirs = _plan(first), _plan(shard)
        for what in (what for what in ours if ours[what] != theirs.get(what, ours[what])):
            raise TiebreakError(
                f"{first.folder} and {shard.folder} are shards of different plans: "
                f"{what} is {ours[what]} in one and {theirs[what]} in the other."
            )
    for number, times in Counter(shard.record["shard"][0] for shard in shards).items():
        if times > 1:
            where = " and ".join(str(s.folder) for s in shards if s.record["shard"][0] == number)
            total = first.record["shard"][1]
            raise TiebreakError(f"shard {number}/{total} is repeated, in {where}. Name it once.")


def _plan(shard: StoredRun) -> dict[str, Any]:
    record = shard.record
    options = {f"--{name.replace('_', '-')}": value for name, value in record["options"].items()}
    return {
        "the seed": record["seed"],
        "the number of shards": record["shard"][1],
        **{name: value for name, value in options.items() if name != "--jobs"},
        "the list of targets": ", ".join(sorted(record["requested"])),
        "the plan's digest": record["plan"],
        "the baseline's digest": record.get("baseline_digest", "absent"),
        **{target["name"]: target["revision"] for target in shard.targets},
    }


def _gaps(shards: Sequence[StoredRun]) -> list[str]:
    total, given = shards[0].record["shard"][1], {shard.record["shard"][0] for shard in shards}
    missing = [f"{number}/{total}" for number in range(1, total + 1) if number not in given]
    plural = "shards {} are" if len(missing) > 1 else "shard {} is"
    return [f"{plural.format(', '.join(missing))} missing"] * bool(missing) + [
        f"shard {shard.record['shard'][0]}/{total} is incomplete"
        for shard in shards
        if not shard.record["complete"]
    ]


def _merge_targets(shards: Sequence[StoredRun], state: RunState, folder: RunFolder) -> None:
    for name in shards[0].record["requested"]:
        parts = [target for shard in shards for target in shard.targets if target["name"] == name]
        if parts:
            state.adopt(_joined(parts))
            for shard in shards:
                for table in _results(shard, name):
                    folder.parts.add(state.count(name, table))
    skipped = {each["reason"]: each for shard in shards for each in shard.record["skipped"]}
    state.skipped = list(skipped.values())


def _results(shard: StoredRun, name: str) -> Iterator[pa.Table]:
    rows = 0
    for table in by_target(shard.folder, name):
        rows += len(table)
        yield table
    due = sum(sum(t["verdicts"].values()) for t in shard.targets if t["name"] == name)
    if rows < due or (rows > due and shard.record["complete"]):
        raise TiebreakError(
            f"{shard.folder / RESULTS} is damaged: it has {rows} results of {name}, not {due}."
        )


def _joined(parts: list[dict[str, Any]]) -> dict[str, Any]:
    recalled = [each for part in parts for each in part["recalled"]]
    recalled.sort(key=lambda each: _OUTCOMES.index(each["outcome"]))
    quotas = {band: [part["planned"][band] for part in parts] for band in parts[0]["planned"]}
    return parts[0] | {
        "seconds": max(part["seconds"] for part in parts),
        "finished": all(part["finished"] for part in parts),
        "out_of_time": any(part["out_of_time"] for part in parts),
        "planned": {band: None if None in each else sum(each) for band, each in quotas.items()},
        "recalled": list({each["id"]: each for each in recalled}.values()),
        "refused": list({each["call"]: each for p in parts for each in p["refused"]}.values()),
        "answered": max((part["answered"] for part in parts), key=len),
        "behaviours": max(
            (part["behaviours"] for part in parts),
            key=lambda each: sum(len(b["seen"]) for b in each),
        ),
    }


def _merge_findings(shards: Sequence[StoredRun], state: RunState, folder: RunFolder) -> None:
    worst: dict[tuple[str, str], dict[str, Any]] = {}
    for shard in shards:
        for record in shard.findings:
            finding = stored_finding(shard, record)
            if shard.record["machine"] != state.head["machine"]:
                finding.record["machine"] = shard.record["machine"]
            if state.ledger.is_smallest(finding):
                folder.draft(record, partial(_copy_files, shard, record))
            state.ledger.add(finding)
            if "status" in record:
                both = (worst.get(finding.key, record), record)
                worst[finding.key] = max(both, key=lambda each: _STATUSES.index(each["status"]))
    for key in worst.keys() & state.ledger.findings.keys():
        state.ledger.findings[key].record |= {name: worst[key][name] for name in ("status", "news")}


def _copy_files(shard: StoredRun, record: dict[str, Any], script: Path) -> None:
    for name, path in (("script", script), ("inputs", script.with_suffix(".npz"))):
        shutil.copyfile(shard.file(record[name]), path)
