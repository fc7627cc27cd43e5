"""Reading a baseline file."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from math import prod
from pathlib import Path
from typing import Any

import xxhash
from pydantic import BaseModel, ConfigDict, ValidationError

from ...reference_impl.dtypes import NAMES
from ...reference_impl.ops import OPS
from ..errors import TiebreakError, unknown
from ..findings.ledger import SEEN
from ..stored_case import rebuild
from ..validation import first_problem, read_text, read_toml, refuse_unknown_keys
from .memory import Memory
from .packing import DAMAGE, unpack

FORMAT = 1
BESIDE = "file:"
"""Starts a `replay` that was too long for a line, and names the file that holds it."""


class Entry(BaseModel):
    model_config = ConfigDict(strict=True)

    id: str
    target: str = ""
    op: str = ""
    what: str = ""
    when: str = ""
    dtypes: list[str] | None = None
    reason: str = ""
    link: str = ""
    seen_in: list[str] = []
    fixed: str = ""
    replay: str = ""

    def unexcused(self, dtypes: Iterable[str]) -> list[str]:
        """An entry that lists no dtypes excuses them all."""
        return [] if self.dtypes is None else [name for name in dtypes if name not in self.dtypes]


class _Document(BaseModel):
    model_config = ConfigDict(strict=True)

    format: int = FORMAT
    finding: list[dict[str, Any]] = []
    answered: dict[str, str] = {}


@dataclass
class Baseline:
    entries: dict[str, Entry] = field(default_factory=dict)
    memories: dict[str, Memory] = field(default_factory=dict)
    answered: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    """For each target, calls that it answered."""
    digest: str = ""
    """Equal for files that differ only in comments and spacing."""

    def answered_by(self, name: str, family: str) -> list[dict[str, Any]]:
        """A target's own sample, or else that of its family, or of the release listed last."""
        releases = [each for each in reversed(self.answered) if each.startswith(f"{family}@")]
        samples = (self.answered.get(each) for each in (name, family, *releases))
        return next((sample for sample in samples if sample is not None), [])


def inputs_folder(path: Path) -> Path:
    return path.with_suffix(".inputs")


def read_baseline(path: Path) -> Baseline:
    if not path.exists():
        raise TiebreakError(
            f"there is no baseline {path}. Make one with: tiebreak accept RUN --baseline {path}"
        )
    data, baseline, where = read_toml(path), Baseline(), ""
    if isinstance(data.get("format"), int) and data["format"] > FORMAT:
        raise TiebreakError(
            f"{path} has format {data['format']}, and this tiebreak reads {FORMAT}. Upgrade it."
        )
    try:
        refuse_unknown_keys(data, _Document.model_fields)
        document = _Document(**data)
        baseline.digest = xxhash.xxh3_64_hexdigest(document.model_dump_json().encode())[:8]
        for number, table in enumerate(document.finding, 1):
            where = f", finding {table.get('id', f'number {number}')}"
            entry = _entry(table)
            if baseline.entries.setdefault(entry.id, entry) is not entry:
                raise TiebreakError("it is listed twice. Keep one entry.")
            if entry.replay:
                baseline.memories[entry.id] = _memory(entry, path)
        for target, packed in document.answered.items():
            where = f", answered calls of {target}"
            baseline.answered[target] = read_sample(packed)
    except ValidationError as error:
        raise TiebreakError(f"{path}{where}: {first_problem(error)}.") from None
    except TiebreakError as error:
        raise TiebreakError(f"{path}{where}: {error}") from None
    return baseline


def _entry(table: dict[str, Any]) -> Entry:
    refuse_unknown_keys(table, Entry.model_fields)
    entry = Entry(**table)
    for dtype in entry.dtypes or ():
        if dtype not in NAMES:
            raise unknown("dtype", dtype, NAMES)
    return entry


def _memory(entry: Entry, path: Path) -> Memory:
    packed = entry.replay
    if packed.startswith(BESIDE):
        packed = read_text(inputs_folder(path) / Path(packed.removeprefix(BESIDE)).name)
    try:
        data, arrays = unpack(packed)
        cases = [rebuild(record, raw) for record, raw in zip(data["calls"], arrays, strict=True)]
        seen = tuple(SEEN.validate_python(data["seen"]))
        if seen[0].id != entry.id or cases[-1].op.name != seen[0].op:
            raise TiebreakError("its replay is that of another finding. Delete that line.")
        return Memory(cases, int(data["tries"]), seen, tuple(data["edges"]), str(data["machine"]))
    except DAMAGE:
        raise TiebreakError("its replay is damaged. Restore that line, or delete it.") from None


def read_sample(packed: str) -> list[dict[str, Any]]:
    try:
        specs = unpack(packed)[0]
        if any(s["call"]["op"] not in OPS or prod(s["shape"]) > 1 << 24 for s in specs):
            raise ValueError
    except DAMAGE:
        raise TiebreakError("they are damaged. Restore that line, or delete it.") from None
    return specs
