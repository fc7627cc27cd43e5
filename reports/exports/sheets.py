"""CSV files, in which no cell is read as a formula."""

import pandas as pd

from ...harness.text import printable
from ..history import History

_FORMULA = ("=", "+", "-", "@")


def sheets(history: History) -> dict[str, str]:
    tables = history.latest
    runs = [
        {
            **{key: run.record[key] for key in ("began", "seed", "complete")},
            "target": target["name"],
            **{key: target[key] for key in ("version", "checks")},
            "findings": len(run.findings_of(target)),
        }
        for run, _ in history.runs
        for target in run.targets
    ]
    frames = {
        "matrix.csv": tables.cells.reset_index(),
        "findings.csv": tables.findings,
        "behaviours.csv": tables.behaviours,
        "differences.csv": tables.differences.drop(columns="smallest"),
        "history.csv": pd.DataFrame(runs),
    }
    return {name: f.astype(object).map(_cell).to_csv(index=False) for name, f in frames.items()}


def _cell(value: object) -> object:
    if isinstance(value, list):
        value = " ".join(value)
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.startswith(_FORMULA) else text
