"""The topics that one call settles: k at its limits, empty and 0-d inputs, the index dtype."""

import numpy as np

from ...suites.case import Case
from ..contract import Terms
from ..judge import Reply
from .probes import filled

RAISES = "raises"


def edge_case(topic: str, blank: Case) -> Case:
    case = filled(blank, np.arange(blank.length) * 5 % 8)
    x, call = case.x, case.call
    if topic in ("k-zero", "k-above-n"):
        return case._replace(call=call._replace(k=0 if topic == "k-zero" else case.length + 1))
    if topic == "empty":  # no rows where there is a k to satisfy, else no elements in a row
        shape = (0, case.length) if case.op.takes_k else (0,)
        return Case(np.empty(shape, x.dtype), call._replace(axis=-1))
    if topic == "scalar":
        return Case(np.ones((), x.dtype), call._replace(axis=-1, k=min(call.k, 1)))
    return case


def read_edge(topic: str, case: Case, terms: Terms, reply: Reply) -> str:
    first = reply.outputs[0]
    if topic == "index-dtype":
        return reply.outputs[terms.outputs.index("indices")].dtype.name
    if first.size == 0:
        return "empty result"
    if topic == "k-above-n" and first.size in (case.x.size, case.rows * case.call.k):
        return "clamps k to n" if first.size == case.x.size else "pads to k"
    return f"shape {first.shape}" if first.ndim else "a scalar"


def promised_at_edge(topic: str, case: Case, terms: Terms) -> str:
    if topic == "index-dtype":
        return terms.index_dtype_of(case) or ""
    if terms.domain.refusal_due(case):
        return RAISES
    return "an answer" if terms.must_answer(case) else ""
