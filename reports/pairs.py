"""Where two targets answered the same case differently."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..reference_impl.dtypes import Array

_CONTRAST_COLUMNS = ["a", "b", "op", "reason", "fault", "differ", "smallest", "row_a", "row_b"]
_DIFFERENCE_COLUMNS = ["a", "b", "op", "shared", "differ", "reasons", "smallest"]
_UNDRAWN = 1 << 40


class Pairs(NamedTuple):
    differences: pd.DataFrame
    contrasts: pd.DataFrame


def compare(results: pd.DataFrame) -> Pairs:
    ops, rules = (results[name].astype("category").cat for name in ("op", "rule"))
    op, rule, answer = ops.codes.to_numpy(), rules.codes.to_numpy(), results["answer"].to_numpy()
    verdict = results["verdict"]
    gravity = (verdict != "pass").to_numpy(np.int8) + (verdict == "violation").to_numpy(np.int8)
    size = (results["length"] * results["rows"]).to_numpy()
    # With one row, the examples of two targets show the same elements.
    told = (results["example"].notna() & (results["rows"] == 1)).to_numpy()
    case = results["case"].to_numpy()
    differences: list[tuple[Any, ...]] = []
    contrasts: list[tuple[Any, ...]] = []
    for a, b, left, right in _shared(results):
        shared = np.bincount(op[left], minlength=len(ops.categories))
        # Two that pass agree, though one may return indices alone.
        apart = (answer[left] != answer[right]) & (gravity[left] + gravity[right] > 0)
        left, right = left[apart], right[apart]
        blamed = np.where(gravity[left] >= gravity[right], left, right)
        drawn = (told[left] | (gravity[left] == 0)) & (told[right] | (gravity[right] == 0))
        kind = (op[left].astype(np.int64) * len(rules.categories) + rule[blamed]) * 3 + gravity[
            blamed
        ]
        groups = pd.Series(size[left] + _UNDRAWN * ~drawn).groupby(kind)
        of_op: dict[int, list[tuple[int, int, str, int]]] = {
            int(o): [] for o in shared.nonzero()[0]
        }
        for at, number in zip(groups.idxmin(), groups.size()):
            row, reason = left[at], rules.categories[rule[blamed[at]]]
            examples = (row, right[at]) if drawn[at] else (None, None)
            what = (ops.categories[op[row]], reason, gravity[blamed[at]] == 2, number)
            contrasts.append((a, b, *what, int(case[row]), *examples))
            of_op[op[row]].append((size[row], int(case[row]), reason, number))
        for code, ways in of_op.items():
            reasons, differ = ", ".join(sorted({w[2] for w in ways})), sum(w[3] for w in ways)
            least = min(ways)[1] if ways else None
            differences.append((a, b, ops.categories[code], shared[code], differ, reasons, least))
    by_op = pd.DataFrame(differences, columns=_DIFFERENCE_COLUMNS, dtype=object)
    by_reason = pd.DataFrame(contrasts, columns=_CONTRAST_COLUMNS, dtype=object)
    counts = {"differ": "int64", "smallest": "UInt64"}
    return Pairs(
        by_op.astype({"shared": "int64", **counts}),
        by_reason.astype({"fault": "bool", "row_a": "Int64", "row_b": "Int64", **counts}),
    )


def _shared(results: pd.DataFrame) -> Iterator[tuple[str, str, Array, Array]]:
    """For each two targets, the rows of `results` in which they answered the same cases."""
    judged = np.flatnonzero(results["check"].to_numpy())
    codes, cases = pd.factorize(results["case"].to_numpy()[judged])
    owner, names = pd.factorize(results["target"].iloc[judged])
    own = []
    for number in range(len(names)):
        places = np.flatnonzero(owner == number)
        distinct, first = np.unique(codes[places], return_index=True)
        own.append((distinct, judged[places[first]]))
    for a, (answered, rows) in enumerate(own[:-1]):
        row_of = np.full(len(cases), -1)
        row_of[answered] = rows
        for b, (others, their_rows) in enumerate(own[a + 1 :], a + 1):
            left = row_of[others]
            yield names[a], names[b], left[left >= 0], their_rows[left >= 0]
