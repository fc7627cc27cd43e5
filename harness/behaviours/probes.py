"""The questions that are put to every target, and the calls that ask them."""

from typing import NamedTuple

import numpy as np

from ...reference_impl.dtypes import DTYPES, FLOATS, INTEGERS, Array
from ...reference_impl.ops import OPS
from ...suites.case import Call, Case, from_rows
from ...suites.domain import Domain

SIZES = ((8, 4), (64, 32), (1024, 8), (32768, 1024))
"""Axis length and k. Selection kernels choose their algorithm by both, and by their ratio."""
_NEED_FLOATS = ("nan", "zeros", "subnormals", "gradient")
_FLOATS_FIRST = ("float32", *FLOATS)


class Probe(NamedTuple):
    topic: str
    op: str
    variant: str = ""

    @property
    def descending(self) -> bool:
        fixed = OPS[self.op].descending
        return fixed if fixed is not None else self.variant.startswith(("largest", "descending"))

    def dtype_in(self, domain: Domain) -> str | None:
        wanted = _FLOATS_FIRST + (() if self.topic in _NEED_FLOATS else ("int32", *INTEGERS))
        offered = (
            name for some in (domain.favoured, domain.dtypes) for name in wanted if name in some
        )
        return next(offered, None)

    def blank(self, domain: Domain, dtype: str, n: int, k: int) -> Case | None:
        """A case of zeros in `domain`, as near to this size as it allows."""
        op = OPS[self.op]
        n = domain.lengths.at_least(n) or domain.lengths.at_most(n) or 0
        k = (domain.k.at_most(min(k, n)) or domain.k.at_least(1) or 0) if op.takes_k else 0
        rows = domain.rows.at_least(1) or 1
        rank = domain.ranks.at_least(1 + (rows > 1)) or 1
        axes = domain.axis_spellings(rank)
        if not axes or n < 2 or n * rows > domain.max_elements:
            return None
        axis = -1 if -1 in axes else axes[0]
        shape = [rows, *[1] * (rank - 2)][: rank - 1]
        shape.insert(axis % rank, n)
        # A target that always sorts, or is always stable, answers the laxer question too.
        ordered = self.topic != "unsorted" and True in domain.sorted
        stable = self.variant.endswith("stable") or False not in domain.stable
        options = tuple((name, values[0]) for name, values in domain.options)
        call = Call(self.op, k, axis, self.descending, ordered, stable, options, True)
        case = Case(np.zeros(shape, DTYPES[dtype]), call)
        return case if case in domain else None


def filled(blank: Case, row: Array) -> Case:
    rows = np.tile(row.astype(blank.x.dtype), (blank.rows, 1))
    return blank._replace(x=from_rows(rows, blank.x.shape, blank.dim))


def _probes(topic: str, *calls: str) -> list[Probe]:
    return [Probe(topic, *call.split(" ", 1)) for call in calls]


_TOP_K = "topk largest"
PROBES = (
    *_probes("ties", _TOP_K, "topk smallest", "argsort ascending", "argsort ascending, stable"),
    *_probes("ties", "argsort descending, stable", "kthvalue", "argmax"),
    *_probes("nan", _TOP_K, "topk smallest", "sort ascending", "sort descending"),
    *_probes("nan", "argmax", "argmin"),
    *_probes("zeros", _TOP_K, "sort ascending", "argsort ascending, stable", "argmax"),
    *_probes("subnormals", _TOP_K, "sort ascending", "argsort ascending", "argmax"),
    *_probes("unsorted", _TOP_K),
    *_probes("k-zero", _TOP_K),
    *_probes("k-above-n", _TOP_K),
    *_probes("empty", _TOP_K, "sort ascending", "argmax"),
    *_probes("scalar", _TOP_K, "sort ascending", "argmax"),
    *_probes("index-dtype", _TOP_K, "argsort ascending", "argmax"),
    *_probes("gradient", "topk_grad largest", "sort_grad ascending", "kthvalue_grad"),
)
