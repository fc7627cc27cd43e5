"""What a run covered, and what it did not reach."""

from typing import Any

import pandas as pd

from ..suites.profiles import BANDS
from .tables import Tables

_COLUMNS = [
    *("target", "op", "dtype", "band", "layout", "verdict", "rule", "check"),
    *("length", "rows", "k", "rank"),
]


def coverage(tables: Tables) -> pd.DataFrame:
    """One row for each target. A combination is an op, a dtype and a band of sizes."""
    results = tables.results[_COLUMNS]
    rows = [
        _of(target, results[results["target"] == target["name"]]) for target in tables.run.targets
    ]
    return pd.DataFrame(rows).set_index("target") if rows else pd.DataFrame()


def sizes(band: str) -> str:
    octave = next(each.octaves[0] for each in BANDS if each.name == band)
    return f"{band} inputs (from 2^{octave})"


def _of(target: dict[str, Any], results: pd.DataFrame) -> dict[str, Any]:
    tried = results.loc[results["verdict"] != "not-run", ["op", "dtype", "band", "layout"]]
    tried = tried.drop_duplicates()
    judged = results.loc[results["check"], ["length", "rows", "k", "rank"]]
    bands = list(target["planned"])
    wanted = {(op, dtype) for op, dtypes in target["dtypes"].items() for dtype in dtypes}
    combinations = set(tried[["op", "dtype", "band"]].itertuples(False, None))
    missed = {(op, dtype, band) for op, dtype in wanted for band in bands} - combinations
    reached = {(op, dtype) for op, dtype, _ in combinations}
    planned = None if None in target["planned"].values() else sum(target["planned"].values())
    return {
        "target": target["name"],
        "planned": planned,
        "reached": len(results),
        "not_run": results.loc[results["verdict"] == "not-run", "rule"]
        .astype(str)
        .value_counts()
        .to_dict(),
        **{f"max_{name}": _greatest(judged[name]) for name in ("length", "rows", "k", "rank")},
        "max_elements": _greatest(judged["length"] * judged["rows"]),
        "combinations": len(wanted) * len(bands),
        "missed_combinations": sorted(missed),
        "missed": [
            *(sizes(band) for band in bands if band not in set(tried["band"])),
            *(f"{kind} layout" for kind in target["layouts"] if kind not in set(tried["layout"])),
            *(f"{op} of {dtype}" for op, dtype in sorted(wanted - reached)),
        ],
    }


def _greatest(column: pd.Series) -> int:
    return int(column.max()) if len(column) else 0
