"""A stored run as pandas tables."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from ..harness.errors import TiebreakError
from ..harness.stored_run import RESULTS, StoredRun, open_run

VERDICTS = ["pass", "divergence", "unsupported", "violation", "crash", "timeout", "not-run"]
_FINDING_COLUMNS = [
    *("id", "cause", "target", "op", "dtypes", "verdict", "rule", "nature", "trigger", "elements"),
    *("failures", "call", "input", "got", "due", "script"),
]
_DIFFERENCE_COLUMNS = ["a", "b", "op", "shared", "differ", "reasons", "smallest"]


@dataclass(frozen=True)
class Tables:
    run: StoredRun

    @cached_property
    def results(self) -> pd.DataFrame:
        """One row for each case that a target reached."""
        path = self.run.folder / RESULTS
        try:
            words = [f.name for f in pq.read_schema(path) if f.type == pa.string()]
            return pq.ParquetFile(path, read_dictionary=words).read().to_pandas()
        except (OSError, pa.ArrowException) as error:
            raise TiebreakError(f"{path} is missing or damaged: {error}") from None

    @cached_property
    def findings(self) -> pd.DataFrame:
        """One row for each finding."""
        rows = [
            {name: finding[name] for name in _FINDING_COLUMNS}
            | {"promise": finding["promise"]["kind"], "source": finding["promise"]["url"]}
            for finding in self.run.findings
        ]
        return pd.DataFrame(rows, columns=[*_FINDING_COLUMNS, "promise", "source"])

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
    def differences(self) -> pd.DataFrame:
        """For each two targets and op: the cases that both answered, and how many differ.

        `reasons` names how either one departed from the reference there, and `smallest` is the
        `case` of the smallest such input in `results`.
        """
        answered = self.results[self.results["check"]]
        columns = ["case", "op", "answer", "rule", "length", "rows"]
        answers = {
            target: rows[columns].drop_duplicates("case")
            for target, rows in answered.groupby("target", observed=True)
        }
        found = []
        for a, b in combinations(answers, 2):
            both = answers[a].merge(answers[b][["case", "answer", "rule"]], on="case")
            for op, shared in both.groupby("op", observed=True):
                differ = shared[shared["answer_x"] != shared["answer_y"]]
                reasons = sorted({*differ["rule_x"], *differ["rule_y"]} - {""})
                by_size = differ.loc[(differ["length"] * differ["rows"]).sort_values().index[:1]]
                smallest = next(iter(by_size["case"]), None)
                found.append((a, b, op, len(shared), len(differ), ", ".join(reasons), smallest))
        table = pd.DataFrame(found, columns=_DIFFERENCE_COLUMNS, dtype=object)
        return table.astype({"shared": int, "differ": int, "smallest": "UInt64"})


def load(folder: str | Path) -> Tables:
    """Open a run folder as tables."""
    return Tables(open_run(folder))
