"""A stored run as pandas tables."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from ..harness.errors import TiebreakError
from ..harness.results_file import read_results
from ..harness.stored_run import RESULTS, StoredRun, open_run
from .cells import VERDICTS, cells
from .pairs import Pairs, compare

REPORTED = (
    *("target", "band", "case", "op", "dtype", "rank", "length", "rows", "k", "layout"),
    *("verdict", "rule", "answer", "example", "finding", "check"),
)
"""The columns of `results` that the other tables are made from."""
_FINDING_COLUMNS = [
    *("id", "cause", "target", "op", "dtypes", "verdict", "rule", "nature", "trigger", "elements"),
    *("failures", "call", "input", "got", "due", "script"),
]
_PROBE_COLUMNS = ["topic", "op", "variant", "dtype", "promised"]
_SEEN_COLUMNS = ["n", "k", "saw", "broken", "call", "input", "got"]


@dataclass(frozen=True)
class Tables:
    run: StoredRun
    columns: Sequence[str] | None = None
    """Those of `results` to read, if not all."""

    @cached_property
    def results(self) -> pd.DataFrame:
        """One row for each case that a target reached."""
        table = read_results(self.run.folder, self.columns)
        results = table.to_pandas(split_blocks=True, self_destruct=True)
        pa.default_memory_pool().release_unused()  # or it keeps as much again as the table takes
        return results

    @cached_property
    def findings(self) -> pd.DataFrame:
        """One row for each finding. `status` is empty without a baseline."""
        rows = [
            {name: finding[name] for name in _FINDING_COLUMNS}
            | {"promise": finding["promise"]["kind"], "source": finding["promise"]["url"]}
            | {"status": finding.get("status") or ""}
            for finding in self.run.findings
        ]
        return pd.DataFrame(rows, columns=[*_FINDING_COLUMNS, "promise", "source", "status"])

    @cached_property
    def matrix(self) -> pd.DataFrame:
        """For each target and op that was tried: checks, cases by verdict, and findings."""
        keys = ["target", "op"]
        results = self.results
        counts = results.groupby([*keys, "verdict"], observed=True).size().unstack(fill_value=0)
        matrix = counts.reindex(columns=VERDICTS, fill_value=0)
        matrix.columns = pd.Index(VERDICTS)
        matrix.insert(0, "checks", results.groupby(keys, observed=True)["check"].sum())
        found = self.findings.groupby(keys).size().to_dict()
        matrix["findings"] = [found.get(key, 0) for key in matrix.index]
        return matrix

    @cached_property
    def cells(self) -> pd.DataFrame:
        """For each target, op and dtype: its state, counts, greatest sizes and findings' ids."""
        return cells(self.run, self.results)

    @cached_property
    def behaviours(self) -> pd.DataFrame:
        """One row for each target, probe and size. `saw` is missing if no size was observed."""
        rows = [
            {"target": target["name"], **behaviour, **seen}
            for target in self.run.targets
            for behaviour in target["behaviours"]
            for seen in behaviour["seen"] or [{}]
        ]
        table = pd.DataFrame(rows, columns=["target", *_PROBE_COLUMNS, *_SEEN_COLUMNS, "unseen"])
        return table.astype({"n": "Int64", "k": "Int64", "broken": "boolean"})

    @property
    def differences(self) -> pd.DataFrame:
        """For each two targets and op: the cases that both answered, and how many differ.

        `reasons` names how either one departed from the reference there, and `smallest` is the
        `case` of a small such input in `results`.
        """
        return self._pairs.differences

    @property
    def contrasts(self) -> pd.DataFrame:
        """`differences` by reason. `row_a` and `row_b` are the rows of one case in `results`."""
        return self._pairs.contrasts

    @cached_property
    def _pairs(self) -> Pairs:
        return compare(self.results)

    def smallest_examples(self, keys: list[str], verdicts: list[str]) -> dict[Any, Any]:
        """For each value of `keys`, the row of the smallest such case that has an example."""
        kept = self.results["example"].notna() & self.results["verdict"].isin(verdicts)
        small = self.results.loc[kept, [*keys, "length", "rows"]]
        sized = small.assign(size=small["length"] * small["rows"] ** 2)
        return sized.groupby(keys, observed=True)["size"].idxmin().to_dict()

    def example(self, row: int) -> dict[str, str] | None:
        """The `call`, `input`, `got` and `due` of a row of `results`, if they were kept."""
        text = self.results["example"].iloc[row]
        if pd.isna(text):
            return None
        try:
            example = json.loads(text)
            return {name: str(example[name]) for name in ("call", "input", "got", "due")}
        except (ValueError, KeyError, TypeError):
            path = self.run.folder / RESULTS
            raise TiebreakError(f"{path} is damaged: row {row} has a broken example.") from None


def load(folder: str | Path) -> Tables:
    """Open a run folder as tables."""
    return Tables(open_run(folder))
