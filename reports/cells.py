"""The matrix of target by op by dtype. A cell has passed only if an output was judged in it."""

from collections import defaultdict
from typing import Any

import pandas as pd

from ..harness.judge import FAILING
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
_SIZES = ["length", "k", "elements"]
_PIECE = 1 << 18


def cells(run: StoredRun, results: pd.DataFrame) -> pd.DataFrame:
    """Every target crossed with every op and dtype that any of them has."""
    tally = _tally(results)
    verdicts = (
        tally.groupby([*_KEYS, "verdict"], observed=True)["cases"].sum().unstack(fill_value=0)
    )
    reach = (
        tally[tally["check"]]
        .groupby(_KEYS, observed=True)
        .agg(checks=("cases", "sum"), **{f"max_{name}": (name, "max") for name in _SIZES})
    )
    counted: dict[Any, dict[Any, Any]] = defaultdict(lambda: dict.fromkeys(_COUNTS, 0))
    for table in (verdicts, reach):
        for key, counts in table.to_dict("index").items():
            counted[key] |= counts
    ways = defaultdict(list)
    diverging = tally[tally["verdict"] == "divergence"]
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


def _tally(results: pd.DataFrame) -> pd.DataFrame:
    """The cases and greatest sizes of each outcome. Grouping takes memory, so it goes in pieces."""
    pieces = []
    for start in range(0, max(len(results), 1), _PIECE):
        piece = results.iloc[start : start + _PIECE]
        groups = piece.assign(elements=piece["length"] * piece["rows"]).groupby(
            [*_KEYS, "verdict", "rule", "check"], observed=True, dropna=False
        )
        pieces.append(groups[_SIZES].max().assign(cases=groups.size()).reset_index())
    return pd.concat(pieces, ignore_index=True)


def _state(counts: dict[str, int], findings: list[str]) -> str | None:
    if findings or any(counts[verdict] for verdict in FAILING):
        return "fails"
    if counts["checks"]:
        return "differs" if counts["divergence"] else "passes"
    return "refused" if counts["unsupported"] or counts["pass"] else None
