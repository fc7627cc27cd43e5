"""Where two targets answered the same case differently."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..reference_impl.dtypes import Array

_DIFFERENCE_COLUMNS = ["a", "b", "op", "shared", "differ", "reasons", "smallest"]
_UNDRAWN = 1 << 40


class _Contrast(NamedTuple):
    a: str
    b: str
    op: str
    reason: str
    culprit: str
    """The target that broke its contract, if one did."""
    differ: int
    smallest: int
    row_a: int
    row_b: int
    has_example: bool


class Pairs(NamedTuple):
    differences: pd.DataFrame
    contrasts: pd.DataFrame


class _Rows:
    """The columns of `results` that a comparison reads, as arrays."""

    def __init__(self, results: pd.DataFrame) -> None:
        ops, rules = (results[name].astype("category").cat for name in ("op", "rule"))
        self.ops, self.op = list(ops.categories), ops.codes.to_numpy()
        self.rules, self.rule = list(rules.categories), rules.codes.to_numpy()
        self.case, self.answer = results["case"].to_numpy(), results["answer"].to_numpy()
        self.size = (results["length"] * results["rows"]).to_numpy()
        verdict = results["verdict"]
        self.faulty = (verdict == "violation").to_numpy()
        self.gravity = (verdict != "pass").to_numpy(np.int8) + self.faulty
        # With one row, the examples of two targets show the same elements. A pass needs none.
        told = results["example"].notna() & (results["rows"] == 1)
        self.known = told.to_numpy() | (self.gravity == 0)

    def contrasts(self, a: str, b: str, left: Array, right: Array) -> Iterator[_Contrast]:
        """The cases in which these rows differ, by op, by reason and by who is at fault."""
        # Two that pass agree, though one may return indices alone.
        apart = self.answer[left] != self.answer[right]
        apart &= self.gravity[left] + self.gravity[right] > 0
        left, right = left[apart], right[apart]
        blamed = np.where(self.gravity[left] >= self.gravity[right], left, right)
        culprit = self.faulty[blamed] * np.where(blamed == left, 1, 2)
        kind = (self.op[left].astype(np.int64) * len(self.rules) + self.rule[blamed]) * 3 + culprit
        drawn = self.known[left] & self.known[right]
        groups = pd.Series(self.size[left] + _UNDRAWN * ~drawn).groupby(kind)
        for at, number in zip(groups.idxmin(), groups.size()):
            row = left[at]
            what = self.ops[self.op[row]], self.rules[self.rule[blamed[at]]]
            where = int(self.case[row]), row, right[at], drawn[at]
            yield _Contrast(a, b, *what, ("", a, b)[culprit[at]], number, *where)


def compare(results: pd.DataFrame) -> Pairs:
    rows = _Rows(results)
    differences: list[tuple[Any, ...]] = []
    contrasts: list[_Contrast] = []
    for a, b, left, right in _shared(results):
        found = list(rows.contrasts(a, b, left, right))
        contrasts += found
        for op, shared in zip(rows.ops, np.bincount(rows.op[left])):
            own = sorted((c for c in found if c.op == op), key=lambda c: rows.size[c.row_a])
            reasons, least = (
                ", ".join(sorted({c.reason for c in own})),
                own[0].smallest if own else None,
            )
            if shared:
                differences.append((a, b, op, shared, sum(c.differ for c in own), reasons, least))
    by_op = pd.DataFrame(differences, columns=_DIFFERENCE_COLUMNS, dtype=object)
    by_reason = pd.DataFrame(contrasts, columns=_Contrast._fields, dtype=object)
    counts = {"differ": "int64", "smallest": "UInt64"}
    return Pairs(
        by_op.astype({"shared": "int64", **counts}),
        by_reason.astype({"row_a": "int64", "row_b": "int64", "has_example": "bool", **counts}),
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
