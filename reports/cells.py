"""The matrix of target by op by dtype. A cell has passed only if an output was judged in it."""

from collections import defaultdict
from typing import Any

import pandas as pd

from ..harness.stored_run import StoredRun
from ..reference_impl.dtypes import NAMES
from ..reference_impl.ops import OPS

VERDICTS = ["pass", "divergence", "unsupported", "violation", "crash", "timeout", "not-run"]
STATES = {
    "fails": "fails",
    "differs": "allowed, but differs from the reference",
    "passes": "same as the reference",
    "refused": "refused",
    "untested": "not tested",
    "absent": "not offered",
}
"""Each state in words, the gravest first."""
_KEYS = ["target", "op", "dtype"]
_COUNTS = ["checks", *VERDICTS, "max_length", "max_k", "max_elements"]


def cells(run: StoredRun, results: pd.DataFrame) -> pd.DataFrame:
    """Every target crossed with every op and dtype that any of them has."""
    verdicts = results.groupby([*_KEYS, "verdict"], observed=True).size().unstack(fill_value=0)
    judged = results.loc[results["check"], [*_KEYS, "length", "rows", "k"]]
    reach = (
        judged.assign(elements=judged["length"] * judged["rows"])
        .groupby(_KEYS, observed=True)
        .agg(
            checks=("k", "size"),
            max_length=("length", "max"),
            max_k=("k", "max"),
            max_elements=("elements", "max"),
        )
    )
    counted: dict[Any, dict[Any, Any]] = defaultdict(lambda: dict.fromkeys(_COUNTS, 0))
    for table in (verdicts, reach):
        for key, counts in table.to_dict("index").items():
            counted[key] |= counts
    ways = defaultdict(list)
    diverging = results.loc[results["verdict"] == "divergence", [*_KEYS, "rule"]]
    for *place, rule in diverging.groupby([*_KEYS, "rule"], observed=True).size().index:
        ways[tuple(place)].append(rule)
    found = defaultdict(list)
    for finding in run.findings:
        for dtype in finding["dtypes"]:
            found[finding["target"], finding["op"], dtype].append(finding["id"])
    offered = [target["dtypes"] for target in run.targets]
    met = {key[2] for key in (*counted, *found)}.union(*(d for o in offered for d in o.values()))
    keys = [
        (target, op, dtype)
        for target in run.targets
        for op in OPS
        if any(op in each for each in offered)
        for dtype in NAMES
        if dtype in met
    ]
    rows = []
    for target, op, dtype in keys:
        key = target["name"], op, dtype
        idle = "untested" if dtype in target["dtypes"].get(op, ()) else "absent"
        state = _state(counted[key], found[key]) or idle
        numbers = (counted[key][name] for name in _COUNTS)
        rows.append([*key, state, *numbers, sorted(ways[key]), found[key]])
    columns = [*_KEYS, "state", *_COUNTS, "ways", "findings"]
    return pd.DataFrame(rows, columns=columns).set_index(_KEYS)


def _state(counts: dict[str, int], findings: list[str]) -> str | None:
    if findings or counts["violation"] or counts["crash"] or counts["timeout"]:
        return "fails"
    if counts["checks"]:
        return "differs" if counts["divergence"] else "passes"
    return "refused" if counts["unsupported"] or counts["pass"] else None
