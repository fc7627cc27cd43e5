"""Recording a run's findings in a baseline, with all that people wrote there left as it is."""

import contextlib
import shutil
from collections import defaultdict
from math import prod
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit
from tomlkit.items import Array, Table

from ...reference_impl.dtypes import FLOATS, NAMES
from ..errors import TiebreakError
from ..findings.conditions import Among
from ..findings.features import FLOAT_ONLY
from ..findings.ledger import SEEN, Finding
from ..findings.record import trigger_words
from ..machine import machine_kind
from ..replay import stored_calls
from ..run_state import stored_finding
from ..settings import Settings
from ..stored_run import RECORD, StoredRun, from_baseline
from ..validation import read_text
from .file import BESIDE, FORMAT, Baseline, inputs_folder, read_baseline, read_sample
from .packing import pack
from .sample import Spec, case_of, in_words

_LONGEST_LINE = 1 << 14
_OPENING = f"""\
# Findings that tiebreak is not to fail on. Give each a reason and a link; comments are kept.
# Delete an entry, or one of its dtypes, to fail on it again. `replay` and [answered] are
# tiebreak's own: the reduced inputs, and a sample of the calls that each target answered.
format = {FORMAT}
"""


class Accepted(NamedTuple):
    added: list[dict[str, Any]]
    updated: list[dict[str, Any]]
    fixed: list[dict[str, Any]]


def accept(run: StoredRun, path: Path, reason: str = "", link: str = "") -> Accepted:
    for name, text in (("--reason", reason), ("--link", link)):
        if text.encode(errors="ignore").decode() != text:
            raise TiebreakError(f"{name} is not UTF-8 text.")
    old = read_baseline(path) if path.exists() else Baseline()
    document = tomlkit.parse((path.exists() and read_text(path)) or _OPENING)
    tables = {table["id"]: table for table in document.get("finding", ())}
    groups: dict[str, list[Finding]] = defaultdict(list)  # one for each release that has it
    for record in sorted(run.findings, key=lambda each: (each["target"], each["op"], each["id"])):
        groups[record["id"]].append(stored_finding(run, record))
    done, beside = Accepted([], [], []), {}
    for identity, group in groups.items():
        facts = _facts(run, group, old)
        if len(facts["replay"]) > _LONGEST_LINE:
            beside[f"{identity}.txt"], facts["replay"] = facts["replay"], f"{BESIDE}{identity}.txt"
        if identity not in tables:
            _append(document, facts, reason, link)
            done.added.append(group[0].record)
        elif _update(tables[identity], facts):
            done.updated.append(group[0].record)
    for each in from_baseline(run.record, "fixed"):
        if each["id"] in tables and "fixed" not in tables[each["id"]]:
            tables[each["id"]]["fixed"] = _target(run, each["target"])["revision"]
            done.fixed.append(each)
    for target in run.targets:
        if target["answered"] or target["refused"]:
            answered = document.setdefault("answered", tomlkit.table())
            answered[target["name"]] = _sample(run, target, old)
    _write(path, tomlkit.dumps(document), beside)
    return done


def _target(run: StoredRun, name: str) -> dict[str, Any]:
    return next(target for target in run.targets if target["name"] == name)


