"""Runs in order, with what each one changed. Only the last needs more than its run.json."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import xxhash

from ..harness.errors import TiebreakError
from ..harness.results_file import read_results
from ..harness.stored_run import RECORD, RESULTS, open_run
from .changes import Change, Ledger, Line, in_order
from .public import scrubbed
from .snapshot import Snapshot, snapshot
from .tables import REPORTED, Tables

_FEWEST_REFUSALS = 8
"""With fewer, a run may have met only the shapes or arguments that were always refused."""


@dataclass(frozen=True)
class History:
    latest: Tables
    runs: list[tuple[Snapshot, list[Change]]]
    """The oldest first."""
    lines: list[Line]

    @property
    def changes(self) -> list[Change]:
        return self.runs[-1][1]


def history_of(folders: Sequence[Path]) -> History:
    """Order the runs by when they began. Copies of one run count once."""
    runs: dict[int, tuple[Path, Snapshot]] = {}
    for folder in folders:
        run = snapshot(scrubbed(open_run(folder)))
        digest = xxhash.xxh3_64_intdigest((folder / RECORD).read_bytes())
        if digest not in runs or (folder / RESULTS).exists():
            runs[digest] = folder, run
    return _in_turn(sorted(runs.values(), key=lambda each: each[1].began))


def diff(old: Path, new: Path) -> History:
    return _in_turn([(folder, snapshot(scrubbed(open_run(folder)))) for folder in (old, new)])


def _in_turn(runs: list[tuple[Path, Snapshot]]) -> History:
    *earlier, (folder, last) = runs
    latest, ledger = Tables(scrubbed(open_run(folder)), REPORTED), Ledger()
    _check_counts(latest)
    for other, _ in earlier:
        if (other / RESULTS).exists():  # not needed, but damage is told wherever it is
            read_results(other, ["check"])
    steps = [(run, ledger.add(run)) for _, run in earlier]
    changes = ledger.add(last, latest.cells)
    if earlier and (earlier[-1][0] / RESULTS).exists():
        changes += _refusals(earlier[-1][0], latest, ledger.lines)
    return History(latest, [*steps, (last, in_order(changes))], ledger.lines)


def _check_counts(tables: Tables) -> None:
    stored = tables.cells.groupby("target")["checks"].sum()
    for target in tables.run.targets if tables.run.record["complete"] else ():
        if stored.get(target["name"], 0) < target["checks"]:
            raise TiebreakError(
                f"{tables.run.folder / RESULTS} is damaged, or of another run: it lacks checks "
                f"of {target['name']} that {RECORD} counts."
            )


def _refusals(previous: Path, latest: Tables, lines: list[Line]) -> Iterator[Change]:
    """Each op and dtype that was answered in the previous run, and only refused in this one."""
    keys = ["target", "op", "dtype"]
    results = read_results(previous, [*keys, "check"]).to_pandas()
    answered = set(results[results["check"]].groupby(keys, observed=True).size().index)
    formerly = {line.target["name"]: line.runs[-2][1]["name"] for line in lines if line.runs[1:]}
    lost: dict[tuple[str, str], list[str]] = {}
    cells = latest.cells
    refused = cells[(cells["state"] == "refused") & (cells["unsupported"] >= _FEWEST_REFUSALS)]
    for name, op, dtype in refused.index:
        if (formerly.get(name), op, dtype) in answered:
            lost.setdefault((name, op), []).append(dtype)
    for (name, op), dtypes in lost.items():
        yield Change("refused", name, f"{op} of {', '.join(dtypes)}", "it was answered before")
