"""Turning a valid case into one that the target has promised to refuse."""

from random import Random

import numpy as np

from ..reference_impl.dtypes import DTYPES, FLOATS, NAMES
from .case import Case
from .domain import MAX_RANK, Domain


def spoil(case: Case, domain: Domain, rng: Random) -> Case:
    """A case that is invalid in one promised way, or `case` if that way does not apply."""
    x, call, kind = case.x, case.call, rng.choice(domain.refuses)
    spoilt = case
    if kind.startswith("k-") and case.op.takes_k:
        beyond = rng.choice((1, 1, 2, 100))
        k = {"k-above-n": case.length + beyond, "k-negative": -beyond, "k-zero": 0}[kind]
        spoilt = case._replace(call=call._replace(k=k))
        if kind == "k-above-n" and case.dim is not None and rng.random() < 0.1:
            # Kernels often return early on an empty input, before they look at k.
            spoilt = Case(x.take([], case.dim), call._replace(k=beyond))
    elif kind == "axis":
        spoilt = case._replace(call=call._replace(axis=rng.choice((x.ndim, -x.ndim - 1))))
    elif kind == "dtype":
        names = FLOATS if case.op.is_gradient else NAMES
        if others := [name for name in names if name not in domain.dtypes]:
            numbers = np.arange(x.size).reshape(x.shape) * 7 % 11
            spoilt = Case(np.asarray(numbers).astype(DTYPES[rng.choice(others)]), call)
    elif kind == "rank" and x.size:
        if ranks := [rank for rank in range(MAX_RANK + 2) if rank not in domain.ranks]:
            one = x.ravel()[:1].reshape((1,) * rng.choice(ranks))
            spoilt = Case(one, call._replace(axis=-1, k=min(call.k, case.op.k_range(1)[-1])))
    elif kind == "empty":
        spoilt = Case(np.empty((0, case.length), x.dtype), call._replace(axis=-1))
    return spoilt if domain.refusal_due(spoilt) else case