def _facts(run: StoredRun, group: list[Finding], old: Baseline) -> dict[str, Any]:
    best = min(group, key=lambda finding: finding.size)
    record, targets = best.record, [_target(run, finding.key[0]) for finding in group]
    seen = [known for finding in (best, *group) for known in finding.seen]
    dtypes = {name for finding, target in zip(group, targets) for name in _dtypes(finding, target)}
    revisions = {target["revision"] for target in targets}
    entry, memory = old.entries.get(record["id"]), old.memories.get(record["id"])
    tested = {name for target in targets for name in target["dtypes"].get(record["op"], ())}
    dtypes |= set((entry and entry.dtypes) or ()) - tested
    if entry and memory and revisions & set(entry.seen_in):  # more of the same target
        seen += memory.seen if all(each.record.get("status") != "spread" for each in group) else ()
        dtypes, revisions = {*dtypes, *(entry.dtypes or ())}, {*revisions, *entry.seen_in}
    seen = list(dict.fromkeys(seen))
    earlier, case, tries = stored_calls(run, record)
    replay = {
        "calls": record["calls"],
        "tries": tries,
        "seen": SEEN.dump_python(seen, mode="json"),
        "edges": [key for key in record["edges"] if all(key in f.record["edges"] for f in group)],
        "machine": machine_kind(record.get("machine", run.record["machine"])),
    }
    return {
        "id": record["id"],
        "target": targets[0]["family"],
        "op": record["op"],
        "what": record["summary"],
        "when": trigger_words([known for known in seen if not known.secondary]),
        "dtypes": [name for name in NAMES if name in dtypes],
        "seen_in": sorted(revisions),
        "replay": pack(replay, [each.x for each in (*earlier, case)]),
    }


def _dtypes(finding: Finding, target: dict[str, Any]) -> set[str]:
    """Those it was seen in, and those of the run that it was not seen to spare."""
    dtypes = set(finding.record["dtypes"])
    for trigger in (known.trigger for known in finding.own):
        among = (c for c in trigger.conditions if isinstance(c, Among) and c.name == "dtype")
        possible = set(FLOATS if trigger.needs & set(FLOAT_ONLY) else NAMES)
        possible -= {name for condition in among for name in condition.clear}
        dtypes |= possible & set(target["dtypes"].get(finding.record["op"], ()))
    return dtypes


def _append(document: tomlkit.TOMLDocument, facts: dict[str, Any], reason: str, link: str) -> None:
    words = {name: value for name, value in facts.items() if name not in ("seen_in", "replay")}
    table = words | {"reason": reason, "link": link} | facts
    document.setdefault("finding", tomlkit.aot()).append(table)


def _update(table: Table, facts: dict[str, Any]) -> bool:
    """Returns whether what it excuses has changed."""
    changed = set()
    for name, value in facts.items():
        held = table.get(name)
        if isinstance(held, Array):  # edited in place, for the comments between its items
            if set(held) != set(value):
                changed.add(name)
                for item in set(held) - set(value):
                    held.remove(item)
                held.extend([item for item in value if item not in held])
        elif held != value:
            changed.add(name)
            table[name] = value
    return bool(table.pop("fixed", None) or changed & {"when", "dtypes"})


def _sample(run: StoredRun, target: dict[str, Any], old: Baseline) -> str:
    """The run's answered calls, and the earlier ones that it gives no reason to drop."""
    try:
        specs = read_sample(target["answered"]) if target["answered"] else []
    except TiebreakError:
        where = f"the answered calls of {target['name']}"
        raise TiebreakError(f"{run.folder / RECORD} is damaged: {where} are unreadable.") from None
    plan, refused = Settings(**run.record["options"]).plan, {r["call"] for r in target["refused"]}

    def stays(spec: Spec) -> bool:
        if run.record["baseline"] is None:  # nothing was replayed, so its own sample stands
            return not plan.asks(spec["call"]["op"], spec["dtype"], prod(spec["shape"]))
        return not refused or in_words(spec, case_of(spec)) not in refused

    kept = [spec for spec in old.answered_by(target["name"], target["family"]) if stays(spec)]
    return pack([*kept, *(spec for spec in specs if spec not in kept)])


def _write(path: Path, text: str, beside: dict[str, str]) -> None:
    real = path.resolve()
    draft = real.with_name(f".{real.name}.part")
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        for name, packed in beside.items():
            inputs_folder(path).mkdir(exist_ok=True)
            draft.write_text(packed, encoding="utf-8")
            shutil.move(draft, inputs_folder(path) / name)
        crlf = real.exists() and b"\r\n" in real.read_bytes()
        draft.write_text(text, encoding="utf-8", newline="\r\n" if crlf else "\n")
        if real.exists():
            shutil.copymode(real, draft)
        draft.replace(real)
    except OSError as error:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise TiebreakError(f"cannot write {path}: {error.strerror}. It is as it was.") from None
